#include "tui/widgets/chart.h"

#include "tui/widgets/paint.h"

#include <math.h>

static const Slice *slice_at(const Chart *chart, int x)
{
    const Timeline *timeline = chart->timeline;
    const TimeSpan column = window_column(&chart->window, x);
    /* The cursor's column shows the cursor's very moment, so that a short match is not missed. */
    const double cursor = chart->window.cursor;
    const Slice *exact =
        x == window_x(&chart->window, cursor) ? timeline_pick(timeline, cursor, cursor) : NULL;
    return exact ? exact : timeline_pick(timeline, column.from, column.to);
}

const Slice *chart_cursor_slice(const Chart *chart)
{
    return slice_at(chart, window_x(&chart->window, chart->window.cursor));
}

uint32_t chart_cursor_depth(const Chart *chart)
{
    return MIN(chart->depth, (uint32_t)MAX(chart->stack.count, 1) - 1);
}

NodeId chart_cursor_node(const Chart *chart)
{
    return chart->stack.count ? chart->stack.at[chart_cursor_depth(chart)] : ROOT;
}

FunctionId chart_cursor_function(const Chart *chart)
{
    return chart->timeline->nodes.function[chart_cursor_node(chart)];
}

void chart_seek(Chart *chart, const Session *session, FunctionId function, int step, bool may_stay)
{
    const Timeline *timeline = chart->timeline;
    const Preorder *nodes = &timeline->nodes;
    NodeId *found = NEW(NodeId, nodes->count); /* The outermost such frame on each node's stack. */
    for (NodeId node = 1; node < nodes->count; node++) {
        const bool is_wanted = function == NONE ? session_matches(session, nodes->function[node])
                                                : nodes->function[node] == function;
        found[node] = found[nodes->parent[node]] ? found[nodes->parent[node]]
                      : is_wanted                ? node
                                                 : ROOT;
    }
    const size_t count = timeline->slices.count;
    size_t index = timeline_find(timeline, chart->window.cursor);
    NodeId leaving = may_stay || index == count ? ROOT : found[timeline->slices.at[index].node];
    const size_t stride = step > 0 ? 1 : count - 1;
    for (size_t tried = 0; tried < count; tried++, index += stride) {
        const Slice *slice = &timeline->slices.at[index % count];
        if (found[slice->node] == leaving)
            continue;
        leaving = ROOT;
        if (found[slice->node] == ROOT)
            continue;
        window_move_cursor(&chart->window, timeline, slice->start);
        timeline_list_stack(timeline, &(Slice){.node = found[slice->node]}, &chart->stack);
        chart->depth = (uint32_t)chart->stack.count - 1;
        break;
    }
    free(found);
}

static void fill_cells(Chart *chart)
{
    const size_t width = (size_t)chart->rows.width;
    chart->cells.count = 0;
    ARRAY_EXTEND(&chart->cells, width * (size_t)chart->rows.height + 1, 0);
    IdArray stack = {0};
    for (size_t x = 0; x < width; x++) {
        const Slice *slice = slice_at(chart, (int)x);
        if (!slice || !stack.count || ARRAY_LAST(&stack) != slice->node)
            timeline_list_stack(chart->timeline, slice, &stack);
        for (size_t y = 0; y < (size_t)chart->rows.height && chart->scroll + y < stack.count; y++)
            chart->cells.at[y * width + x] = stack.at[chart->scroll + y];
    }
    ARRAY_FREE(&stack);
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

void chart_draw_rows(Chart *chart, Session *session, int cursor_x)
{
    const Canvas rows = chart->rows;
    fill_cells(chart);
    for (int y = 0; y < rows.height; y++) {
        const NodeId *nodes = &chart->cells.at[(size_t)y * (size_t)rows.width];
        for (int left = 0, right; left < rows.width; left = right) {
            for (right = left + 1; right < rows.width && nodes[right] == nodes[left];)
                right++;
            if (nodes[left] == ROOT)
                continue;
            const FunctionId function = chart->timeline->nodes.function[nodes[left]];
            const bool has_cursor =
                cursor_x >= left && cursor_x < right && nodes[left] == chart_cursor_node(chart);
            paint_frame(canvas_part(rows, left, y, right - left, 1),
                        has_cursor ? STYLE(CURSOR)
                                   : paint_style(session, function, NULL, session->metric),
                        0, session->symbols, function, NULL);
        }
    }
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
    window_draw_axis(&chart->window, timeline, canvas_take_top(canvas, 1), cursor_x);
    chart->rows = *canvas;
}

TimeSpan chart_cursor_span(const Chart *chart)
{
    const TimeSpan column =
        window_column(&chart->window, window_x(&chart->window, chart->window.cursor));
    const Slice *slice = chart_cursor_slice(chart);
    const bool is_wider = slice && slice->end - slice->start >= column.to - column.from;
    return is_wider ? (TimeSpan){slice->start, slice->end} : column;
}

TimeSpan chart_cursor_extent(const Chart *chart)
{
    TimeSpan extent = chart->window.span;
    const Slice *slice = chart_cursor_slice(chart);
    if (slice)
        timeline_extent(chart->timeline, slice, chart_cursor_node(chart), &extent.from, &extent.to);
    return extent;
}
