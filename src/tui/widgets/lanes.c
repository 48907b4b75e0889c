#include "tui/widgets/lanes.h"

#include "base/intmap.h"
#include "base/unicode.h"
#include "model/tree/timeline_lanes.h"
#include "tui/widgets/chart_draw.h"
#include "tui/widgets/chart_seek.h"
#include "tui/widgets/load_graph.h"
#include "tui/widgets/paint.h"

#include <math.h>

/* Besides the graph and the lanes there are a caption, an axis and a legend. */
enum { OTHER_ROWS = 3, LOW_GRAPH = 3, TALL_GRAPH = 5, TALL_CANVAS = 30 };

void lanes_forget(Lanes *lanes)
{
    lanes->names = (LaneNames){0};
    lanes->key = (LanesKey){0};
}

void lanes_free(Lanes *lanes)
{
    ARRAY_FREE(&lanes->load);
    ARRAY_FREE(&lanes->known);
    ARRAY_FREE(&lanes->known_cells);
}

int lanes_height(int count)
{
    const int low = OTHER_ROWS + LOW_GRAPH + count;
    return low < TALL_CANVAS ? low : OTHER_ROWS + TALL_GRAPH + count;
}

/* The room for a lane's share of the time, or its amount, with a blank on either side. */
static int figure_width(const Timeline *timeline)
{
    return (int)strlen(timeline->weighs_time ? " 99.9% " : " 1000 MiB ");
}

static bool is_separator(char c)
{
    return text_find_char(text_of(" -_./:"), c) != NULL;
}

static LaneNames measure_names(const Timeline *timeline)
{
    const Text first = profile_text(timeline->profile, timeline->lanes.at[0].thread);
    size_t longest = 1;
    size_t start = first.length;
    size_t end = first.length;
    ARRAY_EACH (lane, &timeline->lanes) {
        const Text name = profile_text(timeline->profile, lane->thread);
        longest = MAX(longest, unicode_text_width(name));
        while (!text_equals(text_first(name, start), text_first(first, start)))
            start--;
        while (end > name.length || !text_ends(name, text_end(first) - end))
            end--;
    }
    /* Only whole words go, and the last one before the difference stays, as in `thread-3`. */
    start -= MIN(start, 2U);
    while (start && !is_separator(first.at[start - 1]))
        start--;
    while (end && !is_separator(first.at[first.length - end]))
        end--;
    return (LaneNames){(int)MIN(longest, (size_t)INT16_MAX), start, end};
}

/* Names that are too long lose what they all share, and then their middle. */
static void write_name(const LaneNames *names, Canvas canvas, Text name)
{
    if (names->width > canvas.width && names->shared_start + names->shared_end < name.length)
        name = text_between(name.at + names->shared_start, text_end(name) - names->shared_end);
    if (unicode_text_width(name) > (size_t)canvas.width)
        canvas_write(&canvas, STYLE(PLAIN), take_columns(&name, canvas.width / 2));
    canvas_write_tail(&canvas, STYLE(PLAIN), name);
}

int lanes_width(Lanes *lanes, const Chart *chart, int canvas_width)
{
    if (!lanes->names.width)
        lanes->names = measure_names(chart->timeline);
    const int margin =
        1 + MIN(lanes->names.width, canvas_width / 5) + figure_width(chart->timeline);
    return canvas_width - MIN(margin, canvas_width / 2);
}

/* Empties what was worked out for other columns or another search. */
static void refresh(Lanes *lanes, const Chart *chart, const Session *session)
{
    const LanesKey key = {window_columns(&chart->window), session->search.generation};
    const bool has_moved = !time_columns_equal(key.columns, lanes->key.columns);
    if (has_moved) {
        lanes->load.count = 0;
        ARRAY_EXTEND(&lanes->load, key.columns.count, 0);
        ARRAY_EACH (lane, &chart->timeline->lanes)
            lane_add_load(lane, key.columns, lanes->load.at);
    }
    const size_t places = (size_t)MAX(lanes->cells.height, 1);
    if (has_moved || key.search_generation != lanes->key.search_generation ||
        lanes->known.count != places) {
        lanes->known.count = 0;
        ARRAY_EXTEND(&lanes->known, places, 0);
        ARRAY_RESERVE(&lanes->known_cells, places * key.columns.count);
    }
    lanes->key = key;
}

/* During a search, a cell shows the match in its stack if there is one. */
static void fill_cells(LaneCell *cells, Chart *chart, const Session *session, const Lane *lane)
{
    const Timeline *timeline = chart->timeline;
    const TimeColumns columns = window_columns(&chart->window);
    const Slice **picks = NEW_UNSET(const Slice *, columns.count);
    uint32_t *rows = NEW_UNSET(uint32_t, columns.count);
    double *load = NEW(double, columns.count);
    timeline_pick(chart->picker, lane, columns, PICK_WORK, picks);
    lane_choose_rows(timeline, picks, columns.count, rows);
    lane_add_load(lane, columns, load);
    const uint32_t *match_rows = session->search.matched ? chart_match_rows(chart, session) : NULL;
    for (size_t x = 0; x < columns.count; x++) {
        const NodeId stack = picks[x] ? picks[x]->node : ROOT;
        const uint32_t row = match_rows && match_rows[stack] != NONE ? match_rows[stack] : rows[x];
        cells[x] = (LaneCell){timeline_frame(timeline, stack, row), row, load[x]};
    }
    free(picks);
    free(rows);
    free(load);
}

static const LaneCell *cells_of(Lanes *lanes, Chart *chart, const Session *session, size_t rank)
{
    const size_t place = rank % lanes->known.count;
    const Lane *lane = &chart->timeline->lanes.at[rank];
    LaneCell *cells = &lanes->known_cells.at[place * lanes->key.columns.count];
    if (lanes->known.at[place] != lane)
        fill_cells(cells, chart, session, lane);
    lanes->known.at[place] = lane;
    return cells;
}

void lanes_settle_cursor(Lanes *lanes, Chart *chart, const Session *session)
{
    chart_point_at(chart, chart->window.cursor);
    refresh(lanes, chart, session);
    const LaneCell *cells = cells_of(lanes, chart, session, timeline_lane_rank(chart->timeline));
    chart_go_to_row(chart, cells[window_x(&chart->window, chart->window.cursor)].row);
}

static FunctionId function_in(const Chart *chart, const LaneCell *cell)
{
    return chart->timeline->nodes.function[cell->frame];
}

/* A cell in which the thread mostly does nothing is drawn as a low bar. Returns its height in
 * eighths, or 0 for any other cell. */
static uint32_t bar_height(const Chart *chart, const LaneCell *cell)
{
    enum { EIGHTHS = 8 };
    const TimeSpan column = window_column(&chart->window, 0);
    const double share = share_of(cell->load, column.to - column.from);
    if (!chart->timeline->weighs_time || share >= 1.0 / 2)
        return 0;
    return (uint32_t)fmax(round(share * EIGHTHS), 1);
}

static Style bar_style(Session *session, FunctionId function)
{
    const Style style = paint_style(session, function, NULL, session->metric);
    return role_is_frame(style.role) ? (Style){ROLE_BAR, style.swatch} : STYLE(DIM);
}

/* Neighbouring cells of one function make a frame. A bar stands alone. */
static int end_of_block(const Chart *chart, const LaneCell *cells, int left)
{
    const FunctionId function = function_in(chart, &cells[left]);
    int right = left + 1;
    while (right < chart->window.width && function_in(chart, &cells[right]) == function &&
           !bar_height(chart, &cells[left]) && !bar_height(chart, &cells[right]))
        right++;
    return right;
}

static void draw_cells(Chart *chart, Session *session, const LaneCell *cells, Canvas row,
                       int cursor_x)
{
    bool has_drawn_cursor = false;
    for (int left = 0, right; left < row.width; left = right) {
        const FunctionId function = function_in(chart, &cells[left]);
        right = end_of_block(chart, cells, left);
        if (function == NONE)
            continue;
        const uint32_t height = bar_height(chart, &cells[left]);
        if (height) {
            canvas_glyph(row, left, 0, GLYPH_LOWEST + height - 1, bar_style(session, function));
            continue;
        }
        const bool has_cursor =
            cursor_x >= left && cursor_x < right && function == chart_cursor_function(chart);
        has_drawn_cursor |= has_cursor;
        paint_frame(canvas_part(row, left, 0, right - left, 1),
                    has_cursor ? STYLE(CURSOR)
                               : paint_style(session, function, NULL, session->metric),
                    0, session, function, NULL);
    }
    if (!has_drawn_cursor)
        canvas_glyph(row, cursor_x, 0, GLYPH_CURSOR, STYLE(CURSOR));
}

static void draw_lane(Lanes *lanes, Chart *chart, Session *session, size_t rank, int cursor_x)
{
    const Timeline *timeline = chart->timeline;
    const LaneCell *cells = cells_of(lanes, chart, session, rank);
    Canvas margin = scroller_row(&lanes->scroller, rank);
    const Canvas row = canvas_take_right(&margin, lanes->cells.width);
    draw_cells(chart, session, cells, row, cursor_x);

    double load = 0;
    for (int x = 0; x < row.width; x++)
        load += cells[x].load;
    /* Rounding errors must not turn all of the time into 99.9% of it. */
    const double share = (float)share_of(load, chart->window.span.to - chart->window.span.from);
    const Human figure = timeline->weighs_time
                             ? human_share(share)
                             : human_value(load, session_unit(session, timeline->metric));
    canvas_take_right(&margin, 1);
    Canvas name = margin;
    Canvas figure_cells = canvas_take_right(&name, figure_width(timeline) - 1);
    canvas_write_right(&figure_cells, STYLE(DIM), text_of(figure.text));
    canvas_take_left(&name, 1);
    write_name(&lanes->names, name,
               profile_text(session->profile, timeline->lanes.at[rank].thread));
    if (cursor_x >= 0)
        canvas_restyle(margin, STYLE(ECHO));
}

static int most_cells_first(const void *left, const void *right, void *context)
{
    (void)context;
    const IntMapEntry *a = left, *b = right;
    return a->value != b->value ? ORDER(b->value, a->value) : ORDER(a->key, b->key);
}

/* Bars and narrow frames have no room for a name, so this names the commonest of each colour. */
static void draw_legend(Lanes *lanes, Chart *chart, Session *session, Canvas row)
{
    enum { NAME_WIDTH = 22, SHORTEST_ENTRY = 14, WIDEST_UNREADABLE = 5 };
    IntMap unnamed = {0};
    for (size_t rank = lanes->scroller.top; rank < scroller_end(&lanes->scroller); rank++) {
        const LaneCell *cells = cells_of(lanes, chart, session, rank);
        for (int left = 0, right; left < lanes->cells.width; left = right) {
            right = end_of_block(chart, cells, left);
            if (cells[left].frame == ROOT || right - left > WIDEST_UNREADABLE)
                continue;
            uint32_t *count = intmap_slot(&unnamed, function_in(chart, &cells[left]));
            *count = (*count == NONE ? 0 : *count) + (uint32_t)(right - left);
        }
    }
    ARRAY_SORT(&unnamed.entries, most_cells_first, NULL);
    bool is_named[UINT8_MAX + 1] = {false}; /* By swatch. */
    Buffer scratch = {0};
    for (size_t i = 0; i < unnamed.entries.count && row.width >= SHORTEST_ENTRY; i++) {
        const FunctionId function = (FunctionId)unnamed.entries.at[i].key;
        const Style style = bar_style(session, function);
        if (is_named[style.swatch])
            continue;
        is_named[style.swatch] = true;
        canvas_take_left(&row, 1);
        canvas_fill(canvas_take_left(&row, 1), GLYPH_FULL, style);
        canvas_take_left(&row, 1);
        Canvas name = canvas_part(row, 0, 0, NAME_WIDTH, 1);
        const int room = name.width;
        canvas_write(&name, STYLE(DIM),
                     namesakes_label(session->namesakes, &scratch, function, (size_t)room));
        canvas_take_left(&row, room - name.width + 1);
    }
    ARRAY_FREE(&scratch);
    intmap_free(&unnamed);
}

static void draw_caption(const Lanes *lanes, const LoadGraph *graph, Canvas row, int cursor_x)
{
    static const char *const orders[] = {[LANES_BUSIEST_FIRST] = "busiest first",
                                         [LANES_EARLIEST_FIRST] = "earliest first",
                                         [LANES_BY_NAME] = "by name"};
    const Scroller *scroller = &lanes->scroller;
    Canvas caption = canvas_rule(row);
    if (scroller->top || scroller_end(scroller) < scroller->count)
        canvas_print(&caption, STYLE(DIM), " %zu-%zu of", scroller->top + 1,
                     scroller_end(scroller));
    canvas_print(&caption, STYLE(STRONG), " %zu threads", scroller->count);
    canvas_print(&caption, STYLE(DIM), ", %s: ", orders[graph->timeline->order]);
    load_graph_describe(graph, &caption, cursor_x);
    canvas_write(&caption, STYLE(PLAIN), text_of(" "));
}

Canvas lanes_draw(Lanes *lanes, Chart *chart, Session *session, Canvas canvas, int cursor_x)
{
    const Timeline *timeline = chart->timeline;
    const int graph_height = canvas.height >= TALL_CANVAS ? TALL_GRAPH : LOW_GRAPH;
    const bool has_room = canvas.height >= lanes_height(1);
    const Canvas caption = canvas_take_top(&canvas, 1);
    lanes->graph = canvas_take_top(&canvas, has_room ? graph_height : 0);
    Canvas axis = canvas_take_top(&canvas, 1);
    const int room = MAX(canvas.height - has_room, 0);
    Canvas list = canvas_take_top(&canvas, (int)MIN((size_t)room, timeline->lanes.count));
    Scroller *scroller = &lanes->scroller;
    scroller->cursor = cursor_x >= 0 ? timeline_lane_rank(timeline) : 0;
    scroller_show(scroller, timeline->lanes.count, list);
    lanes->cells = canvas_take_right(&list, chart->window.width);
    refresh(lanes, chart, session);

    const LoadGraph graph = {timeline, &chart->window, lanes->load.at};
    draw_caption(lanes, &graph, caption, cursor_x);
    load_graph_draw(&graph, lanes->graph);
    window_draw_axis(&chart->window, canvas_take_right(&axis, chart->window.width), cursor_x);
    for (size_t rank = scroller->top; rank < scroller_end(scroller); rank++)
        draw_lane(lanes, chart, session, rank, rank == scroller->cursor ? cursor_x : -1);
    chart_fade_unkept(chart, session, lanes->cells);
    if (cursor_x >= 0) /* Print has no colours to explain. */
        draw_legend(lanes, chart, session, canvas_take_top(&canvas, 1));
    return canvas;
}
