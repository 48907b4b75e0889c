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

static void add_part(KeptCosts *kept, CostedLine part, const Matrix *by_stack, StackId stack,
                     bool is_self)
{
    const uint32_t row = line_costs_row(&kept->parts, part);
    matrix_add_row(&kept->figures[WHOLE], row, &by_stack[WHOLE], stack);
    matrix_add_row(&kept->figures[KEPT], row, &by_stack[KEPT], stack);
    if (is_self)
        matrix_add_row(&kept->figures[KEPT_AS_SELF], row, &by_stack[KEPT_AS_SELF], stack);
}

static void add_self_parts(KeptCosts *kept, const Stacks *stacks, const Matrix *by_stack,
                           FunctionId wanted)
{
    for (StackId stack = ROOT + 1; stack < stacks->all.count; stack++) {
        const FunctionId function = stack_function(stacks, stack);
        if (wanted == NONE || function == wanted) {
            add_part(kept, part_of(function, stack, NONE), by_stack, stack, true);
            add_part(kept, part_of(function, ROOT, NONE), by_stack, stack, true);
        }
    }
}

/* Adds a part for each call. `by_stack` comes with self costs, and is left with totals. */
static void add_call_parts(KeptCosts *kept, const CallTree *tree, Matrix *by_stack,
                           FunctionId wanted)
{
    const Stacks *stacks = &tree->profile->stacks;
    for (StackId stack = (StackId)stacks->all.count - 1; stack != ROOT; stack--) {
        const StackId parent = stack_parent(stacks, stack);
        const FunctionId caller = stack_function(stacks, parent);
        const FunctionId callee = stack_function(stacks, stack);
        const bool is_hidden = tree->shape.frames.hidden && tree->shape.frames.hidden[callee];
        if (parent != ROOT && (wanted == NONE || caller == wanted))
            add_part(kept, part_of(caller, ROOT, callee), by_stack, stack, is_hidden);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (figure != KEPT_AS_SELF || is_hidden)
                matrix_add_row(&by_stack[figure], parent, &by_stack[figure], stack);
        }
    }
}

KeptCosts *kept_costs_new(const CallTree *tree, FunctionId function)
{
    const Profile *profile = tree->profile;
    Matrix by_stack[FIGURE_COUNT] = {0};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        matrix_grow(&by_stack[figure], profile->stacks.all.count, tree->column_count);
    for (RecordId record = 0; record < tree->shape.slots.record_count; record++) {
        const StackId stack = profile->records.at[record].stack;
        matrix_add_row(&by_stack[WHOLE], stack, &profile->weights, record);
        if (calltree_keeps(tree, record)) {
            matrix_add_row(&by_stack[KEPT], stack, tree->shape.weights, record);
            matrix_add_row(&by_stack[KEPT_AS_SELF], stack, tree->shape.weights, record);
        }
    }
    KeptCosts *kept = NEW(KeptCosts, 1);
    add_self_parts(kept, &profile->stacks, by_stack, function);
    add_call_parts(kept, tree, by_stack, function);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        matrix_free(&by_stack[figure]);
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
