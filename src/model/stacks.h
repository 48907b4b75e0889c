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
} Stack;

typedef ARRAY(Stack) StackArray;

/* What adding to the stacks needs. It lies apart, so that passes over the tree do not load it. */
typedef struct {
    uint32_t depth : 24;
    uint32_t listed_count : 8;
    /* A first child often follows its parent. The next few are a list, newest first; only the
     * rest are hashed. */
    StackId last_listed, next_listed;
    uint32_t record; /* The first record on this stack that has no trace, or NONE. */
} StackLinks;

typedef struct {
    StackArray all;
    ARRAY(StackLinks) links;
    HashIndex index;
} Stacks;

void stacks_init(Stacks *stacks);
void stacks_free(Stacks *stacks);

/* The stack in which `parent` calls `function`, or NONE. */
StackId stacks_find(const Stacks *stacks, StackId parent, FunctionId function);
/* For one that stacks_find() does not know. */
StackId stacks_add(Stacks *stacks, StackId parent, FunctionId function);

/* Frees what finding and adding need, which is twice the size of the stacks themselves. */
void stacks_unlink(Stacks *stacks);
/* Borrows stacks that lack their links, and makes new ones. Release it with stacks_unlink(). */
Stacks stacks_linked(const StackArray *all);

/* Lets stacks_find() work again after the stacks' functions got other ids. */
void stacks_reindex(Stacks *stacks);
/* Like stacks_reindex(), but makes one stack of those that are now equal. Only the flagged ones are
 * compared. Returns each stack's new id, for the caller to free. All stacks forget their records.
 */
StackId *stacks_merge(Stacks *stacks, const bool *may_repeat);

/* Finds or adds. */
static inline StackId stacks_call(Stacks *stacks, StackId parent, FunctionId function)
{
    const StackId known = stacks_find(stacks, parent, function);
    return known != NONE ? known : stacks_add(stacks, parent, function);
}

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
    return stacks->links.at[stack].depth;
}

#endif
