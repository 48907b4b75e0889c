#include "model/tree/calltree.h"

#include "base/cancel.h"
#include "model/contract.h"

#include <assert.h>

static bool has_idle_function(const Symbols *symbols)
{
    ARRAY_EACH (function, &symbols->functions) {
        if (function->is_idle)
            return true;
    }
    return false;
}

static void sum_idle(CallTree *tree)
{
    for (size_t record = 0; record < tree->profile->records.count; record++) {
        if (!calltree_keeps(tree, record) || !record_is_idle(tree->profile, record))
            continue;
        for (MetricId column = 0; column < tree->column_count; column++)
            tree->idle[column] += weights_get(tree->shape.weights, record, column);
    }
}

static bool keeps_all_costs(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    if (tree->shape.frames.hidden || tree->shape.weights != &profile->weights)
        return false;
    for (size_t record = 0; tree->query.filters.count && record < profile->records.count;
         record++) {
        for (MetricId column = 0; !calltree_keeps(tree, record) && column < tree->column_count;
             column++) {
            if (!is_own_count(column_metric(profile, column)) &&
                weights_get(&profile->weights, record, column) > 0)
                return false;
        }
    }
    return true;
}

CallTree *calltree_new(const Profile *profile, const Query *query, Error *error)
{
#ifdef CHECK_CONTRACTS
    profile_assert_contract(profile);
#endif
    CallTree *tree = NEW(CallTree, 1);
    Reshaped *shape = &tree->shape;
    if (!reshape_select(shape, profile, query, error)) {
        free(tree);
        return NULL;
    }
    reshape_range(shape, profile, query);
    tree->profile = profile;
    tree->function_sums = NEW(FunctionSums, 1);
    tree->query = query_copy(query);
    tree->varying_keys = profile_varying_keys(profile);
    tree->column_count = profile_column_count(profile);
    tree->side_count = profile->has_base ? SIDE_COUNT : 1;
    tree->inverted = query->inverted;
    tree->keeps_costs = keeps_all_costs(tree);

    reshape_stacks(shape, profile, query);
    tree->plain = tree->keeps_costs && shape->stacks == &profile->stacks.all;
    tree->symbols = shape->symbols ? shape->symbols : profile->symbols;
    tree->profile_function_count = symbols_count(profile->symbols);
    if (!cancel_requested())
        tree->nodes = preorder_build(shape->stacks, &shape->slots.places);
    reshaped_free_stacks(shape);
    if (cancel_requested()) {
        calltree_free(tree);
        error_set(error, "Cancelled.");
        return NULL;
    }

    ARRAY_EXTEND(&tree->has_function, symbols_count(tree->symbols), 0);
    bool *has_function = tree->has_function.at;
    for (NodeId node = 1, count = tree->nodes.count; node < count; node++)
        has_function[tree->nodes.function[node]] = true;
    calltree_sum_rows(tree);
    if (profile->has_base && has_idle_function(profile->symbols))
        sum_idle(tree);
    return tree;
}

void calltree_free(CallTree *tree)
{
    if (!tree)
        return;
    preorder_free(&tree->nodes);
    ARRAY_FREE(&tree->has_function);
    ARRAY_FREE(&tree->function_sums->functions);
    free(tree->function_sums->costs);
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++) {
        free(tree->function_sums->covered_until[side]);
        free(tree->sides[side].self_row);
        free(tree->sides[side].total_row);
        free(tree->sides[side].rows[ROW_OF_SUMS]);
    }
    free(tree->function_sums);
    reshaped_free(&tree->shape);
    query_free(&tree->query);
    ARRAY_FREE(&tree->varying_keys);
    free(tree);
}

double calltree_matched(const CallTree *tree, const bool *functions, MetricId column)
{
    double sum = 0;
    for (NodeId node = 1; node < tree->nodes.count;) {
        if (functions[tree->nodes.function[node]]) {
            sum += calltree_total(tree, node, column);
            node = tree->nodes.end[node];
        } else {
            node++;
        }
    }
    return sum;
}

void calltree_path(const CallTree *tree, NodeId node, IdArray *path)
{
    assert(node < tree->nodes.count);
    path->count = 0;
    for (; node != ROOT; node = tree->nodes.parent[node])
        ARRAY_PUSH(path, tree->nodes.function[node]);
    ids_reverse(path);
}
