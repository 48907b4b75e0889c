/* The runs are laid on the tree one at a time, so the memory does not grow with their number.
 * Each visits only its own nodes, since the tree of many runs is far larger than that of one. */
#include "model/tree/variation.h"

typedef struct {
    double self, total;
    NodeId covered_until; /* Where the subtree of its latest outermost node ends. */
} Sums;

static double square(double value)
{
    return value * value;
}

static FunctionMoments *find_means(const CallTree *tree, MetricId column)
{
    const FunctionSums *sums = calltree_function_sums(tree);
    FunctionMoments *functions = NEW(FunctionMoments, symbols_count(tree->symbols));
    ARRAY_EACH (id, &sums->functions) {
        const Cost cost = function_sums_row(sums, *id)[column];
        functions[*id] = (FunctionMoments){{cost.self, 0}, {cost.total, 0}};
    }
    return functions;
}

enum { WORD_BITS = 64 };

/* One run on the tree. Between runs, all but the first two members are zero again. */
typedef struct {
    const CallTree *tree;
    uint32_t *next_slot; /* Of the same record, or NONE. NULL when each record has one slot. */
    Cost *costs;         /* By node; NULL when only the whole is wanted. */
    uint64_t *has_cost;  /* A bit for each node. */
    IdArray nodes, functions;
    Sums *sums; /* By function. */
} Overlay;

static uint32_t *chain_slots(const Slots *slots)
{
    uint32_t *next = slots->further_records.count ? ids_new(slots->places.count) : NULL;
    for (size_t slot = slots->record_count; next && slot < slots->places.count; slot++) {
        next[slot] = next[slot_record(slots, slot)];
        next[slot_record(slots, slot)] = (uint32_t)slot;
    }
    return next;
}

static void mark_node(Overlay *overlay, NodeId node)
{
    overlay->has_cost[node / WORD_BITS] |= UINT64_C(1) << node % WORD_BITS;
}

/* Returns the run's busy total. */
static double lay_on_tree(Overlay *overlay, const PackedRun *run)
{
    const Profile *profile = overlay->tree->profile;
    const Slots *slots = &overlay->tree->shape.slots;
    double busy = 0;
    Text rest = run->packed;
    for (RunEntry entry = {0}; run_take_entry(run, &rest, &entry);) {
        for (uint32_t slot = entry.record; slot != NONE;
             slot = overlay->next_slot ? overlay->next_slot[slot] : NONE) {
            const NodeId node = slots->places.at[slot];
            if (node == NONE)
                continue;
            const double value = entry.value * slot_factors(slots, slot)[run->column];
            busy += profile->has_base && record_is_idle(profile, entry.record) ? 0 : value;
            if (overlay->costs) {
                overlay->costs[node].self += value;
                mark_node(overlay, node);
            }
        }
    }
    return busy;
}

/* Lists the nodes that have a cost and their callers, last first, and gives them their totals. */
static void sum_nodes(Overlay *overlay)
{
    const Preorder *nodes = &overlay->tree->nodes;
    for (size_t word = nodes->count / WORD_BITS + 1; word--;) {
        while (overlay->has_cost[word]) {
            const int bit = WORD_BITS - 1 - __builtin_clzll(overlay->has_cost[word]);
            const NodeId node = (NodeId)(word * WORD_BITS) + (NodeId)bit;
            overlay->has_cost[word] ^= UINT64_C(1) << bit;
            overlay->costs[node].total += overlay->costs[node].self;
            ARRAY_PUSH(&overlay->nodes, node);
            if (nodes->parent[node] != ROOT) {
                overlay->costs[nodes->parent[node]].total += overlay->costs[node].total;
                mark_node(overlay, nodes->parent[node]);
            }
        }
    }
}

static void sum_functions(Overlay *overlay)
{
    const Preorder *nodes = &overlay->tree->nodes;
    while (overlay->nodes.count) {
        const NodeId node = ARRAY_POP(&overlay->nodes);
        Sums *sums = &overlay->sums[nodes->function[node]];
        if (!sums->covered_until)
            ARRAY_PUSH(&overlay->functions, nodes->function[node]);
        sums->self += overlay->costs[node].self;
        if (preorder_is_outermost(nodes, node, &sums->covered_until))
            sums->total += overlay->costs[node].total;
        overlay->costs[node] = (Cost){0};
    }
}

/* For `count` of all the runs, which had this value. */
static void add_deviation(Moments *moments, double value, uint32_t count, uint32_t runs)
{
    moments->variance += count * square(value - moments->mean) / (runs - 1);
}

static void add_function_deviations(Variation *variation, Overlay *overlay, uint32_t *runs_with)
{
    sum_nodes(overlay);
    sum_functions(overlay);
    while (overlay->functions.count) {
        const FunctionId id = ARRAY_POP(&overlay->functions);
        add_deviation(&variation->functions[id].self, overlay->sums[id].self, 1, variation->runs);
        add_deviation(&variation->functions[id].total, overlay->sums[id].total, 1, variation->runs);
        overlay->sums[id] = (Sums){0};
        runs_with[id]++;
    }
}

static void find_variances(Variation *variation, const CallTree *tree, MetricId column)
{
    const uint32_t runs = variation->runs;
    const size_t function_count = variation->functions ? symbols_count(tree->symbols) : 0;
    uint32_t *runs_with = NEW(uint32_t, function_count);
    Overlay overlay = {.tree = tree, .next_slot = chain_slots(&tree->shape.slots)};
    if (variation->functions) {
        overlay.costs = NEW(Cost, tree->nodes.count);
        overlay.has_cost = NEW(uint64_t, tree->nodes.count / WORD_BITS + 1);
        overlay.sums = NEW(Sums, function_count);
    }
    ARRAY_EACH (run, &tree->profile->runs.all) {
        if (run->column != column)
            continue;
        add_deviation(&variation->busy, lay_on_tree(&overlay, run), 1, runs);
        if (variation->functions)
            add_function_deviations(variation, &overlay, runs_with);
    }
    for (size_t id = 0; id < function_count; id++) {
        add_deviation(&variation->functions[id].self, 0, runs - runs_with[id], runs);
        add_deviation(&variation->functions[id].total, 0, runs - runs_with[id], runs);
    }
    free(runs_with);
    free(overlay.next_slot);
    free(overlay.costs);
    free(overlay.has_cost);
    free(overlay.sums);
    ARRAY_FREE(&overlay.nodes);
    ARRAY_FREE(&overlay.functions);
}

/* Takes over `means`, which may be NULL. */
static Variation find_variation(const CallTree *tree, MetricId column, FunctionMoments *means)
{
    Variation variation = {
        .runs = profile_run_count(tree->profile, column),
        .busy.mean = MAX(calltree_total(tree, ROOT, column) - tree->idle[column], 0),
        .functions = means,
    };
    if (variation.runs > 1)
        find_variances(&variation, tree, column);
    return variation;
}

Variation variation_of_whole(const CallTree *tree, MetricId column)
{
    return find_variation(tree, column, NULL);
}

Variation variation_of(const CallTree *tree, MetricId column)
{
    return find_variation(tree, column, find_means(tree, column));
}

void variation_free(Variation *variation)
{
    free(variation->functions);
    variation->functions = NULL;
}
