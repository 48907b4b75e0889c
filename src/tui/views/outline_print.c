#include "tui/views/outline_print.h"

#include "base/heap.h"

/* An inverted tree, or the paths of a call graph, can be endless in all but name. */
enum { USUAL_ROWS = 2000 };

/* Flags the frames to print, by id; the caller frees the flags. */
static bool *choose_frames(Outline *outline, FrameId root, const Session *session, bool *has_more)
{
    const size_t limit = session->print.limit ? session->print.limit : USUAL_ROWS;
    Heap heap = {0};
    IdArray chosen = {0};
    for (FrameId frame = root;; ARRAY_PUSH(&chosen, frame)) {
        const Children children = outline_children(outline, frame);
        for (uint32_t rank = 0; rank < children.count; rank++)
            heap_push(&heap, outline_width(outline, children.at[rank], session->metric),
                      children.at[rank]);
        if (!heap.count || chosen.count == limit)
            break;
        frame = heap_pop(&heap).id;
    }
    *has_more = heap.count > 0;
    bool *is_chosen = NEW(bool, outline->frames.count);
    ARRAY_EACH (frame, &chosen)
        is_chosen[*frame] = true;
    ARRAY_FREE(&heap);
    ARRAY_FREE(&chosen);
    return is_chosen;
}

void outline_print(Outline *outline, FrameId root, const Columns *columns, const Session *session,
                   FILE *out)
{
    outline_set_order(outline, columns->sort);
    bool has_more;
    bool *is_chosen = choose_frames(outline, root, session, &has_more);
    const bool shows_root = outline_frame(outline, root)->function != NONE;
    const uint32_t first_depth = outline_frame(outline, root)->depth + !shows_root;
    IdArray pending = {0};
    ARRAY_PUSH(&pending, root);
    while (pending.count && !ferror(out)) {
        const FrameId frame = ARRAY_POP(&pending);
        if (frame != root || shows_root)
            columns_print_row(columns, session, out, outline_frame(outline, frame)->function,
                              outline_costs(outline, frame),
                              outline_frame(outline, frame)->depth - first_depth);
        const Children children = outline_children(outline, frame);
        for (uint32_t rank = children.count; rank--;) {
            if (is_chosen[children.at[rank]])
                ARRAY_PUSH(&pending, children.at[rank]);
        }
    }
    if (has_more && !session->print.limit)
        fprintf(out, "These are the %d heaviest frames; --limit N prints more.\n", USUAL_ROWS);
    ARRAY_FREE(&pending);
    free(is_chosen);
}
