/* The boxes of a flame graph: a tree in which each value includes those of the children. What the
 * children leave over is the parent's own, as are any children that were too small to be listed. */
#ifndef PARSERS_SHAPES_BOXES_H
#define PARSERS_SHAPES_BOXES_H

#include "parsers/core/import.h"

typedef struct {
    uint32_t parent;     /* An earlier box, or NONE. */
    FunctionId function; /* NONE for a box that is no frame, such as "all". */
    uint32_t line;       /* That was being executed; 0 when unknown. */
    double value;
} FlameBox;

/* Starts zeroed; free with ARRAY_FREE. */
typedef ARRAY(FlameBox) FlameBoxes;

/* The box of a frame that is named as in folded stacks, with neither a parent nor a value. */
FlameBox boxes_named(Import *import, Text name, bool is_in_kernel);

/* Adds the boxes' own costs to the profile. If rounding makes children exceed their parent, they
 * are scaled to fit. With `children_are_callers`, the stacks are turned round. */
void boxes_import(FlameBoxes *boxes, Import *import, MetricId metric, bool children_are_callers);

#endif
