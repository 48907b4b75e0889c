#include "model/tree/noise.h"

#include "model/stats/student.h"
#include "model/tree/variation.h"

enum {
    /* Fewer samples than this can all fall on one side by chance. */
    FEWEST_SAMPLES = 6,
    /* With fewer samples a run, their error hides how much a function itself varies. */
    SAMPLES_TO_SHOW_VARIATION = 100,
    /* What the typical variation of the other functions is worth, in degrees of freedom. */
    BORROWED_FREEDOM = 4,
};

struct MetricNoise {
    Margin margin;
    bool is_exact;

    /* The rest is set once a function is asked about. */
    Variation old, new;
    double typical_variation; /* Variance beyond that of sampling, over the squared mean. */
    double cutoffs[2][2];     /* The highest p that passes, by `inclusive` and `by_share`; or 0. */
};

typedef ARRAY(double) Doubles;

static int compare_doubles(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(*(const double *)a, *(const double *)b);
}

static Moments moments_of(const Variation *side, FunctionId function, bool inclusive)
{
    if (!side->functions)
        return (Moments){0};
    if (function == NONE)
        return side->busy;
    return inclusive ? side->functions[function].total : side->functions[function].self;
}

static Change variances_of(const MetricNoise *noise, Comparand figure)
{
    const Moments old = moments_of(&noise->old, figure.function, figure.inclusive);
    const Moments new = moments_of(&noise->new, figure.function, figure.inclusive);
    return (Change){old.variance * share_of(figure.values.before, old.mean),
                    new.variance *share_of(figure.values.after, new.mean)};
}

static Comparand whole_function(const MetricNoise *noise, Comparand kind, FunctionId function)
{
    kind.function = function;
    kind.values = (Change){moments_of(&noise->old, function, kind.inclusive).mean,
                           moments_of(&noise->new, function, kind.inclusive).mean};
    return kind;
}

/* A figure as it would be if both sides were runs of the same code. */
typedef struct {
    double change, mean;
    double sample_cost;
    double observed; /* The variance between runs. */
    double freedom;
} Pooled;

static Pooled pool(const MetricNoise *noise, const CallTree *tree, Comparand figure)
{
    const double old_runs = noise->old.runs;
    const double new_runs = noise->new.runs;
    const double scale = figure.by_share ? base_scale(tree, figure.metric) : 1;
    const double before = figure.values.before * scale;
    const Change variances = variances_of(noise, figure);
    const double freedom = old_runs + new_runs - 2;
    const double squares =
        (old_runs - 1) * variances.before * scale * scale + (new_runs - 1) * variances.after;
    return (Pooled){
        .change = figure.values.after - before,
        .mean = (old_runs * before + new_runs * figure.values.after) / (old_runs + new_runs),
        .sample_cost = noise->margin.sample_cost * fmax(scale, 1),
        .observed = share_of(squares, freedom),
        .freedom = freedom,
    };
}

static double variance_of_run(const MetricNoise *noise, Pooled pooled)
{
    return fmax(pooled.observed,
                (pooled.sample_cost + noise->typical_variation * pooled.mean) * pooled.mean);
}

/* What the variance of one run is multiplied by, for that of the change between the means. */
static double weight_of_runs(const MetricNoise *noise)
{
    return 1.0 / noise->old.runs + 1.0 / noise->new.runs;
}

/* Those that could never pass do not count among the tests, and so weaken no other. */
static bool is_testable(const MetricNoise *noise, Change values)
{
    const double rounding = 0.5;
    const double sum = values.before * noise->old.runs + values.after * noise->new.runs;
    return sum > 0 && sum >= (FEWEST_SAMPLES - rounding) * noise->margin.sample_cost;
}

/* Chances that are far too high to pass come out as 1. */
static double p_value(const MetricNoise *noise, Pooled pooled)
{
    const double hopeless_t = 1.9;
    const double weight = weight_of_runs(noise);
    const double variance = variance_of_run(noise, pooled);
    /* Samples come whole, for which the usual correction takes off half a step. */
    const double gap = fabs(pooled.change) - pooled.sample_cost * weight / 2;
    if (gap <= hopeless_t * sqrt(variance * weight))
        return 1;
    /* The error of sampling is known, not estimated, which Satterthwaite's formula allows for. */
    const double estimated = variance - pooled.sample_cost * pooled.mean;
    const double freedom = estimated > 0
                               ? (pooled.freedom + BORROWED_FREEDOM) * pow(variance / estimated, 2)
                               : INFINITY;
    return variance > 0 ? student_p(gap / sqrt(variance * weight), freedom) : 0;
}

static double find_typical_variation(const MetricNoise *noise, const CallTree *tree)
{
    Doubles variations = {0};
    for (FunctionId function = 0; function < symbols_count(tree->symbols); function++) {
        const Comparand figure = whole_function(noise, (Comparand){.inclusive = true}, function);
        const Pooled pooled = pool(noise, tree, figure);
        if (pooled.mean > SAMPLES_TO_SHOW_VARIATION * pooled.sample_cost)
            ARRAY_PUSH(&variations,
                       (pooled.observed / pooled.mean - pooled.sample_cost) / pooled.mean);
    }
    ARRAY_SORT(&variations, compare_doubles, NULL);
    const double median = variations.count ? variations.at[variations.count / 2] : 0;
    ARRAY_FREE(&variations);
    return fmax(median, 0);
}

static double find_cutoff(const MetricNoise *noise, const CallTree *tree, Comparand kind)
{
    Doubles chances = {0};
    double tests = 0;
    for (FunctionId function = 0; function < symbols_count(tree->symbols); function++) {
        const Comparand figure = whole_function(noise, kind, function);
        if (!is_testable(noise, figure.values))
            continue;
        tests++;
        const double p = p_value(noise, pool(noise, tree, figure));
        if (p <= SIGNIFICANCE)
            ARRAY_PUSH(&chances, p);
    }
    ARRAY_SORT(&chances, compare_doubles, NULL);
    const double step = SIGNIFICANCE / fmax(tests, 1);
    size_t passing = chances.count;
    while (passing && chances.at[passing - 1] > step * (double)passing)
        passing--;
    ARRAY_FREE(&chances);
    return step * (double)MAX(passing, 1U);
}

static MetricNoise *for_metric(Noise *noise, MetricId metric)
{
    if (!noise->metrics[metric]) {
        MetricNoise *found = noise->metrics[metric] = NEW(MetricNoise, 1);
        found->margin = margin_of(noise->tree, metric);
        found->is_exact = found->margin.sample_cost == 0 && !margin_has_runs(&found->margin);
    }
    return noise->metrics[metric];
}

static MetricNoise *for_functions(Noise *noise, MetricId metric)
{
    const CallTree *tree = noise->tree;
    MetricNoise *found = for_metric(noise, metric);
    if (found->new.functions)
        return found;
    found->new = variation_of(tree, metric);
    if (tree->profile->has_base)
        found->old = variation_of(tree, profile_base_column(tree->profile, metric));
    if (tree->profile->has_base && margin_has_runs(&found->margin))
        found->typical_variation = find_typical_variation(found, tree);
    return found;
}

void noise_free(Noise *noise)
{
    for (MetricId metric = 0; metric < METRIC_LIMIT; metric++) {
        if (!noise->metrics[metric])
            continue;
        variation_free(&noise->metrics[metric]->old);
        variation_free(&noise->metrics[metric]->new);
        free(noise->metrics[metric]);
    }
    *noise = (Noise){0};
}

bool noise_explains(Noise *noise, Comparand figure)
{
    if (profile_base_lacks(noise->tree->profile, figure.metric))
        return true;
    const bool is_same = figure.values.before == figure.values.after &&
                         (!figure.by_share || figure.values.after == 0);
    if (!noise->tree->profile->has_base || is_same || for_metric(noise, figure.metric)->is_exact)
        return false;
    MetricNoise *found = for_functions(noise, figure.metric);
    if (!is_testable(found, figure.values))
        return true;
    double *cutoff = &found->cutoffs[figure.inclusive][figure.by_share];
    if (*cutoff == 0)
        *cutoff = find_cutoff(found, noise->tree, figure);
    return p_value(found, pool(found, noise->tree, figure)) > *cutoff;
}

double noise_error(Noise *noise, Comparand figure)
{
    if (for_metric(noise, figure.metric)->is_exact)
        return 0;
    const MetricNoise *found = for_functions(noise, figure.metric);
    return sqrt(variance_of_run(found, pool(found, noise->tree, figure)) * weight_of_runs(found));
}

Change noise_spread(Noise *noise, Comparand figure)
{
    if (!margin_has_runs(noise_margin(noise, figure.metric)))
        return (Change){0};
    const Change variances = variances_of(for_functions(noise, figure.metric), figure);
    return (Change){sqrt(variances.before), sqrt(variances.after)};
}

const Margin *noise_margin(Noise *noise, MetricId metric)
{
    return &for_metric(noise, metric)->margin;
}
