/* Rows are chosen first and summed afterwards. The sums then take one allocation, and their loops
 * have few branches, so the loads that miss the cache overlap. */
#include "model/tree/calltree.h"

#include "base/job.h"

/* The work on one side. */
typedef struct {
    const Preorder *nodes;
    const Slots *slots;
    const Matrix *weights;
    RecordId first_record; /* Of `weights`. */
    MetricId first_column; /* Of the slots' factors. */
    TreeSide side;

    uint32_t sum_count;
    IdArray summed_slots; /* Those that go into a sum of selves. */
    IdArray summed_nodes; /* Those whose total is a sum, last first. */
} Plan;

static inline double *sums_of(const TreeSide *side, RowId row)
{
    return side->rows[ROW_OF_SUMS] + (size_t)row_index(row) * side->width;
}

/* `weights_row` is that of the slot's record. */
static inline void place_slot(Plan *plan, uint32_t slot, uint32_t weights_row, bool is_shareable)
{
    if (plan->slots->places.at[slot] == NONE)
        return;
    RowId *row = &plan->side.self_row[plan->slots->places.at[slot]];
    if (*row == ZEROS && is_shareable && slot_part(plan->slots, slot) == WHOLE_PART) {
        *row = row_id(ROW_OF_RECORD, weights_row);
        return;
    }
    if (row_kind(*row) == ROW_OF_RECORD)
        ARRAY_PUSH(&plan->summed_slots, plan->first_record + row_index(*row));
    if (row_kind(*row) == ROW_OF_RECORD || *row == ZEROS)
        *row = row_id(ROW_OF_SUMS, plan->sum_count++);
    ARRAY_PUSH(&plan->summed_slots, slot);
}

static void choose_self_rows(Plan *plan)
{
    const Slots *slots = plan->slots;
    const uint32_t row_count =
        (uint32_t)MIN(plan->weights->rows, slots->record_count - plan->first_record);
    const bool is_full_width = plan->weights->width == plan->side.width;
    plan->side.self_row = NEW(RowId, plan->nodes->count);
    for (uint32_t row = 0; row < row_count; row++)
        place_slot(plan, plan->first_record + row, row, is_full_width);
    for (uint32_t slot = (uint32_t)slots->record_count; slot < slots->places.count; slot++) {
        const uint32_t row = slot_record(slots, slot) - plan->first_record;
        if (row < row_count)
            place_slot(plan, slot, row, false);
    }
}

/* A node's total starts as its self, and each child hands its own total up. One that gets a second
 * part needs a sum. Which nodes do cannot be predicted, so masks stand in for branches. */
static void choose_total_rows(Plan *plan)
{
    const RowId several = UINT32_MAX;
    const Preorder nodes = *plan->nodes;
    RowId *total_row = plan->side.total_row =
        array_duplicate(plan->side.self_row, nodes.count, sizeof(RowId));
    ARRAY_RESERVE(&plan->summed_nodes, nodes.count);
    NodeId *summed = plan->summed_nodes.at;
    const uint32_t first_sum = plan->sum_count;
    uint32_t count = 0;
    for (NodeId node = nodes.count; node--;) {
        if (total_row[node] == ZEROS)
            continue;
        const uint32_t needs_sum = total_row[node] == several;
        total_row[node] &= row_id(ROW_OF_SUMS, first_sum + count) | (needs_sum - 1);
        summed[count] = node;
        count += needs_sum;
        if (node != ROOT)
            total_row[nodes.parent[node]] =
                total_row[node] | -(uint32_t)(total_row[nodes.parent[node]] != ZEROS);
    }
    plan->summed_nodes.count = count;
    plan->sum_count += count;
}

static void sum_selves(const Plan *plan)
{
    const Slots *slots = plan->slots;
    const TreeSide *side = &plan->side;
    const IdArray *chosen = &plan->summed_slots;
    ARRAY_EACH (slot, chosen) {
        if (slot + ROWS_AHEAD < chosen->at + chosen->count)
            side_expect_row(side, side->self_row[slots->places.at[slot[ROWS_AHEAD]]]);
        const double *values =
            matrix_find_row(plan->weights, slot_record(slots, *slot) - plan->first_record);
        const double *factors = slot_factors(slots, *slot) + plan->first_column;
        double *sums = sums_of(side, side->self_row[slots->places.at[*slot]]);
        for (size_t metric = 0; metric < plan->weights->width; metric++)
            sums[metric] += values[metric] * factors[metric];
    }
}

static void sum_totals(const Plan *plan)
{
    const NodeId *end = plan->nodes->end;
    const TreeSide *side = &plan->side;
    const IdArray *chosen = &plan->summed_nodes;
    ARRAY_EACH (node, chosen) {
        if (node + ROWS_AHEAD < chosen->at + chosen->count) {
            side_expect_row(side, side->self_row[node[ROWS_AHEAD]]);
            side_expect_row(side, side->total_row[node[ROWS_AHEAD]]);
            side_expect_row(side, side->total_row[node[ROWS_AHEAD] + 1]);
        }
        double *sums = sums_of(side, side->total_row[*node]);
        const double *so_far = side_row(side, side->self_row[*node]);
        for (NodeId child = *node + 1; child < end[*node]; child = end[child]) {
            const double *values = side_row(side, side->total_row[child]);
            for (size_t metric = 0; metric < side->width; metric++)
                sums[metric] = so_far[metric] + values[metric];
            so_far = sums;
        }
    }
}

static void sum_side(CallTree *tree, Side side)
{
    const Weights *weights = tree->shape.weights;
    Plan plan = {
        .nodes = &tree->nodes,
        .slots = &tree->shape.slots,
        .weights = &weights->sides[side],
        .first_record = weights->first_record[side],
        .first_column = weights_first_column(weights, side),
        .side.width = tree->profile->metric_count,
        .sum_count = row_index(ZEROS) + 1,
    };
    choose_self_rows(&plan);
    const size_t cells_of_selves = (size_t)plan.sum_count * plan.side.width;
    choose_total_rows(&plan);
    const size_t cells = (size_t)plan.sum_count * plan.side.width;
    plan.side.rows[ROW_OF_RECORD] = plan.weights->cells.at;
    plan.side.rows[ROW_OF_SUMS] = NEW_UNSET(double, cells);
    memset(plan.side.rows[ROW_OF_SUMS], 0, cells_of_selves * sizeof(double));
    sum_selves(&plan);
    sum_totals(&plan);
    ARRAY_FREE(&plan.summed_slots);
    ARRAY_FREE(&plan.summed_nodes);
    tree->sides[side] = plan.side;
}

static void sum_base(void *tree)
{
    sum_side(tree, SIDE_BASE);
}

void calltree_sum_rows(CallTree *tree)
{
    Job job;
    if (tree->profile->has_base)
        job_start(&job, sum_base, tree);
    sum_side(tree, SIDE_NEWER);
    if (tree->profile->has_base)
        job_join(&job);
}
