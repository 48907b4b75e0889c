/* Timeline: all threads as lanes, or one thread's stacks, in the order that they ran. */
#include "tui/print.h"
#include "tui/views/follower.h"
#include "tui/widgets/chart_draw.h"
#include "tui/widgets/chart_keys.h"
#include "tui/widgets/chart_seek.h"
#include "tui/widgets/lanes.h"
#include "tui/widgets/paint.h"

typedef struct {
    Chart chart;
    Lanes lanes;
    Follower follower;
    bool is_attached;    /* Even if there turned out to be no timeline. */
    bool has_open_lane;  /* Its stacks are shown in place of the lanes. */
    TimeSpan lanes_span; /* What was on screen when it was opened. */
    bool earliest_first;
} TimelineView;

static bool shows_lanes(const TimelineView *view)
{
    return !view->has_open_lane && view->chart.timeline->lanes.count > 1;
}

static void detach(void *state, Renaming renaming)
{
    TimelineView *view = state;
    Chart *chart = &view->chart;
    chart_detach(chart);
    lanes_forget(&view->lanes);
    view->is_attached = false;
    view->follower.seen = renamed(renaming, view->follower.seen);
    if (renaming.successor) {
        chart->is_zoomed = false;
        chart->earlier_spans.count = 0;
    }
}

static bool attach(TimelineView *view, const Session *session)
{
    Chart *chart = &view->chart;
    if (view->is_attached && (!chart->timeline || chart->timeline->metric != session->metric))
        detach(view, (Renaming){0});
    if (!view->is_attached) {
        view->is_attached = true;
        Query query = session->tree->query;
        query.inverted = session->tree->inverted;
        Timeline *timeline = timeline_new(session->profile, &query, session->metric);
        if (!timeline)
            return false;
        chart_attach(chart, timeline);
    }
    const LaneOrder order = session->by_name       ? LANES_BY_NAME
                            : view->earliest_first ? LANES_EARLIEST_FIRST
                                                   : LANES_BUSIEST_FIRST;
    if (order != chart->timeline->order) {
        timeline_sort_lanes(chart->timeline, order);
        lanes_forget(&view->lanes);
    }
    chart_set_scope(chart, shows_lanes(view) ? PICK_WORK : PICK_ALL);
    return true;
}

static bool explain_absence(const Session *session, Error *error)
{
    const Profile *profile = session->profile;
    if (!profile->samples.count && profile->runs.all.count)
        return error_set(error, "no timeline: the means of runs have no times");
    if (!profile->samples.count)
        return error_set(error, "no timeline: this %s profile has only sums, not when things ran",
                         profile->format);
    return error_set(error, "no timeline: no %s that passes the filters has a place in time",
                     metric_name(profile, session->metric).at);
}

static void settle_cursor(TimelineView *view, const Session *session)
{
    if (shows_lanes(view))
        lanes_settle_cursor(&view->lanes, &view->chart, session);
}

static void place_cursor(TimelineView *view, const Session *session)
{
    Chart *chart = &view->chart;
    if (!chart->has_cursor && chart->timeline->lane->slices.count) {
        chart_point_at(chart, chart->timeline->lane->slices.at[0].start);
        settle_cursor(view, session);
        chart->has_cursor = true;
        view->follower = (Follower){0};
    }
    if (follower_notice(&view->follower, session) &&
        session->selected != chart_cursor_function(chart))
        chart_seek_selection(chart, session);
}

/* Where the lanes leave room, the stacks of the cursor's thread stand beneath them. */
static void draw_preview(Chart *chart, Session *session, Canvas canvas, int cursor_x)
{
    enum { FEWEST_ROWS = 4 };
    chart->rows = (Canvas){0};
    if (canvas.height < FEWEST_ROWS)
        return;
    chart_draw_caption(chart, canvas_take_top(&canvas, 1));
    chart_draw_frames(chart, session, canvas_take_right(&canvas, chart->window.width), cursor_x);
}

static void draw(void *state, Session *session, Canvas canvas)
{
    TimelineView *view = state;
    Chart *chart = &view->chart;
    if (!attach(view, session)) {
        Error cause = {0};
        explain_absence(session, &cause);
        paint_absence(canvas, cause.message);
        error_clear(&cause);
        return;
    }
    chart->window.width =
        shows_lanes(view) ? lanes_width(&view->lanes, chart, canvas.width) : canvas.width;
    place_cursor(view, session);
    const int cursor_x = window_x(&chart->window, chart->window.cursor);
    if (shows_lanes(view))
        draw_preview(chart, session, lanes_draw(&view->lanes, chart, session, canvas, cursor_x),
                     cursor_x);
    else
        chart_draw(chart, session, canvas, cursor_x);
}

static void open_lane(TimelineView *view)
{
    chart_choose_lane(&view->chart, timeline_lane_rank(view->chart.timeline));
    view->has_open_lane = true;
    view->lanes_span = view->chart.window.span;
}

/* Esc first undoes the zooms that were made in the lane, and then returns to the lanes. */
static bool close_lane(TimelineView *view)
{
    Chart *chart = &view->chart;
    const TimeSpan span = chart->window.span;
    const TimeSpan before = view->lanes_span;
    const double rounding = 1.001; /* A pan may leave the span a little shorter. */
    if (chart->timeline->lanes.count == 1 || chart->earlier_spans.count)
        return false;
    if (chart->is_zoomed && (span.to - span.from) * rounding < before.to - before.from) {
        ARRAY_PUSH(&chart->earlier_spans, before);
        return chart_change_span(chart, ACTION_BACK);
    }
    view->has_open_lane = false;
    return true;
}

/* These two are for the keys that mean one thing among stacks and another among lanes. */
static bool act_on_stacks(TimelineView *view, Action action)
{
    return chart_change_chain(&view->chart, action) || (action == ACTION_BACK && close_lane(view));
}

static bool act_on_lanes(TimelineView *view, Session *session, Action action)
{
    Chart *chart = &view->chart;
    if (action == ACTION_OPEN) {
        open_lane(view);
    } else if (action == ACTION_NEXT_SORT || action == ACTION_PREVIOUS_SORT) {
        view->earliest_first = !view->earliest_first;
        session->by_name = false;
    } else if (scroller_act(&view->lanes.scroller, action)) {
        chart_choose_lane(chart, view->lanes.scroller.cursor);
        settle_cursor(view, session);
    } else {
        return false;
    }
    return true;
}

static bool move(TimelineView *view, Session *session, Action action)
{
    Chart *chart = &view->chart;
    switch (action) {
    case ACTION_SEARCH:
        chart_seek_match(chart, session, SEEK_HERE, 1);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        chart_seek_match(chart, session, shows_lanes(view) ? SEEK_NEXT_LANE : SEEK_IN_LANE,
                         action == ACTION_NEXT_MATCH ? 1 : -1);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        chart_step(chart, action == ACTION_RIGHT);
        settle_cursor(view, session);
        return true;
    case ACTION_HEAVIEST_PATH:
        if (shows_lanes(view))
            open_lane(view);
        return chart_change_line(chart, action);
    default:
        if (shows_lanes(view) ? act_on_lanes(view, session, action) : act_on_stacks(view, action))
            return true;
        if (!chart_change_span(chart, action))
            return chart_change_line(chart, action);
        settle_cursor(view, session);
        return true;
    }
}

static bool act(void *state, Session *session, Action action)
{
    TimelineView *view = state;
    Chart *chart = &view->chart;
    const Timeline *timeline = chart->timeline;
    if (!timeline)
        return false;
    switch (action) {
    case ACTION_NEXT_PANE:
        chart_choose_lane(chart, (timeline_lane_rank(timeline) + 1) % timeline->lanes.count);
        chart_point_at(chart, chart->window.cursor);
        settle_cursor(view, session);
        return timeline_lane_rank(timeline) != 0;
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
    case ACTION_RANGE_VISIBLE:
        if (session->profile->has_base && !session->profile->base_samples.count)
            session_say(session, "To compare a stretch of time, start flametop with --range.");
        else
            chart_keep_range(chart, session, action);
        return true;
    case ACTION_COMPARE:
        if (!session->shows_other)
            session_say(session, "A timeline shows one metric; m flips between the two.");
        return false;
    default:
        if (!move(view, session, action))
            return false;
        follower_select(&view->follower, session, chart_cursor_function(chart));
        return true;
    }
}

static double middle_of_column(const TimeWindow *window, int x)
{
    const TimeSpan column = window_column(window, x);
    return (column.from + column.to) / 2;
}

/* These return true for a click on what had the cursor already. */
static bool click_on_lanes(TimelineView *view, const Session *session, int x, int y)
{
    Chart *chart = &view->chart;
    const Lanes *lanes = &view->lanes;
    const uint32_t rank = scroller_row_at(&lanes->scroller, x, y);
    const bool was_its_lane = rank == timeline_lane_rank(chart->timeline);
    const FunctionId before = chart_cursor_function(chart);
    if (rank != NONE)
        chart_choose_lane(chart, rank);
    if (x >= lanes->cells.x)
        chart_point_at(chart, middle_of_column(&chart->window, x - lanes->cells.x));
    settle_cursor(view, session);
    return was_its_lane && before == chart_cursor_function(chart);
}

static bool click_on_frames(Chart *chart, int x, int y)
{
    const NodeId before = chart_cursor_stack(chart);
    const uint32_t line_before = chart_cursor_line(chart);
    chart_point_at(chart, middle_of_column(&chart->window, x - chart->rows.x));
    chart_go_to_line(chart, chart->scroll + (uint32_t)(y - chart->rows.y));
    return line_before == chart_cursor_line(chart) &&
           timeline_same_frame(chart->timeline, chart_cursor_stack(chart), before,
                               chart_cursor_row(chart));
}

static bool click(void *state, Session *session, int x, int y)
{
    TimelineView *view = state;
    Chart *chart = &view->chart;
    const Lanes *lanes = &view->lanes;
    if (!chart->timeline)
        return false;
    const TimeWindow overview = {.span = chart->window.whole, .width = chart->overview.width};
    bool is_repeat = false;
    if (canvas_contains(chart->rows, x, y))
        is_repeat = click_on_frames(chart, x, y);
    else if (!shows_lanes(view) && canvas_contains(chart->overview, x, y))
        chart_point_at(chart, middle_of_column(&overview, x - chart->overview.x));
    else if (shows_lanes(view) &&
             (canvas_contains(lanes->graph, x, y) || canvas_contains(lanes->scroller.window, x, y)))
        is_repeat = click_on_lanes(view, session, x, y);
    else
        return false;
    follower_select(&view->follower, session, chart_cursor_function(chart));
    return is_repeat;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    Chart *chart = &((TimelineView *)state)->chart;
    if (!chart->timeline || !chart_cursor_slice(chart))
        return;
    select_function(selection, session, chart_cursor_function(chart));
    const TimeSpan extent = chart_cursor_extent(chart);
    const TimeSpan column = window_column(&chart->window, 0);
    snprintf(selection->note, sizeof selection->note, "at %s for %s",
             window_time(&chart->window, extent.from, column.to - column.from).text,
             human_value(extent.to - extent.from, UNIT_NANOSECONDS).text);
    for (uint32_t row = 0; with_stack && row <= chart_cursor_row(chart); row++)
        ARRAY_PUSH(&selection->stack, chart_function_in_row(chart, row));
    if (chart->timeline->is_inverted)
        ids_reverse(&selection->stack);
}

static bool can_print(void *state, Session *session, Error *error)
{
    return attach(state, session) || explain_absence(session, error);
}

static void print_lanes(Chart *chart, Session *session, Grid *grid)
{
    const int count = (int)MIN(chart->timeline->lanes.count, (size_t)print_depth(session));
    const int width = session->print.width;
    Lanes lanes = {0};
    chart->window.width = lanes_width(&lanes, chart, width);
    lanes_draw(&lanes, chart, session, grid_reset(grid, width, lanes_height(count)), -1);
    lanes_free(&lanes);
}

static void print_stacks(Chart *chart, Session *session, Grid *grid)
{
    const int width = chart->window.width = session->print.width;
    chart_draw(chart, session, grid_reset(grid, width, CHART_HEADING_ROWS + print_depth(session)),
               -1);
}

/* Without keys to move with, a range is shown alone, and --select asks for the stacks of a thread
 * that runs the function. */
static void print(void *state, Session *session, FILE *out)
{
    TimelineView *view = state;
    Chart *chart = &view->chart;
    if (!chart->has_cursor) {
        const TimeSpan kept = kept_range(session);
        const TimeSpan whole = chart->window.whole;
        const TimeSpan span = {MAX(kept.from, whole.from), MIN(kept.to, whole.to)};
        if (span.from < span.to)
            window_show(&chart->window, span);
    }
    if (!chart->has_cursor && session->selected != NONE) {
        view->has_open_lane = true;
        chart_set_scope(chart, PICK_ALL);
        chart_seek_selection(chart, session);
    }
    Grid grid = {0};
    if (shows_lanes(view))
        print_lanes(chart, session, &grid);
    else
        print_stacks(chart, session, &grid);
    print_grid(&grid, out);
    grid_free(&grid);
}

static void release(void *state)
{
    TimelineView *view = state;
    chart_free(&view->chart);
    lanes_free(&view->lanes);
}

static const Hint hints[] = {
    {ACTION_OPEN, "open"},        {ACTION_BACK, "back"},
    {ACTION_ZOOM_IN, "in"},       {ACTION_ZOOM_OUT, "out"},
    {ACTION_RANGE_START, "from"}, {ACTION_RANGE_END, "to"},
    {ACTION_NEXT_PANE, "thread"}, {ACTION_PAN_LEFT, "earlier"},
    {ACTION_PAN_RIGHT, "later"},  {ACTION_RANGE_VISIBLE, "keep visible"},
    {ACTION_NEXT_SORT, "order"},  {ACTION_SEARCH, "search"},
    {ACTION_DETAILS, "details"},  {ACTION_NONE, NULL},
};

const View timeline_view = {
    .name = "Timeline",
    .hints = hints,
    .state_size = sizeof(TimelineView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .can_print = can_print,
    .print = print,
    .detach = detach,
    .release = release,
};
