/* Turns the call chains of `perf script` into stacks. Nearly all of a file is frame lines that
 * were seen before, so each is parsed once, and a chain that ends as its thread's previous one did
 * is read only as far as they differ. */
#ifndef PARSERS_NATIVE_PERF_CHAIN_H
#define PARSERS_NATIVE_PERF_CHAIN_H

#include "parsers/core/import.h"

typedef struct {
    uint64_t address;
    FunctionId function;
    bool has_dso;
    bool lacks_module;
} PerfFrame;

typedef struct {
    size_t tail; /* The length of the chain's text from this frame's line on. */
    uint64_t address;
    StackId stack;
} PerfLevel;

typedef struct {
    Buffer text; /* It lies at the end of its capacity, so that a shared tail need not move. */
    ARRAY(PerfLevel) levels; /* Outermost first. */
} PerfRecent;

enum { PERF_RECENT_THREADS = 64 };

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    ARRAY(PerfFrame) frames; /* Gathered by perf_chain_push(), leaf first. */

    ARRAY(struct PerfMemo) memos; /* A hash table of the lines that have been parsed. */
    size_t memos_used;
    ARRAY(struct PerfLine) lines; /* Of the chain being taken, outermost first. */
    IdArray located;              /* For each function, the same with its source file. */
    PerfRecent recent[PERF_RECENT_THREADS];
} PerfChain;

/* Consumes a whole chain and the blank line after it, if the window holds one in perf's plain
 * layout. Otherwise it returns NONE, and the chain is to be gathered line by line. */
StackId perf_chain_take(PerfChain *chain);

/* False when the line is no frame. */
bool perf_chain_push(PerfChain *chain, Text text);
/* The same, but only for a line that has been a frame before, which costs no parsing. */
bool perf_chain_push_known(PerfChain *chain, Text text);
/* Gives the latest frame's function a source file, if this is the first word on it. */
void perf_chain_locate(PerfChain *chain, StringId file, uint32_t line);
/* The stack of the gathered frames, which it drops. */
StackId perf_chain_finish(PerfChain *chain);

void perf_chain_free(PerfChain *chain);

#endif
