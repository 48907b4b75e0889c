/* Chooses the one stack that stands for a stretch of time, such as a column of the screen. */
#ifndef MODEL_TREE_TIMELINE_PICK_H
#define MODEL_TREE_TIMELINE_PICK_H

#include "model/tree/timeline.h"

/* A stretch of time that is cut into equal columns. */
typedef struct {
    double from, to;
    size_t count;
} TimeColumns;

static inline bool time_columns_equal(TimeColumns a, TimeColumns b)
{
    return a.from == b.from && a.to == b.to && a.count == b.count;
}

typedef enum { PICK_ALL, PICK_WORK /* Takes idle time for a gap. */ } PickScope;

/* The memory that picking needs, which is as large as the timeline's tree. */
typedef struct StackPicker StackPicker;

StackPicker *stack_picker_new(const Timeline *timeline);
void stack_picker_free(StackPicker *picker);

/* Writes a slice for each column, or NULL for a gap. The slice's first row is the frame that weighs
 * most in the column, its second row is what weighs most beneath that, and so on. */
void timeline_pick(StackPicker *picker, const Lane *lane, TimeColumns columns, PickScope scope,
                   const Slice **picks);

#endif
