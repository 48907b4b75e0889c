/* Turns the frames of a folded line into a stack, with the lines that they name. */
#ifndef PARSERS_FORMATS_FOLDED_FOLDED_STACK_H
#define PARSERS_FORMATS_FOLDED_FOLDED_STACK_H

#include "parsers/shapes/call_path.h"

/* Starts zeroed. Lines mostly come sorted, so one comparison with the previous line settles most
 * of a line's frames. */
typedef struct {
    CallPath path; /* A level's position is where its frame ends in `text`. */
    Buffer text;
    ARRAY(CallFrame) frame_of_string;
} FoldedStack;

/* Leaves the result in stack->path. */
void folded_stack_read(FoldedStack *stack, Import *import, Text text);
void folded_stack_free(FoldedStack *stack);

#endif
