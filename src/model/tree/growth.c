#include "model/tree/growth.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>

/* A straight line has a correlation of 1 with time, and a buffer that doubles as it fills 0.9. */
static const double least_correlation = 0.85;
/* The last of those doublings makes half of the rise. No one step may make much more. */
static const double largest_step_share = 0.6;

/* The sums from which a correlation follows. */
typedef struct {
    double count, x, y, xx, yy, xy;
} Sums;

static void add_point(Sums *sums, double x, double y)
{
    sums->count++;
    sums->x += x;
    sums->y += y;
    sums->xx += x * x;
    sums->yy += y * y;
    sums->xy += x * y;
}

static double correlation(const Sums *s)
{
    return (s->count * s->xy - s->x * s->y) /
           sqrt((s->count * s->xx - s->x * s->x) * (s->count * s->yy - s->y * s->y));
}

/* False when the level is above the middle of this rise before it or again after a fall, or stays
 * near the top for longer than the rise took. */
static bool stands_alone(const Reading *readings, size_t count, size_t first, size_t top)
{
    const double middle = (readings[first].level + readings[top].level) / 2;
    size_t fall = top;
    while (fall + 1 < count && readings[fall + 1].level > middle)
        fall++;
    for (size_t i = 0; i < count; i++) {
        if ((i < first || i > fall) && readings[i].level > middle)
            return false;
    }
    while (readings[fall].level < (middle + readings[top].level) / 2)
        fall--;
    return readings[fall].time - readings[top].time <= readings[top].time - readings[first].time;
}

Growth growth_find(const Reading *readings, size_t count, size_t enough_steps)
{
    /* A few snapshots, such as Go's profiles taken by hand, have room for only a few steps. */
    enum { FEWEST_STEPS = 2 };
    const size_t steps_needed = CLAMP(count / 2, (size_t)FEWEST_STEPS, enough_steps);
    size_t top = 0;
    for (size_t i = 1; i < count; i++)
        top = readings[i].level > readings[top].level ? i : top;

    Growth best = {0};
    Sums sums = {.count = 1}; /* The top is the origin. */
    size_t steps = 0;
    double largest_step = 0;
    for (size_t first = top; first--;) {
        const double step = readings[first + 1].level - readings[first].level;
        const double rise = readings[top].level - readings[first].level;
        steps += step > 0;
        largest_step = fmax(largest_step, step);
        add_point(&sums, readings[first].time - readings[top].time, -rise);
        if (rise > best.bytes && steps >= steps_needed &&
            largest_step <= rise * largest_step_share && correlation(&sums) >= least_correlation &&
            stands_alone(readings, count, first, top))
            best = (Growth){rise, readings[first].time, readings[top].time};
    }
    return best;
}
