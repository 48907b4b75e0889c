/* The runs are laid on the tree one at a time, so the memory does not grow with their number. */
#include "model/tree/variation.h"

typedef struct {
    double self, total;
    NodeId covered_until; /* Where the subtree of its latest outermost node ends. */
} Sums;

static double square(double value)
{
    return value * value;
}

static void add_node(Sums *sums, const Preorder *nodes, NodeId node, double self, double total)
{
    Sums *function = &sums[nodes->function[node]];
    function->self += self;
    if (node >= function->covered_until) {
        function->covered_until = nodes->end[node];
        function->total += total;
    }
}

static void find_means(Variation *variation, const CallTree *tree, MetricId column)
{
    const size_t count = symbols_count(tree->symbols);
    Sums *sums = NEW(Sums, count);
    for (NodeId node = 1; node < tree->nodes.count; node++)
        add_node(sums, &tree->nodes, node, calltree_self(tree, node, column),
                 calltree_total(tree, node, column));
    variation->functions = NEW(FunctionMoments, count);
    for (size_t id = 0; id < count; id++)
        variation->functions[id] = (FunctionMoments){{sums[id].self, 0}, {sums[id].total, 0}};
    free(sums);
}

/* Adds a run's values to `selves`, by node, unless that is NULL. Returns its busy total. */
static double lay_on_tree(const CallTree *tree, const PackedRun *run, double *selves)
{
    const Slots *slots = &tree->shape.slots;
    double *values = NEW(double, tree->profile->records.count);
    run_unpack(run, values);
    double busy = 0;
    for (size_t slot = 0; slot < slots->places.count; slot++) {
        const RecordId record = slot_record(slots, slot);
        if (values[record] == 0 || slots->places.at[slot] == NONE)
            continue;
        const double value = values[record] * slot_factors(slots, slot)[run->column];
        busy += tree->profile->has_base && record_is_idle(tree->profile, record) ? 0 : value;
        if (selves)
            selves[slots->places.at[slot]] += value;
    }
    free(values);
    return busy;
}

static void add_deviation(Moments *moments, double value, uint32_t runs)
{
    moments->variance += square(value - moments->mean) / (runs - 1);
}

static void add_function_deviations(Variation *variation, const CallTree *tree,
                                    const PackedRun *run)
{
    const Preorder *nodes = &tree->nodes;
    const size_t count = symbols_count(tree->symbols);
    double *selves = NEW(double, nodes->count);
    double *totals = NEW(double, nodes->count);
    Sums *sums = NEW(Sums, count);
    lay_on_tree(tree, run, selves);
    for (NodeId node = nodes->count; --node;) {
        totals[node] += selves[node];
        totals[nodes->parent[node]] += totals[node];
    }
    for (NodeId node = 1; node < nodes->count; node++)
        add_node(sums, nodes, node, selves[node], totals[node]);
    for (size_t id = 0; id < count; id++) {
        add_deviation(&variation->functions[id].self, sums[id].self, variation->runs);
        add_deviation(&variation->functions[id].total, sums[id].total, variation->runs);
    }
    free(selves);
    free(totals);
    free(sums);
}

Variation variation_of_whole(const CallTree *tree, MetricId column)
{
    Variation variation = {
        .runs = profile_run_count(tree->profile, column),
        .busy.mean = MAX(calltree_total(tree, ROOT, column) - tree->idle[column], 0),
    };
    ARRAY_EACH (run, &tree->profile->runs.all) {
        if (run->column == column && variation.runs > 1)
            add_deviation(&variation.busy, lay_on_tree(tree, run, NULL), variation.runs);
    }
    return variation;
}

Variation variation_of(const CallTree *tree, MetricId column)
{
    Variation variation = variation_of_whole(tree, column);
    find_means(&variation, tree, column);
    ARRAY_EACH (run, &tree->profile->runs.all) {
        if (run->column == column && variation.runs > 1)
            add_function_deviations(&variation, tree, run);
    }
    return variation;
}

void variation_free(Variation *variation)
{
    free(variation->functions);
    variation->functions = NULL;
}
