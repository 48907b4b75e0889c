#include "tui/widgets/load_graph.h"

#include <math.h>
#include <stdio.h>

static double value_at(const LoadGraph *graph, int x)
{
    const TimeSpan span = graph->window->span;
    return graph->timeline->weighs_time
               ? graph->load[x] * graph->window->width / (span.to - span.from)
               : graph->load[x];
}

/* What a thread is while it has the metric's samples. */
static const char *activity_of(const Timeline *timeline)
{
    const Text metric = metric_name(timeline->profile, timeline->metric);
    return text_is(metric, "wait")       ? "waiting"
           : text_is(metric, "idle")     ? "idle"
           : text_starts(metric, "wall") ? "alive"
                                         : "busy";
}

static Human human_amount(const LoadGraph *graph, double amount)
{
    return human_value(amount, graph->timeline->profile->metrics[graph->timeline->metric].unit);
}

/* A count stands where it begins to hold, or as soon after that as there is room. */
static void draw_counts(const LoadGraph *graph, Canvas row)
{
    long written = -1;
    for (int x = 0; x < row.width; x++) {
        const long count = lround(value_at(graph, x));
        char digits[sizeof(Human)];
        const int length = snprintf(digits, sizeof digits, "%ld", count);
        if (count == written || x + length > row.width)
            continue;
        Canvas cells = canvas_part(row, x, 0, length, 1);
        canvas_write(&cells, STYLE(DIM), text_of(digits));
        written = count;
        x += length;
    }
}

static void draw_bars(const LoadGraph *graph, Canvas canvas, double top)
{
    enum { EIGHTHS = 8 };
    for (int x = 0; x < canvas.width; x++) {
        const double value = value_at(graph, x);
        long left = MAX(lround(share_of(value, top) * canvas.height * EIGHTHS), (long)(value > 0));
        for (int y = canvas.height - 1; y >= 0 && left > 0; y--, left -= EIGHTHS)
            canvas_glyph(canvas, x, y, GLYPH_LOWEST + (uint32_t)MIN(left, (long)EIGHTHS) - 1,
                         STYLE(ACCENT));
    }
}

void load_graph_draw(const LoadGraph *graph, Canvas canvas)
{
    const Timeline *timeline = graph->timeline;
    Canvas bars = canvas_take_right(&canvas, graph->window->width);
    canvas_take_right(&canvas, 1);
    double top = 0;
    for (int x = 0; x < bars.width; x++)
        top = fmax(top, value_at(graph, x));
    if (timeline->weighs_time) {
        /* A sampler's jitter must not add a thread to the scale. */
        const double jitter = 0.1;
        top = fmax(ceil(top - jitter), 1);
        Canvas label = canvas_take_bottom(&canvas, 1);
        canvas_write_right(&label, STYLE(DIM), text_of(activity_of(timeline)));
        /* Up to one thread, whole numbers say less than the bars do. */
        if (top > 1)
            draw_counts(graph, canvas_take_bottom(&bars, 1));
    }
    const Human scale = timeline->weighs_time ? exact_value(top) : human_amount(graph, top);
    canvas_write_right(&canvas, STYLE(DIM), text_of(scale.text));
    draw_bars(graph, bars, top);
}

void load_graph_describe(const LoadGraph *graph, Canvas *caption, int cursor_x)
{
    const bool weighs_time = graph->timeline->weighs_time;
    const int width = graph->window->width;
    double sum = 0;
    for (int x = 0; x < width; x++)
        sum += value_at(graph, x);
    if (weighs_time)
        canvas_print(caption, STYLE(PLAIN), "%.1f %s on average", share_of(sum, width),
                     activity_of(graph->timeline));
    else
        canvas_print(caption, STYLE(PLAIN), "%s in all", human_amount(graph, sum).text);
    if (cursor_x < 0 || cursor_x >= width)
        return;
    const double here = value_at(graph, cursor_x);
    if (weighs_time)
        canvas_print(caption, STYLE(PLAIN), ", %.1f here", here);
    else
        canvas_print(caption, STYLE(PLAIN), ", %s here", human_amount(graph, here).text);
}
