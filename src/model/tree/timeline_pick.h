/* Chooses the one stack that stands for a stretch of time, such as a column of the screen. */
#ifndef MODEL_TREE_TIMELINE_PICK_H
#define MODEL_TREE_TIMELINE_PICK_H

#include "model/tree/timeline.h"

/* Cuts the time from `from` to `to` into `count` equal columns, and writes a slice for each, or
 * NULL for a gap. The slice's first row is the frame that weighs most in the column, its second row
 * is what weighs most beneath that, and so on. */
void timeline_pick(const Timeline *timeline, double from, double to, size_t count,
                   const Slice **picks);

#endif
