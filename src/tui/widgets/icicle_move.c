/* Moves the icicle's cursor from box to box, by key or by mouse. */
#include "tui/widgets/icicle.h"

static bool go_to_parent(Icicle *icicle, bool may_reach_root)
{
    const uint32_t index = icicle_cursor_box(icicle);
    const Box *box = layout_box(icicle_active_layout(icicle), index);
    const bool stands_in = outline_frame(icicle->outline, box->last)->depth <
                           outline_frame(icicle->outline, icicle->cursor)->depth;
    const uint32_t target = stands_in ? index : box->parent;
    if (target == NONE || (target == ROOT && !may_reach_root))
        return false;
    icicle_move_to_box(icicle, target);
    return true;
}

/* The widest box beneath another, or NONE. */
static uint32_t widest_child(Icicle *icicle, uint32_t parent)
{
    Layout *layout = icicle_active_layout(icicle);
    const LayoutRow row = layout_row(layout, layout_box(layout, parent)->row + 1);
    uint32_t widest = NONE;
    double most = -1;
    for (uint32_t index = row.first; index < row.end; index++) {
        const Box *box = layout_box(layout, index);
        const double width = outline_width(icicle->outline, box->frame, layout->metric);
        if (box->parent == parent && width > most) {
            widest = index;
            most = width;
        }
    }
    return widest;
}

/* The box on the way to the trail's end that is in a row, or else the last one on that way. */
static uint32_t box_on_trail(Icicle *icicle, uint32_t row)
{
    Layout *layout = icicle_active_layout(icicle);
    uint32_t index = layout_find(layout, icicle->trail);
    while (layout_box(layout, index)->row > row)
        index = layout_box(layout, index)->parent;
    return index;
}

/* Goes back along the trail if there is one, and otherwise to the widest child. */
static bool go_to_child(Icicle *icicle)
{
    const uint32_t parent = icicle_cursor_box(icicle);
    uint32_t child =
        box_on_trail(icicle, layout_box(icicle_active_layout(icicle), parent)->row + 1);
    if (layout_box(icicle_active_layout(icicle), child)->parent != parent)
        child = widest_child(icicle, parent);
    if (child != NONE)
        icicle_move_to_box(icicle, child);
    return child != NONE;
}

static bool go_sideways(Icicle *icicle, bool rightwards)
{
    const uint32_t index = icicle_cursor_box(icicle);
    Layout *layout = icicle_active_layout(icicle);
    const LayoutRow row = layout_row(layout, layout_box(layout, index)->row);
    if (index == (rightwards ? row.end - 1 : row.first))
        return false;
    icicle_move_to_box(icicle, rightwards ? index + 1 : index - 1);
    return true;
}

/* A long move follows the trail and then the widest children, and stops short of slivers. */
static bool go_rows(Icicle *icicle, bool deeper, uint32_t rows)
{
    const Layout *layout = icicle_active_layout(icicle);
    const uint32_t start = icicle_cursor_box(icicle);
    const uint32_t row = layout_box(layout, start)->row;
    const uint32_t goal = MAX(deeper ? row + rows : row - MIN(row, rows), 1);
    uint32_t index = box_on_trail(icicle, goal);
    for (uint32_t child; deeper && layout_box(layout, index)->row < goal &&
                         (child = widest_child(icicle, index)) != NONE &&
                         !box_is_sliver(layout_box(layout, child));)
        index = child;
    if (index != start)
        icicle_move_to_box(icicle, index);
    return true;
}

static bool go_to_hot_spot(Icicle *icicle)
{
    const MetricId metric = icicle_active_layout(icicle)->metric;
    if (!icicle->on_block)
        icicle_reveal(icicle, outline_hot_spot(icicle->outline, icicle->cursor, metric));
    return true;
}

static bool scroll_by_hand(Icicle *icicle, bool deeper)
{
    const uint32_t height = (uint32_t)icicle->panes[icicle->active_pane].height;
    const LayoutRow next = layout_row(icicle_active_layout(icicle), icicle->scroll + height + 1);
    if (deeper ? next.first < next.end : icicle->scroll > 0)
        icicle->scroll = deeper ? icicle->scroll + 1 : icicle->scroll - 1;
    return icicle->scrolled_by_hand = true;
}

bool icicle_move(Icicle *icicle, Action action, bool may_reach_root)
{
    const uint32_t page = (uint32_t)MAX(icicle->panes[icicle->active_pane].height, 1);
    const uint32_t all = UINT32_MAX / 2;
    const bool is_downward = action == ACTION_DOWN || action == ACTION_PAGE_DOWN ||
                             action == ACTION_LAST || action == ACTION_SCROLL_DOWN;
    const bool deeper = is_downward != icicle->grows_up;
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        return deeper ? go_to_child(icicle) : go_to_parent(icicle, may_reach_root);
    case ACTION_LEFT:
    case ACTION_RIGHT:
        return go_sideways(icicle, action == ACTION_RIGHT);
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        return go_rows(icicle, deeper, page);
    case ACTION_FIRST:
    case ACTION_LAST:
        return go_rows(icicle, deeper, all);
    case ACTION_HEAVIEST_PATH:
        return go_to_hot_spot(icicle);
    case ACTION_SCROLL_UP:
    case ACTION_SCROLL_DOWN:
        return scroll_by_hand(icicle, deeper);
    default:
        return false;
    }
}

Click icicle_click(Icicle *icicle, int x, int y)
{
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        const Canvas canvas = icicle->panes[pane];
        if (!canvas_contains(canvas, x, y))
            continue;
        const int from_root = icicle->grows_up ? canvas.y + canvas.height - 1 - y : y - canvas.y;
        const LayoutRow row =
            layout_row(&icicle->layouts[pane], icicle->scroll + (uint32_t)from_root + 1);
        for (uint32_t index = row.first; index < row.end; index++) {
            const Box box = *layout_box(&icicle->layouts[pane], index);
            if (x - canvas.x < box.left || x - canvas.x >= box.right)
                continue;
            const bool is_repeated = chain_holds(icicle->outline, box_chain(&box), icicle->cursor);
            icicle->active_pane = pane;
            if (!is_repeated || box.count > 1)
                icicle_move_to_box(icicle, index);
            return is_repeated ? CLICK_REPEATED : CLICK_SELECTED;
        }
    }
    return CLICK_MISSED;
}
