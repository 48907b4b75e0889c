#include "parsers/shapes/graph_tree.h"

#include <float.h>
#include <math.h>

/* An edge always appears under its caller's heaviest instance. Under the others it appears where
 * it has this share of some metric, until the allowance is used up. */
#define LEAST_SHARE 1e-4
enum { EXTRA_INSTANCE_ALLOWANCE = 200000 };

/* One of the places where a function appears in the tree. */
typedef struct {
    StackId stack;
    uint32_t fractions; /* Its row: the part of the function that it is, in each metric. */
} Instance;

typedef struct {
    const Graph *graph;
    const Shape *shape;
    const double *uncalled;
    uint32_t metric_count, allowance;
    double wholes[METRIC_LIMIT]; /* 0 for calls. */
    ARRAY(Instance) instances;   /* In the shape's order; a function's heaviest first. */
    uint32_t *first_instance;    /* For each position, and one more. */
    ARRAY(float) fractions;

    /* Of the function being placed: the edges from placed callers, and their costs' sums. */
    ARRAY(Neighbour) edges;
    double sums[METRIC_LIMIT];
    double shares[METRIC_LIMIT]; /* Of the edge being followed. */
} Inference;

/* How a function is divided among its callers, in one metric. */
typedef struct {
    MetricId by; /* The metric whose edge costs decide; NONE for equal parts. */
    double scale;
} Division;

static float *fractions_of(const Inference *inference, const Instance *instance)
{
    return &inference->fractions.at[(size_t)instance->fractions * inference->metric_count];
}

/* Returns its fractions, which are unset and valid until the next call. */
static float *add_instance(Inference *inference, StackId parent, FunctionId function)
{
    const Instance instance = {import_call(inference->graph->import, parent, function),
                               (uint32_t)inference->instances.count};
    ARRAY_PUSH(&inference->instances, instance);
    inference->fractions.count += inference->metric_count;
    ARRAY_RESERVE(&inference->fractions, inference->fractions.count);
    return fractions_of(inference, &instance);
}

/* Leaves out the edges that lead backwards, which is what breaks the cycles. */
static void gather_edges(Inference *inference, FunctionId function)
{
    const Shape *shape = inference->shape;
    inference->edges.count = 0;
    ARRAY_EACH (link, &shape->incoming.of[function]) {
        if (shape->position[link->other] < shape->position[function])
            ARRAY_PUSH(&inference->edges, *link);
    }
    const Matrix *edge_costs = &shape->graph->edge_costs;
    memset(inference->sums, 0, inference->metric_count * sizeof(double));
    ARRAY_EACH (link, &inference->edges) {
        const double *costs = matrix_find_row(edge_costs, link->edge);
        for (size_t metric = 0; costs && metric < edge_costs->width; metric++)
            inference->sums[metric] += costs[metric];
    }
}

/* Where the edges have none of a metric, the next best measure stands in. */
static Division divide(const Inference *inference, MetricId metric)
{
    const Graph *graph = inference->graph;
    const MetricId choices[] = {graph->splits_by_calls ? graph->calls : metric,
                                inference->shape->guide, graph->calls};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (choices[i] != NONE && inference->sums[choices[i]] >= DBL_MIN)
            return (Division){choices[i], 1 / inference->sums[choices[i]]};
    }
    return (Division){NONE, 1 / (double)MAX(inference->edges.count, 1)};
}

/* How much these shares of a function weigh in the profile, by the metric in which they weigh most.
 */
static double importance(const Inference *inference, FunctionId function, const double *shares)
{
    double most = 0;
    for (MetricId metric = 0; metric < inference->metric_count; metric++) {
        const double whole = inference->wholes[metric];
        const double total = matrix_get(&inference->shape->graph->totals, function, metric);
        if (whole > 0)
            most = MAX(most, shares[metric] * MIN(total, whole) / whole);
    }
    return most;
}

/* Spreads an edge's shares of its callee over the instances of its caller. */
static void follow_edge(Inference *inference, Edge edge, const double *shares)
{
    const uint32_t *first = &inference->first_instance[inference->shape->position[edge.caller]];
    const double weight = first[1] - first[0] > 1 ? importance(inference, edge.callee, shares) : 0;
    const uint32_t metric_count = inference->metric_count;
    double left[METRIC_LIMIT];
    memcpy(left, shares, metric_count * sizeof *left);
    for (uint32_t i = first[0] + 1; i < first[1] && inference->allowance; i++) {
        const Instance parent = inference->instances.at[i];
        if (fractions_of(inference, &parent)[inference->shape->guide] * weight < LEAST_SHARE)
            break;
        inference->allowance--;
        float *fractions = add_instance(inference, parent.stack, edge.callee);
        for (MetricId metric = 0; metric < metric_count; metric++) {
            fractions[metric] = (float)(shares[metric] * fractions_of(inference, &parent)[metric]);
            left[metric] -= fractions[metric];
        }
    }
    float *fractions = add_instance(inference, inference->instances.at[*first].stack, edge.callee);
    for (MetricId metric = 0; metric < metric_count; metric++)
        fractions[metric] = (float)MAX(left[metric], 0);
}

static void add_instances(Inference *inference, FunctionId function)
{
    const Shape *shape = inference->shape;
    const double uncalled = inference->uncalled[function];
    gather_edges(inference, function);
    double at_top = inference->edges.count ? 0 : 1;
    if (uncalled > 0)
        at_top = uncalled / (uncalled + inference->sums[shape->guide]);
    if (at_top > 0) {
        float *fractions = add_instance(inference, ROOT, function);
        for (MetricId metric = 0; metric < inference->metric_count; metric++)
            fractions[metric] = (float)at_top;
    }

    Division divisions[METRIC_LIMIT];
    const uint32_t metric_count = inference->metric_count;
    for (MetricId metric = 0; metric < metric_count; metric++)
        divisions[metric] = divide(inference, metric);
    double *shares = inference->shares;
    const Matrix edge_costs = shape->graph->edge_costs;
    ARRAY_EACH (link, &inference->edges) {
        for (MetricId metric = 0; metric < metric_count; metric++) {
            const Division division = divisions[metric];
            shares[metric] =
                (1 - at_top) * division.scale *
                (division.by == NONE ? 1 : matrix_get(&edge_costs, link->edge, division.by));
        }
        follow_edge(inference, (Edge){link->other, function}, shares);
    }
}

static int heavier_first(const void *left, const void *right, void *context)
{
    const Inference *inference = context;
    const Instance *a = left, *b = right;
    const MetricId guide = inference->shape->guide;
    const int order = ORDER(fractions_of(inference, b)[guide], fractions_of(inference, a)[guide]);
    return order ? order : ORDER(a->stack, b->stack);
}

/* Rounds the running sum rather than each part, so that no error builds up. The heaviest instance
 * takes what is left. */
static void split_self(const Inference *inference, FunctionId function, const Instance *instances,
                       size_t count)
{
    struct {
        double self, fraction, given;
    } sums[METRIC_LIMIT];
    double parts[METRIC_LIMIT];
    const uint32_t metric_count = inference->metric_count;
    for (MetricId metric = 0; metric < metric_count; metric++) {
        sums[metric].self = matrix_get(&inference->graph->selves, function, metric);
        sums[metric].fraction = sums[metric].given = 0;
    }
    for (size_t i = count; i--;) {
        const float *fractions = fractions_of(inference, &instances[i]);
        double any = 0;
        for (MetricId metric = 0; metric < metric_count; metric++) {
            const double self = sums[metric].self;
            const double exact = self * (sums[metric].fraction += fractions[metric]);
            const double due = i ? (double)(int64_t)MIN(exact + 0.5, MIN(self, 0x1p62)) : self;
            any += parts[metric] = due - sums[metric].given;
            sums[metric].given = due;
        }
        if (any > 0 || !i)
            import_add_all(inference->graph->import, instances[i].stack, parts);
    }
}

static void place_function(Inference *inference, uint32_t position)
{
    const FunctionId function = inference->shape->order[position];
    const uint32_t first = inference->first_instance[position];
    add_instances(inference, function);
    inference->first_instance[position + 1] = (uint32_t)inference->instances.count;

    Instance *instances = &inference->instances.at[first];
    const size_t count = inference->instances.count - first;
    if (count > 1)
        qsort_r(instances, count, sizeof *instances, heavier_first, inference);
    split_self(inference, function, instances, count);
}

void graph_infer_tree(const Graph *graph, const Shape *shape, const double *uncalled)
{
    Inference inference = {
        .graph = graph,
        .shape = shape,
        .uncalled = uncalled,
        .metric_count = import_metric_count(graph->import),
        .allowance = EXTRA_INSTANCE_ALLOWANCE,
        .first_instance = NEW(uint32_t, shape->count + 1),
    };
    for (MetricId metric = 0; metric < inference.metric_count; metric++) {
        for (FunctionId function = 0; metric != graph->calls && function < shape->count; function++)
            inference.wholes[metric] += matrix_get(&graph->selves, function, metric);
    }
    ARRAY_RESERVE(&inference.instances, shape->count + shape->graph->edges.count);
    for (uint32_t position = 0; position < shape->count; position++) {
        if (!input_poll_at(graph->import->input, position))
            break;
        place_function(&inference, position);
    }
    ARRAY_FREE(&inference.edges);
    ARRAY_FREE(&inference.instances);
    ARRAY_FREE(&inference.fractions);
    free(inference.first_instance);
}
