/* Takes a recording's records from the source, puts them in order and has them replayed. It is the
 * producer of a relay (core/relay.h), whose records are the replay's messages. */
#ifndef PARSERS_FORMATS_PERF_DATA_READER_H
#define PARSERS_FORMATS_PERF_DATA_READER_H

#include "parsers/core/relay.h"
#include "parsers/formats/perf/data/order.h"
#include "parsers/formats/perf/data/replay.h"
#include "parsers/formats/perf/data/source.h"

typedef struct {
    _Alignas(CACHE_LINE) Metadata metadata;
    Source source;
    Replay *replay;
    bool has_data; /* It has met a sample, a switch or a hardware trace. */

    /* The rest is private. */
    Order order;
    Buffer messages;
    bool has_rounds, is_within_round;
    enum { READER_READING, READER_FLUSHING, READER_FINISHED } state;
} Reader;

/* Reads up to the first data, by when a pipe has described its events too. The reader must not
 * move afterwards. */
void reader_open(Reader *reader, Input *input);
Produce reader_produce;
/* Says whether the recording was cut short or damaged. */
void reader_report_end(const Reader *reader, Import *import);
void reader_close(Reader *reader);

#endif
