/* The one order of every list: heaviest first, and equals by name. */
#ifndef MODEL_TREE_RANK_H
#define MODEL_TREE_RANK_H

#include "model/symbols.h"

typedef struct {
    double key, second_key;
    FunctionId function;
    uint32_t id; /* The caller's own: a function, a frame or a thread. */
} Ranked;

/* Negative when `a` comes first. */
int rank_compare(const Ranked *a, const Ranked *b, const Symbols *symbols);

/* Sorts the entries, whose keys are not negative, and writes their ids in that order. The
 * entries are used up. */
void rank(Ranked *entries, size_t count, const Symbols *symbols, uint32_t *ids);
/* The same by `key` alone. Ties keep their order. */
void rank_stably(Ranked *entries, size_t count, uint32_t *ids);

#endif
