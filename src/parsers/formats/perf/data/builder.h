/* Builds the profile from the replay's messages. */
#ifndef PARSERS_FORMATS_PERF_DATA_BUILDER_H
#define PARSERS_FORMATS_PERF_DATA_BUILDER_H

#include "parsers/formats/perf/data/names.h"
#include "parsers/formats/perf/perf_events.h"

/* Starts zeroed, but for `import`, `names.import` and `events.import`. */
typedef struct {
    Import *import;
    Names names;
    PerfEvents events;
    IdArray event_ids; /* The PerfEventId of each event that was announced. */
    ARRAY(struct Thread) threads;
    size_t messages_taken;
} Builder;

void builder_take(Builder *builder, Text messages);
void builder_free(Builder *builder);

#endif
