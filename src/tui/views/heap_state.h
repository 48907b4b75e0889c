/* The state of the Heap view, and the two parts that draw it. */
#ifndef TUI_VIEWS_HEAP_STATE_H
#define TUI_VIEWS_HEAP_STATE_H

#include "model/tree/heap_sites.h"
#include "tui/views/follower.h"
#include "tui/widgets/scroller.h"
#include "tui/widgets/time_window.h"

enum { MOST_BANDS = 8 };

typedef struct {
    bool is_attached;
    HeapSites *heap; /* NULL when the profile has none. */

    TimeWindow window; /* Its cursor is at a moment, or at the left edge if that came before. */
    bool is_zoomed;
    bool has_moved; /* Until then, each new tree puts the cursor where there is most to see. */
    bool has_mark;
    double mark; /* The time that growth is measured from. */

    IdArray rows; /* The legend's sites. */
    bool are_rows_sorted;
    uint32_t rows_moment; /* With a mark, the moment that they are sorted for. */
    Scroller scroller;
    Follower follower;

    /* As last drawn. */
    uint32_t bands[MOST_BANDS]; /* Sites, from the bottom up. */
    size_t band_count;
    Canvas plot;
} HeapView;

static inline uint32_t heap_cursor_moment(const HeapView *view)
{
    return levels_moment(&view->heap->levels, view->window.cursor);
}

/* The site under the legend's cursor, or NONE. */
static inline uint32_t heap_cursor_site(const HeapView *view)
{
    return view->scroller.cursor < view->rows.count ? view->rows.at[view->scroller.cursor] : NONE;
}

/* What a column of the chart shows: its highest moment, so that no peak is missed. */
uint32_t heap_column_moment(const HeapView *view, const Levels *levels, int x);
/* A time, as exactly as the chart tells times apart. */
Human heap_time(const HeapView *view, double time);

/* Gives bands to the sites that matter most, and to the one under the legend's cursor. */
void heap_choose_bands(HeapView *view, size_t most);
/* Fills a canvas as the site's band is filled, or as what has no band of its own. */
void heap_fill_as_band(const HeapView *view, Session *session, Canvas canvas, uint32_t site);
/* The stacked chart, with its two axes. */
void heap_draw_chart(HeapView *view, Session *session, Canvas canvas);

/* Lists the sites, and with a mark sorts them by what they gained since. */
void heap_list_rows(HeapView *view, const Session *session);
/* The caption and the headings take this many rows. */
enum { LEGEND_HEADING_ROWS = 2 };
void heap_draw_legend_heading(const HeapView *view, Session *session, Canvas canvas);
void heap_draw_legend_row(const HeapView *view, Session *session, Canvas row, uint32_t site);

#endif
