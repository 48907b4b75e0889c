/* How a view keeps its place when a new tree replaces the old one. */
#ifndef TUI_RENAMING_H
#define TUI_RENAMING_H

#include "model/symbols.h"

/* Turns the function ids of one tree into those of the next. */
typedef struct {
    const FunctionId *successor; /* NULL when the tree is the same. */
    size_t count;
} Renaming;

static inline FunctionId renamed(Renaming renaming, FunctionId function)
{
    if (!renaming.successor)
        return function;
    return function < renaming.count ? renaming.successor[function] : NONE;
}

static inline void rename_all(Renaming renaming, IdArray *functions)
{
    ARRAY_EACH (function, functions)
        *function = renamed(renaming, *function);
}

#endif
