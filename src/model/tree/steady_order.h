/* Keeps siblings in their places while a live profile changes. Two frames of much the same weight
 * would otherwise swap at every update. */
#ifndef MODEL_TREE_STEADY_ORDER_H
#define MODEL_TREE_STEADY_ORDER_H

#include "base/intmap.h"
#include "model/tree/rank.h"

/* Starts zeroed. It knows frames by their names, so it outlasts trees and profiles. */
typedef struct {
    IntMap places;
} SteadyOrder;

/* Takes siblings that are sorted by key, and restores their earlier order, except where one has
 * clearly outgrown another. `family` identifies their parent; `whole` is the root's key. */
void steady_order_apply(SteadyOrder *order, uint32_t family, Ranked *siblings, size_t count,
                        double whole, const Symbols *symbols);
void steady_order_free(SteadyOrder *order);

/* Siblings after so many are too narrow to follow with the eye. */
enum { MOST_STEADY = 32 };

static inline uint32_t steady_name_hash(const Symbols *symbols, FunctionId function)
{
    const Text name = function_name(symbols, function);
    return hash_bytes(name.at, name.length);
}

#endif
