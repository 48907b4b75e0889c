#include "tui/widgets/chart_keys.h"

#include <math.h>

void chart_step(Chart *chart, bool later)
{
    const TimeSpan column = window_column(&chart->window, 0);
    const double half_column = (column.to - column.from) / 2;
    const TimeSpan here = chart_cursor_span(chart);
    if (!chart->level_is_line)
        chart_go_to_line(chart, chart_cursor_line(chart));
    chart_point_at(chart, later ? here.to + half_column : here.from - half_column);
}

void chart_keep_range(Chart *chart, Session *session, Action action)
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

bool chart_change_span(Chart *chart, Action action)
{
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
            window_act(window, action);
        break;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
        window_act(window, action);
        chart_point_at(chart, window->cursor);
        break;
    default:
        if (!window_act(window, action))
            return false;
    }
    chart->is_zoomed = window_is_zoomed(window);
    if (!chart->is_zoomed)
        chart->earlier_spans.count = 0;
    return true;
}

bool chart_change_line(Chart *chart, Action action)
{
    const int64_t page = chart->rows.height;
    const int64_t lines[ACTION_COUNT] = {
        [ACTION_UP] = -1,           [ACTION_DOWN] = 1,         [ACTION_SCROLL_UP] = -1,
        [ACTION_SCROLL_DOWN] = 1,   [ACTION_PAGE_UP] = -page,  [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = INT32_MIN, [ACTION_LAST] = INT32_MAX, [ACTION_HEAVIEST_PATH] = INT32_MAX,
    };
    const int64_t count = fold_line_count(&chart->fold, chart->timeline, chart_cursor_stack(chart));
    if (lines[action])
        chart_go_to_line(
            chart, (uint32_t)CLAMP(chart_cursor_line(chart) + lines[action], 0, MAX(count - 1, 0)));
    return lines[action] != 0;
}

static bool open_chain(Chart *chart)
{
    const Timeline *timeline = chart->timeline;
    const NodeId stack = chart_cursor_stack(chart);
    const TimeSpan extent = chart_cursor_extent(chart);
    const TimeSpan span = chart->window.span;
    if (stack == ROOT || extent.to - extent.from < (span.to - span.from) / 2)
        return false;
    const uint32_t line = chart_cursor_line(chart);
    const NodeChain chain = {
        timeline_frame(timeline, stack, fold_first_row(&chart->fold, timeline, stack, line)),
        timeline_frame(timeline, stack, fold_last_row(&chart->fold, timeline, stack, line))};
    if (chain.first == chain.last)
        return false;
    ARRAY_PUSH(&chart->fold.opened, chain);
    ARRAY_PUSH(&chart->zooms_at_opening, (uint32_t)chart->earlier_spans.count);
    return true;
}

static bool close_chain(Chart *chart)
{
    if (!chart->fold.lines_down_to || !chart->fold.opened.count ||
        ARRAY_LAST(&chart->zooms_at_opening) < chart->earlier_spans.count)
        return false;
    chart->fold.opened.count--;
    chart->zooms_at_opening.count--;
    return true;
}

bool chart_change_chain(Chart *chart, Action action)
{
    const bool has_changed =
        action == ACTION_OPEN ? open_chain(chart) : action == ACTION_BACK && close_chain(chart);
    chart->fold_is_current &= !has_changed;
    return has_changed;
}
