#include "model/tree/heaviest.h"

#include "base/intmap.h"
#include "base/number.h"
#include "model/query/group.h"

#include <assert.h>
#include <math.h>

/* A measure is a weighted sum of the two sides. */
static Change weights_of(const CallTree *tree, Measure measure)
{
    if (measure.kind != MEASURE_SHARE_CHANGE)
        return (Change){measure.kind == MEASURE_CHANGE ? -1 : 0, 1};
    const Change whole = total_change(tree, ROOT, measure.metric);
    return (Change){-share_of(1, whole.before), share_of(1, whole.after)};
}

static double weigh(Change weights, Change self)
{
    return weights.before * self.before + weights.after * self.after;
}

/* By function, for the caller to free. */
static Change *sum_selves(const CallTree *tree, MetricId metric)
{
    Change *selves = NEW(Change, symbols_count(tree->symbols));
    /* A comparison needs the sums of all columns anyway, to tell noise. */
    if (calltree_has_function_sums(tree) || tree->profile->has_base) {
        const FunctionSums *sums = calltree_function_sums(tree);
        ARRAY_EACH (function, &sums->functions)
            selves[*function] =
                costs_change(tree, function_sums_row(sums, *function), metric, false);
        return selves;
    }
    for (NodeId node = 1; node < tree->nodes.count; node++)
        selves[tree->nodes.function[node]].after += calltree_self(tree, node, metric);
    return selves;
}

static void choose(Heaviest *heaviest, const CallTree *tree, const Change *selves, Measure measure)
{
    Ranked best[HEAVIEST_LIMIT + 1];
    size_t count = 0;
    heaviest->idle = heaviest->hidden = 0;
    Cost costs[COLUMN_LIMIT] = {0};
    for (FunctionId function = 0; function < symbols_count(tree->symbols); function++) {
        if (selves[function].before == 0 && selves[function].after == 0)
            continue;
        if (tree->symbols->functions.at[function].is_idle) {
            heaviest->idle += selves[function].after;
            continue;
        }
        if (tree->shape.frames.hidden && is_group_of_hidden(tree->symbols, function)) {
            heaviest->hidden += selves[function].after;
            continue;
        }
        costs[measure.metric].self = selves[function].after;
        if (tree->profile->has_base)
            costs[profile_base_column(tree->profile, measure.metric)].self =
                selves[function].before;
        const Ranked entry = measure_rank(measure, tree, costs, function, function);
        if (entry.key == 0)
            continue;
        size_t place = count;
        for (; place && rank_compare(&entry, &best[place - 1], tree->symbols) < 0; place--)
            best[place] = best[place - 1];
        best[place] = entry;
        count = MIN(count + 1, (size_t)HEAVIEST_LIMIT);
    }
    heaviest->count = count;
    for (size_t rank = 0; rank < count; rank++)
        heaviest->at[rank] = (Heavy){best[rank].function, selves[best[rank].function], NONE, 0};
}

/* What one caller has of one of the heaviest functions. */
typedef struct {
    Heavy *callee;
    FunctionId caller;
    double weight;
} Call;

typedef ARRAY(Call) Calls;

/* A node of one of the heaviest functions whose caller is another function. */
typedef struct {
    NodeId end;
    uint32_t call;
} Entry;

static Calls sum_calls(Heaviest *heaviest, const CallTree *tree, MetricId metric, Change weights)
{
    const Preorder *nodes = &tree->nodes;
    uint8_t *rank_plus_one = NEW(uint8_t, symbols_count(tree->symbols));
    for (size_t rank = 0; rank < heaviest->callers_known; rank++)
        rank_plus_one[heaviest->at[rank].function] = (uint8_t)(rank + 1);
    Calls calls = {0};
    IntMap index = {0};
    ARRAY(Entry) entries = {0}; /* Those around the node, so the last one started its recursion. */
    for (NodeId node = 1; node < nodes->count; node++) {
        const FunctionId function = nodes->function[node];
        if (!rank_plus_one[function])
            continue;
        while (entries.count && ARRAY_LAST(&entries).end <= node)
            entries.count--;
        const NodeId parent = nodes->parent[node];
        const FunctionId caller = parent == ROOT ? NONE : nodes->function[parent];
        if (caller != function || !entries.count) {
            uint32_t *call = intmap_slot(&index, (uint64_t)function << 32 | caller);
            if (*call == NONE) {
                *call = (uint32_t)calls.count;
                ARRAY_PUSH(&calls, (Call){&heaviest->at[rank_plus_one[function] - 1], caller, 0});
            }
            ARRAY_PUSH(&entries, (Entry){nodes->end[node], *call});
        }
        assert(calls.at && entries.count);
        calls.at[ARRAY_LAST(&entries).call].weight +=
            weigh(weights, self_change(tree, node, metric));
    }
    ARRAY_FREE(&entries);
    intmap_free(&index);
    free(rank_plus_one);
    return calls;
}

void heaviest_find(Heaviest *heaviest, const CallTree *tree, Measure measure)
{
    Change *selves = sum_selves(tree, measure.metric);
    choose(heaviest, tree, selves, measure);
    free(selves);
    heaviest->measure = measure;
    heaviest->callers_known = 0;
}

void heaviest_find_callers(Heaviest *heaviest, const CallTree *tree, size_t count)
{
    const Measure measure = heaviest->measure;
    heaviest->callers_known = MIN(count, heaviest->count);
    const Change weights = weights_of(tree, measure);
    Calls calls = sum_calls(heaviest, tree, measure.metric, weights);
    ARRAY_EACH (call, &calls) {
        Heavy *heavy = call->callee;
        const double share = call->weight / weigh(weights, heavy->self);
        if (share > heavy->caller_share) {
            heavy->caller = call->caller;
            heavy->caller_share = share;
        }
    }
    ARRAY_FREE(&calls);
}
