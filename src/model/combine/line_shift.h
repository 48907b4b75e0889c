/* Renumbers a base's lines to where they stand in the newer source, so that one row has a line's
 * cost before and after. The sources are not at hand, so this goes by where functions are defined
 * and by the pattern of the lines that ran. It allows for one edit within each function. */
#ifndef MODEL_COMBINE_LINE_SHIFT_H
#define MODEL_COMBINE_LINE_SHIFT_H

#include "model/profile.h"

/* The lines from `split` on moved by `later`, and those before it by `earlier`. */
typedef struct {
    int32_t earlier, later;
    uint32_t split;
} LineShift;

/* A shift for each function of the base, for the caller to free. `counterparts` has what each is
 * in `profile`, or NONE. */
LineShift *line_shifts_find(const Profile *profile, const Profile *base,
                            const FunctionId *counterparts);

/* For a line of the function's own file. */
static inline uint32_t line_shifted(LineShift shift, uint32_t line)
{
    const int64_t moved = (int64_t)line + (line < shift.split ? shift.earlier : shift.later);
    return line && moved > 0 && moved < NONE ? (uint32_t)moved : line;
}

#endif
