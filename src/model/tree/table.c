#include "model/tree/table.h"

#include "model/query/by_line.h"
#include "model/tree/line_table.h"

#include <math.h>

/* For changing them, which the tree's own sums must not see. */
static Cost *costs_of(Table *table, FunctionId function)
{
    const size_t count = (table->sums->known_count + 1) * table->sums->column_count;
    if (!table->corrected) {
        table->corrected = memcpy(NEW_UNSET(Cost, count), table->costs, count * sizeof(Cost));
        table->costs = table->corrected;
    }
    return &table->corrected[function_sums_offset(table->sums, function)];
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

Table *table_new(const CallTree *tree)
{
    const FunctionSums *sums = calltree_function_sums(tree);
    Table *table = NEW(Table, 1);
    *table = (Table){tree, sums, sums->functions, sums->costs, NULL};
    for (MetricId column = 0; tree->plain && column < tree->column_count; column++) {
        if (column_metric(tree->profile, column)->from_graph)
            take_graph_totals(table, column);
    }
    if (tree->query.grouping == GROUP_BY_LINE && tree->profile->lines.lines.count)
        take_stated_lines(table);
    if (lists_labels(tree))
        make_totals_their_own(table);
    return table;
}

void table_free(Table *table)
{
    if (!table)
        return;
    free(table->corrected);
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
