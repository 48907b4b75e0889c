/* Rows are chosen first and summed afterwards. The sums then take one allocation, and their loops
 * have few branches, so the loads that miss the cache overlap. */
#include "model/tree/calltree.h"

typedef struct {
    uint32_t sum_count;
    IdArray slots; /* Those that go into a sum of selves. */
    IdArray nodes; /* Those whose total is a sum, last first. */
} Plan;

static inline double *sums_of(const CallTree *tree, RowId row)
{
    return tree->rows[ROW_OF_SUMS] + (size_t)row_index(row) * tree->column_count;
}

static size_t count_shareable_records(const CallTree *tree)
{
    return tree->shape.weights->width == tree->column_count ? tree->shape.weights->rows : 0;
}

static void choose_self_rows(CallTree *tree, Plan *plan)
{
    const Slots slots = tree->shape.slots;
    const size_t shareable = count_shareable_records(tree);
    RowId *self_row = tree->self_row = NEW(RowId, tree->nodes.count);
    for (uint32_t slot = 0; slot < slots.places.count; slot++) {
        if (slots.places.at[slot] == NONE)
            continue;
        RowId *row = &self_row[slots.places.at[slot]];
        if (*row == ZEROS && slot < shareable && slot_part(&slots, slot) == WHOLE_PART) {
            *row = row_id(ROW_OF_RECORD, slot);
            continue;
        }
        if (row_kind(*row) == ROW_OF_RECORD)
            ARRAY_PUSH(&plan->slots, row_index(*row));
        if (row_kind(*row) == ROW_OF_RECORD || *row == ZEROS)
            *row = row_id(ROW_OF_SUMS, plan->sum_count++);
        ARRAY_PUSH(&plan->slots, slot);
    }
}

/* Which of the three cases a node is cannot be predicted, so masks stand in for branches. */
static void choose_total_rows(CallTree *tree, Plan *plan)
{
    const NodeId *end = tree->nodes.end;
    RowId *total_row = tree->total_row = NEW_UNSET(RowId, tree->nodes.count);
    ARRAY_RESERVE(&plan->nodes, tree->nodes.count);
    uint32_t count = 0;
    NodeId next_end = NONE;
    RowId next_total = ZEROS;
    for (NodeId node = tree->nodes.count; node--;) {
        const RowId self = tree->self_row[node];
        const RowId sum = row_id(ROW_OF_SUMS, plan->sum_count + count);
        const uint32_t is_leaf = end[node] == node + 1;
        const uint32_t passes_on = (self == ZEROS) & (next_end == end[node]);
        const uint32_t needs_sum = !(is_leaf | passes_on);
        next_end = end[node];
        next_total = (self & -is_leaf) | (next_total & -passes_on) | (sum & -needs_sum);
        total_row[node] = next_total;
        plan->nodes.at[count] = node;
        count += needs_sum;
    }
    plan->nodes.count = count;
    plan->sum_count += count;
}

static void sum_selves(const CallTree *tree, const IdArray *chosen)
{
    const Slots *slots = &tree->shape.slots;
    ARRAY_EACH (slot, chosen) {
        if (slot + ROWS_AHEAD < chosen->at + chosen->count)
            calltree_expect_row(tree, tree->self_row[slots->places.at[slot[ROWS_AHEAD]]]);
        const double *values = matrix_find_row(tree->shape.weights, slot_record(slots, *slot));
        const double *factors = slot_factors(slots, *slot);
        double *sums = sums_of(tree, tree->self_row[slots->places.at[*slot]]);
        const size_t width = values ? MIN(tree->shape.weights->width, tree->column_count) : 0;
        for (size_t column = 0; column < width; column++)
            sums[column] += values[column] * factors[column];
    }
}

static void sum_totals(const CallTree *tree, const IdArray *chosen)
{
    const NodeId *end = tree->nodes.end;
    ARRAY_EACH (node, chosen) {
        if (node + ROWS_AHEAD < chosen->at + chosen->count) {
            calltree_expect_row(tree, tree->self_row[node[ROWS_AHEAD]]);
            calltree_expect_row(tree, tree->total_row[node[ROWS_AHEAD]]);
            calltree_expect_row(tree, tree->total_row[node[ROWS_AHEAD] + 1]);
        }
        double *sums = sums_of(tree, tree->total_row[*node]);
        const double *so_far = calltree_row(tree, tree->self_row[*node]);
        for (NodeId child = *node + 1; child < end[*node]; child = end[child]) {
            const double *values = calltree_row(tree, tree->total_row[child]);
            for (size_t column = 0; column < tree->column_count; column++)
                sums[column] = so_far[column] + values[column];
            so_far = sums;
        }
    }
}

void calltree_sum_rows(CallTree *tree)
{
    Plan plan = {.sum_count = row_index(ZEROS) + 1};
    choose_self_rows(tree, &plan);
    const size_t cells_of_selves = (size_t)plan.sum_count * tree->column_count;
    choose_total_rows(tree, &plan);
    tree->rows[ROW_OF_RECORD] = tree->shape.weights->cells.at;
    tree->rows[ROW_OF_SUMS] = NEW_UNSET(double, (size_t)plan.sum_count * tree->column_count);
    memset(tree->rows[ROW_OF_SUMS], 0, cells_of_selves * sizeof(double));
    sum_selves(tree, &plan.slots);
    sum_totals(tree, &plan.nodes);
    ARRAY_FREE(&plan.slots);
    ARRAY_FREE(&plan.nodes);
}
