/* Which columns there are, and their order. columns_draw.c fills them in. */
#include "tui/widgets/columns.h"

#include "base/unicode.h"

enum {
    SHARE_WIDTH = 6,
    COUNT_WIDTH = 7,
    VALUE_WIDTH = 8,
    NARROWEST_BAR = 4,
    WIDEST_BAR = 22,
    NARROWEST_NAME = 22
};

/* Columns are left out from the last priority to the first, until the names have room. */
enum {
    ESSENTIAL,
    VERY_HIGH,
    HIGH,
    MEDIUM,
    BAR,
    CALLS,
    MEAN,
    LOW,
    LOWER,
    VERY_LOW,
    LOWEST,
    /* Then come the metrics that are not in use, in three rounds with a priority for each. */
    FURTHER_VALUES,
    FURTHER_SHARES = FURTHER_VALUES + METRIC_LIMIT,
    FURTHER_REST = FURTHER_SHARES + METRIC_LIMIT,
    /* A count of samples only repeats the cost beside it. */
    REPEATS = FURTHER_REST + METRIC_LIMIT,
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
    measure.noise = &session->findings->noise;
    if (showing == SHOW_SPREAD || (showing == SHOW_VALUE && priority == CALLS))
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
    const bool counts_own = is_own_count(&session->profile->metrics[metric]);
    for (size_t i = 0; i < (counts_own ? 1U : 2U); i++) {
        const bool inclusive = !counts_own && (i == 0) == columns->totals_first;
        const Priorities priorities = i == 0 ? leading : following;
        const Measure measure = {.kind = MEASURE_VALUE, .inclusive = inclusive, .metric = metric};
        add(columns, session, measure, SHOW_VALUE, priorities.value);
        add_spread(columns, session, measure, MAX(priorities.value, HIGH));
        if (!counts_own || metric == session->metric || session->shows_other)
            add(columns, session, measure, SHOW_SHARE, priorities.share);
    }
}

static Measure lead_measure(const Columns *columns, const Session *session, MeasureKind kind,
                            MetricId metric)
{
    const bool inclusive =
        columns->totals_first && !is_own_count(&session->profile->metrics[metric]);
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
        add(columns, session, mean, SHOW_VALUE, session->profile->samples.count ? MEAN : LOWER);
}

/* `order` counts the metrics that were offered before this one. */
static void add_further_metric(Columns *columns, const Session *session, MetricId metric, int order)
{
    const MetricKind kind = session->profile->metrics[metric].kind;
    Priorities leading = {.value = FURTHER_VALUES + order, .share = FURTHER_SHARES + order};
    Priorities following = {.value = FURTHER_REST + order, .share = FURTHER_REST + order};
    if (kind == METRIC_SAMPLES) {
        leading = (Priorities){.value = REPEATS + order, .share = REPEATS + order};
        following = (Priorities){.value = REPEATS + METRIC_LIMIT, .share = REPEATS + METRIC_LIMIT};
    } else if (kind == METRIC_OWN_COUNT) {
        leading.value = CALLS;
    } else if (metric == session->other) {
        leading = (Priorities){.value = MEDIUM, .share = MEDIUM};
        following.share = FURTHER_SHARES;
    }
    add_figures(columns, session, metric, leading, following);
}

static void offer_metrics(Columns *columns, const Session *session)
{
    add_figures(columns, session, session->metric,
                (Priorities){.value = VERY_HIGH, .share = ESSENTIAL},
                (Priorities){.value = columns->totals_first ? LOWER : LOW, .share = HIGH});
    add_mean(columns, session);
    int order = 0;
    if (session->other != NONE)
        add_further_metric(columns, session, session->other, order++);
    for (MetricId metric = 0; metric < session->profile->metric_count; metric++) {
        if (metric != session->metric && metric != session->other &&
            calltree_knows(session->tree, metric))
            add_further_metric(columns, session, metric, order++);
    }
    add(columns, session, lead_measure(columns, session, MEASURE_VALUE, session->metric), SHOW_BAR,
        columns->totals_first ? LOW : BAR);
}

static void offer_pair(Columns *columns, const Session *session)
{
    const MetricId pair[] = {session->metric, session->other};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        add_figures(columns, session, pair[i], (Priorities){.value = VERY_HIGH, .share = ESSENTIAL},
                    (Priorities){.value = LOW, .share = MEDIUM});
        add(columns, session, lead_measure(columns, session, MEASURE_VALUE, pair[i]), SHOW_BAR,
            HIGH);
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
        add_spread(columns, session, measure, leads ? MAX(detail, HIGH) : LOWEST);
        measure.kind = MEASURE_VALUE;
        add(columns, session, measure, figure, detail);
        add_spread(columns, session, measure, leads ? MAX(detail, HIGH) : LOWEST);
        measure.kind = session_change_kind(session);
        add(columns, session, measure, SHOW_VALUE, leads ? ESSENTIAL : LOW);
        add(columns, session, measure, SHOW_RATIO,
            leads && metric == session->metric ? ESSENTIAL
            : leads                            ? VERY_HIGH
                                               : LOWEST);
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
        add(columns, session, change, SHOW_CAUSE, ESSENTIAL);
    offer_changes(columns, session, session->metric);
    if (session->shows_other)
        offer_changes(columns, session, session->other);
    add(columns, session, change, SHOW_BAR, session->profile->runs.all.count ? MEDIUM : HIGH);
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
    int last = ESSENTIAL;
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
        const int kept_for_bar = priority >= FURTHER_SHARES ? bar_width - NARROWEST_BAR : 0;
        if (line_up(columns) + kept_for_bar <= room || last_priority(columns) == ESSENTIAL)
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
        const int for_names = MAX(NARROWEST_NAME, last < FURTHER_SHARES ? width / 4 : width / 3);
        if (columns->names_x + for_names <= width || last == ESSENTIAL)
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
    columns->all.count = 0;
    if (session->profile->has_base)
        offer_comparison(columns, session);
    else if (session->shows_other)
        offer_pair(columns, session);
    else
        offer_metrics(columns, session);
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
