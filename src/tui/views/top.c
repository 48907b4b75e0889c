/* Top: a row for each function, or for each that the search matches. */
#include "tui/views/view.h"
#include "tui/widgets/change.h"
#include "tui/widgets/columns.h"
#include "tui/widgets/paint.h"
#include "tui/widgets/scroller.h"

#include <math.h>

typedef struct {
    Columns columns;
    Scroller scroller;
    IdArray sorted, rows;
    bool is_sorted;
    Measure sorted_by;
    uint32_t search_generation;
    double full_bar;
} TopView;

static FunctionId cursor_function(const TopView *view)
{
    return view->scroller.cursor < view->rows.count ? view->rows.at[view->scroller.cursor] : NONE;
}

static void list_rows(TopView *view, Session *session)
{
    const Table *table = session_table(session);
    if (!view->is_sorted || !measure_equals(view->sorted_by, view->columns.sort)) {
        ARRAY_FREE(&view->sorted);
        view->sorted = table_rows(table);
        table_sort(table, &view->sorted, view->columns.sort);
        if (view->columns.sort.kind != MEASURE_NAME &&
            measure_equals(view->columns.sort, view->columns.natural_sort))
            change_put_causes_first(session, &view->sorted);
    } else if (view->search_generation == session->search.generation) {
        return;
    }
    view->is_sorted = true;
    view->sorted_by = view->columns.sort;
    view->search_generation = session->search.generation;
    view->rows.count = 0;
    view->full_bar = 0;
    ARRAY_EACH (function, &view->sorted) {
        if (session->search.matched && !session_matches(session, *function))
            continue;
        ARRAY_PUSH(&view->rows, *function);
        view->full_bar = fmax(view->full_bar, columns_bar_share(&view->columns, session,
                                                                table_costs(table, *function)));
    }
}

static void follow_selection(TopView *view, const Session *session)
{
    if (session->selected == NONE || session->selected == cursor_function(view))
        return;
    for (size_t row = 0; row < view->rows.count; row++) {
        if (view->rows.at[row] == session->selected)
            view->scroller.cursor = row;
    }
}

static void draw(void *state, Session *session, Canvas canvas)
{
    TopView *view = state;
    columns_plan(&view->columns, session, canvas.width);
    list_rows(view, session);
    follow_selection(view, session);
    columns_draw_header(&view->columns, session, canvas_take_top(&canvas, HEADER_ROWS));
    scroller_show(&view->scroller, view->rows.count, canvas);
    for (size_t row = view->scroller.top; row < scroller_end(&view->scroller); row++) {
        const FunctionId function = view->rows.at[row];
        const Canvas cells = scroller_row(&view->scroller, row);
        const Cost *costs = table_costs(session_table(session), function);
        Canvas name =
            columns_draw_row(&view->columns, session, cells, function, costs, view->full_bar);
        paint_listed_name(&name, session, function);
        if (row == view->scroller.cursor)
            paint_cursor_row(cells);
    }
    if (!view->rows.count)
        canvas_print(&canvas, STYLE(DIM), " No function here.");
}

/* Whoever sorts wants to see what comes first. */
static void go_to_first_row(TopView *view, Session *session)
{
    view->scroller.cursor = 0;
    session->selected = NONE;
}

static bool changes_order(const Session *session, Action action)
{
    if (action == ACTION_COMPARE)
        return session->other != NONE && !session->profile->has_base;
    return action == ACTION_BY_NAME || session->profile->has_base;
}

static bool act(void *state, Session *session, Action action)
{
    TopView *view = state;
    Scroller *scroller = &view->scroller;
    switch (action) {
    case ACTION_NEXT_SORT:
    case ACTION_RIGHT:
    case ACTION_PREVIOUS_SORT:
    case ACTION_LEFT:
        columns_step_sort(&view->columns,
                          action == ACTION_NEXT_SORT || action == ACTION_RIGHT ? 1 : -1);
        go_to_first_row(view, session);
        return true;
    case ACTION_COMPARE:
    case ACTION_BY_NAME:
    case ACTION_BY_SHARE:
        if (changes_order(session, action))
            go_to_first_row(view, session);
        return false;
    case ACTION_SEARCH:
        scroller->cursor = 0;
        list_rows(view, session);
        break;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        if (!scroller->count)
            return false;
        scroller->cursor += action == ACTION_NEXT_MATCH ? 1 : scroller->count - 1;
        scroller->cursor %= scroller->count;
        break;
    default:
        if (!scroller_act(scroller, action))
            return false;
    }
    session->selected = cursor_function(view);
    return true;
}

static bool click(void *state, Session *session, int x, int y)
{
    TopView *view = state;
    if (columns_click(&view->columns, x, y))
        go_to_first_row(view, session);
    const uint32_t row = scroller_row_at(&view->scroller, x, y);
    if (row == NONE)
        return false;
    const bool is_repeated = row == view->scroller.cursor;
    view->scroller.cursor = row;
    session->selected = cursor_function(view);
    return is_repeated;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    const TopView *view = state;
    if (cursor_function(view) == NONE)
        return;
    select_function(selection, session, cursor_function(view));
    snprintf(selection->note, sizeof selection->note, "%zu/%zu", view->scroller.cursor + 1,
             view->rows.count);
    if (with_stack)
        ARRAY_PUSH(&selection->stack, selection->function);
}

static void print(void *state, Session *session, FILE *out)
{
    TopView *view = state;
    const size_t limit = session->print.limit;
    columns_print_header(&view->columns, session, out);
    list_rows(view, session);
    for (size_t row = 0; row < view->rows.count && (!limit || row < limit) && !ferror(out); row++)
        columns_print_row(&view->columns, session, out, view->rows.at[row],
                          table_costs(session_table(session), view->rows.at[row]), 0);
}

static void detach(void *state, Renaming renaming)
{
    (void)renaming;
    TopView *view = state;
    view->is_sorted = false;
    view->rows.count = 0;
}

static void release(void *state)
{
    TopView *view = state;
    columns_free(&view->columns);
    ARRAY_FREE(&view->sorted);
    ARRAY_FREE(&view->rows);
}

static const Hint hints[] = {
    {ACTION_OPEN, "callers"},    {ACTION_NEXT_SORT, "sort"},
    {ACTION_SEARCH, "search"},   {ACTION_NEXT_METRIC, "metric"},
    {ACTION_COMPARE, "compare"}, {ACTION_FOCUS, "focus"},
    {ACTION_HIDE, "hide"},       {ACTION_DROP, "drop"},
    {ACTION_GROUP, "group"},     {ACTION_LABELS, "labels"},
    {ACTION_DETAILS, "details"}, {ACTION_SOURCE, "source"},
    {ACTION_NONE, NULL},
};

const View top_view = {
    .name = "Top",
    .hints = hints,
    .state_size = sizeof(TopView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .print = print,
    .detach = detach,
    .release = release,
};
