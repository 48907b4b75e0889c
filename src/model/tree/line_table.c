#include "model/tree/line_table.h"

#include "model/tree/kept_costs.h"

#include <math.h>

static int compare_places(const void *left, const void *right)
{
    const Place *a = left;
    const Place *b = right;
    return a->function != b->function
               ? ORDER(a->function, b->function)
               : ORDER(pair_key(a->file, a->line), pair_key(b->file, b->line));
}

static bool is_wanted(const CallTree *tree, FunctionId wanted, Place place)
{
    const bool *hidden = tree->shape.frames.hidden;
    return place.line && (wanted == NONE || place.function == wanted) &&
           !(hidden && hidden[place.function]);
}

static void list_lines(LineTable *table, const CallTree *tree, FunctionId wanted)
{
    ARRAY_EACH (location, &tree->profile->locations.all) {
        if (is_wanted(tree, wanted, location_place(location)))
            ARRAY_PUSH(&table->lines, location_place(location));
    }
    ARRAY_EACH (stated, &tree->profile->lines.lines) {
        if (is_wanted(tree, wanted, stated->place))
            ARRAY_PUSH(&table->lines, stated->place);
    }
    if (!table->lines.count)
        return;
    qsort(table->lines.at, table->lines.count, sizeof(Place), compare_places);
    size_t count = 0;
    ARRAY_EACH (place, &table->lines) {
        if (!count || compare_places(place, &table->lines.at[count - 1]) != 0)
            table->lines.at[count++] = *place;
    }
    table->lines.count = count;
}

/* NONE for a line that is not listed. */
static uint32_t find_row(const LineTable *table, Place place)
{
    const Place *found =
        bsearch(&place, table->lines.at, table->lines.count, sizeof place, compare_places);
    return found ? (uint32_t)(found - table->lines.at) : NONE;
}

static void add_traces(LineTable *table, const CallTree *tree)
{
    const Locations *locations = &tree->profile->locations;
    uint32_t *rows = ids_new(locations->all.count);
    for (LocationId id = NO_LOCATION + 1; id < locations->all.count; id++)
        rows[id] = find_row(table, location_place(&locations->all.at[id]));
    row_costs_add_traces(&table->costs, tree, &tree->shape.frames, rows);
    free(rows);
}

/* A share of a whole number of instructions or bytes is a whole number too. */
static double part_of(double cost, double fraction)
{
    return cost == round(cost) ? round(cost * fraction) : cost * fraction;
}

/* `kept` is NULL when the query changed no cost. */
static void add_stated_line(RowCosts *costs, uint32_t row, const CallTree *tree,
                            const KeptCosts *kept, size_t stated)
{
    const LineCosts *all = &tree->profile->lines;
    const CostedLine line = all->lines.at[stated];
    for (MetricId column = 0; column < tree->column_count; column++) {
        const double cost = matrix_get(&all->costs, stated, column);
        const Cost share =
            kept ? kept_costs_share(kept, line, column) : (Cost){line.callee == NONE, 1};
        /* A call graph counts a recursive call at every level, which can pass the function's total.
         */
        double most = calltree_total(tree, ROOT, column);
        if (column_metric(tree->profile, column)->from_graph)
            most =
                fmin(most, matrix_get(&tree->profile->graph.totals, line.place.function, column));
        const double room = most - matrix_get(&costs->totals, row, column);
        matrix_add(&costs->selves, row, column, part_of(cost, share.self));
        matrix_add(&costs->totals, row, column, fmin(part_of(cost, share.total), room));
        if (line.callee != NONE)
            matrix_add(&costs->call_costs, row_costs_call(costs, (RowCall){row, line.callee}),
                       column, cost * (share.total - share.self));
    }
}

static void add_stated_lines(LineTable *table, const CallTree *tree, FunctionId wanted)
{
    const LineCosts *all = &tree->profile->lines;
    KeptCosts *kept = tree->keeps_costs ? NULL : kept_costs_new(tree, wanted);
    for (size_t stated = 0; stated < all->lines.count; stated++) {
        if (!is_wanted(tree, wanted, all->lines.at[stated].place))
            continue;
        add_stated_line(&table->costs, find_row(table, all->lines.at[stated].place), tree, kept,
                        stated);
        table->is_scaled = kept != NULL;
    }
    kept_costs_free(kept);
}

static void add_costs(LineTable *table, const CallTree *tree, FunctionId wanted)
{
    if (locations_have_traces(&tree->profile->locations))
        add_traces(table, tree);
    if (tree->profile->lines.lines.count)
        add_stated_lines(table, tree, wanted);
}

LineTable *line_table_new(const CallTree *tree, FunctionId function)
{
    LineTable *table = NEW(LineTable, 1);
    list_lines(table, tree, function);
    if (table->lines.count)
        add_costs(table, tree, function);
    return table;
}

static void mark_subtrees(bool *marks, const Preorder *nodes, FunctionId function, bool value)
{
    PREORDER_EACH_OUTERMOST (top, nodes, function)
        memset(marks + top, value, nodes->end[top] - top);
}

/* Lines are summed from the records that the tree keeps, so its nodes need not be rebuilt. Records
 * outside the function are left out too, which spares reading their traces. */
LineTable *line_table_without(const CallTree *tree, FunctionId function, IdSlice dropped)
{
    LineTable *table = NEW(LineTable, 1);
    list_lines(table, tree, function);
    if (!table->lines.count)
        return table;
    bool *is_kept = NEW(bool, tree->nodes.count);
    mark_subtrees(is_kept, &tree->nodes, function, true);
    for (size_t i = 0; i < dropped.count; i++)
        mark_subtrees(is_kept, &tree->nodes, dropped.at[i], false);
    CallTree narrower = *tree;
    IdArray *places = &narrower.shape.slots.places;
    ARRAY_DETACH(places);
    ARRAY_EACH (node, places)
        *node = *node != NONE && is_kept[*node] ? *node : NONE;
    narrower.keeps_costs &= !dropped.count;
    add_costs(table, &narrower, function);
    ARRAY_FREE(places);
    free(is_kept);
    return table;
}

void line_table_free(LineTable *table)
{
    if (!table)
        return;
    ARRAY_FREE(&table->lines);
    row_costs_free(&table->costs);
    free(table);
}
