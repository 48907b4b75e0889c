/* Heap: live bytes over time, above a table of the sites that hold them. Left and right move in
 * time, up and down in the table. */
#include "tui/print.h"
#include "tui/views/heap_state.h"
#include "tui/widgets/paint.h"

#include <math.h>

static void detach(void *state, Renaming renaming)
{
    (void)renaming;
    HeapView *view = state;
    heap_sites_free(view->heap);
    view->heap = NULL;
    view->is_attached = view->are_rows_sorted = false;
    view->rows.count = 0;
}

static void point_at(HeapView *view, uint32_t moment)
{
    TimeWindow *window = &view->window;
    const double time = view->heap->levels.times.at[moment];
    const bool is_at_left_edge = moment == levels_moment(&view->heap->levels, window->span.from);
    window_move_cursor(window, is_at_left_edge ? window->span.from : time);
}

/* The moment at which a site holds most, or with NONE the whole heap. */
static uint32_t highest_moment(const HeapView *view, uint32_t site)
{
    const HeapSites *heap = view->heap;
    return site != NONE
               ? levels_site_highest(&heap->levels, heap->sites.at[site].function, heap->kept)
               : levels_highest(&heap->levels, heap->kept);
}

/* The top of what grows most, or else the peak. Massif's highest snapshot may lack a tree, but the
 * one that it calls the peak has one. */
static uint32_t first_moment(const HeapView *view)
{
    const HeapSites *heap = view->heap;
    const Series *run = heap->heap;
    if (!heap->growing_count && run->stated_peak != NONE && heap->kept.to == INFINITY)
        return levels_moment(&heap->levels,
                             fmax(run->moments.at[run->stated_peak].time, heap->kept.from));
    return highest_moment(view, heap->growing_count ? 0 : NONE);
}

static bool attach(HeapView *view, const Session *session)
{
    if (view->heap && view->heap->heap != profile_heap(session->profile, session->metric))
        detach(view, (Renaming){0});
    if (view->is_attached)
        return view->heap != NULL;
    view->is_attached = true;
    const HeapSites *heap = view->heap = heap_sites_new(session->tree, session->metric);
    if (!heap)
        return false;
    TimeWindow *window = &view->window;
    window->clock = heap->heap->clock;
    /* A window leaves out its end, where the last moment may lie. */
    window->whole = (TimeSpan){0, fmax(heap->levels.end, heap->base.end) * (1 + 0x1p-40) + 1};
    window_show(window, view->is_zoomed ? window->span : window->whole);
    if (!view->has_moved)
        point_at(view, first_moment(view));
    return true;
}

static bool explain_absence(const Session *session, Error *error)
{
    if (session->profile->runs.all.count)
        return error_set(error, "no heap over time: the means of runs have no times");
    return error_set(error,
                     "no heap over time in this %s profile; it takes heaptrack, massif, "
                     "GHC's +RTS -h or several heap profiles of one Go process",
                     session->profile->format);
}

static FunctionId cursor_function(const HeapView *view)
{
    const uint32_t site = heap_cursor_site(view);
    return site != NONE ? view->heap->sites.at[site].function : NONE;
}

static void follow_selection(HeapView *view, const Session *session)
{
    if (!follower_notice(&view->follower, session))
        return;
    for (size_t row = 0; row < view->rows.count; row++) {
        if (view->heap->sites.at[view->rows.at[row]].function == session->selected)
            view->scroller.cursor = row;
    }
}

static void draw(void *state, Session *session, Canvas canvas)
{
    HeapView *view = state;
    if (!attach(view, session)) {
        Error cause = {0};
        explain_absence(session, &cause);
        paint_absence(canvas, cause.message);
        error_clear(&cause);
        return;
    }
    heap_list_rows(view, session);
    follow_selection(view, session);
    const size_t row_count = MIN(view->rows.count, (size_t)MAX(canvas.height / 3, 1));
    scroller_show(&view->scroller, view->rows.count, canvas_take_bottom(&canvas, (int)row_count));
    heap_choose_bands(view, row_count);
    heap_draw_legend_heading(view, session, canvas_take_bottom(&canvas, LEGEND_HEADING_ROWS));
    heap_draw_chart(view, session, canvas);
    for (size_t row = view->scroller.top; row < scroller_end(&view->scroller); row++)
        heap_draw_legend_row(view, session, scroller_row(&view->scroller, row), view->rows.at[row]);
}

/* Goes to what the next column shows, or to the next moment if that lies further on. */
static void step_cursor(HeapView *view, int step)
{
    const Levels *levels = &view->heap->levels;
    const int64_t here = heap_cursor_moment(view);
    const int x = window_x(&view->window, view->window.cursor) + step;
    const int64_t shown = heap_column_moment(view, levels, x);
    const int64_t next = step > 0 ? MAX(shown, here + 1) : MIN(shown, here - 1);
    point_at(view, (uint32_t)CLAMP(next, 0, (int64_t)levels->times.count - 1));
}

static bool move_in_time(HeapView *view, Action action)
{
    TimeWindow *window = &view->window;
    const Levels *levels = &view->heap->levels;
    switch (action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        step_cursor(view, action == ACTION_RIGHT ? 1 : -1);
        break;
    case ACTION_HEAVIEST_PATH:
        point_at(view, highest_moment(view, heap_cursor_site(view)));
        break;
    case ACTION_ZOOM_IN:
        /* There is no more to see once a snapshot and its neighbour fill the screen. */
        if (levels_moment(levels, window->span.to) > levels_moment(levels, window->span.from) + 1)
            window_act(window, action);
        break;
    default:
        if (!window_act(window, action))
            return false;
    }
    view->is_zoomed = window_is_zoomed(window);
    view->has_moved = true;
    return true;
}

/* The range that a key asks for. `]` keeps the cursor's own moment too. */
static Period range_of_key(const HeapView *view, Action action)
{
    const double here = view->window.cursor;
    const Period kept = view->heap->kept;
    switch (action) {
    case ACTION_RANGE_VISIBLE:
        return (Period){view->window.span.from, view->window.span.to};
    case ACTION_RANGE_START:
        return (Period){here, kept.to > here ? kept.to : INFINITY};
    case ACTION_RANGE_END:
        return (Period){kept.from <= here ? kept.from : 0, nextafter(here, INFINITY)};
    default:
        return view->has_mark ? (Period){fmin(view->mark, here), fmax(view->mark, here)}
                              : (Period){here, here};
    }
}

static void keep_time(HeapView *view, Session *session, Action action)
{
    if (session->profile->has_base) {
        session_say(session, "The base is another run, so a time range cannot be compared.");
        return;
    }
    const Period range = range_of_key(view, action);
    const bool is_growth = action == ACTION_OPEN && range.from < range.to;
    const Human from = heap_time(view, range.from);
    const Human to = heap_time(view, fmin(range.to, view->heap->levels.end));
    char *caption = range.from == range.to ? string_format("at %s", from.text)
                                           : string_format("%s to %s%s", from.text, to.text,
                                                           is_growth ? ", only what grew" : "");
    query_add_range(session->query, range.from, range.to, caption);
    ARRAY_LAST(&session->query->filters).is_growth = is_growth;
    free(caption);
    view->has_moved = true;
    /* Nothing is allocated within a moment, and a range was chosen by what was live in it. */
    if (session->metric != view->heap->heap->peak)
        session_set_metric(session, view->heap->heap->live);
    if (action == ACTION_OPEN)
        session->view = VIEW_FLAME;
}

static void set_mark(HeapView *view, Session *session)
{
    view->has_mark = !view->has_mark || view->mark != view->window.cursor;
    view->mark = view->window.cursor;
    view->are_rows_sorted = false;
    view->has_moved = true;
    /* The table is about to be sorted by growth, and its first row is what one came to see. */
    view->scroller.cursor = 0;
    session->selected = NONE;
    if (view->has_mark)
        session_say(session, "Move in time to see what grew since here; Enter shows its stacks.");
}

static bool act(void *state, Session *session, Action action)
{
    HeapView *view = state;
    if (!view->heap)
        return false;
    switch (action) {
    case ACTION_OPEN:
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
    case ACTION_RANGE_VISIBLE:
        keep_time(view, session, action);
        return true;
    case ACTION_SET_BASE:
        set_mark(view, session);
        return true;
    case ACTION_BACK:
        if (!view->has_mark)
            return view->is_zoomed && move_in_time(view, ACTION_ZOOM_RESET);
        view->has_mark = false;
        return true;
    default:
        if (!scroller_act(&view->scroller, action))
            return move_in_time(view, action);
        follower_select(&view->follower, session, cursor_function(view));
        return true;
    }
}

static bool click(void *state, Session *session, int x, int y)
{
    HeapView *view = state;
    if (!view->heap)
        return false;
    const uint32_t row = scroller_row_at(&view->scroller, x, y);
    if (row != NONE) {
        view->scroller.cursor = row;
        follower_select(&view->follower, session, cursor_function(view));
    }
    if (!canvas_contains(view->plot, x, y))
        return false;
    const uint32_t before = heap_cursor_moment(view);
    const bool had_moved = view->has_moved;
    point_at(view, heap_column_moment(view, &view->heap->levels, x - view->plot.x));
    view->has_moved = true;
    return had_moved && before == heap_cursor_moment(view);
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    const HeapView *view = state;
    if (cursor_function(view) == NONE)
        return;
    select_function(selection, session, cursor_function(view));
    const Growth growth = view->heap->sites.at[heap_cursor_site(view)].growth;
    if (growth.bytes > 0)
        snprintf(selection->note, sizeof selection->note, "grows %s to %s",
                 heap_time(view, growth.from).text, heap_time(view, growth.to).text);
    if (with_stack)
        ARRAY_PUSH(&selection->stack, selection->function);
}

static bool can_print(void *state, Session *session, Error *error)
{
    return attach(state, session) || explain_absence(session, error);
}

/* Without keys to move with, a range is shown alone, and its two ends are compared. */
static void print(void *state, Session *session, FILE *out)
{
    enum { CHART_ROWS = 17, USUAL_ROWS = 20 };
    HeapView view = *(HeapView *)state;
    view.rows = (IdArray){0};
    view.are_rows_sorted = false;
    const Period kept = view.heap->kept;
    if (!view.has_moved && query_find(session->query, FILTER_RANGE) != NONE) {
        window_show(&view.window, (TimeSpan){kept.from, fmin(kept.to, view.window.whole.to)});
        view.has_mark = true;
        view.mark = kept.from;
        view.window.cursor = fmin(kept.to, view.heap->levels.end);
    }
    heap_list_rows(&view, session);
    view.scroller.cursor = SIZE_MAX;
    const int count =
        (int)MIN(view.rows.count, session->print.limit ? (size_t)print_depth(session) : USUAL_ROWS);
    Grid grid = {0};
    Canvas canvas =
        grid_reset(&grid, session->print.width, CHART_ROWS + LEGEND_HEADING_ROWS + count);
    heap_choose_bands(&view, (size_t)count);
    heap_draw_chart(&view, session, canvas_take_top(&canvas, CHART_ROWS));
    heap_draw_legend_heading(&view, session, canvas_take_top(&canvas, LEGEND_HEADING_ROWS));
    for (int row = 0; row < count; row++)
        heap_draw_legend_row(&view, session, canvas_take_top(&canvas, 1), view.rows.at[row]);
    print_grid(&grid, out);
    grid_free(&grid);
    ARRAY_FREE(&view.rows);
}

static void release(void *state)
{
    HeapView *view = state;
    heap_sites_free(view->heap);
    ARRAY_FREE(&view->rows);
}

static const Hint hints[] = {
    {ACTION_OPEN, "stacks"},
    {ACTION_SET_BASE, "compare"},
    {ACTION_RANGE_START, "from"},
    {ACTION_RANGE_END, "to"},
    {ACTION_HEAVIEST_PATH, "peak"},
    {ACTION_ZOOM_IN, "in"},
    {ACTION_ZOOM_OUT, "out"},
    {ACTION_HIDE, "hide"},
    {ACTION_FOCUS, "focus"},
    {ACTION_GROUP, "group"},
    {ACTION_RANGE_VISIBLE, "keep visible"},
    {ACTION_NONE, NULL},
};

const View heap_view = {
    .name = "Heap",
    .hints = hints,
    .state_size = sizeof(HeapView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .can_print = can_print,
    .print = print,
    .detach = detach,
    .release = release,
};
