#include "cli/gate.h"

#include "model/combine/compare.h"
#include "model/tree/table.h"
#include "report/units.h"

static bool exceeds(Change change, double limit_percent)
{
    /* So that growing by exactly the allowed 10% does not trip on 0.1 being inexact. */
    const double rounding = 1e-12;
    return change.after - change.before > change.before * (limit_percent / 100 + rounding);
}

static void blame(Verdict *verdict, const CallTree *tree)
{
    Table *table = table_new(tree);
    const Measure growth = {.kind = MEASURE_CHANGE, .metric = verdict->metric};
    IdArray grown = {0};
    ARRAY_EACH (function, &table->functions) {
        if (measure_value(growth, tree, table_costs(table, *function)) > 0 &&
            !tree->symbols->functions.at[*function].is_idle)
            ARRAY_PUSH(&grown, *function);
    }
    table_sort(table, &grown, growth);
    verdict->grew_count = MIN(grown.count, (size_t)MOST_BLAMED);
    for (size_t i = 0; i < verdict->grew_count; i++)
        verdict->grew[i] =
            (Blame){grown.at[i], measure_value(growth, tree, table_costs(table, grown.at[i]))};
    ARRAY_FREE(&grown);
    table_free(table);
}

static bool has_new_cost(const CallTree *tree)
{
    for (MetricId metric = 0; metric < tree->profile->metric_count; metric++) {
        if (busy_change(tree, metric).after > 0)
            return true;
    }
    return false;
}

/* The new total as it would be, had the profiler lost no samples. */
static double with_lost_samples(const Verdict *verdict, const Profile *profile)
{
    const double lost = comparison_side(profile, verdict->metric, false).lost_samples;
    double kept = 0;
    for (MetricId metric = 0; lost > 0 && metric < profile->metric_count; metric++) {
        if (profile->metrics[metric].kind == METRIC_SAMPLES)
            kept += profile_total(profile, metric);
    }
    return verdict->totals.after * (1 + share_of(lost, kept));
}

/* A processor with two kinds of core has a metric for each, and work moves between them. */
static Change all_cycles(const CallTree *tree)
{
    Change sum = {0};
    for (MetricId metric = 0; metric < tree->profile->metric_count; metric++) {
        if (tree->profile->metrics[metric].unit == UNIT_CYCLES) {
            sum.before += busy_change(tree, metric).before;
            sum.after += busy_change(tree, metric).after;
        }
    }
    return sum;
}

/* Why totals that are within the limit prove nothing; NULL when they can be trusted. */
static char *find_doubt(const Gate *gate, const Verdict *verdict, const CallTree *tree)
{
    const Profile *profile = tree->profile;
    if (profile->incomplete)
        return string_copy("an input is incomplete");
    if (profile_total(profile, gate->metric) == 0)
        return string_format("the profile has no %s at all", metric_name(profile, gate->metric).at);
    /* A misspelt or outdated filter would otherwise let everything through for good. */
    if (!has_new_cost(tree))
        return string_copy(verdict->totals.before > 0 ? "the filters match only in the base"
                                                      : "the filters leave nothing to compare");
    if (profile->lost_metric && !gate->metric_was_named)
        return string_format("only the base has the metric '%s', and --metric names no other",
                             profile_text(profile, profile->lost_metric).at);
    if (!gate->metric_was_named && profile->metrics[gate->metric].unit == UNIT_CYCLES &&
        exceeds(all_cycles(tree), gate->limit_percent))
        return string_copy("the metrics of cycles together grew above the limit; choose one with "
                           "--metric");
    if (exceeds((Change){verdict->totals.before, with_lost_samples(verdict, profile)},
                gate->limit_percent))
        return string_copy("the profiler lost enough samples to hide a growth above the limit");
    return NULL;
}

Verdict gate_judge(const Gate *gate, const CallTree *tree)
{
    Verdict verdict = {
        .metric = gate->metric,
        .limit_percent = gate->limit_percent,
        .totals = busy_change(tree, gate->metric),
        .doubt = comparison_mismatch(tree->profile, gate->metric),
    };
    verdict.has_totals = !verdict.doubt && has_new_cost(tree);
    if (!verdict.doubt && exceeds(verdict.totals, gate->limit_percent)) {
        verdict.kind = VERDICT_ABOVE;
        blame(&verdict, tree);
        return verdict;
    }
    if (!verdict.doubt)
        verdict.doubt = find_doubt(gate, &verdict, tree);
    verdict.kind = verdict.doubt ? VERDICT_UNSURE : VERDICT_WITHIN;
    return verdict;
}

static void say(char *message)
{
    error_print(message);
    free(message);
}

void gate_explain(const Verdict *verdict, const CallTree *tree)
{
    const Unit unit = tree->profile->metrics[verdict->metric].unit;
    const Change totals = verdict->totals;
    const bool is_above = verdict->kind == VERDICT_ABOVE;
    if (verdict->has_totals)
        say(string_format("%s%s went from %s to %s (%s), %s the limit of +%g%%%s",
                          has_idle_time(tree, verdict->metric) ? "busy " : "",
                          metric_name(tree->profile, verdict->metric).at,
                          human_value(totals.before, unit).text,
                          human_value(totals.after, unit).text, change_ratio(totals).text,
                          is_above ? "above" : "within", verdict->limit_percent,
                          is_above ? "; what grew most:" : ""));
    for (size_t i = 0; i < verdict->grew_count; i++)
        say(string_format("%12s  %s", human_change(verdict->grew[i].growth, unit).text,
                          function_name(tree->symbols, verdict->grew[i].function).at));
    if (verdict->doubt)
        say(string_format("--fail-above cannot pass: %s", verdict->doubt));
}
