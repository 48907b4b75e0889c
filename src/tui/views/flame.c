/* Flame: the whole profile as an icicle. */
#include "tui/widgets/panes.h"

#include "tui/print.h"
#include "tui/views/follower.h"

#include <math.h>

typedef struct {
    Icicle icicle;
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
    view->follower = (Follower){0};
    view->seen_metric = NONE;
    view->last_match = ROOT;
}

static void follow_selection(FlameView *view, Session *session)
{
    Icicle *icicle = &view->icicle;
    const FunctionId selected = session->selected;
    if (follower_notice(&view->follower, session) && selected != icicle_function(icicle)) {
        const FrameId frame = outline_find(icicle->outline, selected, session->metric);
        if (frame != NONE)
            icicle_reveal(icicle, frame);
    }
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

static void draw(void *state, Session *session, Canvas canvas)
{
    FlameView *view = state;
    Canvas panes[ICICLE_PANES];
    if (!view->icicle.outline)
        attach(view, session);
    panes_split(session, canvas, SPLIT_AS_FITS, view->icicle.active_pane, panes);
    icicle_place(&view->icicle, session, panes);
    follow_selection(view, session);
    icicle_draw(&view->icicle, session, true);
    if (view->icicle.cursor == ROOT)
        canvas_print(&panes[0], STYLE(DIM), " No %s here.",
                     metric_name(session->profile, session->metric).at);
}

/* A frame's place in the order of visits: heaviest first, and equals from left to right. */
typedef struct {
    double weight;
    NodeId node;
} Visit;

static bool is_before(Visit a, Visit b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.node < b.node;
}

static Visit visit_of(const Session *session, NodeId node)
{
    return (Visit){measure_node_width(session->tree, node, session->metric, true), node};
}

/* The first or last matching frame that lies between two visits; or ROOT. A frame's descendants
 * all come after it, so most of the tree is never looked at. Weighing a frame is a cache miss,
 * which is not worth it to pass over a few. */
static NodeId match_between(const Session *session, Visit after, Visit before, bool wants_first)
{
    enum { FEW = 256 };
    const Preorder *nodes = &session->tree->nodes;
    NodeId found = ROOT;
    for (NodeId node = 1; node < nodes->count;) {
        const FunctionId function = nodes->function[node];
        const bool matches = session_matches(session, function);
        if (!matches && nodes->end[node] - node <= FEW) {
            node++;
            continue;
        }
        const Visit visit = visit_of(session, node);
        if (!is_before(visit, before)) {
            node = nodes->end[node];
            continue;
        }
        if (matches && is_before(after, visit) &&
            nodes->function[nodes->parent[node]] != function) {
            found = node;
            if (wants_first)
                before = visit;
            else
                after = visit;
        }
        node++;
    }
    return found;
}

/* The matching frame after or before `current`, and round again; or ROOT. */
static NodeId next_matching_node(Session *session, NodeId current, int step)
{
    const Visit start = {INFINITY, ROOT};
    const Visit end = {0, ROOT};
    const Visit here = visit_of(session, current);
    if (!session_search_sums(session)->function_count)
        return ROOT;
    NodeId next = ROOT;
    if (current != ROOT)
        next = step > 0 ? match_between(session, here, end, true)
                        : match_between(session, start, here, false);
    return next != ROOT ? next : match_between(session, start, end, step > 0);
}

/* Top down, each frame of a function is a match of its own. */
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

static bool act(void *state, Session *session, Action action)
{
    FlameView *view = state;
    bool handled;
    if (action == ACTION_SEARCH)
        handled = visit_match(view, session, ROOT, 1);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        handled =
            visit_match(view, session, view->last_match, action == ACTION_NEXT_MATCH ? 1 : -1);
    else
        handled = icicle_act(&view->icicle, action, false);
    if (handled)
        follower_select(&view->follower, session, icicle_function(&view->icicle));
    return handled;
}

static bool click(void *state, Session *session, int x, int y)
{
    FlameView *view = state;
    const Click result = icicle_click(&view->icicle, x, y);
    if (result != CLICK_MISSED)
        follower_select(&view->follower, session, icicle_function(&view->icicle));
    return result == CLICK_REPEATED;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    Icicle *icicle = &((FlameView *)state)->icicle;
    icicle_describe(icicle, selection, with_stack);
    const Profile *profile = session->profile;
    if (profile->files_read < 2 || profile->has_base || selection->function == NONE)
        return;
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
    icicle_place(icicle, session, panes);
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
    icicle_draw(icicle, session, false);
    print_grid(&grid, out);
    grid_free(&grid);
    icicle_free(icicle);
}

static void detach(void *state, Renaming renaming)
{
    icicle_detach(&((FlameView *)state)->icicle, renaming);
}

static void release(void *state)
{
    icicle_free(&((FlameView *)state)->icicle);
}

static const Hint hints[] = {
    {ACTION_OPEN, "zoom"},       {ACTION_BACK, "back"},
    {ACTION_SEARCH, "search"},   {ACTION_NEXT_METRIC, "metric"},
    {ACTION_COMPARE, "compare"}, {ACTION_FOCUS, "focus"},
    {ACTION_HIDE, "hide"},       {ACTION_DROP, "drop"},
    {ACTION_INVERT, "invert"},   {ACTION_LABELS, "labels"},
    {ACTION_DETAILS, "details"}, {ACTION_SOURCE, "source"},
    {ACTION_NONE, NULL},
};

const View flame_view = {
    .name = "Flame",
    .hints = hints,
    .state_size = sizeof(FlameView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .print = print,
    .detach = detach,
    .release = release,
};
