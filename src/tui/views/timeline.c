/* Timeline: one thread's stacks in the order they ran. */
#include "tui/print.h"
#include "tui/widgets/chart.h"

#include <math.h>

static void detach(void *state, Renaming renaming)
{
    Chart *chart = state;
    timeline_free(chart->timeline);
    chart->timeline = NULL;
    chart->is_attached = false;
    chart->picks.count = 0;
    chart->follower.seen = renamed(renaming, chart->follower.seen);
    if (renaming.successor) {
        chart->is_zoomed = false;
        chart->earlier_spans.count = 0;
    }
}

static bool attach(Chart *chart, const Session *session)
{
    if (chart->is_attached && (!chart->timeline || chart->timeline->metric != session->metric))
        detach(chart, (Renaming){0});
    if (chart->is_attached)
        return true;
    chart->is_attached = true;
    Timeline *timeline = chart->timeline =
        timeline_new(session->profile, session->query, session->metric);
    if (!timeline)
        return false;
    ARRAY_EACH (thread, &timeline->threads) {
        if (chart->chose_thread && *thread == chart->thread && *thread != timeline->thread)
            timeline_show_thread(timeline, *thread);
    }
    chart->window.whole = (TimeSpan){timeline->start, timeline->end};
    chart->window.origin = timeline->origin;
    if (!chart->is_zoomed)
        chart->window.span = chart->window.whole;
    if (chart->window.cursor < timeline->start || chart->window.cursor > timeline->end)
        chart->has_cursor = false;
    window_show(&chart->window, chart->window.span);
    return true;
}

static bool explain_absence(const Session *session, Error *error)
{
    const Profile *profile = session->profile;
    if (!profile->samples.count)
        return error_set(error, "no timeline: this %s profile has only sums, not when things ran",
                         profile->format);
    return error_set(error, "no timeline: no %s that passes the filters has a place in time",
                     metric_name(profile, session->metric).at);
}

static void show_function(Chart *chart, const Session *session)
{
    const StringId thread = timeline_thread_with(chart->timeline, session->selected);
    if (thread != chart->timeline->thread)
        chart_choose_thread(chart, thread);
    chart_seek(chart, session, session->selected, 1, true);
}

static void draw(void *state, Session *session, Canvas canvas)
{
    Chart *chart = state;
    if (!attach(chart, session)) {
        Error cause = {0};
        explain_absence(session, &cause);
        canvas_print(&canvas, STYLE(PLAIN), " There is %s.", cause.message);
        error_clear(&cause);
        return;
    }
    chart->window.width = canvas.width;
    if (!chart->has_cursor && chart->timeline->slices.count) {
        chart_point_at(chart, chart->timeline->slices.at[0].start);
        chart->has_cursor = true;
        chart->follower = (Follower){0};
    }
    if (follower_notice(&chart->follower, session) &&
        session->selected != chart_cursor_function(chart))
        show_function(chart, session);

    const int cursor_x = window_x(&chart->window, chart->window.cursor);
    chart_draw_heading(chart, session, &canvas, cursor_x);
    const uint32_t row = chart_cursor_row(chart);
    const uint32_t height = (uint32_t)MAX(canvas.height, 1);
    chart->scroll = CLAMP(chart->scroll, row + 1 - MIN(row + 1, height), row);
    chart_draw_rows(chart, session, cursor_x);
}

static void step_cursor(Chart *chart, bool later)
{
    const TimeSpan column = window_column(&chart->window, 0);
    const double half_column = (column.to - column.from) / 2;
    const TimeSpan here = chart_cursor_span(chart);
    chart_point_at(chart, later ? here.to + half_column : here.from - half_column);
}

static void keep_range(Chart *chart, Session *session, Action action)
{
    const Timeline *timeline = chart->timeline;
    const TimeSpan here = chart_cursor_span(chart);
    TimeSpan range = kept_range(session);
    if (action == ACTION_RANGE_VISIBLE)
        range = chart->window.span;
    else if (action == ACTION_RANGE_START)
        range = (TimeSpan){here.from, range.to > here.from ? range.to : INFINITY};
    else
        range = (TimeSpan){range.from < here.to ? range.from : -INFINITY, here.to};
    /* At the timeline's own ends, leave no doubt about the first and last sample. */
    range.from = range.from > timeline->start ? range.from : -INFINITY;
    range.to = range.to < timeline->end ? range.to : INFINITY;
    const double precision = here.to - here.from;
    char *label = string_format(
        "%s to %s", window_time(&chart->window, fmax(range.from, timeline->start), precision).text,
        window_time(&chart->window, fmin(range.to, timeline->end), precision).text);
    query_add_range(session->query, range.from - timeline->origin, range.to - timeline->origin,
                    label);
    free(label);
}

static bool change_span(Chart *chart, Action action)
{
    const double pan_part = 0.25;
    TimeWindow *window = &chart->window;
    const TimeSpan whole = window->whole;
    const Slice *slice = chart_cursor_slice(chart);
    switch (action) {
    case ACTION_OPEN:
        ARRAY_PUSH(&chart->earlier_spans, window->span);
        window_show(window, chart_cursor_extent(chart));
        break;
    case ACTION_BACK:
        if (!chart->is_zoomed)
            return false;
        window_show(window, chart->earlier_spans.count ? ARRAY_POP(&chart->earlier_spans) : whole);
        break;
    case ACTION_ZOOM_IN:
        /* There is no more to see once one sample fills the screen. */
        if (!slice || slice->start > window->span.from || slice->end < window->span.to)
            window_zoom(window, 1.0 / 2);
        break;
    case ACTION_ZOOM_OUT:
        window_zoom(window, 2);
        break;
    case ACTION_ZOOM_RESET:
        window_show(window, whole);
        break;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
        window_pan(window, action == ACTION_PAN_LEFT ? -pan_part : pan_part);
        chart_point_at(chart, window->cursor);
        break;
    default:
        return false;
    }
    chart->is_zoomed = window->span.from > whole.from || window->span.to < whole.to;
    if (!chart->is_zoomed)
        chart->earlier_spans.count = 0;
    return true;
}

static bool change_row(Chart *chart, Action action)
{
    const int64_t page = chart->rows.height;
    const int64_t rows[ACTION_COUNT] = {
        [ACTION_UP] = -1,           [ACTION_DOWN] = 1,         [ACTION_SCROLL_UP] = -1,
        [ACTION_SCROLL_DOWN] = 1,   [ACTION_PAGE_UP] = -page,  [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = INT32_MIN, [ACTION_LAST] = INT32_MAX, [ACTION_HEAVIEST_PATH] = INT32_MAX,
    };
    const int64_t last_row = MAX((int64_t)chart_cursor_depth(chart) - 1, 0);
    if (rows[action])
        chart->row = (uint32_t)CLAMP(chart_cursor_row(chart) + rows[action], 0, last_row);
    return rows[action] != 0;
}

static bool act(void *state, Session *session, Action action)
{
    Chart *chart = state;
    Timeline *timeline = chart->timeline;
    if (!timeline)
        return false;
    switch (action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        step_cursor(chart, action == ACTION_RIGHT);
        break;
    case ACTION_NEXT_PANE:
        chart_choose_thread(
            chart,
            timeline->threads.at[(timeline_thread_rank(timeline) + 1) % timeline->threads.count]);
        chart_point_at(chart, chart->window.cursor);
        return timeline_thread_rank(timeline) != 0;
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
    case ACTION_RANGE_VISIBLE:
        if (session->profile->has_base)
            session_say(session, "The base has no timeline, so a time range cannot be compared.");
        else
            keep_range(chart, session, action);
        return true;
    case ACTION_COMPARE:
        if (!session->shows_other)
            session_say(session, "A timeline shows one metric; m flips between the two.");
        return false;
    case ACTION_SEARCH:
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        chart_seek(chart, session, NONE, action == ACTION_PREVIOUS_MATCH ? -1 : 1,
                   action == ACTION_SEARCH);
        break;
    default:
        if (!change_span(chart, action) && !change_row(chart, action))
            return false;
    }
    follower_select(&chart->follower, session, chart_cursor_function(chart));
    return true;
}

static bool click(void *state, Session *session, int x, int y)
{
    Chart *chart = state;
    const bool is_on_overview = canvas_contains(chart->overview, x, y);
    if (!chart->timeline || !(is_on_overview || canvas_contains(chart->rows, x, y)))
        return false;
    const TimeWindow whole = {.span = chart->window.whole, .width = chart->overview.width};
    const TimeSpan column =
        window_column(is_on_overview ? &whole : &chart->window, x - chart->rows.x);
    const Slice *before = chart_cursor_slice(chart);
    const uint32_t row_before = chart_cursor_row(chart);
    chart_point_at(chart, (column.from + column.to) / 2);
    if (!is_on_overview)
        chart->row = chart->scroll + (uint32_t)(y - chart->rows.y);
    follower_select(&chart->follower, session, chart_cursor_function(chart));
    const Slice *after = chart_cursor_slice(chart);
    return !is_on_overview && before && after && row_before == chart_cursor_row(chart) &&
           timeline_same_frame(chart->timeline, before->node, after->node, row_before);
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    Chart *chart = state;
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

static void print(void *state, Session *session, FILE *out)
{
    enum { HEADING_ROWS = 3 };
    Chart *chart = state;
    Grid grid = {0};
    Canvas canvas = grid_reset(&grid, session->print.width, HEADING_ROWS + print_depth(session));
    if (!chart->has_cursor && session->selected != NONE)
        show_function(chart, session);
    const uint32_t scroll = chart->scroll;
    chart->scroll = 0;
    chart_draw_heading(chart, session, &canvas, -1);
    chart_draw_rows(chart, session, -1);
    chart->scroll = scroll;
    print_grid(&grid, out);
    grid_free(&grid);
}

static void release(void *state)
{
    Chart *chart = state;
    timeline_free(chart->timeline);
    ARRAY_FREE(&chart->earlier_spans);
    ARRAY_FREE(&chart->picks);
}

static const Hint hints[] = {
    {ACTION_ZOOM_IN, "in"},
    {ACTION_ZOOM_OUT, "out"},
    {ACTION_OPEN, "fit"},
    {ACTION_RANGE_START, "from"},
    {ACTION_RANGE_END, "to"},
    {ACTION_NEXT_PANE, "thread"},
    {ACTION_PAN_LEFT, "earlier"},
    {ACTION_PAN_RIGHT, "later"},
    {ACTION_RANGE_VISIBLE, "keep visible"},
    {ACTION_SEARCH, "search"},
    {ACTION_DETAILS, "details"},
    {ACTION_NONE, NULL},
};

const View timeline_view = {
    .name = "Timeline",
    .hints = hints,
    .state_size = sizeof(Chart),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .can_print = can_print,
    .print = print,
    .detach = detach,
    .release = release,
};
