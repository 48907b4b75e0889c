#include "parsers/shapes/graph.h"

#include "parsers/shapes/graph_tree.h"

Graph graph_start(Import *import)
{
    return (Graph){.import = import, .calls = NONE};
}

MetricId graph_calls(Graph *graph)
{
    if (graph->calls == NONE)
        graph->calls =
            import_metric_of_kind(graph->import, text_of("calls"), UNIT_COUNT, METRIC_OWN_COUNT);
    return graph->calls;
}

static void add_checked(Graph *graph, Matrix *matrix, uint32_t row, MetricId metric, double value)
{
    if (value != 0 && import_check_weight(graph->import, value))
        matrix_add(matrix, row, metric, value);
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
    CallGraph *kept = import_call_graph(graph->import);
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
        add_checked(graph, &import_call_graph(graph->import)->edge_costs, edge, metric, value);
}

/* The file's own figures. Under mutual recursion they may count the same cost many times. */
static void sum_plain_totals(const Graph *graph, const Shape *shape, Matrix *totals)
{
    const uint32_t metric_count = import_metric_count(graph->import);
    for (EdgeId edge = 0; edge < shape->graph->edges.count; edge++)
        matrix_add_row(totals, shape->graph->edges.at[edge].caller, &shape->graph->edge_costs,
                       edge);
    for (FunctionId function = 0; function < shape->count; function++) {
        matrix_add_row(totals, function, &graph->selves, function);
        double *row = matrix_row(totals, function, metric_count);
        for (MetricId metric = 0; metric < metric_count; metric++) {
            const double stated = matrix_get(&graph->stated_totals, function, metric);
            row[metric] = metric == graph->calls ? 0 : stated > 0 ? stated : row[metric];
        }
    }
}

/* Numbers the components that are cycles; the others get NONE. */
static uint32_t *number_cycles(const Shape *shape)
{
    uint32_t *cycle_of = ids_new(shape->count);
    uint32_t count = 0;
    ARRAY_EACH (edge, &shape->graph->edges) {
        const uint32_t component = shape->component[edge->caller];
        if (component == shape->component[edge->callee] && cycle_of[component] == NONE)
            cycle_of[component] = count++;
    }
    return cycle_of;
}

/* A member of a cycle costs at least what enters the cycle through it, and at most what the cycle
 * costs: its members' selves and the calls that leave it. */
static void bound_cycles(const Graph *graph, const Shape *shape, Matrix *totals)
{
    const CallGraph *kept = shape->graph;
    uint32_t *cycle_of = number_cycles(shape);
    Matrix cycle_totals = {0};
    for (FunctionId function = 0; function < shape->count; function++) {
        const uint32_t component = shape->component[function];
        if (cycle_of[component] == NONE)
            continue;
        matrix_add_row(&cycle_totals, cycle_of[component], &graph->selves, function);
        ARRAY_EACH (link, &shape->outgoing.of[function]) {
            if (shape->component[link->other] != component)
                matrix_add_row(&cycle_totals, cycle_of[component], &kept->edge_costs, link->edge);
        }
    }
    for (FunctionId function = 0; function < shape->count; function++) {
        const uint32_t component = shape->component[function];
        for (MetricId metric = 0; cycle_of[component] != NONE && metric < totals->width; metric++) {
            double entering = 0;
            ARRAY_EACH (link, &shape->incoming.of[function]) {
                if (shape->component[link->other] != component && metric != graph->calls)
                    entering += matrix_get(&kept->edge_costs, link->edge, metric);
            }
            double *total = &matrix_row(totals, function, totals->width)[metric];
            *total =
                MIN(MAX(*total, entering), matrix_get(&cycle_totals, cycle_of[component], metric));
        }
    }
    matrix_free(&cycle_totals);
    free(cycle_of);
}

/* The cost that no caller accounts for, as when recording began in the middle of a run. */
static double *find_uncalled_costs(const Shape *shape, const Matrix *plain_totals)
{
    const double most_noise = 0.1;
    double *uncalled = NEW(double, shape->count);
    for (FunctionId function = 0; function < shape->count; function++) {
        const double total = matrix_get(plain_totals, function, shape->guide);
        double rest = total;
        ARRAY_EACH (link, &shape->incoming.of[function])
            rest -= shape->weights[link->edge];
        /* Where the calls have no cost at all, it is they that are wrong. */
        const bool lacks_costs = rest == total && shape->incoming.of[function].count;
        if (total > 0 && rest > total * most_noise && !lacks_costs)
            uncalled[function] = rest;
    }
    return uncalled;
}

/* The metric that decides which paths are the heavy ones. */
static MetricId choose_guide(const Graph *graph)
{
    const Matrix *costs = &import_call_graph(graph->import)->edge_costs;
    for (MetricId metric = 0; !graph->splits_by_calls && metric < costs->width; metric++) {
        for (size_t edge = 0; metric != graph->calls && edge < costs->rows; edge++) {
            if (matrix_get(costs, edge, metric) > 0)
                return metric;
        }
    }
    return graph->calls != NONE ? graph->calls : 0;
}

static void complete_profile(const Graph *graph)
{
    Import *import = graph->import;
    CallGraph *kept = import_call_graph(import);
    Shape shape = shape_of(kept, import_function_count(import), choose_guide(graph));
    for (MetricId metric = 0; metric < import_metric_count(import); metric++) {
        if (metric != graph->calls && !graph->has_partial_edges)
            import_take_totals_from_graph(import, metric);
    }
    if (kept->edges.count)
        import_mark_estimated(import);
    sum_plain_totals(graph, &shape, &kept->totals);
    double *uncalled = find_uncalled_costs(&shape, &kept->totals);
    bound_cycles(graph, &shape, &kept->totals);
    shape_order(&shape, uncalled);
    graph_infer_tree(graph, &shape, uncalled);
    free(uncalled);
    shape_free(&shape);
}

void graph_finish(Graph *graph)
{
    intmap_free(&graph->edge_of_pair);
    if (!input_failed(graph->import->input) && graph->selves.rows)
        complete_profile(graph);
    matrix_free(&graph->selves);
    matrix_free(&graph->stated_totals);
}
