/* Turns a chunk's constants into the profile's stacks and threads, each once and on demand. */
#ifndef PARSERS_FORMATS_JFR_TRACES_H
#define PARSERS_FORMATS_JFR_TRACES_H

#include "parsers/formats/jfr/chunk.h"

typedef struct {
    StackId stack;
    Place leaf; /* Its line is 0 when unknown. */
} Trace;

typedef struct {
    Chunk *chunk;
    ARRAY(Trace) all;
    /* For each constant, or NONE. */
    uint32_t *trace_of;
    FunctionId *function_of;
    LabelSetId *thread_of;
    IdArray frames;
    Buffer class_name, name, file;
} Traces;

Traces traces_start(Chunk *chunk);
void traces_free(Traces *traces);

/* ROOT for a null or missing trace. */
Trace traces_get(Traces *traces, const Slot *stack_trace);
LabelSetId traces_thread(Traces *traces, const Slot *thread);

#endif
