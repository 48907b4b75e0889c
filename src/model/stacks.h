/* Call stacks that share their prefixes: each is its caller's stack plus one function. A parent
 * comes before its children, so a plain loop visits a tree of any depth. */
#ifndef MODEL_STACKS_H
#define MODEL_STACKS_H

#include "model/symbols.h"

typedef uint32_t StackId;

/* The empty stack. It has no parent and no function. */
enum { ROOT = 0 };

typedef struct {
    StackId parent;
    FunctionId function;
    uint32_t depth : 24;
    uint32_t listed_count : 8;
    /* A stack's first few children are a list, newest first; only the rest are hashed. */
    StackId last_listed, next_listed;
    uint32_t record; /* The profile's latest record on this stack, or NONE. */
} Stack;

typedef struct {
    ARRAY(Stack) all;
    HashIndex index;
} Stacks;

void stacks_init(Stacks *stacks);
/* The same stacks under the same ids. */
void stacks_init_copy(Stacks *stacks, const Stacks *original);
void stacks_free(Stacks *stacks);

/* Finds or adds the stack in which `parent` calls `function`. */
StackId stacks_call(Stacks *stacks, StackId parent, FunctionId function);

static inline StackId stack_parent(const Stacks *stacks, StackId stack)
{
    return stacks->all.at[stack].parent;
}

static inline FunctionId stack_function(const Stacks *stacks, StackId stack)
{
    return stacks->all.at[stack].function;
}

static inline uint32_t stack_depth(const Stacks *stacks, StackId stack)
{
    return stacks->all.at[stack].depth;
}

#endif
