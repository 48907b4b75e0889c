/* Live bytes over time, as bands stacked on each other. Each band has a pattern beside its colour,
 * for terminals without colours and for eyes that confuse them. */
#include "tui/views/heap_state.h"

#include "base/unicode.h"
#include "model/name.h"

#include <math.h>

enum { SCALE_WIDTH = sizeof "1023 MiB", EIGHTHS = 8 };

static const char patterns[MOST_BANDS + 1] = ":/o+=\\x*";
enum { PATTERN_OF_THE_REST = '.', PATTERN_OF_THE_BASE = '-' };

/* What a row's band is, where it has none of its own or none at all. */
enum { THE_REST = MOST_BANDS, NO_BAND };

uint32_t heap_column_moment(const HeapView *view, const Levels *levels, int x)
{
    const TimeSpan column = window_column(&view->window, x);
    const bool is_last = x + 1 == view->window.width && view->window.span.to >= levels->end;
    return levels_highest(levels, (Period){column.from, is_last ? INFINITY : column.to});
}

Human heap_time(const HeapView *view, double time)
{
    enum { STEPS = 100 };
    const TimeWindow *window = &view->window;
    return window_time(window, time, (window->span.to - window->span.from) / STEPS);
}

static size_t band_of(const HeapView *view, uint32_t site)
{
    for (size_t band = 0; band < view->band_count; band++) {
        if (view->bands[band] == site)
            return band;
    }
    return THE_REST;
}

static FunctionId function_of_band(const HeapView *view, size_t band)
{
    return view->heap->sites.at[view->bands[band]].function;
}

/* What grows comes first and so lies at the bottom, where a band's shape is plainest. */
void heap_choose_bands(HeapView *view, size_t most)
{
    const HeapSites *heap = view->heap;
    const size_t count = MIN(heap->sites.count, CLAMP(most, 1, (size_t)MOST_BANDS));
    /* However many sites grow, the heaviest of the others keep a place. */
    const size_t others = MIN(heap->sites.count - heap->growing_count, count / 3);
    const size_t growing = MIN(heap->growing_count, count - others);
    for (size_t band = 0; band < count; band++)
        view->bands[band] =
            (uint32_t)(band < growing ? band : heap->growing_count + band - growing);
    view->band_count = count;
    if (heap_cursor_site(view) != NONE && band_of(view, heap_cursor_site(view)) == THE_REST)
        view->bands[count - 1] = heap_cursor_site(view);
}

/* The pattern of the band under the legend's cursor stands out. */
static Style style_of_band(const HeapView *view, const Session *session, size_t band, Role role)
{
    if (band == THE_REST ||
        (session->search.matched && !session_matches(session, function_of_band(view, band))))
        return STYLE(DIM);
    const bool stands_out = role == ROLE_AREA && view->bands[band] == heap_cursor_site(view);
    return (Style){stands_out ? ROLE_MATCH : role, palette_series(band)};
}

static uint32_t pattern_of_band(size_t band)
{
    return band == THE_REST ? PATTERN_OF_THE_REST : (uint32_t)patterns[band];
}

void heap_fill_as_band(const HeapView *view, Session *session, Canvas canvas, uint32_t site)
{
    const size_t band = band_of(view, site);
    canvas_fill(canvas, pattern_of_band(band), style_of_band(view, session, band, ROLE_AREA));
}

/* The band that has most of the bytes between two heights. `tops` is where each band ends. */
static size_t band_between(const double *tops, double low, double high)
{
    size_t widest = NO_BAND;
    double most = 0;
    for (size_t band = 0; band <= THE_REST; band++) {
        const double bytes = fmin(tops[band], high) - fmax(band ? tops[band - 1] : 0, low);
        if (bytes > most) {
            most = bytes;
            widest = band;
        }
    }
    return widest;
}

/* Notes the band of each full cell in `owners`, a row of the plot after another. */
static void draw_column(const HeapView *view, Session *session, int x, double row_bytes,
                        uint8_t *owners)
{
    const Levels *levels = &view->heap->levels;
    const Canvas plot = view->plot;
    const uint32_t moment = heap_column_moment(view, levels, x);
    double tops[THE_REST + 1];
    for (size_t band = 0; band < THE_REST; band++)
        tops[band] =
            (band ? tops[band - 1] : 0) +
            (band < view->band_count ? levels_at(levels, function_of_band(view, band), moment) : 0);
    const double total = tops[THE_REST] = levels->totals.at[moment];
    const double eighths = total > 0 ? fmax(round(total / row_bytes * EIGHTHS), 1) : 0;
    for (int row = 0; row < plot.height && row * EIGHTHS < eighths; row++) {
        const size_t band = band_between(tops, row * row_bytes, (row + 1) * row_bytes);
        const int y = plot.height - 1 - row;
        if (band == NO_BAND)
            break;
        if ((row + 1) * EIGHTHS > eighths) {
            canvas_glyph(plot, x, y, GLYPH_LOWEST + (uint32_t)(eighths - 1) % EIGHTHS,
                         style_of_band(view, session, band, ROLE_BAR));
        } else {
            canvas_glyph(plot, x, y, pattern_of_band(band),
                         style_of_band(view, session, band, ROLE_AREA));
            owners[y * plot.width + x] = (uint8_t)band;
        }
    }
}

/* Writes a band's name into its longest row of cells, if that leaves some of its pattern. */
static void name_band(const HeapView *view, Session *session, size_t band, const uint8_t *owners)
{
    enum { SHORTEST_NAME = 6, MARGIN = 2 };
    const Canvas plot = view->plot;
    Canvas longest = {0};
    for (int y = 0; y < plot.height; y++) {
        for (int x = 0, length = 0; x < plot.width; x++) {
            length = owners[y * plot.width + x] == band ? length + 1 : 0;
            if (length > longest.width)
                longest = canvas_part(plot, x + 1 - length, y, length, 1);
        }
    }
    const int room = longest.width - 2 * MARGIN;
    if (room < SHORTEST_NAME)
        return;
    Buffer scratch = {0};
    const Text name = name_shorten(
        &scratch, function_name(session->symbols, function_of_band(view, band)), (size_t)room);
    const int width = (int)MIN(unicode_text_width(name), (size_t)room);
    Canvas label = canvas_part(longest, (longest.width - width) / 2 - 1, 0, width + 2, 1);
    const Style style = style_of_band(view, session, band, ROLE_FRAME);
    canvas_fill(label, ' ', style);
    label = canvas_part(label, 1, 0, width, 1);
    canvas_write(&label, style, name);
    ARRAY_FREE(&scratch);
}

/* False for a column after the end of the run. */
static bool has_column(const HeapView *view, const Levels *levels, int x)
{
    return levels->times.count && window_column(&view->window, x).from <= levels->end;
}

static double total_of_column(const HeapView *view, const Levels *levels, int x)
{
    return has_column(view, levels, x) ? levels->totals.at[heap_column_moment(view, levels, x)] : 0;
}

static void draw_base(const HeapView *view, double row_bytes)
{
    for (int x = 0; x < view->plot.width; x++) {
        const double total = total_of_column(view, &view->heap->base, x);
        const int row = (int)fmin(total / row_bytes, view->plot.height - 1);
        if (total > 0)
            canvas_glyph(view->plot, x, view->plot.height - 1 - row, PATTERN_OF_THE_BASE,
                         STYLE(STRONG));
    }
}

/* A line from the top of the plot down to the bands. */
static void draw_upright(const HeapView *view, double time, uint32_t glyph, Style style)
{
    const Canvas plot = view->plot;
    const int x = window_x(&view->window, time);
    if (time < view->window.span.from || time > view->window.span.to)
        return;
    for (int y = 0; y < plot.height; y++) {
        if (grid_cell(plot.grid, plot.x + x, plot.y + y)->character == ' ')
            canvas_glyph(plot, x, y, glyph, style);
    }
}

static void dim_time_left_out(const HeapView *view)
{
    for (int x = 0; x < view->plot.width; x++) {
        const TimeSpan column = window_column(&view->window, x);
        if (column.to <= view->heap->kept.from || column.from >= view->heap->kept.to)
            canvas_restyle(canvas_part(view->plot, x, 0, 1, view->plot.height), STYLE(DIM));
    }
}

/* Each figure is that of its row's upper edge. */
static void draw_scale(Canvas scale, double row_bytes)
{
    enum { ROWS_PER_FIGURE = 4 };
    canvas_take_right(&scale, 1);
    for (int y = 0; y < scale.height; y += ROWS_PER_FIGURE) {
        Canvas row = canvas_part(scale, 0, y, scale.width, 1);
        canvas_write_right(&row, STYLE(DIM),
                           text_of(human_value(row_bytes * (scale.height - y), UNIT_BYTES).text));
    }
}

void heap_draw_chart(HeapView *view, Session *session, Canvas canvas)
{
    const Levels *levels = &view->heap->levels;
    Canvas scale = canvas_take_left(&canvas, SCALE_WIDTH);
    const Canvas axis = canvas_take_top(&canvas, 1);
    canvas_take_top(&scale, 1);
    view->plot = canvas;
    view->window.width = canvas.width;
    if (!canvas.width || !canvas.height)
        return;
    window_draw_axis(&view->window, axis, window_x(&view->window, view->window.cursor));

    double highest = 1;
    for (int x = 0; x < canvas.width; x++)
        highest = fmax(highest, fmax(total_of_column(view, levels, x),
                                     total_of_column(view, &view->heap->base, x)));
    const double row_bytes = highest / canvas.height;
    const size_t cell_count = (size_t)canvas.width * (size_t)canvas.height;
    uint8_t *owners = memset(NEW_UNSET(uint8_t, cell_count), NO_BAND, cell_count);
    for (int x = 0; x < canvas.width && has_column(view, levels, x); x++)
        draw_column(view, session, x, row_bytes, owners);
    draw_base(view, row_bytes);
    for (size_t band = 0; band < view->band_count; band++)
        name_band(view, session, band, owners);
    free(owners);
    dim_time_left_out(view);
    draw_upright(view, view->window.cursor, GLYPH_DIVIDER, STYLE(ACCENT));
    if (view->has_mark)
        draw_upright(view, view->mark, 'B', STYLE(GREW));
    draw_scale(scale, row_bytes);
}
