/* The icicle on the screen and in the details. */
#include "tui/widgets/icicle.h"

#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

void icicle_paint(Canvas canvas, Session *session, const Outline *outline, FrameId frame,
                  MetricId metric, Role role)
{
    const FunctionId function = outline_frame(outline, frame)->function;
    const Cost *costs = outline_costs(outline, frame);
    const Style own_style = paint_style(session, function, costs, metric);
    /* In a sandwich, neighbours show their share of the subject, and it its share of the whole. */
    const double whole =
        frame == ROOT ? session_total(session, metric) : outline_costs(outline, ROOT)[metric].total;
    Human figure = human_share(share_of(costs[metric].total, whole));
    char mark = 0;
    if (session->profile->has_base) {
        const Change change = change_of(session, costs, metric, true);
        figure = change_text(session, change, metric);
        if (palette_change(change.before, change.after) != SWATCH_NEUTRAL)
            mark = change.after > change.before ? '+' : '-';
    }
    paint_frame(canvas, role == ROLE_FRAME ? own_style : (Style){.role = role}, mark, session,
                function, figure.text);
}

static bool block_has_match(Icicle *icicle, const Session *session, const Box *block)
{
    const Children siblings =
        outline_children(icicle->outline, outline_frame(icicle->outline, block->frame)->parent);
    for (uint32_t rank = block->first; rank < block->end; rank++) {
        if (session_matches(session, outline_frame(icicle->outline, siblings.at[rank])->function))
            return true;
    }
    return false;
}

static void paint_block(Icicle *icicle, const Session *session, Canvas canvas, const Box *block,
                        Role role)
{
    if (role == ROLE_FRAME && session->search.matched)
        role = block_has_match(icicle, session, block) ? ROLE_MATCH : ROLE_FADED;
    const Style style = {role, SWATCH_NEUTRAL};
    char label[16];
    if (snprintf(label, sizeof label, "+%u", block->count) > canvas.width)
        label[1] = '\0';
    canvas_fill(canvas, GLYPH_BODY, style);
    if ((int)strlen(label) < canvas.width)
        canvas_fill(canvas_take_left(&canvas, 1), role == ROLE_CURSOR ? GLYPH_CURSOR : GLYPH_EDGE,
                    style);
    canvas_write(&canvas, style, text_of(label));
}

static void follow_cursor(Icicle *icicle, bool has_cursor)
{
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t height = (uint32_t)MAX(icicle->panes[icicle->active_pane].height, 1);
    if (!has_cursor || icicle->scrolled_by_hand)
        return;
    const uint32_t index = layout_find(layout, icicle->cursor);
    const uint32_t depth = outline_frame(icicle->outline, layout_box(layout, index)->frame)->depth;
    /* Keep a little in sight beyond the cursor, as far as there is anything. */
    const uint32_t margin = height / 5;
    const uint32_t deepest = layout_depth(layout, depth + margin);
    icicle->scroll =
        CLAMP(icicle->scroll, deepest - MIN(deepest, height), depth - MIN(depth, margin + 1));
}

static void mark_hidden_rows(const Icicle *icicle, Layout *layout, Canvas canvas)
{
    const LayoutRow beyond = layout_row(layout, icicle->scroll + (uint32_t)canvas.height + 1);
    const bool has_deeper = beyond.first < beyond.end;
    if (icicle->grows_up ? has_deeper : icicle->scroll > 0)
        canvas_glyph(canvas, canvas.width - 1, 0, GLYPH_UP, STYLE(BAND_STRONG));
    if (icicle->grows_up ? icicle->scroll > 0 : has_deeper)
        canvas_glyph(canvas, canvas.width - 1, canvas.height - 1, GLYPH_DOWN, STYLE(BAND_STRONG));
}

static uint32_t widest_box_of(Layout *layout, FunctionId function, uint32_t depth)
{
    const uint32_t end = layout_row(layout, layout_depth(layout, depth)).end;
    uint32_t widest = NONE;
    int most = 0;
    for (uint32_t index = 0; index < end; index++) {
        const Box *box = layout_box(layout, index);
        if (box->count == 1 && box->right - box->left > most &&
            outline_frame(layout->outline, box->frame)->function == function) {
            widest = index;
            most = box->right - box->left;
        }
    }
    return widest;
}

static void draw_pane(Icicle *icicle, Session *session, int pane, bool has_cursor)
{
    Layout *layout = &icicle->layouts[pane];
    const Canvas canvas = icicle->panes[pane];
    uint32_t cursor = has_cursor ? layout_find(layout, icicle->cursor) : NONE;
    if (has_cursor && pane != icicle->active_pane && icicle_is_foreign(icicle, layout->metric))
        cursor = widest_box_of(layout, icicle_function(icicle),
                               icicle->scroll + (uint32_t)canvas.height);
    const uint32_t zoom_depth =
        outline_frame(icicle->outline, icicle->zoom.frame)->depth + (icicle->zoom.end != NONE);
    for (int line = 0; line < canvas.height; line++) {
        const uint32_t depth = icicle->scroll + (uint32_t)line + 1;
        const LayoutRow row = layout_row(layout, depth);
        const int y = icicle->grows_up ? canvas.height - 1 - line : line;
        for (uint32_t index = row.first; index < row.end; index++) {
            const Box *box = layout_box(layout, index);
            const int left = box->left - (index == cursor && box->left == box->right);
            const Canvas cells = canvas_part(canvas, left, y, box->right - left, 1);
            const bool is_exact =
                icicle->on_block || (box->frame == icicle->cursor && box->count == 1);
            Role role = depth < zoom_depth ? ROLE_FADED : ROLE_FRAME;
            if (index == cursor)
                role = is_exact && pane == icicle->active_pane ? ROLE_CURSOR : ROLE_ECHO;
            if (box->count > 1)
                paint_block(icicle, session, cells, box, role);
            else
                icicle_paint(cells, session, icicle->outline, box->frame, layout->metric, role);
        }
    }
    mark_hidden_rows(icicle, layout, canvas);
}

void icicle_draw(Icicle *icicle, Session *session, bool has_cursor)
{
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        Layout *layout = &icicle->layouts[pane];
        layout_prepare(layout, icicle->outline, layout->metric, icicle->zoom, layout->width);
    }
    follow_cursor(icicle, has_cursor);
    for (int pane = 0; pane < icicle->pane_count; pane++)
        draw_pane(icicle, session, pane, has_cursor);
}

static void add_costs(const Outline *outline, FrameId frame, Selection *selection)
{
    const Cost *costs = outline_costs(outline, frame);
    for (MetricId column = 0; column < outline->tree->column_count; column++) {
        selection->costs[column].self += costs[column].self;
        selection->costs[column].total += costs[column].total;
    }
}

void outline_describe(const Outline *outline, FrameId frame, Selection *selection, bool with_stack)
{
    selection->function = outline_frame(outline, frame)->function;
    selection->is_caller =
        outline->direction == TO_CALLERS &&
        outline_frame(outline, frame)->depth > (outline_frame(outline, ROOT)->function == NONE);
    if (selection->is_caller)
        snprintf(selection->note, sizeof selection->note, "as a caller");
    add_costs(outline, frame, selection);
    for (; with_stack && frame != NONE; frame = outline_frame(outline, frame)->parent) {
        if (outline_frame(outline, frame)->function != NONE)
            ARRAY_PUSH(&selection->stack, outline_frame(outline, frame)->function);
    }
    if (outline->direction == TO_CALLEES)
        ids_reverse(&selection->stack);
}

static bool hides_children(Icicle *icicle)
{
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t index = layout_find(layout, icicle->cursor);
    return layout_box(layout, index)->is_shut &&
           outline_children(icicle->outline, icicle->cursor).count;
}

void icicle_describe(Icicle *icicle, Selection *selection, bool with_stack)
{
    if (!icicle->on_block) {
        outline_describe(icicle->outline, icicle->cursor, selection, with_stack);
        if (hides_children(icicle))
            snprintf(selection->note, sizeof selection->note, "+ zooms to what is deeper");
        return;
    }
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t index = layout_find(layout, icicle->cursor);
    const Box *block = layout_box(layout, index);
    const Children siblings =
        outline_children(icicle->outline, outline_frame(icicle->outline, block->frame)->parent);
    selection->frame_count = block->count;
    for (uint32_t rank = block->first; rank < block->end; rank++)
        add_costs(icicle->outline, siblings.at[rank], selection);
}
