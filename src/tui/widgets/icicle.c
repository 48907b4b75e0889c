/* The icicle's cursor and zoom. icicle_draw.c puts it on the screen. */
#include "tui/widgets/icicle.h"

enum { ROWS_ABOVE_ZOOM = 2, READABLE_COLUMNS = 6 };

static const Frame *frame_of(const Icicle *icicle, FrameId frame)
{
    return outline_frame(icicle->outline, frame);
}

static Layout *active_layout(Icicle *icicle)
{
    Layout *layout = &icicle->layouts[icicle->active_pane];
    layout_prepare(layout, icicle->outline, layout->metric, icicle->zoom, layout->width);
    return layout;
}

static void set_cursor(Icicle *icicle, FrameId frame, bool on_block)
{
    icicle->cursor = frame;
    icicle->on_block = on_block;
    icicle->scrolled_by_hand = false;
    if (!outline_within(icicle->outline, icicle->trail, frame))
        icicle->trail = frame;
}

static void move_to_box(Icicle *icicle, uint32_t index)
{
    const Box *box = layout_box(active_layout(icicle), index);
    set_cursor(icicle, box->frame, box->count > 1);
}

static void set_zoom(Icicle *icicle, Zoom zoom)
{
    const uint32_t depth = frame_of(icicle, zoom.frame)->depth;
    icicle->zoom = zoom;
    icicle->scroll = depth - MIN(depth, ROWS_ABOVE_ZOOM + 1U);
    icicle->on_block = icicle->scrolled_by_hand = icicle->zoomed_to_reveal = false;
}

static void push_zoom(Icicle *icicle, Zoom zoom)
{
    ARRAY_PUSH(&icicle->earlier_zooms, icicle->zoom);
    set_zoom(icicle, zoom);
}

void icicle_attach(Icicle *icicle, Outline *outline)
{
    icicle->outline = outline;
    icicle->cursor = icicle->trail = outline_follow(outline, &icicle->saved_cursor);
    const FrameId zoomed = outline_follow(outline, &icicle->saved_zoom);
    const uint32_t scroll = icicle->scroll;
    set_zoom(icicle, zoom_on(ROOT));
    if (zoomed != ROOT)
        push_zoom(icicle, zoom_on(zoomed));
    icicle->scroll = scroll;
}

static void save_path(const Icicle *icicle, FrameId frame, IdArray *path, Renaming renaming)
{
    if (icicle->outline)
        outline_path(icicle->outline, frame, path);
    rename_all(renaming, path);
}

void icicle_detach(Icicle *icicle, Renaming renaming)
{
    save_path(icicle, icicle->cursor, &icicle->saved_cursor, renaming);
    save_path(icicle, icicle->zoom.frame, &icicle->saved_zoom, renaming);
    outline_free(icicle->outline);
    icicle->outline = NULL;
    ARRAY_FREE(&icicle->earlier_zooms);
    for (int pane = 0; pane < ICICLE_PANES; pane++)
        layout_free(&icicle->layouts[pane]);
}

void icicle_free(Icicle *icicle)
{
    icicle_detach(icicle, (Renaming){0});
    ARRAY_FREE(&icicle->saved_cursor);
    ARRAY_FREE(&icicle->saved_zoom);
    *icicle = (Icicle){.grows_up = icicle->grows_up};
}

/* A zoom on a block names ranks, which mean other frames in another order. */
static void widen_block_zooms(Icicle *icicle)
{
    icicle->zoom = zoom_on(icicle->zoom.frame);
    ARRAY_EACH (zoom, &icicle->earlier_zooms)
        *zoom = zoom_on(zoom->frame);
    icicle->on_block = false;
}

void icicle_place(Icicle *icicle, Session *session, const Canvas *panes)
{
    const Measure order = session->by_name ? (Measure){.kind = MEASURE_NAME}
                                           : session_measure(session, MEASURE_WIDTH, true);
    if (!measure_equals(order, icicle->outline->order))
        widen_block_zooms(icicle);
    outline_set_order(icicle->outline, order);
    icicle->pane_count = session->shows_other ? ICICLE_PANES : 1;
    icicle->active_pane %= icicle->pane_count;
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        icicle->panes[pane] = panes[pane];
        layout_prepare(&icicle->layouts[pane], icicle->outline,
                       pane ? session->other : session->metric, icicle->zoom, panes[pane].width);
    }
    if (icicle->on_block) {
        Layout *layout = active_layout(icicle);
        const uint32_t index = layout_find(layout, icicle->cursor);
        icicle->on_block = layout_box(layout, index)->count > 1;
    }
}

static uint32_t cursor_box(Icicle *icicle)
{
    return layout_find(active_layout(icicle), icicle->cursor);
}

static bool zoom_in(Icicle *icicle)
{
    Zoom zoom = zoom_on(icicle->cursor);
    if (icicle->on_block) {
        const uint32_t index = cursor_box(icicle);
        const Box *block = layout_box(active_layout(icicle), index);
        zoom = (Zoom){frame_of(icicle, block->frame)->parent, block->first, block->end};
    }
    if (memcmp(&zoom, &icicle->zoom, sizeof zoom) != 0)
        push_zoom(icicle, zoom);
    if (zoom.end != NONE)
        move_to_box(icicle, cursor_box(icicle));
    return true;
}

static bool zoom_back(Icicle *icicle)
{
    if (!icicle->earlier_zooms.count)
        return false;
    set_zoom(icicle, ARRAY_POP(&icicle->earlier_zooms));
    return true;
}

static bool go_to_parent(Icicle *icicle, bool may_reach_root)
{
    const uint32_t index = cursor_box(icicle);
    const Box *box = layout_box(active_layout(icicle), index);
    const bool stands_in =
        frame_of(icicle, box->frame)->depth < frame_of(icicle, icicle->cursor)->depth;
    const uint32_t target = stands_in ? index : box->parent;
    if (target == NONE || (target == ROOT && !may_reach_root))
        return false;
    move_to_box(icicle, target);
    return true;
}

/* A single step goes back along the trail if there is one. Otherwise it is to the widest child, and
 * a long move stops short of slivers. */
static bool go_to_child(Icicle *icicle, bool is_single_step)
{
    const uint32_t parent = cursor_box(icicle);
    Layout *layout = active_layout(icicle);
    const uint32_t depth = frame_of(icicle, layout_box(layout, parent)->frame)->depth + 1;
    const LayoutRow row = layout_row(layout, depth);
    uint32_t best = NONE;
    double best_width = -1;
    for (uint32_t index = row.first; index < row.end; index++) {
        const Box *box = layout_box(layout, index);
        if (box->parent != parent || (box->is_shut && !is_single_step))
            continue;
        const double width = outline_width(icicle->outline, box->frame, layout->metric);
        if (is_single_step && outline_within(icicle->outline, icicle->trail, box->frame)) {
            best = index;
            break;
        }
        if (width > best_width) {
            best = index;
            best_width = width;
        }
    }
    if (best != NONE)
        move_to_box(icicle, best);
    return best != NONE;
}

static bool go_sideways(Icicle *icicle, bool rightwards)
{
    const uint32_t index = cursor_box(icicle);
    Layout *layout = active_layout(icicle);
    const LayoutRow row =
        layout_row(layout, frame_of(icicle, layout_box(layout, index)->frame)->depth);
    if (index == (rightwards ? row.end - 1 : row.first))
        return false;
    move_to_box(icicle, rightwards ? index + 1 : index - 1);
    return true;
}

static bool go_rows(Icicle *icicle, bool deeper, uint32_t rows, bool by_trail)
{
    if (!by_trail)
        icicle->trail = icicle->cursor;
    /* Following the trail is a walk from its end, so one is enough for a long move. */
    const FrameId trail = icicle->trail;
    const uint32_t depth = frame_of(icicle, icicle->cursor)->depth;
    const uint32_t goal = deeper ? depth + rows : depth - MIN(depth, rows);
    FrameId frame = trail;
    while (frame_of(icicle, frame)->depth > MAX(goal, 1))
        frame = frame_of(icicle, frame)->parent;
    if (frame != icicle->cursor)
        move_to_box(icicle, layout_find(active_layout(icicle), frame));
    while (deeper && frame_of(icicle, icicle->cursor)->depth < goal && go_to_child(icicle, false))
        continue;
    return true;
}

static bool scroll_by_hand(Icicle *icicle, bool deeper)
{
    const uint32_t height = (uint32_t)icicle->panes[icicle->active_pane].height;
    const LayoutRow next = layout_row(active_layout(icicle), icicle->scroll + height + 1);
    if (deeper ? next.first < next.end : icicle->scroll > 0)
        icicle->scroll = deeper ? icicle->scroll + 1 : icicle->scroll - 1;
    return icicle->scrolled_by_hand = true;
}

bool icicle_act(Icicle *icicle, Action action, bool may_reach_root)
{
    const uint32_t page = (uint32_t)MAX(icicle->panes[icicle->active_pane].height, 1);
    const uint32_t all = UINT32_MAX / 2;
    const bool is_downward = action == ACTION_DOWN || action == ACTION_PAGE_DOWN ||
                             action == ACTION_LAST || action == ACTION_SCROLL_DOWN;
    const bool deeper = is_downward != icicle->grows_up;
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        return deeper ? go_to_child(icicle, true) : go_to_parent(icicle, may_reach_root);
    case ACTION_LEFT:
    case ACTION_RIGHT:
        return go_sideways(icicle, action == ACTION_RIGHT);
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        return go_rows(icicle, deeper, page, true);
    case ACTION_FIRST:
    case ACTION_LAST:
        return go_rows(icicle, deeper, all, true);
    case ACTION_HEAVIEST_PATH:
        return go_rows(icicle, true, all, false);
    case ACTION_SCROLL_UP:
    case ACTION_SCROLL_DOWN:
        return scroll_by_hand(icicle, deeper);
    case ACTION_OPEN:
    case ACTION_ZOOM_IN:
        return zoom_in(icicle);
    case ACTION_BACK:
    case ACTION_ZOOM_OUT:
        return zoom_back(icicle);
    case ACTION_ZOOM_RESET:
        icicle->earlier_zooms.count = 0;
        set_zoom(icicle, zoom_on(ROOT));
        return true;
    case ACTION_NEXT_PANE:
        icicle->active_pane = (icicle->active_pane + 1) % icicle->pane_count;
        icicle->on_block = false;
        return icicle->active_pane != 0;
    default:
        return false;
    }
}

static bool is_readable(Icicle *icicle, FrameId frame)
{
    Layout *layout = active_layout(icicle);
    const uint32_t index = layout_find(layout, frame);
    const Box *box = layout_box(layout, index);
    return box->frame == frame && !box->is_shut;
}

void icicle_reveal(Icicle *icicle, FrameId frame)
{
    if (icicle->zoomed_to_reveal)
        zoom_back(icicle);
    while (!outline_within(icicle->outline, frame, icicle->zoom.frame) &&
           !outline_within(icicle->outline, icicle->zoom.frame, frame))
        zoom_back(icicle);
    set_cursor(icicle, frame, false);
    const Layout *layout = active_layout(icicle);
    const double weight = outline_width(icicle->outline, frame, layout->metric);
    if (weight <= 0 || is_readable(icicle, frame))
        return;

    const double most = weight * layout->width / READABLE_COLUMNS;
    FrameId context = frame;
    for (FrameId parent; (parent = frame_of(icicle, context)->parent) != ROOT &&
                         outline_width(icicle->outline, parent, layout->metric) <= most;)
        context = parent;
    push_zoom(icicle, zoom_on(context));
    icicle->zoomed_to_reveal = true;
}

bool icicle_is_foreign(const Icicle *icicle, MetricId metric)
{
    FrameId top = icicle->cursor;
    while (frame_of(icicle, top)->depth > 1 && outline_width(icicle->outline, top, metric) == 0)
        top = frame_of(icicle, top)->parent;
    return !icicle->on_block && outline_width(icicle->outline, top, metric) == 0;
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
            const bool is_repeated = box.frame == icicle->cursor;
            icicle->active_pane = pane;
            move_to_box(icicle, index);
            return is_repeated ? CLICK_REPEATED : CLICK_SELECTED;
        }
    }
    return CLICK_MISSED;
}

FunctionId icicle_function(const Icicle *icicle)
{
    return icicle->on_block ? NONE : frame_of(icicle, icicle->cursor)->function;
}
