#include "tui/widgets/time_window.h"

#include <math.h>
#include <stdio.h>

static double length_of(TimeSpan span)
{
    return span.to - span.from;
}

void window_show(TimeWindow *window, TimeSpan span)
{
    /* Times far from zero, such as those since 1970, are coarse in a double. */
    const double grain = fmax(fabs(window->whole.from), fabs(window->whole.to)) * 0x1p-48;
    const double whole = window->whole.to - window->whole.from;
    const double length = fmin(fmax(length_of(span), fmax(grain, 1)), whole);
    const double from = fmax(fmin(span.from, window->whole.to - length), window->whole.from);
    window->span = (TimeSpan){from, length < whole ? from + length : window->whole.to};
    window->cursor = fmax(fmin(window->cursor, nextafter(window->span.to, from)), from);
}

static void zoom(TimeWindow *window, double factor)
{
    const double from = window->cursor - (window->cursor - window->span.from) * factor;
    window_show(window, (TimeSpan){from, from + length_of(window->span) * factor});
}

static void pan(TimeWindow *window, double part)
{
    const double shift = length_of(window->span) * part;
    window->cursor += shift;
    window_show(window, (TimeSpan){window->span.from + shift, window->span.to + shift});
}

bool window_act(TimeWindow *window, Action action)
{
    const double zoom_factor = 2;
    const double pan_part = 0.25;
    switch (action) {
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
        zoom(window, action == ACTION_ZOOM_IN ? 1 / zoom_factor : zoom_factor);
        return true;
    case ACTION_ZOOM_RESET:
        window_show(window, window->whole);
        return true;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
        pan(window, action == ACTION_PAN_LEFT ? -pan_part : pan_part);
        return true;
    default:
        return false;
    }
}

void window_move_cursor(TimeWindow *window, double time)
{
    const double length = length_of(window->span);
    const bool is_inside = time >= window->span.from && time < window->span.to;
    window->cursor = time;
    window_show(window,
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

Human window_time(const TimeWindow *window, double time, double precision)
{
    /* Massif may count instructions, or bytes allocated and freed, in place of time. */
    static const char *const units[][5] = {
        [SERIES_SECONDS] = {"ns", "us", "ms", "s"},
        [SERIES_INSTRUCTIONS] = {"instr", "k instr", "M instr", "G instr"},
        [SERIES_BYTES] = {"B", "kB", "MB", "GB"},
    };
    const double smallest = window->clock == SERIES_SECONDS ? 1 : SERIES_TICKS;
    const char *const *unit = units[window->clock];
    double size = smallest;
    for (; unit[1] && window->whole.to - window->origin >= size * 1e3; unit++)
        size *= 1e3;
    const double decimals = ceil(log10(size / fmax(precision, smallest)) - 1e-9);
    Human human;
    snprintf(human.text, sizeof human.text, "%.*f %s", (int)CLAMP(decimals, 0, 9),
             (time - window->origin) / size, *unit);
    return human;
}

void window_draw_overview(const TimeWindow *window, const Timeline *timeline, Canvas canvas)
{
    enum { LEVELS = GLYPH_FULL - GLYPH_LOWEST };
    const TimeWindow whole = {.span = window->whole, .width = canvas.width};
    /* A full bar is a column that is busy throughout, or else the one with the most events. */
    double full_bar = timeline->weighs_time ? length_of(window_column(&whole, 0)) : 0;
    for (int x = 0; !timeline->weighs_time && x < canvas.width; x++) {
        const TimeSpan column = window_column(&whole, x);
        full_bar = fmax(full_bar, lane_weight(timeline->lane, column.from, column.to));
    }
    for (int x = 0; x < canvas.width; x++) {
        const TimeSpan column = window_column(&whole, x);
        const double activity =
            share_of(lane_weight(timeline->lane, column.from, column.to), full_bar);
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

void window_draw_axis(const TimeWindow *window, Canvas canvas, int cursor_x)
{
    enum { COLUMNS_PER_TICK = 14 };
    const double step = round_step(fmax(length_of(window_column(window, 0)) * COLUMNS_PER_TICK, 1));
    const double first = ceil((window->span.from - window->origin) / step);
    for (int tick = 0; tick <= canvas.width / COLUMNS_PER_TICK; tick++) {
        const double time = window->origin + (first + tick) * step;
        const Human label = window_time(window, time, step);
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
