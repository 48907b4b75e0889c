/* The columns that each kind of table would like to show, and how much each matters. */
#include "tui/widgets/columns.h"

enum { SHARE_WIDTH = 6, COUNT_WIDTH = 7, VALUE_WIDTH = 8 };

/* The priorities of a metric's columns. Self leads and total follows, or the other way round. */
typedef struct {
    int value, share;
} Priorities;

static void add(Columns *columns, const Session *session, Measure measure, Showing showing,
                int priority)
{
    const bool is_signed = measure_is_signed(measure);
    int width = SHARE_WIDTH + 2 * (is_signed || session->profile->has_base);
    measure.noise = &session->findings->noise;
    if (showing == SHOW_SPREAD || (showing == SHOW_VALUE && priority == PRIORITY_CALLS))
        width = COUNT_WIDTH;
    else if ((showing == SHOW_VALUE || showing == SHOW_CAUSE) &&
             measure.kind != MEASURE_SHARE_CHANGE)
        width = VALUE_WIDTH + (session_unit(session, measure.metric) == UNIT_BYTES) + is_signed;
    else if (showing == SHOW_BAR)
        width = NARROWEST_BAR;
    ARRAY_PUSH(&columns->all, (Column){.measure = measure,
                                       .showing = showing,
                                       .priority = priority,
                                       .least_width = width});
}

/* Beside a mean of several runs. */
static void add_spread(Columns *columns, const Session *session, Measure measure, int priority)
{
    const MetricId column = measure.kind == MEASURE_BASE
                                ? profile_base_column(session->profile, measure.metric)
                                : measure.metric;
    if (profile_run_count(session->profile, column) > 1)
        add(columns, session, measure, SHOW_SPREAD, priority);
}

static void add_figures(Columns *columns, const Session *session, MetricId metric,
                        Priorities leading, Priorities following)
{
    const bool counts_own = session_counts_own(session, metric);
    for (size_t i = 0; i < (counts_own ? 1U : 2U); i++) {
        const bool inclusive = !counts_own && (i == 0) == columns->totals_first;
        const Priorities priorities = i == 0 ? leading : following;
        const Measure measure = {.kind = MEASURE_VALUE, .inclusive = inclusive, .metric = metric};
        add(columns, session, measure, SHOW_VALUE, priorities.value);
        add_spread(columns, session, measure, MAX(priorities.value, PRIORITY_HIGH));
        if (!counts_own || metric == session->metric || session->shows_other)
            add(columns, session, measure, SHOW_SHARE, priorities.share);
    }
}

static Measure lead_measure(const Columns *columns, const Session *session, MeasureKind kind,
                            MetricId metric)
{
    const bool inclusive = columns->totals_first && !session_counts_own(session, metric);
    return (Measure){
        .kind = kind, .inclusive = inclusive, .metric = metric, .noise = &session->findings->noise};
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

static void add_mean(Columns *columns, const Session *session)
{
    const MetricId calls = measure_calls_of(session->tree, session->metric);
    const Measure mean = {
        .kind = MEASURE_MEAN, .inclusive = true, .metric = session->metric, .other = calls};
    /* Calls that were timed one by one are a trace's events, which are judged by their mean. */
    if (calls != NONE)
        add(columns, session, mean, SHOW_VALUE,
            session->profile->samples.count ? PRIORITY_MEAN : PRIORITY_LOWER);
}

/* `order` counts the metrics that were offered before this one. */
static void add_further_metric(Columns *columns, const Session *session, MetricId metric, int order)
{
    const MetricKind kind = session->profile->metrics[metric].kind;
    Priorities leading = {.value = PRIORITY_FURTHER_VALUES + order,
                          .share = PRIORITY_FURTHER_SHARES + order};
    Priorities following = {.value = PRIORITY_FURTHER_REST + order,
                            .share = PRIORITY_FURTHER_REST + order};
    if (kind == METRIC_SAMPLES) {
        leading =
            (Priorities){.value = PRIORITY_REPEATS + order, .share = PRIORITY_REPEATS + order};
        following = (Priorities){.value = PRIORITY_REPEATS + METRIC_LIMIT,
                                 .share = PRIORITY_REPEATS + METRIC_LIMIT};
    } else if (kind == METRIC_OWN_COUNT) {
        leading.value = PRIORITY_CALLS;
    } else if (order == 0) {
        leading = (Priorities){.value = PRIORITY_MEDIUM, .share = PRIORITY_MEDIUM};
        following.share = PRIORITY_FURTHER_SHARES;
    }
    add_figures(columns, session, metric, leading, following);
}

static void offer_metrics(Columns *columns, const Session *session)
{
    add_figures(columns, session, session->metric,
                (Priorities){.value = PRIORITY_VERY_HIGH, .share = PRIORITY_ESSENTIAL},
                (Priorities){.value = columns->totals_first ? PRIORITY_LOWER : PRIORITY_LOW,
                             .share = PRIORITY_HIGH});
    add_mean(columns, session);
    /* Work and waiting share their callers but not their leaves, so they pair only by totals. */
    const MetricId by_self = columns->totals_first ? NONE : session_second_metric(session);
    const MetricId second = by_self != NONE ? by_self : session->other;
    if (second != NONE)
        add_further_metric(columns, session, second, 0);
    int order = 1;
    for (MetricId metric = 0; metric < session->profile->metric_count; metric++) {
        if (metric != session->metric && metric != second && calltree_knows(session->tree, metric))
            add_further_metric(columns, session, metric, order++);
    }
    add(columns, session, lead_measure(columns, session, MEASURE_VALUE, session->metric), SHOW_BAR,
        columns->totals_first ? PRIORITY_LOW : PRIORITY_BAR);
}

static void offer_pair(Columns *columns, const Session *session)
{
    const MetricId pair[] = {session->metric, session->other};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        add_figures(columns, session, pair[i],
                    (Priorities){.value = PRIORITY_VERY_HIGH, .share = PRIORITY_ESSENTIAL},
                    (Priorities){.value = PRIORITY_LOW, .share = PRIORITY_MEDIUM});
        add(columns, session, lead_measure(columns, session, MEASURE_VALUE, pair[i]), SHOW_BAR,
            PRIORITY_HIGH);
    }
    add(columns, session, gap_measure(columns, session), SHOW_SHARE, PRIORITY_ESSENTIAL);
}

static void offer_changes(Columns *columns, const Session *session, MetricId metric)
{
    const Showing figure = session->by_share ? SHOW_SHARE : SHOW_VALUE;
    Measure measure = lead_measure(columns, session, MEASURE_BASE, metric);
    for (int turn = 0; turn < (session_counts_own(session, metric) ? 1 : 2); turn++) {
        const bool leads = turn == 0;
        const int detail = !leads                 ? PRIORITY_VERY_LOW
                           : session->shows_other ? PRIORITY_MEDIUM
                                                  : PRIORITY_VERY_HIGH;
        measure.kind = MEASURE_BASE;
        add(columns, session, measure, figure, detail);
        add_spread(columns, session, measure, leads ? MAX(detail, PRIORITY_HIGH) : PRIORITY_LOWEST);
        measure.kind = MEASURE_VALUE;
        add(columns, session, measure, figure, detail);
        add_spread(columns, session, measure, leads ? MAX(detail, PRIORITY_HIGH) : PRIORITY_LOWEST);
        measure.kind = session_change_kind(session);
        add(columns, session, measure, SHOW_VALUE, leads ? PRIORITY_ESSENTIAL : PRIORITY_LOW);
        add(columns, session, measure, SHOW_RATIO,
            leads && metric == session->metric ? PRIORITY_ESSENTIAL
            : leads                            ? PRIORITY_VERY_HIGH
                                               : PRIORITY_LOWEST);
        measure.inclusive = !measure.inclusive;
    }
}

/* A cause whose growth is all its own has that in the column of changes already. */
static bool has_cause_in_callees(const Session *session)
{
    const Causes *causes = session_causes(session, session->metric);
    for (size_t i = 0; i < causes->count; i++) {
        if (causes->at[i].part_count != 1 || causes->at[i].parts[0].function != NONE)
            return true;
    }
    return false;
}

static void offer_comparison(Columns *columns, const Session *session)
{
    const Measure change =
        lead_measure(columns, session, session_change_kind(session), session->metric);
    if (!columns->totals_first && has_cause_in_callees(session))
        add(columns, session, change, SHOW_CAUSE, PRIORITY_ESSENTIAL);
    offer_changes(columns, session, session->metric);
    if (session->shows_other)
        offer_changes(columns, session, session->other);
    add(columns, session, change, SHOW_BAR,
        session->profile->runs.all.count ? PRIORITY_MEDIUM : PRIORITY_HIGH);
}

void columns_offer(Columns *columns, const Session *session)
{
    columns->all.count = 0;
    if (session->profile->has_base)
        offer_comparison(columns, session);
    else if (session->shows_other)
        offer_pair(columns, session);
    else
        offer_metrics(columns, session);
}

Measure columns_natural_sort(const Columns *columns, const Session *session)
{
    if (session->by_name)
        return (Measure){.kind = MEASURE_NAME, .metric = session->metric};
    if (session->profile->has_base)
        return lead_measure(columns, session, session_change_kind(session), session->metric);
    return session->shows_other ? gap_measure(columns, session)
                                : lead_measure(columns, session, MEASURE_VALUE, session->metric);
}
