/* A cause is found by starting at the function that grew most, and moving down for as long as one
 * function beneath it explains its growth. Its stacks are then set aside, and the search repeats.
 */
#include "model/tree/blame.h"

#include "base/job.h"
#include "model/query/own_code.h"
#include "model/tree/line_table.h"
#include "model/tree/tally.h"

/* A function explains its caller's growth when it has most of it, or else a fair part of it that is
 * clearly more than its part of the cost. Callees that all grew alike were only called more. */
#define MOST_OF_IT (2.0 / 3)
#define FAIR_PART 0.25
#define CLEARLY_MORE 1.5
/* A cause of less than this fraction of the growth that it is to explain, or of the largest cause,
 * is not worth naming. */
#define MINOR_CAUSE 0.1

/* A step passes over any chain of callers, so real profiles take two or three. */
enum { MOST_STEPS = 12 };
enum { MOST_GUESSES = 2 };

typedef struct {
    Noise *noise;
    TreeTally tally;
    bool by_share;
    size_t function_count;
    bool *is_suspect; /* By function. */
    bool is_guessing; /* Nothing grew beyond noise. */
    bool stays_outermost;
} Search;

static double growth_of(const Search *search, Change values)
{
    return scaled_growth(values, search->tally.scale);
}

static Comparand figure_of(const Search *search, FunctionId function, Change values)
{
    return (Comparand){.function = function,
                       .metric = search->tally.metric,
                       .inclusive = true,
                       .by_share = search->by_share,
                       .values = values};
}

/* 0 for a function that cannot be blamed. Among guesses it is the growth in standard errors, so
 * that a heavy function does not lead on its noise alone. */
static double evidence_against(const Search *search, FunctionId function, Change values)
{
    const double growth = values.after > 0 ? growth_of(search, values) : 0;
    if (growth <= 0 || !search->is_suspect[function])
        return 0;
    const Comparand figure = figure_of(search, function, values);
    if (!search->is_guessing)
        return noise_explains(search->noise, figure) ? 0 : growth;
    const double whole = growth_of(search, busy_change(search->tally.tree, figure.metric));
    return whole > 0 && growth >= FAIR_PART * whole
               ? share_of(growth, noise_error(search->noise, figure))
               : 0;
}

/* Among the functions that the tally has summed. */
static FunctionId likeliest_summed(const Search *search)
{
    const FunctionTally *all = search->tally.functions;
    FunctionId found = NONE;
    double most = 0;
    for (FunctionId function = 0; function < search->function_count; function++) {
        const double evidence = evidence_against(search, function, all[function].values);
        const bool is_outer_equal =
            evidence == most && found != NONE && all[function].best < all[found].best;
        if (evidence > most || is_outer_equal) {
            found = function;
            most = evidence;
        }
    }
    return found;
}

/* The heaviest functions are tried first, since they are quickly summed. A lighter one then matters
 * only if it weighs more than they grew, and more than `least`. */
static FunctionId likeliest(Search *search, double least)
{
    TreeTally *tally = &search->tally;
    const double floor = search->is_guessing ? 0 : tally_highest_floor(tally);
    tally_all(tally, floor);
    const FunctionId found = likeliest_summed(search);
    if (found != NONE)
        least = fmax(least, growth_of(search, tally->functions[found].values));
    if (floor <= least)
        return found;
    tally_all(tally, least);
    return likeliest_summed(search);
}

/* The functions that a search has moved down through. */
typedef struct {
    FunctionId functions[MOST_STEPS];
    size_t count;
    double first_growth;
    Change last_values;
} Path;

/* What the next function on the path must have grown by. */
static double least_growth(const Search *search, const Path *path)
{
    return fmax(FAIR_PART * growth_of(search, path->last_values), MINOR_CAUSE * path->first_growth);
}

/* A function that is new has only callees that grew alike. */
static bool stands_out(double part, Change values, Change caller)
{
    return caller.before > 0 && part >= CLEARLY_MORE * values.before / caller.before;
}

/* The function beneath the last of the path that explains its growth, or NONE. Of a chain that has
 * most of the growth it is the last, since a node comes after its callers. */
static FunctionId step_down(Search *search, const Path *path)
{
    const double growth = growth_of(search, path->last_values);
    const double least = least_growth(search, path);
    tally_beneath(&search->tally, path->functions[path->count - 1], least);
    FunctionTally *beneath = search->tally.functions;
    /* Two functions can each call the other, on different stacks. */
    for (size_t step = 0; step < path->count; step++)
        beneath[path->functions[step]] = (FunctionTally){0};
    FunctionId deepest = NONE;
    FunctionId largest = NONE;
    double most = 0;
    for (FunctionId function = 0; function < search->function_count; function++) {
        const Change values = beneath[function].values;
        if (values.after < least || growth_of(search, values) < least)
            continue;
        const double part = growth_of(search, values) / growth;
        const double evidence = evidence_against(search, function, values);
        if (evidence > 0 && part >= MOST_OF_IT &&
            (deepest == NONE || beneath[function].best > beneath[deepest].best))
            deepest = function;
        if (evidence > most && stands_out(part, values, path->last_values)) {
            largest = function;
            most = evidence;
        }
    }
    return deepest != NONE ? deepest : largest;
}

static void keep_if_large(Cause *cause, CausePart part)
{
    size_t place = cause->part_count;
    for (; place && cause->parts[place - 1].growth < part.growth; place--) {
        if (place < MOST_PARTS)
            cause->parts[place] = cause->parts[place - 1];
    }
    if (place < MOST_PARTS)
        cause->parts[place] = part;
    cause->part_count = MIN(cause->part_count + 1, (size_t)MOST_PARTS);
}

static void find_parts(const Search *search, Cause *cause)
{
    double *growths = tally_divide_growth(&search->tally, cause->function);
    for (FunctionId function = 0; function < search->function_count; function++) {
        if (growths[function] >= MINOR_CAUSE * cause_growth(cause))
            keep_if_large(cause, (CausePart){function == cause->function ? NONE : function,
                                             growths[function]});
    }
    free(growths);
}

/* False when nothing is left that grew. A cause of less than `least` may be missed. */
static bool find_cause(Search *search, double least, Cause *cause)
{
    Path path = {0};
    for (FunctionId next = likeliest(search, least); next != NONE;) {
        const FunctionTally sum = tally_one(&search->tally, next);
        /* If it grew only beneath this caller, and not on the whole, the caller is the cause. */
        if (path.count && (growth_of(search, sum.values) < least_growth(search, &path) ||
                           evidence_against(search, next, sum.values) == 0))
            break;
        *cause = (Cause){
            .function = next,
            .values = {sum.values.before * search->tally.scale, sum.values.after},
            .is_noise = noise_explains(search->noise, figure_of(search, next, sum.values)),
            .node = sum.best,
        };
        if (!path.count)
            path.first_growth = growth_of(search, sum.values);
        path.last_values = sum.values;
        path.functions[path.count++] = next;
        if (search->stays_outermost || path.count == MOST_STEPS)
            break;
        next = step_down(search, &path);
    }
    return path.count > 0;
}

static double largest_growth(const Causes *causes)
{
    double largest = 0;
    for (size_t i = 0; i < causes->count; i++)
        largest = fmax(largest, cause_growth(&causes->at[i]));
    return largest;
}

static int compare_causes(const void *a, const void *b)
{
    return ORDER(cause_growth(b), cause_growth(a));
}

static void add_causes(Search *search, Causes *causes)
{
    const size_t first = causes->count;
    const size_t most = search->is_guessing ? MOST_GUESSES : MOST_CAUSES;
    while (causes->count < most) {
        const double least = MINOR_CAUSE * largest_growth(causes);
        Cause cause;
        if (!find_cause(search, least, &cause) || cause_growth(&cause) < least)
            break;
        find_parts(search, &cause);
        for (size_t i = 0; i < causes->count; i++)
            cause.earlier[cause.earlier_count++] = causes->at[i].function;
        causes->at[causes->count++] = cause;
        tally_set_aside(&search->tally, cause.function);
    }
    /* Guesses keep the order of their evidence. */
    if (!search->is_guessing)
        qsort(causes->at + first, causes->count - first, sizeof(Cause), compare_causes);
}

/* The user's own code comes first. Then come the stacks that have none of it, such as a garbage
 * collector's, whose growth mostly follows from the former and needs no more than a name. */
static Causes find_causes(Search *search, const bool *is_own)
{
    const CallTree *tree = search->tally.tree;
    const Function *functions = tree->symbols->functions.at;
    Causes causes = {0};
    for (FunctionId id = 0; id < search->function_count; id++) {
        if (functions[id].is_idle)
            tally_set_aside(&search->tally, id);
        const FunctionId origin = calltree_origin(tree, id);
        search->is_suspect[id] = origin < tree->profile_function_count && is_own[origin];
    }
    add_causes(search, &causes);
    search->stays_outermost = causes.count > 0;
    tally_set_aside_all(&search->tally, search->is_suspect);
    for (FunctionId id = 0; id < search->function_count; id++)
        search->is_suspect[id] = !functions[id].is_label;
    add_causes(search, &causes);

    const double least = MINOR_CAUSE * largest_growth(&causes);
    size_t kept = 0;
    for (size_t i = 0; i < causes.count; i++) {
        if (cause_growth(&causes.at[i]) >= least)
            causes.at[kept++] = causes.at[i];
    }
    causes.count = kept;
    return causes;
}

static bool has_growth(const CallTree *tree, MetricId metric, double scale)
{
    for (NodeId node = 1; node < tree->nodes.count; node++) {
        if (scaled_growth(self_sides(tree, node, metric), scale) > 0)
            return true;
    }
    return false;
}

/* What a search needs besides its tally, and takes about as long: the test for noise asks for the
 * functions' sums. */
static void prepare_search(void *context)
{
    Blame *blame = context;
    const CallTree *tree = blame->noise->tree;
    calltree_function_sums(tree);
    if (!blame->is_own)
        blame->is_own = own_code_find(tree->profile);
}

static Causes search_causes(Blame *blame, MetricId metric, bool by_share, bool is_guessing)
{
    const CallTree *tree = blame->noise->tree;
    const double scale = by_share ? base_scale(tree, metric) : 1;
    if (!has_growth(tree, metric, scale))
        return (Causes){0};
    Job job;
    job_start(&job, prepare_search, blame);
    Search search = {
        .noise = blame->noise,
        .tally = tally_new(tree, metric, scale),
        .by_share = by_share,
        .function_count = symbols_count(tree->symbols),
        .is_suspect = NEW(bool, symbols_count(tree->symbols)),
        .is_guessing = is_guessing,
    };
    job_join(&job);
    const Causes causes = find_causes(&search, blame->is_own);
    free(search.is_suspect);
    tally_free(&search.tally);
    return causes;
}

const Causes *blame_causes(Blame *blame, MetricId metric, bool by_share)
{
    Causes **causes = &blame->causes[metric][by_share];
    if (!*causes) {
        *causes = NEW(Causes, 1);
        **causes = search_causes(blame, metric, by_share, false);
    }
    return *causes;
}

Causes blame_or_guess(Blame *blame, MetricId metric)
{
    const Causes *certain = blame_causes(blame, metric, false);
    return certain->count ? *certain : search_causes(blame, metric, false, true);
}

void blame_free(Blame *blame)
{
    for (MetricId metric = 0; metric < METRIC_LIMIT; metric++) {
        free(blame->causes[metric][false]);
        free(blame->causes[metric][true]);
    }
    free(blame->is_own);
    *blame = (Blame){0};
}

Place cause_place(const CallTree *tree, const Cause *cause, MetricId metric)
{
    const Function *function = &tree->symbols->functions.at[cause->function];
    Place found = {.function = cause->function, .file = function->file, .line = function->line};
    if (cause->function >= tree->profile_function_count)
        return found;
    LineTable *table =
        line_table_without(tree, cause->function, (IdSlice){cause->earlier, cause->earlier_count});
    double most = 0;
    for (size_t row = 0; row < table->lines.count; row++) {
        const double growth =
            row_cost(&table->costs, row, metric).total -
            row_cost(&table->costs, row, profile_base_column(tree->profile, metric)).total;
        if (growth > most && table->lines.at[row].line) {
            found = table->lines.at[row];
            most = growth;
        }
    }
    line_table_free(table);
    return found;
}
