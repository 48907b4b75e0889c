#include "model/tree/heap_sites.h"

#include "model/name.h"
#include "model/query/own_code.h"
#include "model/tree/rank.h"

#include <math.h>

/* Nearly all of a C++ heap is allocated by std::allocator, which says nothing of whose it is. */
static FunctionId site_of_stack(const CallTree *tree, const Stack *stacks, StackId leaf,
                                const bool *is_runtime)
{
    const bool by_label = query_top_label(&tree->query) != NULL;
    for (StackId stack = leaf; stack != ROOT; stack = stacks[stack].parent) {
        const FunctionId function = stacks[stack].function;
        if (function >= symbols_count(tree->symbols))
            return NONE;
        const FunctionId origin = calltree_origin(tree, function);
        if (by_label ? stacks[stack].parent == ROOT
                     : origin >= tree->profile_function_count || !is_runtime[origin])
            return function;
    }
    return stacks[leaf].function;
}

/* The site of each record, or NONE, for the caller to free. NULL when a pattern is too slow. */
static FunctionId *find_sites(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    Reshaped shape;
    Error error = {0};
    const bool is_selected = reshape_select(&shape, profile, &tree->query, &error);
    error_clear(&error);
    if (!is_selected)
        return NULL;
    reshape_stacks(&shape, profile, &tree->query);
    bool *is_runtime = own_code_find_runtime(profile);
    FunctionId *sites = ids_new(profile->records.count);
    for (size_t record = 0; record < profile->records.count; record++) {
        const StackId stack = shape.slots.places.at[record];
        if (stack != NONE)
            sites[record] = site_of_stack(tree, shape.stacks->at, stack, is_runtime);
    }
    free(is_runtime);
    reshaped_free(&shape);
    return sites;
}

static Period kept_period(const Query *query)
{
    const uint32_t index = query_find(query, FILTER_RANGE);
    const Filter *range = index != NONE ? &query->filters.at[index] : NULL;
    return range && !range->is_growth && range->from < range->to ? (Period){range->from, range->to}
                                                                 : (Period){0, INFINITY};
}

static double peak_of(const Levels *levels, FunctionId site, Period period)
{
    return levels->times.count && levels->starts[site] < levels->ends[site] &&
                   period.from <= levels->end
               ? levels_at(levels, site, levels_site_highest(levels, site, period))
               : 0;
}

/* Evenly spread moments at which to look for growth. They pass over brief spikes. */
static IdArray spread_moments(const Levels *levels, Period period)
{
    enum { INTERVALS = 255 };
    const double from = fmax(period.from, 0);
    const double length = fmin(period.to, levels->end) - from;
    IdArray moments = {0};
    for (int i = 0; i <= INTERVALS; i++) {
        const uint32_t moment = levels_moment(levels, from + length * i / INTERVALS);
        if (!moments.count || moment != ARRAY_LAST(&moments))
            ARRAY_PUSH(&moments, moment);
    }
    return moments;
}

/* Growth that would not show in a chart of the whole heap is not worth a reader's time. */
static void find_growth(HeapSites *all)
{
    const double least_bytes = 1024;
    const double least_share = 0.001;
    const Levels *levels = &all->levels;
    const double least =
        fmax(levels->totals.at[levels_highest(levels, all->kept)] * least_share, least_bytes);
    /* Massif, which alone states its peak, keeps only a handful of trees unless it is told to. */
    const size_t enough_steps = all->heap->stated_peak != NONE ? 3 : 5;
    IdArray moments = spread_moments(levels, all->kept);
    Reading *readings = NEW(Reading, moments.count);
    ARRAY_EACH (site, &all->sites) {
        if (site->peak < least)
            continue;
        for (size_t i = 0; i < moments.count; i++)
            readings[i] = (Reading){fmax(levels->times.at[moments.at[i]], all->kept.from),
                                    levels_at(levels, site->function, moments.at[i])};
        const Growth growth = growth_find(readings, moments.count, enough_steps);
        if (growth.bytes >= least) {
            site->growth = growth;
            all->growing_count++;
        }
    }
    free(readings);
    ARRAY_FREE(&moments);
}

/* Marks the sites that grew and were then freed. Even a leak may be freed at exit, so a fall counts
 * only if another site still grows after it. */
static void mark_past_growth(HeapSites *all)
{
    const double least_share = 0.1;
    double most = 0;
    ARRAY_EACH (site, &all->sites)
        most = fmax(most, site->growth.bytes);
    double last_rise = 0;
    ARRAY_EACH (site, &all->sites) {
        if (site->growth.bytes >= most * least_share)
            last_rise = fmax(last_rise, site->growth.to);
    }
    const uint32_t moment = levels_moment(&all->levels, last_rise);
    ARRAY_EACH (site, &all->sites) {
        site->is_past = site->growth.bytes > 0 && site->growth.to < last_rise &&
                        levels_at(&all->levels, site->function, moment) < site->peak / 2;
        all->growing_count -= site->is_past;
    }
}

typedef struct {
    const Series *heap;
    const Symbols *symbols;
} SiteOrder;

/* Most of massif's snapshots have no tree, so what it cannot name often has the highest peak. */
static bool is_massif_remainder(const SiteOrder *order, const HeapSite *site)
{
    return order->heap->stated_peak != NONE && site->growth.bytes == 0 &&
           name_is_bookkeeping(function_name(order->symbols, site->function));
}

static int compare_sites(const void *left, const void *right, void *context)
{
    const SiteOrder *order = context;
    const HeapSite *a = left;
    const HeapSite *b = right;
    if (is_massif_remainder(order, a) != is_massif_remainder(order, b))
        return is_massif_remainder(order, a) ? 1 : -1;
    if (a->is_past != b->is_past && a->growth.bytes > 0 && b->growth.bytes > 0)
        return ORDER(a->is_past, b->is_past);
    return rank_compare(&(Ranked){a->growth.bytes, fmax(a->peak, a->base_peak), a->function, 0},
                        &(Ranked){b->growth.bytes, fmax(b->peak, b->base_peak), b->function, 0},
                        order->symbols);
}

HeapSites *heap_sites_new(const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    const Series *heap = profile_heap(profile, metric);
    FunctionId *site_of_record = heap && heap->moments.count ? find_sites(tree) : NULL;
    if (!site_of_record)
        return NULL;
    const size_t count = symbols_count(tree->symbols);
    HeapSites *all = NEW(HeapSites, 1);
    all->heap = heap;
    all->kept = kept_period(&tree->query);
    all->levels = levels_new(profile, heap->live, site_of_record, count);
    if (profile->has_base)
        all->base =
            levels_new(profile, profile_base_column(profile, heap->live), site_of_record, count);
    free(site_of_record);
    for (FunctionId function = 0; function < count; function++) {
        const HeapSite site = {.function = function,
                               .peak = peak_of(&all->levels, function, all->kept),
                               .base_peak = peak_of(&all->base, function, all->kept)};
        if (site.peak > 0 || site.base_peak > 0)
            ARRAY_PUSH(&all->sites, site);
    }
    find_growth(all);
    mark_past_growth(all);
    ARRAY_SORT(&all->sites, compare_sites, (&(SiteOrder){heap, tree->symbols}));
    return all;
}

void heap_sites_free(HeapSites *sites)
{
    if (!sites)
        return;
    levels_free(&sites->levels);
    levels_free(&sites->base);
    ARRAY_FREE(&sites->sites);
    free(sites);
}
