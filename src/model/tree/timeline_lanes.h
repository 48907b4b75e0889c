/* Sums a thread up in one row, with a cell for each column of time. */
#ifndef MODEL_TREE_TIMELINE_LANES_H
#define MODEL_TREE_TIMELINE_LANES_H

#include "model/tree/timeline_pick.h"

/* Adds to each column's `load` the lane's weight in it, without idle time. */
void lane_add_load(const Lane *lane, TimeColumns columns, double *load);

/* Chooses for each pick the row of its stack that best says what the thread is doing: the deepest
 * frame that it shares with enough neighbours for a name to be read.
 * In an inverted timeline that is always row 0. */
void lane_choose_rows(const Timeline *timeline, const Slice *const *picks, size_t count,
                      uint32_t *rows);

#endif
