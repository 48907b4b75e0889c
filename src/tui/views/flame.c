/* Flame: the whole profile as an icicle, with its heaviest functions beneath. */
#include "tui/print.h"
#include "tui/views/flame_matches.h"
#include "tui/views/follower.h"
#include "tui/widgets/heaviest_list.h"
#include "tui/widgets/panes.h"

typedef struct {
    Icicle icicle;
    HeaviestList list;
    bool was_inverted;
    Follower follower;
    MetricId seen_metric; /* NONE before the first drawing. */
    NodeId last_match;
} FlameView;

static void attach(FlameView *view, const Session *session)
{
    const bool inverted = session->tree->inverted;
    if (inverted != view->was_inverted)
        icicle_free(&view->icicle);
    view->was_inverted = inverted;
    icicle_attach(&view->icicle, outline_whole(session->tree, inverted ? TO_CALLERS : TO_CALLEES));
    if (!view->list.has_focus)
        view->follower = (Follower){0};
    view->seen_metric = NONE;
    view->last_match = ROOT;
}

static void go_to_function(FlameView *view, FunctionId function, MetricId metric)
{
    const FrameId frame = outline_find(view->icicle.outline, function, metric);
    if (frame != NONE)
        icicle_reveal(&view->icicle, frame);
}

/* Goes to a function that was selected elsewhere, or to where another metric has the cursor's. */
static void follow_selection(FlameView *view, Session *session)
{
    Icicle *icicle = &view->icicle;
    if (follower_notice(&view->follower, session) && session->selected != icicle_function(icicle))
        go_to_function(view, session->selected, session->metric);
    const MetricId metric = icicle->layouts[icicle->active_pane].metric;
    if (view->seen_metric != NONE && metric != view->seen_metric &&
        icicle_is_foreign(icicle, metric)) {
        const FrameId frame = outline_find(icicle->outline, icicle_function(icicle), metric);
        if (frame != NONE && outline_width(icicle->outline, frame, metric) > 0)
            icicle_reveal(icicle, frame);
    }
    view->seen_metric = metric;
    if (icicle->cursor == ROOT)
        icicle_act(icicle, ACTION_DOWN, false);
}

/* The list keeps the focus, and its function, until another is selected elsewhere. */
static void follow_in_list(FlameView *view, Session *session)
{
    HeaviestList *list = &view->list;
    if (follower_notice(&view->follower, session)) {
        list->has_focus = false;
        view->follower = (Follower){0};
        return;
    }
    heaviest_list_seek(list, session->selected);
    follower_select(&view->follower, session, heaviest_list_function(list));
}

/* The rows above a zoom are out of sight, and do not count. */
static int rows_filled(Icicle *icicle, int most)
{
    const int hidden = (int)icicle_rows_above_zoom(icicle);
    return MIN(MAX(icicle_rows(icicle, hidden + most) - hidden, 1), most);
}

/* The icicle can give up its last third where no frame there has a name, if it is too tall anyway
 * or the user is in the list. */
static int rows_worth_showing(FlameView *view, int most)
{
    Icicle *icicle = &view->icicle;
    if (!icicle->folding.column_count && !view->list.has_focus)
        return most;
    const int hidden = (int)icicle_rows_above_zoom(icicle);
    const int named = icicle_named_rows(icicle, hidden + most) - hidden;
    return CLAMP(named + 1, most - most / 3, most);
}

/* The icicle gets the rows that it can fill, and the list the rest, or at least `list_rows`. */
static void place_icicle(FlameView *view, Session *session, Canvas *canvas, int list_rows)
{
    Icicle *icicle = &view->icicle;
    const Canvas most = canvas_part(*canvas, 0, 0, canvas->width, canvas->height - list_rows);
    const Split split = panes_best_split(most);
    Canvas panes[ICICLE_PANES];
    const int pane_count = panes_divide(session, most, split, panes);
    const int rows = panes[0].height;
    icicle_place(icicle, session, panes, rows);
    if (!view->list.has_focus)
        follow_selection(view, session);
    /* Following the selection may have zoomed, which changes what fits. */
    icicle_place(icicle, session, panes, rows);
    const int stacked = split == SPLIT_STACKED ? pane_count : 1;
    const int wanted = MAX(heaviest_list_rows(&view->list) - list_rows, 0);
    const int spare = (rows - rows_worth_showing(view, rows)) * stacked;
    const int empty = (rows - rows_filled(icicle, rows)) * stacked;
    const int height = most.height - (list_rows ? MAX(empty, MIN(spare, wanted)) : 0);
    panes_split(session, canvas_take_top(canvas, height), split, icicle->active_pane,
                icicle->panes);
}

static void draw(void *state, Session *session, Canvas canvas)
{
    FlameView *view = state;
    HeaviestList *list = &view->list;
    if (!view->icicle.outline)
        attach(view, session);
    const int list_rows = session->hides_heaviest ? 0 : heaviest_list_height(canvas.height);
    heaviest_list_update(list, session, list_rows ? canvas.width : 0);
    if (list->has_focus)
        follow_in_list(view, session);
    place_icicle(view, session, &canvas, list_rows);
    icicle_draw(&view->icicle, session, !list->has_focus,
                list->has_focus ? heaviest_list_function(list) : NONE);
    heaviest_list_draw(list, session, canvas);
    Canvas first_pane = view->icicle.panes[0];
    if (view->icicle.cursor == ROOT)
        canvas_print(&first_pane, STYLE(DIM), " No %s here.",
                     metric_name(session->profile, session->metric).at);
}

/* Top down, each frame of a function is a match of its own. False when the application is to go
 * from function to function instead. */
static bool visit_match(FlameView *view, Session *session, NodeId current, int step)
{
    if (view->was_inverted || !(view->last_match = next_matching_node(session, current, step)))
        return false;
    IdArray path = {0};
    calltree_path(session->tree, view->last_match, &path);
    icicle_reveal(&view->icicle, outline_follow(view->icicle.outline, &path));
    ARRAY_FREE(&path);
    return true;
}

static void publish_selection(FlameView *view, Session *session)
{
    follower_select(&view->follower, session,
                    view->list.has_focus ? heaviest_list_function(&view->list)
                                         : icicle_function(&view->icicle));
}

static bool act_in_icicle(FlameView *view, Session *session, Action action)
{
    switch (action) {
    case ACTION_SEARCH:
        return visit_match(view, session, ROOT, 1);
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        return visit_match(view, session, view->last_match, action == ACTION_NEXT_MATCH ? 1 : -1);
    default:
        return icicle_act(&view->icicle, action, false);
    }
}

static bool act_in_list(FlameView *view, Session *session, Action action)
{
    switch (action) {
    case ACTION_BACK:
        view->list.has_focus = false;
        return true;
    case ACTION_HEAVIEST_PATH:
        view->list.has_focus = false;
        go_to_function(view, session->selected, session->metric);
        return true;
    case ACTION_SEARCH:
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
    case ACTION_ZOOM_RESET:
        view->list.has_focus = false;
        return act_in_icicle(view, session, action);
    case ACTION_NEXT_METRIC:
    case ACTION_BY_SHARE:
        /* Whoever asks for another order wants to see what comes first in it. */
        view->list.scroller.cursor = 0;
        view->list.column = 0;
        session->selected = NONE;
        return false;
    default:
        return heaviest_list_act(&view->list, action);
    }
}

static bool act(void *state, Session *session, Action action)
{
    FlameView *view = state;
    const bool handled = view->list.has_focus ? act_in_list(view, session, action)
                                              : act_in_icicle(view, session, action);
    if (handled)
        publish_selection(view, session);
    return handled;
}

static void switch_part(void *state, Session *session)
{
    FlameView *view = state;
    view->list.has_focus = !view->list.has_focus && heaviest_list_function(&view->list) != NONE;
    publish_selection(view, session);
}

static bool click(void *state, Session *session, int x, int y)
{
    FlameView *view = state;
    Click result = icicle_click(&view->icicle, x, y);
    if (result == CLICK_MISSED) {
        result = heaviest_list_click(&view->list, x, y);
    } else if (view->list.has_focus) {
        view->list.has_focus = false;
        result = CLICK_SELECTED;
    }
    if (result != CLICK_MISSED)
        publish_selection(view, session);
    return result == CLICK_REPEATED;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    FlameView *view = state;
    Icicle *icicle = &view->icicle;
    if (view->list.has_focus) {
        select_function(selection, session, heaviest_list_function(&view->list));
        if (with_stack)
            ARRAY_PUSH(&selection->stack, selection->function);
        return;
    }
    icicle_describe(icicle, selection, with_stack);
    const Profile *profile = session->profile;
    if (profile->files_read < 2 || profile->has_base || selection->function == NONE)
        return;
    /* Another tool's file may have this function under another root, so the frame has none of that
     * tool's metrics. The function's own figures stand in. */
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!icicle_is_foreign(icicle, metric))
            continue;
        selection->costs[metric] = table_costs(session_table(session), selection->function)[metric];
        if (selection->costs[metric].total > 0 && !*selection->note)
            snprintf(selection->note, sizeof selection->note, "%s: all its calls",
                     metric_name(profile, metric).at);
    }
}

/* Prints a copy, so that the screen keeps its place. */
static void print(void *state, Session *session, FILE *out)
{
    const Icicle *shown = &((FlameView *)state)->icicle;
    FlameView view = {.was_inverted = session->tree->inverted};
    Icicle *icicle = &view.icicle;
    if (shown->outline)
        outline_path(shown->outline, shown->zoom.frame, &icicle->saved_zoom);
    attach(&view, session);
    const FrameId selected =
        shown->outline || session->selected == NONE
            ? NONE
            : outline_find(icicle->outline, session->selected, session->metric);
    if (selected != NONE)
        icicle->zoom = zoom_on(selected);

    Grid grid = {0};
    const int width = session->print.width;
    Canvas panes[ICICLE_PANES] = {{.width = width}, {.width = width}};
    icicle_place(icicle, session, panes, NEVER_FOLD);
    int rows[ICICLE_PANES] = {0};
    for (int pane = 0; pane < icicle->pane_count; pane++)
        rows[pane] = (int)layout_depth(&icicle->layouts[pane], (uint32_t)print_depth(session));
    Canvas canvas = grid_reset(&grid, width, rows[0] + rows[1] + ICICLE_PANES);
    for (int pane = 0; pane < icicle->pane_count; pane++) {
        if (session->shows_other)
            panes_caption(session, canvas_take_top(&canvas, 1), icicle->layouts[pane].metric,
                          false);
        icicle->panes[pane] = canvas_take_top(&canvas, rows[pane]);
    }
    icicle_draw(icicle, session, false, NONE);
    print_grid(&grid, out);
    grid_free(&grid);
    icicle_free(icicle);
}

static void detach(void *state, Renaming renaming)
{
    FlameView *view = state;
    icicle_detach(&view->icicle, renaming);
    if (renaming.successor)
        heaviest_list_detach(&view->list);
    view->follower.seen = renamed(renaming, view->follower.seen);
}

static void release(void *state)
{
    icicle_free(&((FlameView *)state)->icicle);
}

static const Hint hints[] = {
    {ACTION_OPEN, "zoom"},         {ACTION_NEXT_PANE, "heaviest"},
    {ACTION_SEARCH, "search"},     {ACTION_NEXT_METRIC, "metric"},
    {ACTION_OWN_CODE, "own code"}, {ACTION_BACK, "back"},
    {ACTION_COMPARE, "compare"},   {ACTION_FOCUS, "focus"},
    {ACTION_UNFOLD, "unfold"},     {ACTION_WHOLE_SCREEN, "whole screen"},
    {ACTION_HIDE, "hide"},         {ACTION_DROP, "drop"},
    {ACTION_INVERT, "invert"},     {ACTION_LABELS, "labels"},
    {ACTION_DETAILS, "details"},   {ACTION_SOURCE, "source"},
    {ACTION_NONE, NULL},
};

static const Hint list_hints[] = {
    {ACTION_OPEN, "callers"},       {ACTION_HEAVIEST_PATH, "find in icicle"},
    {ACTION_BACK, "back"},          {ACTION_SOURCE, "source"},
    {ACTION_NEXT_METRIC, "metric"}, {ACTION_FOCUS, "focus"},
    {ACTION_HIDE, "hide"},          {ACTION_DROP, "drop"},
    {ACTION_DETAILS, "details"},    {ACTION_NONE, NULL},
};

static const Hint *current_hints(const void *state)
{
    return ((const FlameView *)state)->list.has_focus ? list_hints : hints;
}

const View flame_view = {
    .name = "Flame",
    .hints = hints,
    .current_hints = current_hints,
    .state_size = sizeof(FlameView),
    .draw = draw,
    .act = act,
    .switch_part = switch_part,
    .click = click,
    .describe = describe,
    .print = print,
    .detach = detach,
    .release = release,
};
