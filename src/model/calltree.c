#include "model/calltree.h"

#include "model/reshape.h"

#include <math.h>

/* Rebuilds the weights from the samples inside the range, and drops the other records. */
static void keep_range(CallTree *tree, double from, double to)
{
    bool *inside = NEW(bool, tree->record_count);
    ARRAY_EACH (sample, &tree->profile->samples) {
        const bool starts_inside = sample->start >= from && sample->start < to;
        double amount = starts_inside ? sample->amount : 0;
        if (sample->measured && sample->duration > 0) {
            const double end = sample->start + sample->duration;
            const double overlap = fmin(end, to) - fmax(sample->start, from);
            if (!starts_inside || end > to)
                amount = round(sample->amount * fmax(overlap, 0) / sample->duration);
        }
        ledger_add(&tree->ranged, sample->record, sample->metric, amount);
        if (starts_inside && sample->counter != NO_COUNTER)
            ledger_add(&tree->ranged, sample->record, sample->counter, 1);
        inside[sample->record] |= starts_inside || amount > 0;
    }
    for (size_t slot = 0; slot < tree->slot_count; slot++) {
        if (!inside[slot % tree->record_count])
            tree->node_of_record[slot] = NONE;
    }
    free(inside);
    tree->weights = &tree->ranged;
}

/* Numbers the chains, and returns the parent of each. */
static IdArray link_chains(CallTree *tree, bool *shares_nodes)
{
    const Preorder *nodes = &tree->nodes;
    /* Until a node gets its number, its entry is its first record. */
    uint32_t *chain = tree->chain = ids_new((size_t)nodes->count + 1);
    for (RecordId record = (RecordId)tree->slot_count; record--;) {
        const NodeId node = tree->node_of_record[record];
        if (node != NONE) {
            *shares_nodes |= chain[node] != NONE || record >= tree->record_count;
            chain[node] = record;
        }
    }
    /* A chain ends at a record or at a fork, and there are no more forks than leaves. */
    const size_t most = MIN(nodes->count, 2 * tree->slot_count + 1);
    IdArray parents = {NEW_UNSET(uint32_t, most), 0, most};
    tree->self_row = NEW_UNSET(RecordId, most);
    bool continues = false;
    for (NodeId node = ROOT; node < nodes->count; node++) {
        if (!continues)
            parents.at[parents.count++] = node == ROOT ? NONE : chain[nodes->parent[node]];
        continues = chain[node] == NONE && node + 1 < nodes->end[node] &&
                    nodes->end[node + 1] == nodes->end[node];
        tree->self_row[parents.count - 1] = chain[node];
        chain[node] = (uint32_t)parents.count - 1;
    }
    return parents;
}

/* Each slot's row, looked up once for all columns. */
static RecordId *rows_of_slots(const CallTree *tree)
{
    RecordId *rows = NEW_UNSET(RecordId, tree->slot_count);
    for (size_t slot = 0; slot < tree->slot_count; slot++) {
        const NodeId node = tree->node_of_record[slot];
        rows[slot] = node == NONE ? NONE : tree->self_row[tree->chain[node]];
    }
    return rows;
}

static void sum_selves(CallTree *tree)
{
    const Profile *profile = tree->profile;
    const size_t count = tree->record_count;
    RecordId *rows = rows_of_slots(tree);
    for (MetricId column = 0; column < tree->column_count; column++) {
        const bool may_move = profile->metrics[column % profile->metric_count].own_count;
        double *sums = ledger_column(&tree->summed, column, may_move ? tree->slot_count : count);
        for (size_t record = 0; record < count; record++) {
            const RecordId row = rows[may_move ? calltree_slot(tree, record, column) : record];
            if (row != NONE)
                sums[row] += ledger_get(tree->weights, record, column);
        }
    }
    free(rows);
    tree->selves = &tree->summed;
}

static void sum_totals(CallTree *tree, const IdArray *parents)
{
    double *all = NEW_UNSET(double, parents->count *MAX(tree->column_count, 1));
    tree->total[0] = all;
    for (MetricId column = 0; column < tree->column_count; column++) {
        double *total = tree->total[column] = all + column * parents->count;
        for (size_t chain = 0; chain < parents->count; chain++)
            total[chain] = ledger_get(tree->selves, tree->self_row[chain], column);
        for (size_t chain = parents->count; chain-- > 1;)
            total[parents->at[chain]] += total[chain];
    }
}

static bool keeps_all_costs(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    for (size_t record = 0; record < tree->record_count; record++) {
        for (MetricId column = 0;
             tree->node_of_record[record] == NONE && column < tree->column_count; column++) {
            if (!profile->metrics[column % profile->metric_count].own_count &&
                ledger_get(tree->weights, record, column) > 0)
                return false;
        }
    }
    return true;
}

CallTree *calltree_new(const Profile *profile, const Query *query, Error *error)
{
    Reshaped reshaped;
    if (!reshape(&reshaped, profile, query, error))
        return NULL;
    CallTree *tree = NEW(CallTree, 1);
    tree->profile = profile;
    tree->column_count = profile_column_count(profile);
    tree->inverted = query->inverted;
    tree->weights = &profile->weights;
    tree->record_count = reshaped.record_count;
    tree->slot_count = reshaped.slot_count;
    tree->node_of_record = reshaped.stack_of_record;
    reshaped.stack_of_record = NULL;
    const uint32_t range = query_find(query, FILTER_RANGE);
    if (range != NONE)
        keep_range(tree, query->filters.at[range].from, query->filters.at[range].to);
    tree->nodes = preorder_build(reshaped.stacks, tree->node_of_record, tree->slot_count);
    tree->plain = !reshaped.rebuilt && range == NONE && keeps_all_costs(tree);
    reshaped_free(&reshaped);

    ARRAY_EXTEND(&tree->has_function, symbols_count(profile->symbols), 0);
    for (NodeId node = 1; node < tree->nodes.count; node++)
        tree->has_function.at[tree->nodes.function[node]] = true;
    bool shares_nodes = false;
    IdArray parents = link_chains(tree, &shares_nodes);
    tree->selves = tree->weights;
    if (shares_nodes || profile->is_loading)
        sum_selves(tree);
    sum_totals(tree, &parents);
    ARRAY_FREE(&parents);
    return tree;
}

void calltree_free(CallTree *tree)
{
    if (!tree)
        return;
    free(tree->total[0]);
    free(tree->self_row);
    ledger_free(&tree->summed);
    preorder_free(&tree->nodes);
    ARRAY_FREE(&tree->has_function);
    free(tree->chain);
    free(tree->node_of_record);
    ledger_free(&tree->ranged);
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

double *calltree_thread_totals(const CallTree *tree, MetricId column)
{
    double *totals = NEW(double, tree->profile->threads.count);
    for (size_t record = 0; record < tree->record_count; record++) {
        if (tree->node_of_record[record] != NONE)
            totals[tree->profile->records.at[record].thread] +=
                ledger_get(tree->weights, record, column);
    }
    return totals;
}

void calltree_path(const CallTree *tree, NodeId node, IdArray *path)
{
    path->count = 0;
    for (; node != ROOT; node = tree->nodes.parent[node])
        ARRAY_PUSH(path, tree->nodes.function[node]);
    ids_reverse(path);
}
