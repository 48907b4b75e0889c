#include "tui/widgets/heaviest_list.h"

#include "model/name.h"
#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

#include <math.h>

enum { GAP = 2, ROOMY = 60 }; /* A roomy list has values, bars and callers too. */

int heaviest_list_height(int view_height)
{
    enum { FEWEST_FUNCTIONS = 3, FEWEST_ICICLE_ROWS = 3, VIEW_ROWS_PER_FUNCTION = 6 };
    const int height = 1 + MAX(FEWEST_FUNCTIONS, view_height / VIEW_ROWS_PER_FUNCTION);
    return view_height - height >= FEWEST_ICICLE_ROWS ? height : 0;
}

static const Heaviest *current(const HeaviestList *list)
{
    return &list->columns[list->column].heaviest;
}

static void keep_cursor_on_a_row(HeaviestList *list)
{
    if (list->column >= list->column_count || !current(list)->count)
        list->column = 0;
    list->scroller.cursor = MIN(list->scroller.cursor, MAX(current(list)->count, 1) - 1);
    list->has_focus &= heaviest_list_function(list) != NONE;
}

void heaviest_list_update(HeaviestList *list, const Session *session, int width)
{
    enum { ROOM_FOR_TWO = 70 };
    const MetricId second = width >= ROOM_FOR_TWO ? session_second_metric(session) : NONE;
    list->column_count = !width ? 0 : second != NONE ? HEAVIEST_COLUMNS : 1;
    for (int i = 0; i < list->column_count; i++) {
        HeaviestColumn *column = &list->columns[i];
        const Measure measure = {
            .kind = session->profile->has_base ? session_change_kind(session) : MEASURE_VALUE,
            .metric = i ? second : session->metric,
            .noise = &session->findings->noise,
        };
        if (!column->is_ranked || !measure_equals(column->heaviest.measure, measure))
            heaviest_find(&column->heaviest, session->tree, measure);
        column->is_ranked = true;
    }
    keep_cursor_on_a_row(list);
}

int heaviest_list_rows(const HeaviestList *list)
{
    size_t longest = 1;
    for (int i = 0; i < list->column_count; i++)
        longest = MAX(longest, list->columns[i].heaviest.count);
    return list->column_count ? 1 + (int)longest : 0;
}

void heaviest_list_detach(HeaviestList *list)
{
    for (int i = 0; i < HEAVIEST_COLUMNS; i++)
        list->columns[i].is_ranked = false;
}

/* The rows are leaves, which are seldom what the user changed. */
static void draw_cause(const Session *session, Canvas *row, MetricId metric)
{
    const Causes *causes = session_causes(session, metric);
    if (!causes->count)
        return;
    const FunctionId function = causes->at[0].function;
    Buffer name = {0};
    canvas_print(row, STYLE(DIM), " cause: ");
    canvas_print(row, STYLE(GREW), "%s ", change_caused(session, function, metric).text);
    canvas_write(row, STYLE(STRONG),
                 namesakes_label(session->namesakes, &name, function, (size_t)row->width / 2));
    canvas_print(row, STYLE(DIM), " ");
    canvas_take_left(row, 2);
    ARRAY_FREE(&name);
}

static void draw_remark(Canvas *row, double share, const char *what)
{
    const double least_share = 0.01;
    if (share >= least_share)
        canvas_print(row, STYLE(DIM), "(%s is %s) ", human_share(share).text, what);
}

static void draw_caption(const Session *session, Canvas row, const Heaviest *heaviest)
{
    const MetricId metric = heaviest->measure.metric;
    row = canvas_rule(row);
    draw_cause(session, &row, metric);
    canvas_print(&row, STYLE(DIM), " %s self ",
                 session->profile->has_base ? "largest changes in" : "heaviest by");
    canvas_print(&row, STYLE(STRONG), "%s ", metric_name(session->profile, metric).at);
    if (session->profile->has_base)
        return;
    draw_remark(&row, share_of(heaviest->idle, session_total(session, metric)), "idle");
    draw_remark(&row, share_of(heaviest->hidden, session_total(session, metric)), "hidden");
}

/* As values, or as shares where the user compares by those. */
static Change change_of_heavy(const Session *session, const Heavy *heavy, MetricId metric)
{
    Cost costs[COLUMN_LIMIT] = {0};
    costs[metric].self = heavy->self.after;
    if (session->profile->has_base)
        costs[profile_base_column(session->profile, metric)].self = heavy->self.before;
    return change_of(session, costs, metric, false);
}

static void draw_figures(Session *session, const HeaviestColumn *column, size_t rank, Canvas *row)
{
    enum { SHARE = 7, VALUE = 10, BAR = 6 };
    const MetricId metric = column->heaviest.measure.metric;
    const Heavy *heavy = &column->heaviest.at[rank];
    const Change change = change_of_heavy(session, heavy, metric);
    const bool is_roomy = row->width >= ROOMY;
    Swatch swatch = palette_function(&session->palette, heavy->function);
    if (session->profile->has_base) {
        const Comparand figure = {heavy->function, metric, false, session->by_share, heavy->self};
        const Style style = change_is_noise(session, figure) ? STYLE(DIM)
                            : change.after > change.before   ? STYLE(GREW)
                                                             : STYLE(SHRANK);
        swatch = change_swatch(session, figure);
        paint_figure(row, VALUE + 1, style, change_text(session, change, metric));
        if (is_roomy)
            paint_figure(row, SHARE + 1, style, change_size(session, figure));
    } else {
        paint_figure(row, SHARE, is_roomy ? STYLE(PLAIN) : STYLE(STRONG),
                     human_share(share_of(change.after, session_total(session, metric))));
        if (is_roomy)
            paint_figure(row, VALUE, STYLE(PLAIN),
                         human_value(change.after, session_unit(session, metric)));
    }
    canvas_take_left(row, 1);
    if (!is_roomy)
        return;
    const Change first = change_of_heavy(session, &column->heaviest.at[0], metric);
    canvas_bar(canvas_take_left(row, BAR), (Style){ROLE_BAR, swatch},
               fabs(share_of(change.after - change.before, fabs(first.after - first.before))));
    canvas_take_left(row, 1);
}

/* "from parse", "62% from parse" or "from many places". With room to spare, the words line up. */
static void draw_caller(const Session *session, const Heavy *heavy, Canvas row)
{
    enum { SHARE = sizeof "~99% " - 1, ROOM_TO_ALIGN = 36 };
    const double nearly_all = 0.95;
    const double little = 0.1;
    if (heavy->caller == NONE)
        return;
    Buffer share = {0};
    if (heavy->caller_share >= little && heavy->caller_share < nearly_all)
        buffer_format(&share, "%s%.0f%% ", session->profile->estimated_tree ? "~" : "",
                      heavy->caller_share * 100);
    if (row.width >= ROOM_TO_ALIGN)
        canvas_take_left(&row, SHARE - (int)share.count);
    canvas_print(&row, STYLE(DIM), "%sfrom %s", buffer_string(&share),
                 heavy->caller_share < little ? "many places" : "");
    ARRAY_FREE(&share);
    if (heavy->caller_share < little)
        return;
    Buffer name = {0};
    canvas_write(&row, STYLE(DIM),
                 namesakes_label(session->namesakes, &name, heavy->caller, (size_t)row.width));
    ARRAY_FREE(&name);
}

/* Callers line up, but a long name pushes its caller aside or out. */
static int room_for_name(const Session *session, FunctionId function, int room)
{
    enum { USUAL_LIMIT = 64, FEWEST_FOR_CALLER = 16 };
    const Text name = name_without_parameters(function_name(session->symbols, function));
    Buffer scratch = {0};
    const size_t needed = name_shorten(&scratch, name, (size_t)MIN(room, USUAL_LIMIT)).length;
    ARRAY_FREE(&scratch);
    const int width = MAX(MIN(room / 2, USUAL_LIMIT), (int)MIN(needed, (size_t)room));
    return room - width - GAP < FEWEST_FOR_CALLER ? room : width;
}

static void draw_column(HeaviestList *list, Session *session, int index)
{
    HeaviestColumn *column = &list->columns[index];
    Heaviest *heaviest = &column->heaviest;
    Canvas rows = column->rows;
    const size_t top = list->scroller.top;
    const size_t end = MIN(heaviest->count, top + (size_t)rows.height);
    if (!heaviest->count)
        canvas_print(&rows, STYLE(DIM), session->profile->has_base ? "  No change." : "  None.");
    const bool has_callers = rows.width >= ROOMY;
    /* Finding callers takes a pass over the tree, which no move in the list should wait for. */
    const size_t wanted = list->has_focus ? heaviest->count : end;
    if (has_callers && heaviest->callers_known < wanted)
        heaviest_find_callers(heaviest, session->tree, wanted);
    for (size_t rank = top; rank < end; rank++) {
        const Heavy *heavy = &heaviest->at[rank];
        Canvas row = canvas_take_top(&rows, 1);
        draw_figures(session, column, rank, &row);
        Canvas name = canvas_take_left(
            &row, has_callers ? room_for_name(session, heavy->function, row.width) : row.width);
        /* The cursor covers the name alone, so that a move need not send two whole rows. */
        const Canvas cursor = {name.grid, name.x - 1, name.y, name.width + 1, 1};
        paint_listed_name(&name, session, heavy->function);
        canvas_take_left(&row, GAP);
        draw_caller(session, heavy, row);
        if (list->has_focus && index == list->column && rank == list->scroller.cursor)
            paint_cursor_row(cursor);
    }
}

void heaviest_list_draw(HeaviestList *list, Session *session, Canvas canvas)
{
    for (int i = 0; i < list->column_count; i++) {
        HeaviestColumn *column = &list->columns[i];
        column->rows = canvas_take_left(&canvas, canvas.width / (list->column_count - i));
        draw_caption(session, canvas_take_top(&column->rows, 1), &column->heaviest);
    }
    /* Left alone, the list shows its top again. */
    if (!list->has_focus) {
        list->scroller = (Scroller){0};
        list->column = 0;
    }
    scroller_show(&list->scroller, current(list)->count, list->columns[list->column].rows);
    for (int i = 0; i < list->column_count; i++)
        draw_column(list, session, i);
}

FunctionId heaviest_list_function(const HeaviestList *list)
{
    return list->column_count && list->scroller.cursor < current(list)->count
               ? current(list)->at[list->scroller.cursor].function
               : NONE;
}

void heaviest_list_seek(HeaviestList *list, FunctionId function)
{
    for (size_t rank = 0; rank < current(list)->count; rank++) {
        if (current(list)->at[rank].function == function)
            list->scroller.cursor = rank;
    }
}

bool heaviest_list_act(HeaviestList *list, Action action)
{
    if (action != ACTION_LEFT && action != ACTION_RIGHT)
        return scroller_act(&list->scroller, action);
    list->column = action == ACTION_LEFT ? 0 : list->column_count - 1;
    keep_cursor_on_a_row(list);
    return true;
}

Click heaviest_list_click(HeaviestList *list, int x, int y)
{
    for (int i = 0; i < list->column_count; i++) {
        const HeaviestColumn *column = &list->columns[i];
        const size_t rank = list->scroller.top + (size_t)(y - column->rows.y);
        if (!canvas_contains(column->rows, x, y) || rank >= column->heaviest.count)
            continue;
        const bool is_repeated =
            list->has_focus && list->column == i && list->scroller.cursor == rank;
        list->has_focus = true;
        list->column = i;
        list->scroller.cursor = rank;
        return is_repeated ? CLICK_REPEATED : CLICK_SELECTED;
    }
    return CLICK_MISSED;
}
