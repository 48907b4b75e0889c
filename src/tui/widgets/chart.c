#include "tui/widgets/chart.h"

#include <math.h>

void chart_attach(Chart *chart, Timeline *timeline)
{
    TimeWindow *window = &chart->window;
    chart->timeline = timeline;
    chart->picker = stack_picker_new(timeline);
    if (chart->chose_thread)
        timeline_show_thread(timeline, chart->thread);
    window->whole = (TimeSpan){timeline->start, timeline->end};
    window->origin = timeline->origin;
    if (window->cursor < timeline->start || window->cursor > timeline->end)
        chart->has_cursor = false;
    window_show(window, chart->is_zoomed ? window->span : window->whole);
}

void chart_detach(Chart *chart)
{
    stack_picker_free(chart->picker);
    timeline_free(chart->timeline);
    timeline_unfold(&chart->fold);
    free(chart->match_rows);
    chart->picker = NULL;
    chart->timeline = NULL;
    chart->match_rows = NULL;
    chart->picks.count = chart->fold.opened.count = chart->zooms_at_opening.count = 0;
}

void chart_free(Chart *chart)
{
    chart_detach(chart);
    ARRAY_FREE(&chart->earlier_spans);
    ARRAY_FREE(&chart->picks);
    ARRAY_FREE(&chart->fold.opened);
    ARRAY_FREE(&chart->zooms_at_opening);
}

void chart_choose_lane(Chart *chart, size_t rank)
{
    chart->timeline->lane = &chart->timeline->lanes.at[rank];
    chart->thread = chart->timeline->lane->thread;
    chart->chose_thread = true;
    chart->picks.count = 0;
}

void chart_set_scope(Chart *chart, PickScope scope)
{
    if (scope != chart->scope)
        chart->picks.count = 0;
    chart->scope = scope;
}

/* Picking looks at every slice in sight, so it is done anew only when the columns move. */
static const Slice *picked_slice(Chart *chart, int x)
{
    const TimeColumns columns = window_columns(&chart->window);
    if (!chart->picks.count || !time_columns_equal(chart->picked_columns, columns)) {
        chart->picked_columns = columns;
        chart->picks.count = 0;
        ARRAY_EXTEND(&chart->picks, columns.count, 0);
        timeline_pick(chart->picker, chart->timeline->lane, columns, chart->scope, chart->picks.at);
        chart->fold_is_current = false;
    }
    return chart->picks.at[x];
}

static NodeId stack_of(const Slice *slice)
{
    return slice ? slice->node : ROOT;
}

void chart_fit(Chart *chart, const Session *session, int height)
{
    const Timeline *timeline = chart->timeline;
    int64_t tallest = 0;
    for (int x = 0; x < chart->window.width; x++)
        tallest = MAX(tallest, (int64_t)timeline->ancestry.depth[stack_of(picked_slice(chart, x))]);
    const bool folds = tallest > height && !session->unfolds && !timeline->is_inverted;
    if (folds ? chart->fold.lines_down_to && chart->fold_is_current : !chart->fold.lines_down_to)
        return;
    /* The lines are about to change, and the cursor is to stay on its frame. */
    const uint32_t old_y = chart_cursor_line(chart) - MIN(chart_cursor_line(chart), chart->scroll);
    if (chart->level_is_line && chart_cursor_slice(chart))
        chart_go_to_row(chart, chart_cursor_row(chart));
    if (folds)
        timeline_fold(&chart->fold, timeline, chart->window.span.from, chart->window.span.to);
    else
        timeline_unfold(&chart->fold);
    chart->fold_is_current = true;
    const uint32_t line = chart_cursor_line(chart);
    chart->scroll = line - MIN(line, MAX(old_y, (uint32_t)height / 2));
}

NodeId chart_stack_at(Chart *chart, int x, int cursor_x)
{
    return stack_of(x == cursor_x ? chart_cursor_slice(chart) : picked_slice(chart, x));
}

void chart_point_at(Chart *chart, double time)
{
    TimeWindow *window = &chart->window;
    window_move_cursor(window, time);
    const int x = window_x(window, window->cursor);
    const TimeSpan column = window_column(window, x);
    const Slice *slice = picked_slice(chart, x);
    if (slice && slice != lane_slice_at(chart->timeline->lane, window->cursor))
        window->cursor = fmax(slice->start, column.from) / 2 + fmin(slice->end, column.to) / 2;
}

void chart_go_to_row(Chart *chart, uint32_t row)
{
    chart->level = row;
    chart->level_is_line = false;
}

void chart_go_to_line(Chart *chart, uint32_t line)
{
    chart->level = line;
    chart->level_is_line = true;
}

const Slice *chart_cursor_slice(Chart *chart)
{
    const Slice *exact = lane_slice_at(chart->timeline->lane, chart->window.cursor);
    return exact ? exact : picked_slice(chart, window_x(&chart->window, chart->window.cursor));
}

NodeId chart_cursor_stack(Chart *chart)
{
    return stack_of(chart_cursor_slice(chart));
}

uint32_t chart_cursor_row(Chart *chart)
{
    const NodeId stack = chart_cursor_stack(chart);
    const uint32_t row = chart->level_is_line
                             ? fold_last_row(&chart->fold, chart->timeline, stack, chart->level)
                             : chart->level;
    return stack == ROOT ? 0 : MIN(row, chart->timeline->ancestry.depth[stack] - 1);
}

uint32_t chart_cursor_line(Chart *chart)
{
    const NodeId stack = chart_cursor_stack(chart);
    return stack == ROOT
               ? 0
               : fold_line_of(&chart->fold, chart->timeline, stack, chart_cursor_row(chart));
}

FunctionId chart_function_in_row(Chart *chart, uint32_t row)
{
    const Timeline *timeline = chart->timeline;
    return timeline->nodes.function[timeline_frame(timeline, chart_cursor_stack(chart), row)];
}

FunctionId chart_cursor_function(Chart *chart)
{
    return chart_function_in_row(chart, chart_cursor_row(chart));
}

TimeSpan chart_cursor_span(Chart *chart)
{
    const TimeSpan column =
        window_column(&chart->window, window_x(&chart->window, chart->window.cursor));
    const Slice *slice = chart_cursor_slice(chart);
    const bool is_wider = slice && slice->end - slice->start >= column.to - column.from;
    return is_wider ? (TimeSpan){slice->start, slice->end} : column;
}

TimeSpan chart_cursor_extent(Chart *chart)
{
    TimeSpan extent = chart->window.span;
    const Slice *slice = chart_cursor_slice(chart);
    if (slice)
        timeline_extent(chart->timeline, slice, chart_cursor_row(chart), &extent.from, &extent.to);
    return extent;
}

TimeSpan kept_range(const Session *session)
{
    const Query *query = &session->tree->query;
    const uint32_t index = query_find(query, FILTER_RANGE);
    if (index == NONE)
        return (TimeSpan){-INFINITY, INFINITY};
    const double start = session->tree->shape.start;
    return (TimeSpan){start + query->filters.at[index].from, start + query->filters.at[index].to};
}
