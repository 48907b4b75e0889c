/* One thread's samples where the file gives only their instants: each lasts until the next. */
#ifndef PARSERS_SHAPES_TICKS_H
#define PARSERS_SHAPES_TICKS_H

#include "parsers/shapes/links.h"

#include <math.h>

/* Times are nanoseconds. */
typedef struct {
    double time;
    double duration; /* Set by ticks_import(). */
    uint32_t row, order;
} Tick;

typedef ARRAY(Tick) Ticks;

static inline double ticks_nanoseconds(double microseconds)
{
    return rint(microseconds * NANOSECONDS_PER_MICROSECOND);
}

/* What to subtract from a clock that starts at these microseconds. Nanoseconds since 1970 do not
 * fit a double; a smaller clock is left alone, so that the files of one run line up. */
static inline double ticks_origin(double microseconds)
{
    return fabs(ticks_nanoseconds(microseconds)) > 0x1p52 ? floor(microseconds) : 0;
}

/* In any order of time. */
void ticks_add(Ticks *ticks, double time, uint32_t row);
/* Adds them to the current thread's `time` and `samples`. The last lasts until `end`, if that is
 * later. */
void ticks_import(Import *import, Ticks *ticks, Links *links, double end);

#endif
