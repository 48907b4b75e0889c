#include "tui/widgets/chart.h"

#include "model/tree/timeline_pick.h"
#include "tui/widgets/paint.h"

#include <math.h>

void chart_choose_thread(Chart *chart, StringId thread)
{
    chart->thread = thread;
    chart->chose_thread = true;
    chart->picks.count = 0;
    timeline_show_thread(chart->timeline, thread);
}

/* Picking looks at every slice in sight, so it is done anew only when the columns move. */
static const Slice *picked_slice(Chart *chart, int x)
{
    const TimeSpan span = chart->window.span;
    const size_t width = (size_t)MAX(chart->window.width, 1);
    if (chart->picks.count != width || chart->picked_span.from != span.from ||
        chart->picked_span.to != span.to) {
        chart->picked_span = span;
        chart->picks.count = 0;
        ARRAY_EXTEND(&chart->picks, width, 0);
        timeline_pick(chart->timeline, span.from, span.to, width, chart->picks.at);
    }
    return chart->picks.at[x];
}

void chart_point_at(Chart *chart, double time)
{
    TimeWindow *window = &chart->window;
    window_move_cursor(window, time);
    const int x = window_x(window, window->cursor);
    const TimeSpan column = window_column(window, x);
    const Slice *slice = picked_slice(chart, x);
    if (slice && slice != timeline_slice_at(chart->timeline, window->cursor))
        window->cursor = fmax(slice->start, column.from) / 2 + fmin(slice->end, column.to) / 2;
}

/* The cursor's column shows the cursor's very moment, so that a short match is not missed. */
const Slice *chart_cursor_slice(Chart *chart)
{
    const Slice *exact = timeline_slice_at(chart->timeline, chart->window.cursor);
    return exact ? exact : picked_slice(chart, window_x(&chart->window, chart->window.cursor));
}

static NodeId stack_of(const Slice *slice)
{
    return slice ? slice->node : ROOT;
}

uint32_t chart_cursor_depth(Chart *chart)
{
    return chart->timeline->ancestry.depth[stack_of(chart_cursor_slice(chart))];
}

uint32_t chart_cursor_row(Chart *chart)
{
    const uint32_t depth = chart_cursor_depth(chart);
    return depth ? MIN(chart->row, depth - 1) : 0;
}

FunctionId chart_function_in_row(Chart *chart, uint32_t row)
{
    const Timeline *timeline = chart->timeline;
    const NodeId stack = stack_of(chart_cursor_slice(chart));
    return timeline->nodes.function[timeline_frame(timeline, stack, row)];
}

FunctionId chart_cursor_function(Chart *chart)
{
    return chart_function_in_row(chart, chart_cursor_row(chart));
}

/* For each stack, the first row with a wanted frame, or NONE. The caller frees them. */
static uint32_t *find_wanted_rows(const Timeline *timeline, const Session *session,
                                  FunctionId function)
{
    const Preorder *nodes = &timeline->nodes;
    uint32_t *rows = NEW_UNSET(uint32_t, nodes->count);
    rows[ROOT] = NONE;
    for (NodeId node = 1; node < nodes->count; node++) {
        const bool is_wanted = function == NONE ? session_matches(session, nodes->function[node])
                                                : nodes->function[node] == function;
        const uint32_t callers_row = rows[nodes->parent[node]];
        if (timeline->is_inverted)
            rows[node] = is_wanted ? 0 : callers_row + (callers_row != NONE);
        else if (is_wanted && callers_row == NONE)
            rows[node] = timeline->ancestry.depth[node] - 1;
        else
            rows[node] = callers_row;
    }
    return rows;
}

void chart_seek(Chart *chart, const Session *session, FunctionId function, int step, bool may_stay)
{
    const Timeline *timeline = chart->timeline;
    uint32_t *rows = find_wanted_rows(timeline, session, function);
    const size_t count = timeline->slices.count;
    size_t index = timeline_find(timeline, chart->window.cursor);
    NodeId leaving = may_stay || index == count ? ROOT : timeline->slices.at[index].node;
    const size_t stride = step > 0 ? 1 : count - 1;
    for (size_t tried = 0; tried < count; tried++, index += stride) {
        const Slice *slice = &timeline->slices.at[index % count];
        if (timeline_same_frame(timeline, leaving, slice->node, rows[leaving]))
            continue;
        leaving = ROOT;
        if (rows[slice->node] == NONE)
            continue;
        window_move_cursor(&chart->window, slice->start);
        chart->row = rows[slice->node];
        break;
    }
    free(rows);
}

TimeSpan kept_range(const Session *session)
{
    const Query *query = session->query;
    const uint32_t index = query_find(query, FILTER_RANGE);
    if (index == NONE)
        return (TimeSpan){-INFINITY, INFINITY};
    const double start = session->tree->shape.start;
    return (TimeSpan){start + query->filters.at[index].from, start + query->filters.at[index].to};
}

static NodeId stack_in_column(Chart *chart, int x, int cursor_x)
{
    return stack_of(x == cursor_x ? chart_cursor_slice(chart) : picked_slice(chart, x));
}

static void draw_row(Chart *chart, Session *session, int y, int cursor_x)
{
    const Timeline *timeline = chart->timeline;
    const uint32_t row = chart->scroll + (uint32_t)y;
    for (int left = 0, right; left < chart->rows.width; left = right) {
        const NodeId stack = stack_in_column(chart, left, cursor_x);
        right = left + 1;
        while (right < chart->rows.width &&
               timeline_same_frame(timeline, stack, stack_in_column(chart, right, cursor_x), row))
            right++;
        const FunctionId function = timeline->nodes.function[timeline_frame(timeline, stack, row)];
        if (function == NONE)
            continue;
        const bool has_cursor =
            cursor_x >= left && cursor_x < right && row == chart_cursor_row(chart);
        paint_frame(canvas_part(chart->rows, left, y, right - left, 1),
                    has_cursor ? STYLE(CURSOR)
                               : paint_style(session, function, NULL, session->metric),
                    0, session, function, NULL);
    }
}

void chart_draw_rows(Chart *chart, Session *session, int cursor_x)
{
    const Canvas rows = chart->rows;
    for (int y = 0; y < rows.height; y++)
        draw_row(chart, session, y, cursor_x);
    const TimeSpan kept = kept_range(session);
    for (int x = 0; x < rows.width; x++) {
        const TimeSpan column = window_column(&chart->window, x);
        for (int y = 0; y < rows.height && (column.to <= kept.from || column.from >= kept.to);
             y++) {
            if (role_is_frame(grid_cell(rows.grid, rows.x + x, rows.y + y)->style.role))
                canvas_restyle(canvas_part(rows, x, y, 1, 1), STYLE(FADED));
        }
    }
}

void chart_draw_heading(Chart *chart, const Session *session, Canvas *canvas, int cursor_x)
{
    const Timeline *timeline = chart->timeline;
    Canvas caption = canvas_rule(canvas_take_top(canvas, 1));
    if (timeline->threads.count > 1)
        canvas_print(&caption, STYLE(DIM),
                     " thread %zu of %zu:", timeline_thread_rank(timeline) + 1,
                     timeline->threads.count);
    canvas_print(&caption, STYLE(STRONG), " %s ",
                 profile_text(session->profile, timeline->thread).at);
    chart->window.width = canvas->width;
    chart->overview = canvas_take_top(canvas, 1);
    window_draw_overview(&chart->window, timeline, chart->overview);
    window_draw_axis(&chart->window, canvas_take_top(canvas, 1), cursor_x);
    chart->rows = *canvas;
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
