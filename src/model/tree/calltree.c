#include "model/tree/calltree.h"

#include "model/tree/calltree_rows.h"

#include <math.h>

/* Rebuilds the weights from the samples inside the range, and drops the other records. */
static void keep_range(CallTree *tree, double from, double to)
{
    bool *inside = NEW(bool, tree->slots.record_count);
    ARRAY_EACH (sample, &tree->profile->samples) {
        const bool starts_inside = sample->start >= from && sample->start < to;
        double amount = starts_inside ? sample->amount : 0;
        if (sample->measured && sample->duration > 0) {
            const double end = sample->start + sample->duration;
            const double overlap = fmin(end, to) - fmax(sample->start, from);
            if (!starts_inside || end > to)
                amount = round(sample->amount * fmax(overlap, 0) / sample->duration);
        }
        matrix_add(&tree->ranged, sample->record, sample->metric, amount);
        if (starts_inside && sample->counter != NO_COUNTER)
            matrix_add(&tree->ranged, sample->record, sample->counter, 1);
        inside[sample->record] |= starts_inside || amount > 0;
    }
    for (size_t slot = 0; slot < tree->slots.places.count; slot++) {
        if (!inside[slot_record(&tree->slots, slot)])
            tree->slots.places.at[slot] = NONE;
    }
    free(inside);
    tree->weights = &tree->ranged;
}

static bool keeps_all_costs(const CallTree *tree)
{
    for (size_t record = 0; record < tree->slots.record_count; record++) {
        for (MetricId column = 0;
             tree->slots.places.at[record] == NONE && column < tree->column_count; column++) {
            if (!is_own_count(column_metric(tree->profile, column)) &&
                matrix_get(tree->weights, record, column) > 0)
                return false;
        }
    }
    return true;
}

CallTree *calltree_new(const Profile *profile, const Query *query, Error *error)
{
    Reshaped reshaped;
    if (!reshape_select(&reshaped, profile, query, error))
        return NULL;
    reshape_stacks(&reshaped, profile, query);
    CallTree *tree = NEW(CallTree, 1);
    tree->profile = profile;
    tree->column_count = profile_column_count(profile);
    tree->inverted = query->inverted;
    tree->weights = &profile->weights;
    tree->slots = reshaped.slots;
    tree->frames = reshaped.frames;
    tree->own_symbols = reshaped.symbols;
    tree->symbols = tree->own_symbols ? tree->own_symbols : profile->symbols;
    tree->profile_function_count = symbols_count(profile->symbols);
    const uint32_t range = query_find(query, FILTER_RANGE);
    if (range != NONE)
        keep_range(tree, query->filters.at[range].from, query->filters.at[range].to);
    tree->nodes = preorder_build(reshaped.stacks, &tree->slots.places);
    tree->plain = reshaped.stacks == &profile->stacks.all && range == NONE &&
                  (!query->filters.count || keeps_all_costs(tree));
    reshaped_free_stacks(&reshaped);

    ARRAY_EXTEND(&tree->has_function, symbols_count(tree->symbols), 0);
    bool *has_function = tree->has_function.at;
    for (NodeId node = 1, count = tree->nodes.count; node < count; node++)
        has_function[tree->nodes.function[node]] = true;
    calltree_sum_rows(tree);
    return tree;
}

void calltree_free(CallTree *tree)
{
    if (!tree)
        return;
    preorder_free(&tree->nodes);
    ARRAY_FREE(&tree->has_function);
    free(tree->self_row);
    free(tree->total_row);
    free(tree->rows[ROW_OF_SUMS]);
    slots_free(&tree->slots);
    matrix_free(&tree->ranged);
    symbols_free(tree->own_symbols);
    free(tree->frames.hidden);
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
    path->count = 0;
    for (; node != ROOT; node = tree->nodes.parent[node])
        ARRAY_PUSH(path, tree->nodes.function[node]);
    ids_reverse(path);
}
