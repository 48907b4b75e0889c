/* Turns a chunk's constants into the profile's traces and labels, each once and on demand. */
#ifndef PARSERS_FORMATS_JFR_TRACES_H
#define PARSERS_FORMATS_JFR_TRACES_H

#include "parsers/formats/jfr/chunk.h"

typedef struct {
    Chunk *chunk;
    IntMap *thread_of_name; /* The id of the first thread that had each name, in any chunk. */
    /* For each constant, or NONE. */
    TraceId *trace_of;
    FunctionId *function_of;
    LabelSetId *thread_of;
    ARRAY(struct JfrFrame) frames;
    IdArray locations;
    Buffer class_name, name, file;
} Traces;

Traces traces_start(Chunk *chunk, IntMap *thread_of_name);
void traces_free(Traces *traces);

/* NO_TRACE for a null or missing trace. */
TraceId traces_get(Traces *traces, const Slot *stack_trace);
/* Sets the import's labels to the event's thread, and the class that it allocated if any. */
void traces_label(Traces *traces, const Object *event);
/* Adds the label `resource`: the lock's class, the host or the path in this field of a wait. */
void traces_label_resource(Traces *traces, const Object *event, FieldName field);
/* "(GC pause)", and beneath it the event's name and cause as far as it has them. */
TraceId traces_of_collection(Traces *traces, const Object *event);

#endif
