/* Takes frames out of stacks. What a removed frame called is adopted by the frame that stands in
 * for it, where it may meet a sibling of the same function and merge with it. All other stacks
 * keep their ids, so this costs little more than a copy. */
#ifndef MODEL_QUERY_SPLICE_H
#define MODEL_QUERY_SPLICE_H

#include "model/stacks.h"

typedef struct {
    StackArray stacks; /* Those that were removed or merged remain, but nothing leads to them. */
    StackId *image;    /* What each of the original stacks became. */
} Spliced;

/* Removes the frames of the functions flagged in `hidden`, which may be NULL. With `flattens`, a
 * call back into a function that is on the stack returns to that frame: a;b;a;c becomes a;c. Self
 * values then stay, and no call appears that was never made. The caller frees both arrays. */
Spliced splice_frames(const Stacks *stacks, const bool *hidden, bool flattens,
                      size_t function_count);

#endif
