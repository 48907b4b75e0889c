/* Tells a leak from the other things that a level does: a step, a spike, a sawtooth, noise, or a
 * cache that fills and then stays full. */
#ifndef MODEL_TREE_GROWTH_H
#define MODEL_TREE_GROWTH_H

#include <stddef.h>

typedef struct {
    double time, level;
} Reading;

/* A stretch of steady growth. */
typedef struct {
    double bytes; /* 0 when there is none. */
    double from, to;
} Growth;

/* The largest steady rise that ends at the highest level. The readings are in order of time, and
 * spread over it about evenly. It takes `enough_steps` rises, or fewer among few readings. */
Growth growth_find(const Reading *readings, size_t count, size_t enough_steps);

#endif
