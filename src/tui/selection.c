#include "tui/selection.h"

#include <stdio.h>

void select_function(Selection *selection, Session *session, FunctionId function)
{
    selection->function = function;
    memcpy(selection->costs, table_costs(session_table(session), function),
           session->tree->column_count * sizeof(Cost));
}

void selection_add_costs(Selection *selection, const Outline *outline, FrameId frame)
{
    const Cost *costs = outline_costs(outline, frame);
    for (MetricId column = 0; column < outline->tree->column_count; column++) {
        selection->costs[column].self += costs[column].self;
        selection->costs[column].total += costs[column].total;
    }
}

void select_frame(Selection *selection, const Outline *outline, FrameId frame, bool with_stack)
{
    selection->function = outline_frame(outline, frame)->function;
    /* Callers start beneath the subject, or in a whole tree beneath the first row. */
    const uint32_t callee_depth = outline_frame(outline, ROOT)->function == NONE ? 1 : 0;
    selection->is_caller =
        outline->direction == TO_CALLERS && outline_frame(outline, frame)->depth > callee_depth;
    if (selection->is_caller)
        snprintf(selection->note, sizeof selection->note, "as a caller");
    selection_add_costs(selection, outline, frame);
    for (; with_stack && frame != NONE; frame = outline_frame(outline, frame)->parent) {
        if (outline_frame(outline, frame)->function != NONE)
            ARRAY_PUSH(&selection->stack, outline_frame(outline, frame)->function);
    }
    if (outline->direction == TO_CALLEES)
        ids_reverse(&selection->stack);
}

void selection_note_folded(Selection *selection)
{
    snprintf(selection->note, sizeof selection->note, "%sEnter unfolds",
             selection->is_caller ? "as a caller; " : "");
}
