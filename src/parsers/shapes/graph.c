#include "parsers/shapes/graph.h"

#include "parsers/shapes/graph_tree.h"

Graph graph_start(Import *import)
{
    return (Graph){.import = import, .calls = NONE};
}

MetricId graph_calls(Graph *graph)
{
    if (graph->calls == NONE)
        graph->calls = import_metric(graph->import, text_of("calls"), UNIT_COUNT);
    return graph->calls;
}

static void add_checked(Graph *graph, Ledger *ledger, uint32_t row, MetricId metric, double value)
{
    if (value != 0 && import_check_weight(graph->import, value))
        ledger_add(ledger, row, metric, value);
}

void graph_add_self(Graph *graph, FunctionId function, MetricId metric, double value)
{
    add_checked(graph, &graph->selves, function, metric, value);
}

void graph_add_total(Graph *graph, FunctionId function, MetricId metric, double value)
{
    add_checked(graph, &graph->stated_totals, function, metric, value);
}

EdgeId graph_edge(Graph *graph, FunctionId caller, FunctionId callee)
{
    if (caller == callee)
        return NONE;
    CallGraph *kept = &graph->import->profile->graph;
    EdgeId *edge = intmap_slot(&graph->edge_of_pair, pair_key(caller, callee));
    if (*edge == NONE) {
        *edge = (EdgeId)kept->edges.count;
        ARRAY_PUSH(&kept->edges, (Edge){caller, callee});
    }
    return *edge;
}

void graph_add_to_edge(Graph *graph, EdgeId edge, MetricId metric, double value)
{
    if (edge != NONE)
        add_checked(graph, &graph->import->profile->graph.edge_costs, edge, metric, value);
}

/* The file's own figures, for the caller to free. Under mutual recursion they may count the same
 * cost many times. */
static double *plain_totals(const Graph *graph, const Shape *shape, MetricId metric)
{
    double *totals = NEW(double, shape->count);
    for (EdgeId edge = 0; edge < shape->graph->edges.count; edge++)
        totals[shape->graph->edges.at[edge].caller] +=
            ledger_get(&shape->graph->edge_costs, edge, metric);
    for (FunctionId function = 0; function < shape->count; function++) {
        const double stated = ledger_get(&graph->stated_totals, function, metric);
        totals[function] =
            stated > 0 ? stated : totals[function] + ledger_get(&graph->selves, function, metric);
    }
    return totals;
}

/* A member of a cycle costs at least what enters the cycle through it, and at most what the cycle
 * costs: its members' selves and the calls that leave it. */
static void fill_totals(const Graph *graph, const Shape *shape, MetricId metric)
{
    CallGraph *kept = &graph->import->profile->graph;
    double *totals = plain_totals(graph, shape, metric);
    double *cycle_total = NEW(double, shape->count);
    double *entering = NEW(double, shape->count);
    bool *is_cycle = NEW(bool, shape->count);
    for (EdgeId edge = 0; edge < kept->edges.count; edge++) {
        const Edge ends = kept->edges.at[edge];
        const uint32_t component = shape->component[ends.caller];
        if (component == shape->component[ends.callee]) {
            is_cycle[component] = true;
        } else {
            cycle_total[component] += ledger_get(&kept->edge_costs, edge, metric);
            entering[ends.callee] += ledger_get(&kept->edge_costs, edge, metric);
        }
    }
    for (FunctionId function = 0; function < shape->count; function++)
        cycle_total[shape->component[function]] += ledger_get(&graph->selves, function, metric);
    for (FunctionId function = 0; function < shape->count; function++) {
        const uint32_t component = shape->component[function];
        double total = totals[function];
        if (is_cycle[component])
            total = MIN(MAX(total, entering[function]), cycle_total[component]);
        ledger_add(&kept->totals, function, metric, total);
    }
    free(totals);
    free(cycle_total);
    free(entering);
    free(is_cycle);
}

/* The cost that no caller accounts for, as when recording began in the middle of a run. */
static double *find_uncalled_costs(const Graph *graph, const Shape *shape, MetricId metric)
{
    const double most_noise = 0.1;
    double *totals = plain_totals(graph, shape, metric);
    double *uncalled = NEW(double, shape->count);
    for (FunctionId function = 0; metric != graph->calls && function < shape->count; function++) {
        const double total = totals[function];
        double rest = total;
        ARRAY_EACH (edge, &shape->incoming.of[function])
            rest -= ledger_get(&shape->graph->edge_costs, *edge, metric);
        /* Where the calls have no cost at all, it is they that are wrong. */
        const bool lacks_costs = rest == total && shape->incoming.of[function].count;
        if (rest > total * most_noise && !lacks_costs)
            uncalled[function] = rest;
    }
    free(totals);
    return uncalled;
}

/* The metric that decides which paths are the heavy ones. */
static MetricId choose_guide(const Graph *graph)
{
    const Ledger *costs = &graph->import->profile->graph.edge_costs;
    for (MetricId metric = 0; !graph->splits_by_calls && metric < costs->columns.count; metric++) {
        if (metric != graph->calls && costs->columns.at[metric].count)
            return metric;
    }
    return graph->calls != NONE ? graph->calls : 0;
}

static void complete_profile(const Graph *graph)
{
    Profile *profile = graph->import->profile;
    const MetricId guide = choose_guide(graph);
    Shape shape = shape_of(profile, guide);
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        profile->metrics[metric].from_graph = metric != graph->calls;
        if (metric != graph->calls)
            fill_totals(graph, &shape, metric);
    }
    profile->estimated_tree = profile->graph.edges.count > 0;
    double *uncalled = find_uncalled_costs(graph, &shape, guide);
    shape_order(&shape, uncalled);
    graph_infer_tree(graph, &shape, uncalled);
    free(uncalled);
    shape_free(&shape);
}

void graph_finish(Graph *graph)
{
    intmap_free(&graph->edge_of_pair);
    if (!input_failed(graph->import->input) && graph->selves.columns.count)
        complete_profile(graph);
    ledger_free(&graph->selves);
    ledger_free(&graph->stated_totals);
}
