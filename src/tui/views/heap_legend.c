/* The Heap view's table of sites: what each holds at the cursor, its peak, and how it grew. */
#include "tui/views/heap_state.h"

#include "tui/widgets/paint.h"

enum { SWATCH_WIDTH = 2, FIGURE_WIDTH = sizeof " +1023 MiB" - 1, NAME_GAP = 2 };

#define GROWING " growing"

static double level_at_time(const HeapView *view, uint32_t site, double time)
{
    const Levels *levels = &view->heap->levels;
    return levels_at(levels, view->heap->sites.at[site].function, levels_moment(levels, time));
}

static double gain_since_mark(const HeapView *view, uint32_t site)
{
    return level_at_time(view, site, view->window.cursor) - level_at_time(view, site, view->mark);
}

/* Gains come first, and then losses, before the many sites that stood still. */
static void sort_by_gain(HeapView *view, const Session *session)
{
    const size_t count = view->rows.count;
    Ranked *entries = NEW_UNSET(Ranked, count);
    for (uint32_t site = 0; site < count; site++) {
        const double gain = gain_since_mark(view, site);
        entries[site] =
            (Ranked){fmax(gain, 0), fmax(-gain, 0), view->heap->sites.at[site].function, site};
    }
    rank(entries, count, session->symbols, view->rows.at);
    free(entries);
}

void heap_list_rows(HeapView *view, const Session *session)
{
    const uint32_t moment = view->has_mark ? heap_cursor_moment(view) : NONE;
    if (view->are_rows_sorted && view->rows_moment == moment)
        return;
    view->are_rows_sorted = true;
    view->rows_moment = moment;
    view->follower = (Follower){0};
    view->rows.count = 0;
    for (uint32_t site = 0; site < view->heap->sites.count; site++)
        ARRAY_PUSH(&view->rows, site);
    if (view->has_mark && view->rows.count)
        sort_by_gain(view, session);
}

static void write_figure(Canvas *row, Style style, Human figure)
{
    paint_figure(row, FIGURE_WIDTH, style, figure);
}

static void write_change(Canvas *row, double change)
{
    write_figure(row,
                 change > 0   ? STYLE(GREW)
                 : change < 0 ? STYLE(SHRANK)
                              : STYLE(DIM),
                 human_change(change, UNIT_BYTES));
}

static void draw_caption(const HeapView *view, Canvas row)
{
    const Levels *levels = &view->heap->levels;
    const double total = levels->totals.at[heap_cursor_moment(view)];
    const uint32_t peak = levels_highest(levels, view->heap->kept);
    row = canvas_rule(row);
    canvas_print(&row, STYLE(STRONG), " %s at %s", human_value(total, UNIT_BYTES).text,
                 heap_time(view, view->window.cursor).text);
    if (view->has_mark) {
        const double before = levels->totals.at[levels_moment(levels, view->mark)];
        canvas_print(&row, STYLE(GREW), ", %s since %s",
                     human_change(total - before, UNIT_BYTES).text,
                     heap_time(view, view->mark).text);
    }
    canvas_print(&row, STYLE(PLAIN), " ");
    char *note = string_format(
        " %shighest %s at %s ", view->heap->base.times.count ? "dashes: the base; " : "",
        human_value(levels->totals.at[peak], UNIT_BYTES).text,
        heap_time(view, fmax(levels->times.at[peak], view->heap->kept.from)).text);
    canvas_take_right(&row, 1);
    canvas_write_right(&row, STYLE(DIM), text_of(note));
    free(note);
}

void heap_draw_legend_heading(const HeapView *view, Session *session, Canvas canvas)
{
    draw_caption(view, canvas_take_top(&canvas, 1));
    canvas_take_left(&canvas, 1 + SWATCH_WIDTH);
    write_figure(&canvas, STYLE(DIM), (Human){"live"});
    write_figure(&canvas, STYLE(DIM), (Human){"own peak"});
    if (session->profile->has_base)
        write_figure(&canvas, STYLE(DIM), (Human){"vs base"});
    write_figure(&canvas, STYLE(DIM), (Human){"growth"});
    canvas_take_left(&canvas, NAME_GAP + (view->heap->growing_count ? (int)strlen(GROWING) : 0));
    canvas_write(&canvas, STYLE(DIM), text_of("held by"));
}

void heap_draw_legend_row(const HeapView *view, Session *session, Canvas row, uint32_t site)
{
    const HeapSite *figures = &view->heap->sites.at[site];
    const double live = level_at_time(view, site, view->window.cursor);
    const Canvas whole = row;
    canvas_take_left(&row, 1);
    const Canvas swatch = canvas_take_left(&row, SWATCH_WIDTH);
    write_figure(&row, live > 0 ? STYLE(PLAIN) : STYLE(DIM), human_value(live, UNIT_BYTES));
    write_figure(&row, STYLE(PLAIN), human_value(figures->peak, UNIT_BYTES));
    if (session->profile->has_base)
        write_change(&row, figures->peak - figures->base_peak);
    if (view->has_mark || figures->growth.bytes > 0)
        write_change(&row, view->has_mark ? gain_since_mark(view, site) : figures->growth.bytes);
    else
        canvas_take_left(&row, FIGURE_WIDTH);
    Canvas note = canvas_take_left(&row, view->heap->growing_count ? (int)strlen(GROWING) : 0);
    if (figures->growth.bytes > 0 && (!view->has_mark || gain_since_mark(view, site) > 0))
        canvas_write(&note, figures->is_past ? STYLE(DIM) : STYLE(GREW),
                     text_of(figures->is_past ? " grew" : GROWING));
    canvas_take_left(&row, NAME_GAP);
    paint_listed_name(&row, session, figures->function);
    if (site == heap_cursor_site(view))
        paint_cursor_row(whole);
    heap_fill_as_band(view, session, swatch, site);
}
