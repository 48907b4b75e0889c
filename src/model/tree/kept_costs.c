#include "model/tree/kept_costs.h"

#include "base/number.h"

/* A cost in all, what the query keeps of it, and what hiding a callee turns into self cost. Each is
 * summed by stack first, and then by part. */
typedef enum { WHOLE, KEPT, KEPT_AS_SELF, FIGURE_COUNT } Figure;

struct KeptCosts {
    /* A part is a cost that the file divides among lines: the self cost of a stack or of a
     * function, or that of a function's calls to another. */
    LineCosts parts;
    Matrix figures[FIGURE_COUNT];
};

static CostedLine part_of(FunctionId function, StackId stack, FunctionId callee)
{
    return (CostedLine){{.function = function, .stack = stack}, callee};
}

/* The figures of the stacks that pass through the wanted function. The others, which are most of a
 * large profile, have no bearing on its lines. */
typedef struct {
    IdArray stacks; /* By row. */
    uint32_t *rows; /* By stack; NONE for the others. */
    Matrix figures[FIGURE_COUNT];
} StackFigures;

/* Beneath a callee, a stack only adds to that callee's total, and so shares its row. But where
 * frames are hidden, each stack decides whether its cost becomes self cost. */
static StackFigures list_stacks(const CallTree *tree, FunctionId wanted)
{
    const Stacks *stacks = &tree->profile->stacks;
    StackFigures listed = {.rows = ids_new(stacks->all.count)};
    for (StackId stack = ROOT + 1; stack < stacks->all.count; stack++) {
        const StackId parent = stack_parent(stacks, stack);
        const bool has_own_row = wanted == NONE || stack_function(stacks, stack) == wanted ||
                                 stack_function(stacks, parent) == wanted ||
                                 (tree->shape.frames.hidden && listed.rows[parent] != NONE);
        listed.rows[stack] = has_own_row ? (uint32_t)listed.stacks.count : listed.rows[parent];
        if (has_own_row)
            ARRAY_PUSH(&listed.stacks, stack);
    }
    return listed;
}

static void add_part(KeptCosts *kept, CostedLine part, const StackFigures *by_stack, StackId stack,
                     bool is_self)
{
    const uint32_t row = line_costs_row(&kept->parts, part);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figure != KEPT_AS_SELF || is_self)
            matrix_add_row(&kept->figures[figure], row, &by_stack->figures[figure],
                           by_stack->rows[stack]);
    }
}

static void add_self_parts(KeptCosts *kept, const Stacks *stacks, const StackFigures *by_stack,
                           FunctionId wanted)
{
    ARRAY_EACH (stack, &by_stack->stacks) {
        const FunctionId function = stack_function(stacks, *stack);
        if (wanted == NONE || function == wanted) {
            add_part(kept, part_of(function, *stack, NONE), by_stack, *stack, true);
            add_part(kept, part_of(function, ROOT, NONE), by_stack, *stack, true);
        }
    }
}

/* Adds a part for each call. `by_stack` comes with self costs, and is left with totals. */
static void add_call_parts(KeptCosts *kept, const CallTree *tree, StackFigures *by_stack,
                           FunctionId wanted)
{
    const Stacks *stacks = &tree->profile->stacks;
    for (size_t row = by_stack->stacks.count; row--;) {
        const StackId stack = by_stack->stacks.at[row];
        const StackId parent = stack_parent(stacks, stack);
        if (by_stack->rows[parent] == NONE)
            continue;
        const FunctionId caller = stack_function(stacks, parent);
        const FunctionId callee = stack_function(stacks, stack);
        const bool is_hidden = tree->shape.frames.hidden && tree->shape.frames.hidden[callee];
        if (wanted == NONE || caller == wanted)
            add_part(kept, part_of(caller, ROOT, callee), by_stack, stack, is_hidden);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
            Matrix *figures = &by_stack->figures[figure];
            if (figure != KEPT_AS_SELF || is_hidden)
                matrix_add_row(figures, by_stack->rows[parent], figures, row);
        }
    }
}

KeptCosts *kept_costs_new(const CallTree *tree, FunctionId function)
{
    const Profile *profile = tree->profile;
    StackFigures by_stack = list_stacks(tree, function);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        matrix_grow(&by_stack.figures[figure], by_stack.stacks.count, tree->column_count);
    for (RecordId record = 0; record < tree->shape.slots.record_count; record++) {
        const uint32_t row = by_stack.rows[profile->records.at[record].stack];
        if (row == NONE)
            continue;
        weights_add_to_row(&by_stack.figures[WHOLE], row, &profile->weights, record);
        if (calltree_keeps(tree, record)) {
            weights_add_to_row(&by_stack.figures[KEPT], row, tree->shape.weights, record);
            weights_add_to_row(&by_stack.figures[KEPT_AS_SELF], row, tree->shape.weights, record);
        }
    }
    KeptCosts *kept = NEW(KeptCosts, 1);
    add_self_parts(kept, &profile->stacks, &by_stack, function);
    add_call_parts(kept, tree, &by_stack, function);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        matrix_free(&by_stack.figures[figure]);
    ARRAY_FREE(&by_stack.stacks);
    free(by_stack.rows);
    return kept;
}

void kept_costs_free(KeptCosts *kept)
{
    if (!kept)
        return;
    line_costs_free(&kept->parts);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        matrix_free(&kept->figures[figure]);
    free(kept);
}

Cost kept_costs_share(const KeptCosts *kept, CostedLine line, MetricId column)
{
    const uint32_t row =
        line_costs_find(&kept->parts, part_of(line.place.function, line.place.stack, line.callee));
    const double whole = matrix_get(&kept->figures[WHOLE], row, column);
    return (Cost){share_of(matrix_get(&kept->figures[KEPT_AS_SELF], row, column), whole),
                  share_of(matrix_get(&kept->figures[KEPT], row, column), whole)};
}
