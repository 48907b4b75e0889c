/* Which columns fit, and which one sorts the rows. columns_offer.c lists those that there could be,
 * and columns_draw.c fills them in. */
#include "tui/widgets/columns.h"

#include "base/unicode.h"

enum { WIDEST_BAR = 22, NARROWEST_NAME = 22 };

static void settle_sort(Columns *columns, const Session *session)
{
    const Measure natural = columns_natural_sort(columns, session);
    /* Another metric alone keeps the choice of column. */
    if (columns->natural_sort.metric != natural.metric &&
        columns->sort.metric == columns->natural_sort.metric && !session->shows_other)
        columns->natural_sort.metric = columns->sort.metric = natural.metric;
    bool is_offered = columns->sort.kind == MEASURE_NAME && columns->names_x;
    ARRAY_EACH (column, &columns->all)
        is_offered |= measure_equals(column->measure, columns->sort);
    if (!is_offered || !measure_equals(natural, columns->natural_sort))
        columns->sort = natural;
    columns->natural_sort = natural;
}

/* Bars picture the column that sorts the rows. Those of a pair keep their metrics. */
static void aim_bars(Columns *columns, const Session *session)
{
    const Measure sort = columns->sort;
    const bool is_pair = session->shows_other && !session->profile->has_base;
    ARRAY_EACH (column, &columns->all) {
        if (column->showing != SHOW_BAR || sort.kind == MEASURE_NAME)
            continue;
        if (is_pair)
            column->measure.inclusive =
                sort.inclusive &&
                !is_own_count(column_metric(session->profile, column->measure.metric));
        else
            column->measure = sort;
    }
}

/* Printed, each metric's columns are made wide enough for its name. */
static void widen_for_headings(Columns *columns, const Session *session)
{
    const size_t longest_name = (size_t)session->print.width / 3;
    for (size_t first = 0, end; first < columns->all.count; first = end) {
        Column *all = columns->all.at;
        int width = 0;
        for (end = first;
             end < columns->all.count && all[end].measure.metric == all[first].measure.metric;
             end++)
            width += ++all[end].width;
        const Text name = metric_name(session->profile, all[first].measure.metric);
        all[first].width += MAX((int)MIN(unicode_text_width(name), longest_name) + 2 - width, 0);
    }
}

/* Sets the columns side by side, and returns where they end. */
static int line_up(Columns *columns)
{
    int x = 0;
    ARRAY_EACH (column, &columns->all) {
        column->x = x;
        x += column->width;
    }
    return x;
}

static int last_priority(const Columns *columns)
{
    int last = PRIORITY_ESSENTIAL;
    ARRAY_EACH (column, &columns->all)
        last = MAX(last, column->priority);
    return last;
}

/* Keeps the columns up to a priority, each as narrow as it can be. Print has no bars. */
static void keep_up_to(Columns *columns, int priority, bool is_printed)
{
    size_t kept = 0;
    ARRAY_EACH (column, &columns->all) {
        column->width = column->least_width;
        if (column->priority <= priority && !(is_printed && column->showing == SHOW_BAR))
            columns->all.at[kept++] = *column;
    }
    columns->all.count = kept;
}

/* Room that is left over lengthens the bars, and sets the figures apart. */
static void spread(Columns *columns, int room, int bar_width)
{
    enum { WIDEST_GAP = 2 };
    int bars = 0;
    ARRAY_EACH (column, &columns->all)
        bars += column->showing == SHOW_BAR;
    room -= line_up(columns);
    const int growth = bars ? CLAMP(room / bars, 0, bar_width - NARROWEST_BAR) : 0;
    const int gap = CLAMP((room - bars * growth) / MAX((int)columns->all.count, 1), 0, WIDEST_GAP);
    ARRAY_EACH (column, &columns->all)
        column->width += column->showing == SHOW_BAR     ? growth + gap
                         : column->showing == SHOW_SHARE ? gap / 2
                                                         : gap;
}

/* The names get half the screen. */
static void fit_screen(Columns *columns, int width)
{
    enum { WIDTHS_PER_BAR = 12 };
    const int room = width - 1 - MAX(NARROWEST_NAME, (width + 1) / 2);
    const int bar_width = CLAMP(width / WIDTHS_PER_BAR + 2, NARROWEST_BAR, WIDEST_BAR);
    for (int priority = last_priority(columns);; priority = last_priority(columns) - 1) {
        keep_up_to(columns, priority, false);
        /* A long bar is worth more than the figures of a metric that is not in use. */
        const int kept_for_bar =
            priority >= PRIORITY_FURTHER_SHARES ? bar_width - NARROWEST_BAR : 0;
        if (line_up(columns) + kept_for_bar <= room || last_priority(columns) == PRIORITY_ESSENTIAL)
            break;
    }
    spread(columns, room, bar_width);
    columns->names_x = line_up(columns) + 1;
}

/* The names get a third of the line, or a quarter if that saves a metric's only column. */
static void fit_print(Columns *columns, const Session *session)
{
    enum { GAP = 2 };
    const int width = session->print.width;
    for (int priority = last_priority(columns);; priority = last_priority(columns) - 1) {
        keep_up_to(columns, priority, true);
        widen_for_headings(columns, session);
        columns->names_x = line_up(columns) + GAP;
        const int last = last_priority(columns);
        const int for_names =
            MAX(NARROWEST_NAME, last < PRIORITY_FURTHER_SHARES ? width / 4 : width / 3);
        if (columns->names_x + for_names <= width || last == PRIORITY_ESSENTIAL)
            break;
    }
}

static uint64_t metrics_in(const Columns *columns)
{
    uint64_t metrics = 0;
    ARRAY_EACH (column, &columns->all)
        metrics |= metric_bit(column->measure.metric);
    return metrics;
}

void columns_plan(Columns *columns, const Session *session, int width)
{
    columns_offer(columns, session);
    settle_sort(columns, session);
    aim_bars(columns, session);
    const uint64_t offered = metrics_in(columns);
    if (width == UNLIMITED_WIDTH)
        fit_print(columns, session);
    else
        fit_screen(columns, width);
    columns->metrics_left_out = (uint32_t)__builtin_popcountll(offered & ~metrics_in(columns));
}

void columns_free(Columns *columns)
{
    ARRAY_FREE(&columns->all);
}

void columns_step_sort(Columns *columns, int step)
{
    ARRAY(Measure) choices = {0};
    ARRAY_EACH (column, &columns->all) {
        if (column->showing != SHOW_BAR && column->showing != SHOW_CAUSE &&
            !(choices.count && measure_equals(ARRAY_LAST(&choices), column->measure)))
            ARRAY_PUSH(&choices, column->measure);
    }
    ARRAY_PUSH(&choices, (Measure){.kind = MEASURE_NAME});
    size_t current = 0;
    while (current < choices.count - 1 && !measure_equals(choices.at[current], columns->sort))
        current++;
    columns->sort = choices.at[(current + (step > 0 ? 1 : choices.count - 1)) % choices.count];
    ARRAY_FREE(&choices);
}

bool columns_click(Columns *columns, int x, int y)
{
    if (!canvas_contains(columns->header, x, y))
        return false;
    columns->sort = (Measure){.kind = MEASURE_NAME};
    ARRAY_EACH (column, &columns->all) {
        if (canvas_contains(canvas_part(columns->header, column->x, 0, column->width, HEADER_ROWS),
                            x, y))
            columns->sort = column->measure;
    }
    return true;
}
