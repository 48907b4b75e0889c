#include "cli/gate.h"

#include "model/combine/compare.h"
#include "report/findings.h"
#include "report/units.h"

static bool exceeds(Change change, double limit_percent)
{
    /* So that growing by exactly the allowed 10% does not trip on 0.1 being inexact. */
    const double rounding = 1e-12;
    return change.after - change.before > change.before * (limit_percent / 100 + rounding);
}

/* Single runs are judged by the limit alone, as their noise is unknown. */
static VerdictKind judge_totals(const Margin *change, double limit_percent)
{
    if (!exceeds(change->totals, limit_percent))
        return VERDICT_WITHIN;
    return margin_has_runs(change) && margin_covers_change(change) ? VERDICT_NOISE : VERDICT_ABOVE;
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
    const double lost = comparison_side(profile, verdict->metric, SIDE_NEWER).lost_samples;
    double kept = 0;
    for (MetricId metric = 0; lost > 0 && metric < profile->metric_count; metric++) {
        if (profile->metrics[metric].kind == METRIC_SAMPLES)
            kept += profile_total(profile, metric) * profile_run_count(profile, metric);
    }
    return verdict->change.totals.after * (1 + share_of(lost, kept));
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

/* A slower run does the rest of its work after the range has ended. */
static bool range_hides_growth(const Gate *gate, const CallTree *tree)
{
    const Profile *profile = tree->profile;
    const uint32_t range = query_find(&tree->query, FILTER_RANGE);
    const Change whole = {profile_total(profile, profile_base_column(profile, gate->metric)),
                          profile_total(profile, gate->metric)};
    return range != NONE && isfinite(tree->query.filters.at[range].to) &&
           exceeds(whole, gate->limit_percent);
}

/* Why totals that are within the limit prove nothing; NULL when they can be trusted. */
static char *find_doubt(const Gate *gate, const Verdict *verdict, const CallTree *tree)
{
    const Profile *profile = tree->profile;
    if (profile->incomplete)
        return string_copy("an input is incomplete");
    if (profile_total(profile, gate->metric) == 0)
        return string_format("the profile has no %s at all", metric_name(profile, gate->metric).at);
    /* Otherwise a misspelt or outdated filter would make the gate pass every time. */
    if (!has_new_cost(tree))
        return string_copy(verdict->change.totals.before > 0
                               ? "the filters match only in the base"
                               : "the filters leave nothing to compare");
    if (profile->lost_metric && !gate->metric_was_named)
        return string_format("only the base has the metric '%s', and --metric names no other",
                             profile_text(profile, profile->lost_metric).at);
    if (range_hides_growth(gate, tree))
        return string_copy("the whole run grew above the limit, and the end of --range may hide "
                           "that; leave the end open");
    Margin cycles = verdict->change;
    cycles.totals = all_cycles(tree);
    if (!gate->metric_was_named && profile->metrics[gate->metric].unit == UNIT_CYCLES &&
        judge_totals(&cycles, gate->limit_percent) == VERDICT_ABOVE)
        return string_copy("the metrics of cycles together grew above the limit; choose one with "
                           "--metric");
    Margin corrected = verdict->change;
    corrected.totals.after = with_lost_samples(verdict, profile);
    if (judge_totals(&corrected, gate->limit_percent) == VERDICT_ABOVE)
        return string_copy("the profiler lost enough samples to hide a growth above the limit");
    return NULL;
}

/* True when the noise between runs is wider than the limit, and the growth is not beyond both. */
static bool is_too_noisy(const Margin *change, double limit_percent)
{
    const Change at_least = {change->totals.before, change->totals.after - change->margin};
    return margin_has_runs(change) && limit_percent > 0 && !exceeds(at_least, limit_percent) &&
           margin_fraction(change) > limit_percent / 100;
}

Verdict gate_judge(const Gate *gate, Blame *blame)
{
    const CallTree *tree = blame->noise->tree;
    Verdict verdict = {
        .metric = gate->metric,
        .limit_percent = gate->limit_percent,
        .change = *noise_margin(blame->noise, gate->metric),
        .doubt = comparison_mismatch(tree->profile, gate->metric),
    };
    verdict.has_totals = !verdict.doubt && has_new_cost(tree);
    verdict.kind = judge_totals(&verdict.change, gate->limit_percent);
    if (!verdict.doubt && verdict.kind == VERDICT_ABOVE)
        verdict.causes = blame_or_guess(blame, gate->metric);
    else if (!verdict.doubt)
        verdict.doubt = find_doubt(gate, &verdict, tree);
    if (verdict.doubt)
        verdict.kind = VERDICT_UNSURE;

    verdict.is_coarse = verdict.has_totals && is_too_noisy(&verdict.change, gate->limit_percent);
    if (verdict.is_coarse)
        verdict.runs_needed = margin_runs_needed(&verdict.change, gate->limit_percent / 100);
    return verdict;
}

/* Prints `start` and the words on a line, unless there are no words, and empties the buffer. */
static void say(const char *start, Buffer *words)
{
    char *line = string_format("%s%s", start, buffer_string(words));
    if (words->count)
        error_print(line);
    free(line);
    words->count = 0;
}

/* As wide as the column of changes in explain_cause(). */
#define INDENT "              "

static void explain_cause(const CallTree *tree, const Cause *cause, MetricId metric)
{
    const Unit unit = tree->profile->metrics[metric].unit;
    Buffer words = {0};
    buffer_format(&words, "%12s  %s", human_change(cause_growth(cause), unit).text,
                  function_name(tree->symbols, cause->function).at);
    say("", &words);
    Buffer place = {0};
    findings_place(&place, tree, cause, metric);
    buffer_format(&words, "from %s to %s%s%s%s", human_value(cause->values.before, unit).text,
                  human_value(cause->values.after, unit).text,
                  cause->is_noise ? ", within noise" : "", place.count ? ", at " : "",
                  buffer_string(&place));
    say(INDENT, &words);
    findings_path(&words, tree, cause->node);
    say(INDENT "called from ", &words);
    findings_parts(&words, tree, cause, metric);
    say(INDENT "grew in ", &words);
    ARRAY_FREE(&place);
    ARRAY_FREE(&words);
}

void gate_explain(const Verdict *verdict, const CallTree *tree)
{
    Buffer words = {0};
    if (verdict->has_totals) {
        findings_verdict(&words, tree, verdict);
        buffer_append(&words, text_of(verdict->causes.count ? "; what grew most:" : ""));
        say("", &words);
        for (size_t i = 0; i < verdict->causes.count; i++)
            explain_cause(tree, &verdict->causes.at[i], verdict->metric);
        findings_margin(&words, &verdict->change);
        say("", &words);
        findings_advice(&words, verdict);
        say("", &words);
    }
    buffer_set(&words, text_of(verdict->doubt ? verdict->doubt : ""));
    say("--fail-above cannot pass: ", &words);
    ARRAY_FREE(&words);
}
