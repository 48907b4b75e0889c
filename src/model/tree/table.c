#include "model/tree/table.h"

#include "model/query/by_line.h"
#include "model/tree/line_table.h"

#include <math.h>

static Cost *costs_of(Table *table, FunctionId function)
{
    return &table->costs[(size_t)function * table->tree->column_count];
}

static void sum_nodes(Table *table, NodeId end)
{
    const CallTree *tree = table->tree;
    NodeId *covered_until = table->covered_until;
    for (NodeId node = table->next_node; node < end; node++) {
        const FunctionId function = tree->nodes.function[node];
        Cost *costs = costs_of(table, function);
        if (!covered_until[function])
            ARRAY_PUSH(&table->functions, function);
        _Static_assert(ZEROS == 0, "a row times false is the row of zeros");
        const bool is_outermost =
            preorder_is_outermost(&tree->nodes, node, &covered_until[function]);
        const double *selves = calltree_row(tree, tree->self_row[node]);
        const double *totals = calltree_row(tree, tree->total_row[node] * is_outermost);
        for (size_t column = 0; column < tree->column_count; column++)
            costs[column] =
                (Cost){costs[column].self + selves[column], costs[column].total + totals[column]};
    }
    table->next_node = end;
}

static void take_graph_totals(Table *table, MetricId column)
{
    const Matrix *totals = &table->tree->profile->graph.totals;
    const double whole = calltree_total(table->tree, ROOT, column);
    ARRAY_EACH (function, &table->functions) {
        Cost *cost = &costs_of(table, *function)[column];
        cost->total = fmax(cost->self, fmin(matrix_get(totals, *function, column), whole));
    }
}

/* The tree puts a caller on only one of the lines that make a call, so the totals come from the
 * lines' own figures. */
static void take_stated_lines(Table *table)
{
    const CallTree *tree = table->tree;
    LineTable *lines = line_table_new(tree, NONE);
    for (size_t row = 0; row < lines->lines.count; row++) {
        const FunctionId function =
            symbols_find(tree->symbols, line_row(tree->symbols, lines->lines.at[row]));
        for (MetricId column = 0; function != NONE && column < tree->column_count; column++) {
            Cost *cost = &costs_of(table, function)[column];
            cost->total = fmax(cost->self, row_cost(&lines->costs, row, column).total);
        }
    }
    line_table_free(lines);
}

static bool lists_labels(const CallTree *tree)
{
    return query_find(&tree->query, FILTER_SPLIT) != NONE;
}

/* Listed alone, the values of a label are all there is to share the cost. */
static void make_totals_their_own(Table *table)
{
    ARRAY_EACH (function, &table->functions) {
        if (!table->tree->symbols->functions.at[*function].is_label)
            continue;
        Cost *costs = costs_of(table, *function);
        for (MetricId column = 0; column < table->tree->column_count; column++)
            costs[column].self = costs[column].total;
    }
}

IdArray table_rows(const Table *table)
{
    const bool only_labels = lists_labels(table->tree);
    IdArray rows = {0};
    ARRAY_EACH (function, &table->functions) {
        if (!only_labels || table->tree->symbols->functions.at[*function].is_label)
            ARRAY_PUSH(&rows, *function);
    }
    return rows;
}

Table *table_start(const CallTree *tree)
{
    Table *table = NEW(Table, 1);
    table->tree = tree;
    table->known_count = symbols_count(tree->symbols);
    /* A last row of zeros answers for functions that are added later. */
    table->costs = NEW(Cost, (table->known_count + 1) * tree->column_count);
    table->covered_until = NEW(NodeId, table->known_count);
    table->next_node = 1;
    return table;
}

bool table_advance(Table *table, uint32_t node_count)
{
    const CallTree *tree = table->tree;
    if (!table->covered_until)
        return false;
    sum_nodes(table, table->next_node + MIN(node_count, tree->nodes.count - table->next_node));
    if (table->next_node < tree->nodes.count)
        return true;
    free(table->covered_until);
    table->covered_until = NULL;
    for (MetricId column = 0; tree->plain && column < tree->column_count; column++) {
        if (column_metric(tree->profile, column)->from_graph)
            take_graph_totals(table, column);
    }
    if (tree->query.grouping == GROUP_BY_LINE && tree->profile->lines.lines.count)
        take_stated_lines(table);
    if (lists_labels(tree))
        make_totals_their_own(table);
    return false;
}

Table *table_new(const CallTree *tree)
{
    Table *table = table_start(tree);
    table_advance(table, tree->nodes.count);
    return table;
}

void table_free(Table *table)
{
    if (!table)
        return;
    ARRAY_FREE(&table->functions);
    free(table->costs);
    free(table->covered_until);
    free(table);
}

static Ranked ranked(const Table *table, FunctionId function, Measure measure)
{
    return measure_rank(measure, table->tree, table_costs(table, function), function, function);
}

void table_sort(const Table *table, IdArray *functions, Measure measure)
{
    Ranked *entries = NEW_UNSET(Ranked, functions->count);
    for (size_t i = 0; i < functions->count; i++)
        entries[i] = ranked(table, functions->at[i], measure);
    rank(entries, functions->count, table->tree->symbols, functions->at);
    free(entries);
}

FunctionId table_heaviest(const Table *table, const bool *functions, Measure measure)
{
    Ranked best = {.id = NONE};
    ARRAY_EACH (function, &table->functions) {
        if (functions && !functions[*function])
            continue;
        const Ranked entry = ranked(table, *function, measure);
        if (best.id == NONE || rank_compare(&entry, &best, table->tree->symbols) < 0)
            best = entry;
    }
    return best.id;
}
