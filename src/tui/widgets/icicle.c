/* The icicle's zoom and folds. icicle_move.c moves its cursor, and icicle_draw.c draws it. */
#include "tui/widgets/icicle.h"

#include "tui/widgets/chain_label.h"
#include "tui/widgets/paint.h"

enum { ROWS_ABOVE_ZOOM = 2, READABLE_COLUMNS = 10, UNFOLDING_COLUMNS = 24 };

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

static void set_cursor(Icicle *icicle, FrameId frame, bool on_block)
{
    icicle->cursor = frame;
    icicle->on_block = on_block;
    icicle->scrolled_by_hand = false;
    if (!outline_within(icicle->outline, icicle->trail, frame))
        icicle->trail = frame;
}

void icicle_move_to_box(Icicle *icicle, uint32_t index)
{
    const Box *box = layout_box(icicle_active_layout(icicle), index);
    const FrameId trail = icicle->trail;
    const FrameId shown =
        chain_shown_frame(icicle->outline, box_chain(box), NONE, icicle->spotlight.is_lit);
    set_cursor(icicle, shown, box->count > 1);
    if (outline_within(icicle->outline, trail, box->frame))
        icicle->trail = trail;
}

uint32_t icicle_rows_above_zoom(Icicle *icicle)
{
    const uint32_t row = icicle_active_layout(icicle)->zoom_row;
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
    steady_order_free(&icicle->steady_order);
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

uint32_t icicle_cursor_box(Icicle *icicle)
{
    return layout_find(icicle_active_layout(icicle), icicle->cursor);
}

static const Box *box_at_cursor(Icicle *icicle)
{
    const uint32_t index = icicle_cursor_box(icicle);
    return layout_box(icicle_active_layout(icicle), index);
}

int icicle_unfolded_rows(Icicle *icicle, const Session *session, const Canvas *panes, int most)
{
    static const Folding no_folding;
    const Measure order = session->by_name ? (Measure){.kind = MEASURE_NAME}
                                           : session_measure(session, MEASURE_WIDTH, true);
    if (!measure_equals(order, icicle->outline->order))
        widen_block_zooms(icicle);
    icicle->outline->steady_order = session->is_live ? &icicle->steady_order : NULL;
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
           box->right - box->left >= MIN(UNFOLDING_COLUMNS, icicle_active_layout(icicle)->width);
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
        icicle_move_to_box(icicle, icicle_cursor_box(icicle));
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

bool icicle_act(Icicle *icicle, Action action, bool may_reach_root)
{
    switch (action) {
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
        return icicle_move(icicle, action, may_reach_root);
    }
}

static bool is_readable(Icicle *icicle)
{
    const Box *box = box_at_cursor(icicle);
    return chain_holds(icicle->outline, box_chain(box), icicle->cursor) && !box_is_sliver(box) &&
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
    const Layout *layout = icicle_active_layout(icicle);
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

FunctionId icicle_function(const Icicle *icicle)
{
    return icicle->on_block ? NONE : frame_of(icicle, icicle->cursor)->function;
}
