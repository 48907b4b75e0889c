/* Elapsed time, for deadlines. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <limits.h>
#include <stdint.h>
#include <time.h>

#define NEVER INT64_MAX

static inline int64_t clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline int64_t clock_after(double seconds)
{
    return clock_milliseconds() + (int64_t)(seconds * 1000);
}

/* The time-out with which poll() sleeps until a deadline. */
static inline int clock_timeout(int64_t deadline)
{
    const int64_t left = deadline - clock_milliseconds();
    return deadline == NEVER ? -1 : left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
}

#endif
