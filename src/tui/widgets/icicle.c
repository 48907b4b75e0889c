/* The icicle's cursor and zoom. icicle_draw.c puts it on the screen. */
#include "tui/widgets/icicle.h"

#include "tui/widgets/chain_label.h"
#include "tui/widgets/paint.h"

enum { ROWS_ABOVE_ZOOM = 2, READABLE_COLUMNS = 10, UNFOLDING_COLUMNS = 24 };

/* A folded recursion is shut when it dwindles to nothing, however wide it starts. */
static bool is_sliver(const Box *box)
{
    return box->is_shut && box->last == box->frame;
}

static const Frame *frame_of(const Icicle *icicle, FrameId frame)
{
    return outline_frame(icicle->outline, frame);
}

Layout *icicle_layout(Icicle *icicle, int pane)
{
    Layout *layout = &icicle->layouts[pane];
    layout_prepare(layout, icicle->outline, &icicle->folding, layout->metric, icicle->zoom,
                   layout->width);
    return layout;
}

static Layout *active_layout(Icicle *icicle)
{
    return icicle_layout(icicle, icicle->active_pane);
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
    const FrameId trail = icicle->trail;
    const FrameId shown =
        chain_shown_frame(icicle->outline, box_chain(box), NONE, icicle->spotlight.is_lit);
    set_cursor(icicle, shown, box->count > 1);
    if (outline_within(icicle->outline, trail, box->frame))
        icicle->trail = trail;
}

uint32_t icicle_rows_above_zoom(Icicle *icicle)
{
    const uint32_t row = active_layout(icicle)->zoom_row;
    return row - MIN(row, ROWS_ABOVE_ZOOM + 1U);
}

static void set_zoom(Icicle *icicle, Zoom zoom)
{
    icicle->zoom = zoom;
    icicle->scroll = icicle_rows_above_zoom(icicle);
    icicle->on_block = icicle->scrolled_by_hand = icicle->zoomed_to_reveal = false;
}

static void push_zoom(Icicle *icicle, Zoom zoom)
{
    ARRAY_PUSH(&icicle->steps, (IcicleStep){.zoom = icicle->zoom});
    set_zoom(icicle, zoom);
}

static void open_chain(Icicle *icicle, Chain chain)
{
    ARRAY_PUSH(&icicle->steps, (IcicleStep){icicle->zoom, chain});
    folding_set_open(&icicle->folding, icicle->outline, chain, true);
    icicle->zoomed_to_reveal = false;
}

void icicle_attach(Icicle *icicle, Outline *outline)
{
    icicle->outline = outline;
    icicle->cursor = icicle->trail = outline_follow(outline, &icicle->saved_cursor);
    icicle->on_block = icicle->scrolled_by_hand = icicle->zoomed_to_reveal = false;
    icicle->zoom = zoom_on(outline_follow(outline, &icicle->saved_zoom));
    if (icicle->zoom.frame != ROOT)
        ARRAY_PUSH(&icicle->steps, (IcicleStep){.zoom = zoom_on(ROOT)});
    const Chain opened = {outline_follow(outline, &icicle->saved_open_first),
                          outline_follow(outline, &icicle->saved_open_last)};
    if (opened.first != ROOT)
        open_chain(icicle, opened);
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
    Chain opened = {ROOT, ROOT};
    ARRAY_EACH (step, &icicle->steps)
        opened = step->opened.first != ROOT ? step->opened : opened;
    save_path(icicle, opened.first, &icicle->saved_open_first, renaming);
    save_path(icicle, opened.last, &icicle->saved_open_last, renaming);
    outline_free(icicle->outline);
    icicle->outline = NULL;
    ARRAY_FREE(&icicle->steps);
    folding_free(&icicle->folding);
    spotlight_free(&icicle->spotlight);
    for (int pane = 0; pane < ICICLE_PANES; pane++) {
        layout_free(&icicle->layouts[pane]);
        layout_free(&icicle->unfolded[pane]);
    }
}

void icicle_free(Icicle *icicle)
{
    icicle_detach(icicle, (Renaming){0});
    ARRAY_FREE(&icicle->saved_cursor);
    ARRAY_FREE(&icicle->saved_zoom);
    ARRAY_FREE(&icicle->saved_open_first);
    ARRAY_FREE(&icicle->saved_open_last);
    *icicle = (Icicle){.grows_up = icicle->grows_up};
}

/* A zoom on a block names ranks, which mean other frames in another order. */
static void widen_block_zooms(Icicle *icicle)
{
    icicle->zoom = zoom_on(icicle->zoom.frame);
    ARRAY_EACH (step, &icicle->steps)
        step->zoom = zoom_on(step->zoom.frame);
    icicle->on_block = false;
}

static uint32_t cursor_box(Icicle *icicle)
{
    return layout_find(active_layout(icicle), icicle->cursor);
}

static const Box *box_at_cursor(Icicle *icicle)
{
    const uint32_t index = cursor_box(icicle);
    return layout_box(active_layout(icicle), index);
}

int icicle_unfolded_rows(Icicle *icicle, const Session *session, const Canvas *panes, int most)
{
    static const Folding no_folding;
    const Measure order = session->by_name ? (Measure){.kind = MEASURE_NAME}
                                           : session_measure(session, MEASURE_WIDTH, true);
    if (!measure_equals(order, icicle->outline->order))
        widen_block_zooms(icicle);
    outline_set_order(icicle->outline, order);
    uint32_t rows = 1;
    for (int pane = 0; pane < (session->shows_other ? ICICLE_PANES : 1); pane++) {
        Layout *layout = &icicle->unfolded[pane];
        layout_prepare(layout, icicle->outline, &no_folding,
                       pane ? session->other : session->metric, icicle->zoom, panes[pane].width);
        const uint32_t depth = layout_depth(layout, (uint32_t)most);
        rows = MAX(rows, depth);
    }
    return (int)rows;
}

/* A search or another metric can leave the cursor in a side branch of a folded chain. */
static void uncover_cursor(Icicle *icicle)
{
    const Chain chain = box_chain(box_at_cursor(icicle));
    if (chain.first != chain.last && !chain_holds(icicle->outline, chain, icicle->cursor))
        folding_reveal(&icicle->folding, icicle->outline, icicle->cursor);
}

void icicle_place(Icicle *icicle, Session *session, const Canvas *panes, int rows)
{
    const bool is_too_tall = icicle_unfolded_rows(icicle, session, panes, rows + 1) > rows;
    const bool folds = is_too_tall && rows != NEVER_FOLD && !session->unfolds;
    const MetricId other = session->shows_other ? session->other : NONE;
    folding_set_metrics(&icicle->folding, icicle->outline, folds ? session->metric : NONE, other);
    icicle->pane_count = session->shows_other ? ICICLE_PANES : 1;
    icicle->active_pane %= icicle->pane_count;
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        icicle->panes[pane] = panes[pane];
        layout_prepare(&icicle->layouts[pane], icicle->outline, &icicle->folding,
                       pane ? other : session->metric, icicle->zoom, panes[pane].width);
    }
    uncover_cursor(icicle);
    icicle->on_block = icicle->on_block && box_at_cursor(icicle)->count > 1;
}

int icicle_rows(Icicle *icicle, int most)
{
    uint32_t rows = 1;
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        const uint32_t depth = layout_depth(icicle_layout(icicle, pane), (uint32_t)MAX(most, 0));
        rows = MAX(rows, depth);
    }
    return (int)rows;
}

int icicle_named_rows(Icicle *icicle, int most)
{
    uint32_t rows = 0;
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        Layout *layout = icicle_layout(icicle, pane);
        const uint32_t end = layout_row(layout, layout_depth(layout, (uint32_t)most)).end;
        for (uint32_t index = 0; index < end; index++) {
            const Box *box = layout_box(layout, index);
            if (box->count == 1 && box->right - box->left > FEWEST_LETTERS)
                rows = MAX(rows, box->row);
        }
    }
    return (int)rows;
}

/* The folded chain that the cursor is in, or else its frame alone. */
static Chain cursor_chain(Icicle *icicle)
{
    const Chain chain = box_chain(box_at_cursor(icicle));
    return chain_holds(icicle->outline, chain, icicle->cursor)
               ? chain
               : (Chain){icicle->cursor, icicle->cursor};
}

bool icicle_can_unfold(Icicle *icicle)
{
    const Chain chain = cursor_chain(icicle);
    const Box *box = box_at_cursor(icicle);
    return chain.first != chain.last &&
           box->right - box->left >= MIN(UNFOLDING_COLUMNS, active_layout(icicle)->width);
}

/* The cursor stays in its row, which is now that of the chain's first frame. */
static bool unfold(Icicle *icicle)
{
    const Chain chain = cursor_chain(icicle);
    open_chain(icicle, chain);
    if (icicle->cursor == chain_face(icicle->outline, chain))
        set_cursor(icicle, chain.first, false);
    return true;
}

static bool zoom_in(Icicle *icicle)
{
    Zoom zoom = zoom_on(cursor_chain(icicle).first);
    if (icicle->on_block) {
        const Box *block = box_at_cursor(icicle);
        zoom = (Zoom){frame_of(icicle, block->frame)->parent, block->first, block->end};
    }
    if (memcmp(&zoom, &icicle->zoom, sizeof zoom) != 0)
        push_zoom(icicle, zoom);
    if (zoom.end != NONE)
        move_to_box(icicle, cursor_box(icicle));
    return true;
}

static bool step_back(Icicle *icicle)
{
    if (!icicle->steps.count)
        return false;
    const IcicleStep step = ARRAY_POP(&icicle->steps);
    if (step.opened.first == ROOT)
        set_zoom(icicle, step.zoom);
    else
        folding_set_open(&icicle->folding, icicle->outline, step.opened, false);
    return true;
}

static bool go_to_parent(Icicle *icicle, bool may_reach_root)
{
    const uint32_t index = cursor_box(icicle);
    const Box *box = layout_box(active_layout(icicle), index);
    const bool stands_in =
        frame_of(icicle, box->last)->depth < frame_of(icicle, icicle->cursor)->depth;
    const uint32_t target = stands_in ? index : box->parent;
    if (target == NONE || (target == ROOT && !may_reach_root))
        return false;
    move_to_box(icicle, target);
    return true;
}

/* The widest box beneath another, or NONE. */
static uint32_t widest_child(Icicle *icicle, uint32_t parent)
{
    Layout *layout = active_layout(icicle);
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
    Layout *layout = active_layout(icicle);
    uint32_t index = layout_find(layout, icicle->trail);
    while (layout_box(layout, index)->row > row)
        index = layout_box(layout, index)->parent;
    return index;
}

/* Goes back along the trail if there is one, and otherwise to the widest child. */
static bool go_to_child(Icicle *icicle)
{
    const uint32_t parent = cursor_box(icicle);
    uint32_t child = box_on_trail(icicle, layout_box(active_layout(icicle), parent)->row + 1);
    if (layout_box(active_layout(icicle), child)->parent != parent)
        child = widest_child(icicle, parent);
    if (child != NONE)
        move_to_box(icicle, child);
    return child != NONE;
}

static bool go_sideways(Icicle *icicle, bool rightwards)
{
    const uint32_t index = cursor_box(icicle);
    Layout *layout = active_layout(icicle);
    const LayoutRow row = layout_row(layout, layout_box(layout, index)->row);
    if (index == (rightwards ? row.end - 1 : row.first))
        return false;
    move_to_box(icicle, rightwards ? index + 1 : index - 1);
    return true;
}

/* A long move follows the trail and then the widest children, and stops short of slivers. */
static bool go_rows(Icicle *icicle, bool deeper, uint32_t rows)
{
    const Layout *layout = active_layout(icicle);
    const uint32_t start = cursor_box(icicle);
    const uint32_t row = layout_box(layout, start)->row;
    const uint32_t goal = MAX(deeper ? row + rows : row - MIN(row, rows), 1);
    uint32_t index = box_on_trail(icicle, goal);
    for (uint32_t child; deeper && layout_box(layout, index)->row < goal &&
                         (child = widest_child(icicle, index)) != NONE &&
                         !is_sliver(layout_box(layout, child));)
        index = child;
    if (index != start)
        move_to_box(icicle, index);
    return true;
}

static bool go_to_hot_spot(Icicle *icicle)
{
    const MetricId metric = active_layout(icicle)->metric;
    if (!icicle->on_block)
        icicle_reveal(icicle, outline_hot_spot(icicle->outline, icicle->cursor, metric));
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
    case ACTION_OPEN:
        return icicle_can_unfold(icicle) ? unfold(icicle) : zoom_in(icicle);
    case ACTION_ZOOM_IN:
        return zoom_in(icicle);
    case ACTION_BACK:
    case ACTION_ZOOM_OUT:
        return step_back(icicle);
    case ACTION_ZOOM_RESET:
        while (step_back(icicle))
            continue;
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

static bool is_readable(Icicle *icicle)
{
    const Box *box = box_at_cursor(icicle);
    return chain_holds(icicle->outline, box_chain(box), icicle->cursor) && !is_sliver(box) &&
           box->right - box->left > FEWEST_LETTERS;
}

void icicle_reveal(Icicle *icicle, FrameId frame)
{
    if (icicle->zoomed_to_reveal)
        step_back(icicle);
    while (!outline_within(icicle->outline, frame, icicle->zoom.frame) &&
           !outline_within(icicle->outline, icicle->zoom.frame, frame))
        step_back(icicle);
    set_cursor(icicle, frame, false);
    uncover_cursor(icicle);
    const Layout *layout = active_layout(icicle);
    const double weight = outline_width(icicle->outline, frame, layout->metric);
    if (frame == ROOT || weight <= 0 || is_readable(icicle))
        return;

    const double most = weight * layout->width / READABLE_COLUMNS;
    FrameId context = frame;
    for (FrameId parent; (parent = frame_of(icicle, context)->parent) != ROOT &&
                         outline_width(icicle->outline, parent, layout->metric) <= most;)
        context = parent;
    push_zoom(icicle, zoom_on(context));
    icicle->zoomed_to_reveal = true;
    uncover_cursor(icicle);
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
            const bool is_repeated = chain_holds(icicle->outline, box_chain(&box), icicle->cursor);
            icicle->active_pane = pane;
            if (!is_repeated || box.count > 1)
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
