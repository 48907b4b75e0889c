#include "tui/widgets/time_window.h"

#include <math.h>
#include <stdio.h>

static double length_of(TimeSpan span)
{
    return span.to - span.from;
}

void window_show(TimeWindow *window, const Timeline *timeline, TimeSpan span)
{
    /* Times far from zero, such as those since 1970, are coarse in a double. */
    const double grain = fmax(fabs(timeline->start), fabs(timeline->end)) * 0x1p-48;
    const double whole = timeline->end - timeline->start;
    const double length = fmin(fmax(length_of(span), fmax(grain, 1)), whole);
    const double from = fmax(fmin(span.from, timeline->end - length), timeline->start);
    window->span = (TimeSpan){from, length < whole ? from + length : timeline->end};
    window->cursor = fmax(fmin(window->cursor, nextafter(window->span.to, from)), from);
}

void window_zoom(TimeWindow *window, const Timeline *timeline, double factor)
{
    const double from = window->cursor - (window->cursor - window->span.from) * factor;
    window_show(window, timeline, (TimeSpan){from, from + length_of(window->span) * factor});
}

void window_pan(TimeWindow *window, const Timeline *timeline, double part)
{
    const double shift = length_of(window->span) * part;
    window->cursor += shift;
    window_show(window, timeline, (TimeSpan){window->span.from + shift, window->span.to + shift});
}

void window_move_cursor(TimeWindow *window, const Timeline *timeline, double time)
{
    const double length = length_of(window->span);
    const bool is_inside = time >= window->span.from && time < window->span.to;
    window->cursor = time;
    window_show(window, timeline,
                is_inside ? window->span : (TimeSpan){time - length / 2, time + length / 2});
}

TimeSpan window_column(const TimeWindow *window, int x)
{
    const double step = share_of(length_of(window->span), window->width);
    return (TimeSpan){window->span.from + step * x, window->span.from + step * (x + 1)};
}

int window_x(const TimeWindow *window, double time)
{
    const double x = share_of(time - window->span.from, length_of(window->span)) * window->width;
    return (int)fmax(fmin(x, window->width - 1), 0);
}

Human timeline_time(const Timeline *timeline, double time, double precision)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    double size = 1;
    for (; unit + 1 < COUNT_OF(units) && timeline->end - timeline->origin >= size * 1e3; unit++)
        size *= 1e3;
    const double decimals = ceil(log10(size / fmax(precision, 1)) - 1e-9);
    Human human;
    snprintf(human.text, sizeof human.text, "%.*f %s", (int)CLAMP(decimals, 0, 9),
             (time - timeline->origin) / size, units[unit]);
    return human;
}

void window_draw_overview(const TimeWindow *window, const Timeline *timeline, Canvas canvas)
{
    enum { LEVELS = GLYPH_FULL - GLYPH_LOWEST };
    const TimeWindow whole = {{timeline->start, timeline->end}, 0, canvas.width};
    /* A full bar is a column that is busy throughout, or else the one with the most events. */
    double full_bar = timeline->weighs_time ? length_of(window_column(&whole, 0)) : 0;
    for (int x = 0; !timeline->weighs_time && x < canvas.width; x++) {
        const TimeSpan column = window_column(&whole, x);
        full_bar = fmax(full_bar, timeline_weight(timeline, column.from, column.to));
    }
    for (int x = 0; x < canvas.width; x++) {
        const TimeSpan column = window_column(&whole, x);
        const double activity =
            share_of(timeline_weight(timeline, column.from, column.to), full_bar);
        const bool is_shown = column.to > window->span.from && column.from < window->span.to;
        const uint32_t bar = GLYPH_LOWEST + (uint32_t)lround(fmin(fmax(activity, 0), 1) * LEVELS);
        canvas_glyph(canvas, x, 0,
                     activity > 0 ? bar
                     : is_shown   ? '.'
                                  : ' ',
                     is_shown ? STYLE(ACCENT) : STYLE(DIM));
    }
}

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void window_draw_axis(const TimeWindow *window, const Timeline *timeline, Canvas canvas,
                      int cursor_x)
{
    enum { COLUMNS_PER_TICK = 14 };
    const double step = round_step(fmax(length_of(window_column(window, 0)) * COLUMNS_PER_TICK, 1));
    const double first = ceil((window->span.from - timeline->origin) / step);
    for (int tick = 0; tick <= canvas.width / COLUMNS_PER_TICK; tick++) {
        const double time = timeline->origin + (first + tick) * step;
        const Human label = timeline_time(timeline, time, step);
        const int x = window_x(window, time);
        Canvas cells = canvas_part(canvas, x, 0, canvas.width, 1);
        if (time >= window->span.to || (int)strlen(label.text) >= cells.width)
            break;
        canvas_fill(canvas_take_left(&cells, 1), GLYPH_EDGE, STYLE(DIM));
        if (cursor_x <= x || cursor_x > x + (int)strlen(label.text))
            canvas_write(&cells, STYLE(DIM), text_of(label.text));
    }
    canvas_glyph(canvas, cursor_x, 0, GLYPH_DOWN, STYLE(CURSOR));
}
