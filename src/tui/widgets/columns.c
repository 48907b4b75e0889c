/* Which columns there are, and their order. columns_draw.c fills them in. */
#include "tui/widgets/columns.h"

#include "base/unicode.h"

enum { SHARE_WIDTH = 6, VALUE_WIDTH = 8, NARROWEST_BAR = 6, WIDEST_BAR = 22, NARROWEST_NAME = 22 };

/* Columns are left out from the last priority to the first, until the names have room. */
enum {
    ESSENTIAL,
    VERY_HIGH,
    HIGH,
    MEDIUM,
    LOW,
    LOWER,
    VERY_LOW,
    LOWEST,
    /* Then come the metrics that are not in use, in three rounds with a priority for each. */
    FURTHER_VALUES,
    FURTHER_SHARES = FURTHER_VALUES + METRIC_LIMIT,
    FURTHER_REST = FURTHER_SHARES + METRIC_LIMIT,
};

/* The priorities of a metric's columns. Self leads and total follows, or the other way round. */
typedef struct {
    int value, share;
} Priorities;

static void add(Columns *columns, const Session *session, Measure measure, Showing showing,
                int priority)
{
    const bool is_signed = measure_is_signed(measure);
    int width = SHARE_WIDTH + 2 * (is_signed || session->profile->has_base);
    if (showing == SHOW_VALUE && measure.kind != MEASURE_SHARE_CHANGE)
        width = VALUE_WIDTH + (session_unit(session, measure.metric) == UNIT_BYTES) + is_signed;
    else if (showing == SHOW_BAR)
        width = NARROWEST_BAR;
    ARRAY_PUSH(
        &columns->all,
        (Column){.measure = measure, .showing = showing, .priority = priority, .width = width});
}

static void add_figures(Columns *columns, const Session *session, MetricId metric,
                        Priorities leading, Priorities following)
{
    const bool counts_own = is_own_count(&session->profile->metrics[metric]);
    for (size_t i = 0; i < (counts_own ? 1U : 2U); i++) {
        const bool inclusive = !counts_own && (i == 0) == columns->totals_first;
        const Priorities priorities = i == 0 ? leading : following;
        const Measure measure = {.kind = MEASURE_VALUE, .inclusive = inclusive, .metric = metric};
        add(columns, session, measure, SHOW_VALUE, priorities.value);
        if (!counts_own || metric == session->metric || session->shows_other)
            add(columns, session, measure, SHOW_SHARE, priorities.share);
    }
}

static Measure lead_measure(const Columns *columns, const Session *session, MeasureKind kind,
                            MetricId metric)
{
    const bool inclusive =
        columns->totals_first && !is_own_count(&session->profile->metrics[metric]);
    return (Measure){.kind = kind, .inclusive = inclusive, .metric = metric};
}

/* The gap is positive for what allocates more than it costs, whichever metric leads. */
static Measure gap_measure(const Columns *columns, const Session *session)
{
    const bool swaps = session_unit(session, session->metric) == UNIT_BYTES &&
                       session_unit(session, session->other) != UNIT_BYTES;
    Measure gap =
        lead_measure(columns, session, MEASURE_GAP, swaps ? session->other : session->metric);
    gap.other = swaps ? session->metric : session->other;
    return gap;
}

static void offer_metrics(Columns *columns, const Session *session)
{
    const Profile *profile = session->profile;
    add_figures(columns, session, session->metric,
                (Priorities){.value = VERY_HIGH, .share = ESSENTIAL},
                (Priorities){.value = columns->totals_first ? LOWER : LOW, .share = HIGH});
    int order = 0;
    for (int turn = 0; turn < 2; turn++) {
        for (MetricId metric = 0; metric < profile->metric_count; metric++) {
            if (metric == session->metric || (metric == session->other) != (turn == 0))
                continue;
            const bool is_samples = profile->metrics[metric].kind == METRIC_SAMPLES;
            if (is_own_count(&profile->metrics[metric]) ||
                (metric == session->other && !is_samples))
                add_figures(columns, session, metric,
                            (Priorities){.value = MEDIUM, .share = MEDIUM},
                            (Priorities){.value = VERY_LOW, .share = LOWER});
            else
                add_figures(
                    columns, session, metric,
                    (Priorities){.value = FURTHER_VALUES + order, .share = FURTHER_SHARES + order},
                    (Priorities){.value = FURTHER_REST + order, .share = FURTHER_REST + order});
            order++;
        }
    }
    add(columns, session, lead_measure(columns, session, MEASURE_VALUE, session->metric), SHOW_BAR,
        columns->totals_first ? LOW : HIGH);
}

static void offer_pair(Columns *columns, const Session *session)
{
    const MetricId pair[] = {session->metric, session->other};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        add_figures(columns, session, pair[i], (Priorities){.value = HIGH, .share = ESSENTIAL},
                    (Priorities){.value = LOW, .share = MEDIUM});
        add(columns, session, lead_measure(columns, session, MEASURE_VALUE, pair[i]), SHOW_BAR,
            VERY_HIGH);
    }
    add(columns, session, gap_measure(columns, session), SHOW_SHARE, ESSENTIAL);
}

static void offer_changes(Columns *columns, const Session *session, MetricId metric)
{
    const Showing figure = session->by_share ? SHOW_SHARE : SHOW_VALUE;
    Measure measure = lead_measure(columns, session, MEASURE_BASE, metric);
    for (int turn = 0; turn < (is_own_count(&session->profile->metrics[metric]) ? 1 : 2); turn++) {
        const bool leads = turn == 0;
        const int detail = !leads ? VERY_LOW : session->shows_other ? MEDIUM : VERY_HIGH;
        measure.kind = MEASURE_BASE;
        add(columns, session, measure, figure, detail);
        measure.kind = MEASURE_VALUE;
        add(columns, session, measure, figure, detail);
        measure.kind = session_change_kind(session);
        add(columns, session, measure, SHOW_VALUE, leads ? ESSENTIAL : LOW);
        add(columns, session, measure, SHOW_RATIO, leads ? VERY_HIGH : LOWEST);
        measure.inclusive = !measure.inclusive;
    }
}

static void offer_comparison(Columns *columns, const Session *session)
{
    offer_changes(columns, session, session->metric);
    if (session->shows_other)
        offer_changes(columns, session, session->other);
    add(columns, session,
        lead_measure(columns, session, session_change_kind(session), session->metric), SHOW_BAR,
        HIGH);
}

static void settle_sort(Columns *columns, const Session *session)
{
    Measure natural = lead_measure(columns, session, MEASURE_VALUE, session->metric);
    if (session->by_name)
        natural = (Measure){.kind = MEASURE_NAME, .metric = session->metric};
    else if (session->profile->has_base)
        natural.kind = session_change_kind(session);
    else if (session->shows_other)
        natural = gap_measure(columns, session);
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

static bool is_shown(const Column *column, int last_priority, bool is_printed)
{
    return column->priority <= last_priority && !(is_printed && column->showing == SHOW_BAR);
}

/* The last priority that can be shown while the names keep their room. */
static int fit(const Columns *columns, int room)
{
    int last_priority = 0;
    ARRAY_EACH (candidate, &columns->all) {
        int width = 0;
        ARRAY_EACH (column, &columns->all)
            width += column->priority <= candidate->priority ? column->width : 0;
        if (width <= room)
            last_priority = MAX(last_priority, candidate->priority);
    }
    return last_priority;
}

/* Printed, each metric's columns are made wide enough for its whole name. */
static void widen_for_headings(Columns *columns, const Session *session)
{
    for (size_t first = 0, end; first < columns->all.count; first = end) {
        Column *all = columns->all.at;
        int width = 0;
        for (end = first;
             end < columns->all.count && all[end].measure.metric == all[first].measure.metric;
             end++)
            width += ++all[end].width;
        const Text name = metric_name(session->profile, all[first].measure.metric);
        all[first].width += MAX((int)MIN(unicode_text_width(name), 80U) + 2 - width, 0);
    }
}

/* Room that is left over sets the figures apart. */
static void spread(Columns *columns, int room)
{
    enum { WIDEST_GAP = 2 };
    ARRAY_EACH (column, &columns->all)
        room -= column->width;
    const int gap = CLAMP(room / MAX((int)columns->all.count, 1), 0, WIDEST_GAP);
    ARRAY_EACH (column, &columns->all)
        column->width += column->showing == SHOW_SHARE ? gap / 2 : gap;
}

void columns_plan(Columns *columns, const Session *session, int width)
{
    columns->all.count = 0;
    if (session->profile->has_base)
        offer_comparison(columns, session);
    else if (session->shows_other)
        offer_pair(columns, session);
    else
        offer_metrics(columns, session);
    settle_sort(columns, session);

    const bool is_printed = width == UNLIMITED_WIDTH;
    const int bar_width = CLAMP(width / 12, NARROWEST_BAR, WIDEST_BAR);
    ARRAY_EACH (column, &columns->all) {
        if (column->showing == SHOW_BAR)
            column->width = bar_width;
    }
    const int room = width - 1 - MAX(NARROWEST_NAME, (width - NARROWEST_NAME * 2) / 2);
    /* In print, every metric has a column, and only their further ones give way to the names. */
    const int last_priority =
        is_printed ? MAX(fit(columns, session->print.width * 3 / 4), FURTHER_SHARES - 1)
                   : fit(columns, room);
    size_t kept = 0;
    ARRAY_EACH (column, &columns->all) {
        if (is_shown(column, last_priority, is_printed))
            columns->all.at[kept++] = *column;
    }
    columns->all.count = kept;
    if (is_printed)
        widen_for_headings(columns, session);
    else
        spread(columns, room);
    int x = 0;
    ARRAY_EACH (column, &columns->all) {
        column->x = x;
        x += column->width;
    }
    columns->names_x = x + 1 + is_printed;
}

void columns_free(Columns *columns)
{
    ARRAY_FREE(&columns->all);
}

void columns_step_sort(Columns *columns, int step)
{
    ARRAY(Measure) choices = {0};
    ARRAY_EACH (column, &columns->all) {
        if (column->showing != SHOW_BAR &&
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
