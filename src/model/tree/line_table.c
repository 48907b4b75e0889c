#include "model/tree/line_table.h"

#include "model/tree/kept_costs.h"

#include <math.h>

/* Lines in the order they were met. Their self costs are the table's own matrix. */
typedef struct {
    LineTable *table;
    FunctionId wanted;
    LineCosts selves;
    Matrix totals;
} Sums;

static bool is_wanted(const Sums *sums, FunctionId function)
{
    return sums->wanted == NONE || function == sums->wanted;
}

static uint32_t row_of(Sums *sums, Place place)
{
    return line_costs_row(&sums->selves, (CostedLine){place, NONE});
}

static Place place_of(const Location *location)
{
    return (Place){location->function, location->file, location->line, ROOT};
}

/* By stack: true when it passes through the wanted function. */
static bool *find_wanted_stacks(const Sums *sums, const Stacks *stacks)
{
    bool *passes = NEW(bool, stacks->all.count);
    for (StackId stack = ROOT + 1; stack < stacks->all.count; stack++)
        passes[stack] =
            passes[stack_parent(stacks, stack)] || is_wanted(sums, stack_function(stacks, stack));
    return passes;
}

/* `counted_for` has the latest record that each line's total includes. */
static void add_trace(Sums *sums, const IdArray *frames, RecordId record, IdArray *counted_for)
{
    const CallTree *tree = sums->table->tree;
    const Location *locations = tree->profile->locations.all.at;
    LineCosts *calls = &sums->table->calls;
    for (size_t i = 0; i < frames->count; i++) {
        const Place place = place_of(&locations[frames->at[i]]);
        if (!place.line || !is_wanted(sums, place.function))
            continue;
        const uint32_t row = row_of(sums, place);
        ARRAY_EXTEND(counted_for, (size_t)row + 1, ARRAY_FILL_NONE);
        if (counted_for->at[row] != record)
            matrix_add_row(&sums->totals, row, tree->weights, record);
        counted_for->at[row] = record;
        if (i == 0) {
            matrix_add_row(&sums->selves.costs, row, tree->weights, record);
        } else {
            const CostedLine call = {place, locations[frames->at[i - 1]].function};
            matrix_add_row(&calls->costs, line_costs_row(calls, call), tree->weights, record);
        }
    }
}

static void add_traces(Sums *sums)
{
    const CallTree *tree = sums->table->tree;
    const Profile *profile = tree->profile;
    bool *is_wanted_stack = find_wanted_stacks(sums, &profile->stacks);
    IdArray frames = {0};
    IdArray counted_for = {0};
    for (RecordId id = 0; id < tree->slots.record_count; id++) {
        const Record record = profile->records.at[id];
        if (tree->slots.places.at[id] == NONE || !is_wanted_stack[record.stack])
            continue;
        trace_visible_frames(&profile->locations, record.trace, &tree->frames, &frames);
        add_trace(sums, &frames, id, &counted_for);
    }
    free(is_wanted_stack);
    ARRAY_FREE(&frames);
    ARRAY_FREE(&counted_for);
}

/* A share of a whole number of instructions or bytes is a whole number too. */
static double round_like(double original, double value)
{
    return original == round(original) ? round(value) : value;
}

/* `kept` is NULL when the query changed no cost. */
static void add_stated_line(Sums *sums, const KeptCosts *kept, size_t stated)
{
    LineTable *table = sums->table;
    const LineCosts *all = &table->tree->profile->lines;
    const CostedLine original = all->lines.at[stated];
    CostedLine line = original;
    line.place.stack = ROOT;
    const uint32_t row = row_of(sums, line.place);
    for (MetricId column = 0; column < table->tree->column_count; column++) {
        const double cost = matrix_get(&all->costs, stated, column);
        const Cost share =
            kept ? kept_costs_share(kept, original, column) : (Cost){line.callee == NONE, 1};
        matrix_add(&sums->selves.costs, row, column, round_like(cost, cost * share.self));
        matrix_add(&sums->totals, row, column, round_like(cost, cost * share.total));
        if (line.callee != NONE)
            matrix_add(&table->calls.costs, line_costs_row(&table->calls, line), column,
                       cost * (share.total - share.self));
    }
}

static void add_stated_lines(Sums *sums)
{
    const CallTree *tree = sums->table->tree;
    const LineCosts *all = &tree->profile->lines;
    const bool *hidden = tree->frames.hidden;
    KeptCosts *kept = tree->plain ? NULL : kept_costs_new(tree, sums->wanted);
    for (size_t row = 0; row < all->lines.count; row++) {
        const FunctionId function = all->lines.at[row].place.function;
        if (is_wanted(sums, function) && !(hidden && hidden[function])) {
            add_stated_line(sums, kept, row);
            sums->table->is_scaled = !tree->plain;
        }
    }
    kept_costs_free(kept);
}

static int compare_rows(const void *left, const void *right, void *lines)
{
    const Place a = ((const CostedLine *)lines)[*(const uint32_t *)left].place;
    const Place b = ((const CostedLine *)lines)[*(const uint32_t *)right].place;
    return a.function != b.function ? ORDER(a.function, b.function)
                                    : ORDER(pair_key(a.file, a.line), pair_key(b.file, b.line));
}

static void list_in_order(const Sums *sums)
{
    LineTable *table = sums->table;
    IdArray order = {0};
    for (uint32_t row = 0; row < sums->selves.lines.count; row++)
        ARRAY_PUSH(&order, row);
    ARRAY_SORT(&order, compare_rows, sums->selves.lines.at);
    ARRAY_EACH (row, &order) {
        ARRAY_PUSH(&table->lines, sums->selves.lines.at[*row].place);
        for (MetricId column = 0; column < table->tree->column_count; column++) {
            /* A call graph counts a recursive call at every level, which can pass the whole. */
            const double self = matrix_get(&sums->selves.costs, *row, column);
            const double whole = calltree_total(table->tree, ROOT, column);
            const double total = fmin(matrix_get(&sums->totals, *row, column), whole);
            ARRAY_PUSH(&table->costs, (Cost){self, fmax(self, total)});
        }
    }
    ARRAY_FREE(&order);
}

LineTable *line_table_new(const CallTree *tree, FunctionId function)
{
    LineTable *table = NEW(LineTable, 1);
    table->tree = tree;
    Sums sums = {.table = table, .wanted = function};
    if (locations_have_traces(&tree->profile->locations))
        add_traces(&sums);
    if (tree->profile->lines.lines.count)
        add_stated_lines(&sums);
    list_in_order(&sums);
    line_costs_free(&sums.selves);
    matrix_free(&sums.totals);
    return table;
}

void line_table_free(LineTable *table)
{
    if (!table)
        return;
    ARRAY_FREE(&table->lines);
    ARRAY_FREE(&table->costs);
    line_costs_free(&table->calls);
    free(table);
}

FunctionId line_table_callee(const LineTable *table, size_t row, MetricId metric)
{
    const LineCosts *calls = &table->calls;
    FunctionId callee = NONE;
    double most = 0;
    for (size_t call = 0; call < calls->lines.count; call++) {
        const double cost = matrix_get(&calls->costs, call, metric);
        if (cost > most &&
            memcmp(&calls->lines.at[call].place, &table->lines.at[row], sizeof(Place)) == 0) {
            most = cost;
            callee = calls->lines.at[call].callee;
        }
    }
    return callee;
}
