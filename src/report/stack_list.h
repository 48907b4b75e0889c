/* What the exports of whole stacks share: which stacks to write, and how to spell one. */
#ifndef REPORT_STACK_LIST_H
#define REPORT_STACK_LIST_H

#include "model/tree/calltree.h"

typedef struct {
    uint32_t group; /* A thread, or a set of labels. */
    NodeId node;
    uint32_t row;  /* In `weights`. */
    TraceId trace; /* Only under LIST_BY_TRACE, and only if the node stands for its frames. */
} ListedStack;

/* Each stack of each group once, by group and then depth first. */
typedef struct {
    ARRAY(ListedStack) stacks;
    Matrix weights;
} StackList;

typedef enum {
    LIST_BY_THREAD,
    LIST_BY_LABELS,
    LIST_BY_TRACE, /* Grouped by labels, but a stack is listed for each of its traces. */
} StackGroups;

StackList stack_list_new(const CallTree *tree, StackGroups groups);
void stack_list_free(StackList *list);

/* Appends the bytes that stand for a function in a stack. `number` counts functions from 0, in
 * the order that they are first spelled. */
typedef void SpellFrame(Buffer *into, const void *context, FunctionId function, uint32_t number);

typedef struct {
    size_t start, length;
} Spelling;

/* Starts zeroed but for the first four members. */
typedef struct {
    const CallTree *tree;
    SpellFrame *spell_frame;
    const void *context; /* For `spell_frame`. */
    bool leaf_first;
    IdArray functions; /* By number. */

    /* Private. */
    Buffer frames, stack;
    ARRAY(Spelling) spellings; /* By function. */
    NodeId spelled;            /* The node that `stack` holds. */
    IdArray pending;
} StackWriter;

/* The node's frames, joined; valid until the next call. It is quickest in depth-first order. */
Text stack_writer_text(StackWriter *writer, NodeId node);
void stack_writer_free(StackWriter *writer);

#endif
