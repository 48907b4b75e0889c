/* Turns the call chains of `perf script` into stacks. Nearly all of a file is frame lines that
 * were seen before, so each is parsed once, and a chain that ends as its thread's previous one did
 * is read only as far as they differ. */
#ifndef PARSERS_FORMATS_PERF_PERF_CHAIN_H
#define PARSERS_FORMATS_PERF_PERF_CHAIN_H

#include "parsers/core/import.h"
#include "parsers/formats/perf/perf_plain.h"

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

typedef ARRAY(PerfLevel) PerfLevels; /* Outermost first. */

/* Starts zeroed, but for `import`. */
typedef struct {
    Import *import;
    ARRAY(PerfFrame) frames; /* Gathered by perf_chain_push(), leaf first. */

    ARRAY(struct PerfMemo) memos; /* A hash table of the lines that have been parsed. */
    size_t memos_used;
    IdArray located;              /* For each function, the same with its source file. */
    PerfLevels lanes[PERF_LANES]; /* Of the chain last taken in each. */
} PerfChain;

/* The stack of a plain sample. NONE if a line is no frame, or if it shares lines with a sample
 * that was passed over; then it is to be gathered line by line. */
StackId perf_chain_take(PerfChain *chain, const PerfSample *sample);
/* Call it for each plain sample that is not taken. */
void perf_chain_pass_over(PerfChain *chain, const PerfSample *sample);
/* Starts to load what taking this sample will need. */
void perf_chain_expect(const PerfChain *chain, const PerfSample *sample);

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
