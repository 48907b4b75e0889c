/* Private to the outline: callers within a deep recursion. There, nearly all of a frame's items go
 * on to the same caller at every level, and moving each of them along would take quadratic time. */
#ifndef MODEL_TREE_OUTLINE_RECURSION_H
#define MODEL_TREE_OUTLINE_RECURSION_H

#include "model/tree/outline_expand.h"

bool outline_is_in_recursion(const Outline *outline, FrameId frame);
/* Expands the frame, and its descendants along its longest stack for as long as that has company.
 */
void outline_expand_recursion(Outline *outline, FrameId frame);

#endif
