/* Takes a sample apart. Its event's attributes say which fields it has. */
#ifndef PARSERS_FORMATS_PERF_DATA_SAMPLE_H
#define PARSERS_FORMATS_PERF_DATA_SAMPLE_H

#include "parsers/formats/perf/data/metadata.h"

/* What every record of the kernel's can say of itself. Ids are NONE, and the time 0, if it does
 * not. */
typedef struct {
    uint32_t event; /* An index of the metadata's events. */
    uint32_t pid, tid, cpu;
    uint64_t time;
} Stamp;

/* The texts are arrays of words within the record, and empty where it lacks them. */
typedef struct {
    Stamp stamp;
    const struct perf_event_attr *attributes;
    unsigned cpu_mode;
    uint64_t address, period;
    Text counters; /* Of the event's group, each `counter_size` bytes long. */
    size_t counter_size, counter_id_word;
    Text chain, raw, branches;
    uint64_t registers_abi;
    Text registers, stack;
} DataSample;

enum { WORDS_PER_BRANCH = 3 };

Stamp record_stamp(const Metadata *metadata, const DataRecord *record);
uint64_t record_time(const Metadata *metadata, const DataRecord *record);
/* False when its event is unknown, or the record is too short for its fields. */
bool sample_parse(const Metadata *metadata, const DataRecord *record, DataSample *sample);

#endif
