/* Folds the straight chains of a thread's stacks, as they are in an icicle of the time on screen.
 * A row of a stack is one frame. A line is one row, or all the rows of a chain. */
#ifndef MODEL_TREE_TIMELINE_FOLD_H
#define MODEL_TREE_TIMELINE_FOLD_H

#include "model/tree/timeline.h"

/* A chain, by its outermost and innermost frames. */
typedef struct {
    NodeId first, last;
} NodeChain;

/* Starts zeroed, which folds nothing. */
typedef struct {
    uint32_t *lines_down_to; /* By node: how many lines its stack takes. */
    ARRAY(NodeChain) opened; /* These keep a line for each frame. */
} TimelineFold;

/* Folds by the shown lane's weights between two times. The timeline must not be inverted. */
void timeline_fold(TimelineFold *fold, const Timeline *timeline, double from, double to);
/* Keeps only `opened`. */
void timeline_unfold(TimelineFold *fold);

uint32_t fold_line_count(const TimelineFold *fold, const Timeline *timeline, NodeId stack);
/* The line of one of a stack's rows. */
uint32_t fold_line_of(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                      uint32_t row);
/* The last of a stack's rows in a line. Beneath the stack, that is its depth or more. */
uint32_t fold_last_row(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                       uint32_t line);
/* The first of its rows in a line that it has. */
uint32_t fold_first_row(const TimelineFold *fold, const Timeline *timeline, NodeId stack,
                        uint32_t line);

#endif
