#include "tui/widgets/tree_rows.h"

static bool is_open(const TreeRows *rows, FrameId frame)
{
    return frame < rows->is_open.count && rows->is_open.at[frame];
}

static void set_open(TreeRows *rows, FrameId frame, bool open)
{
    rows->is_stale |= is_open(rows, frame) != open;
    ARRAY_EXTEND(&rows->is_open, (size_t)frame + 1, 0);
    rows->is_open.at[frame] = open;
}

Chain tree_rows_chain(const TreeRows *rows, FrameId first)
{
    return chain_from(&rows->folding, rows->outline, first);
}

Chain tree_rows_chain_at(TreeRows *rows, size_t index)
{
    TreeRow *row = &rows->list.at[index];
    if (row->last == NONE)
        row->last = tree_rows_chain(rows, row->frame).last;
    return (Chain){row->frame, row->last};
}

bool tree_rows_is_open(const TreeRows *rows, Chain chain)
{
    return is_open(rows, chain.first) && is_open(rows, chain.last);
}

void tree_rows_set_open(TreeRows *rows, Chain chain, bool open)
{
    const FrameId above = outline_frame(rows->outline, chain.first)->parent;
    for (FrameId frame = chain.last; frame != above;
         frame = outline_frame(rows->outline, frame)->parent)
        set_open(rows, frame, open);
}

void tree_rows_close_all(TreeRows *rows)
{
    rows->is_open.count = 0;
    set_open(rows, ROOT, true);
    folding_free(&rows->folding);
}

void tree_rows_attach(TreeRows *rows, Outline *outline)
{
    rows->outline = outline;
    tree_rows_close_all(rows);
}

static void save_open_frames(TreeRows *rows, FrameId first)
{
    ChainWalk walk = chain_start(&rows->folding, rows->outline, first);
    for (bool goes_on = true; goes_on && is_open(rows, walk.chain.last);
         goes_on = chain_extend(&walk)) {
        const Frame *frame = outline_frame(rows->outline, walk.chain.last);
        ARRAY_PUSH(&rows->saved_open, (Bookmark){frame->depth, frame->function});
    }
}

void tree_rows_detach(TreeRows *rows, Renaming renaming)
{
    if (rows->outline) {
        rows->saved_open.count = 0;
        ARRAY_EACH (row, &rows->list)
            save_open_frames(rows, row->frame);
    }
    ARRAY_EACH (saved, &rows->saved_open)
        saved->function = renamed(renaming, saved->function);
    outline_free(rows->outline);
    rows->outline = NULL;
    rows->list.count = 0;
}

void tree_rows_reopen(TreeRows *rows)
{
    IdArray path = {0}; /* The frame at each depth; one that is gone repeats its parent. */
    ARRAY_PUSH(&path, ROOT);
    ARRAY_EACH (saved, &rows->saved_open) {
        path.count = saved->depth;
        const FrameId parent = ARRAY_LAST(&path);
        const FrameId child = outline_child(rows->outline, parent, saved->function);
        ARRAY_PUSH(&path, child != NONE ? child : parent);
        set_open(rows, ARRAY_LAST(&path), true);
    }
    ARRAY_FREE(&path);
}

void tree_rows_free(TreeRows *rows)
{
    outline_free(rows->outline);
    folding_free(&rows->folding);
    ARRAY_FREE(&rows->list);
    ARRAY_FREE(&rows->is_open);
    ARRAY_FREE(&rows->saved_open);
}

void tree_rows_list(TreeRows *rows, Measure order)
{
    rows->is_stale |= !measure_equals(rows->outline->order, order) ||
                      rows->listed_generation != rows->folding.generation;
    outline_set_order(rows->outline, order);
    if (!rows->is_stale)
        return;
    rows->is_stale = false;
    rows->listed_generation = rows->folding.generation;
    rows->list.count = 0;
    ARRAY(TreeRow) pending = {0};
    ARRAY_PUSH(&pending, (TreeRow){ROOT, NONE, 0});
    while (pending.count) {
        const TreeRow row = ARRAY_POP(&pending);
        if (row.frame != ROOT)
            ARRAY_PUSH(&rows->list, row);
        if (!is_open(rows, row.frame))
            continue;
        const FrameId last = tree_rows_chain(rows, row.frame).last;
        const Children children =
            is_open(rows, last) ? outline_children(rows->outline, last) : (Children){0};
        for (uint32_t rank = children.count; rank--;)
            ARRAY_PUSH(&pending, (TreeRow){children.at[rank], NONE, row.level + 1});
    }
    ARRAY_FREE(&pending);
}
