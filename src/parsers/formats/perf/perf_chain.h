/* Turns the call chains of `perf script` into stacks. Nearly all of a file is frame lines that
 * were seen before, so each is parsed once, and a chain that ends as its thread's previous one did
 * is read only as far as they differ. */
#ifndef PARSERS_FORMATS_PERF_PERF_CHAIN_H
#define PARSERS_FORMATS_PERF_PERF_CHAIN_H

#include "parsers/formats/perf/perf_modules.h"
#include "parsers/shapes/call_path.h"
#include "parsers/symbols/function_files.h"

/* Threads take turns, so each has its previous chain in a lane of its own, or nearly. */
enum { PERF_LANES = 64 };

/* What a frame's line says. */
typedef struct {
    uint64_t address;
    uint32_t symbol; /* An index into PerfChain.symbols. */
    bool has_dso;
    bool is_marked_inlined;
} PerfFrame;

/* A frame with what -F +srcline says beneath it. */
typedef struct {
    PerfFrame frame;
    StringId file;
    uint32_t line;
} PerfSourceFrame;

typedef struct {
    CallPath path;             /* A level's position is the length of the text from its line on. */
    ARRAY(uint64_t) addresses; /* Of each level. */
} PerfLane;

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    ARRAY(PerfSourceFrame) frames; /* Gathered by perf_chain_push(), leaf first. */

    ARRAY(struct PerfMemo) memos; /* A hash table of the lines that have been parsed. */
    size_t memos_used;
    ARRAY(struct PerfSymbol) symbols;
    ARRAY(Function) descriptions; /* Of the symbols. They lie apart, as they are seldom needed. */
    IntMap symbol_index;
    PerfModules modules;
    FunctionFiles files;
    ARRAY(uint64_t) keys; /* Of the lines of the expected chains. */
    size_t keys_taken;
    ARRAY(PerfFrame) taken; /* Of the chain being taken, leaf first. */
    PerfLane lanes[PERF_LANES];
    PerfLane gathered;
} PerfChain;

/* A chain, as it differs from the previous one of its lane. */
typedef struct {
    const char *text;        /* Its first lines, which are all frames. */
    const uint32_t *lengths; /* Of each of those, without its newline. */
    size_t line_count;
    size_t shared; /* The length of the text after them, which both chains end in. */
    uint32_t lane;
} PerfChainChange;

/* Each chain is first expected, which starts fetching from memory what taking it will look up.
 * Chains are then taken in the same order. */
void perf_chain_expect(PerfChain *chain, const PerfChainChange *change);
CallPath *perf_chain_take(PerfChain *chain, const PerfChainChange *change);

/* False when the line is no frame. */
bool perf_chain_push(PerfChain *chain, Text text);
/* The same, but only for a line that has been a frame before, which costs no parsing. */
bool perf_chain_push_known(PerfChain *chain, Text text);
/* The path of the gathered frames, which it drops. */
CallPath *perf_chain_finish(PerfChain *chain);
/* True when the outermost gathered frame has always had a caller, and is not the kernel's. */
bool perf_chain_lacks_usual_callers(const PerfChain *chain);

void perf_chain_free(PerfChain *chain);

#endif
