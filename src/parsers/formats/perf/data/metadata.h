/* What a perf.data says of its events and of the machine. A file has it in sections around the
 * records; what perf writes to a pipe has it in the first records. */
#ifndef PARSERS_FORMATS_PERF_DATA_METADATA_H
#define PARSERS_FORMATS_PERF_DATA_METADATA_H

#include "base/dict.h"
#include "base/intmap.h"
#include "parsers/formats/perf/data/fields.h"

/* A sample starts with these words, and any other record ends with some of them. Each has its place
 * among `count` words, or NONE. */
typedef struct {
    uint32_t id, address, task, time, cpu, period;
    uint32_t count;
} FixedWords;

typedef struct {
    struct perf_event_attr attributes;
    FixedWords head, trailer;
    Text name; /* Empty when the file does not give it. */
} DataEvent;

/* Where a tracepoint's field is in a sample's raw data. The size is 0 when unknown. */
typedef struct {
    uint32_t offset, size;
} TraceField;

/* Starts zeroed. Whatever the file does not say stays so. */
typedef struct {
    ARRAY(DataEvent) events;
    IntMap event_of_id;

    Text host, release, architecture, perf_version, command;
    uint32_t cpu_count;
    uint64_t wall_clock; /* Nanoseconds since 1970, at the start. */
    uint32_t first_task; /* The one that perf started or attached to. */
    bool has_features;   /* Any of the above was given, as perf has done on pipes since 4.14. */
    bool is_system_wide; /* Every task was watched. */
    bool is_directory;   /* Files data.0, data.1... beside this one hold more records. */
    bool is_injected;    /* `perf inject` has added build ids to a pipe. */
    bool has_hardware_trace;
    TraceField switch_state, switch_next; /* prev_state and next_pid of sched:sched_switch. */

    Dict texts; /* Owns all of them, and numbers the paths of `build_ids`. */
    ARRAY(Text) build_ids;
} Metadata;

typedef struct {
    uint64_t offset, size;
} Section;

enum { PIPE_HEADER_SIZE = 16, FEATURE_WORDS = 4 };

/* The start of the file. In the kind that perf writes to a pipe, it ends after `size`. */
typedef struct {
    char magic[8];
    uint64_t size, attribute_size;
    Section attributes, data, event_types;
    uint64_t features[FEATURE_WORDS]; /* A bit for each section that follows the data. */
} FileHeader;

bool header_is_of_directory(const FileHeader *header);

/* False when the file ends before all that its header announces. */
bool metadata_read_file(Metadata *metadata, int fd, uint64_t file_size, const FileHeader *header);
/* Takes what one of perf's own records says. */
void metadata_read_record(Metadata *metadata, const DataRecord *record);
void metadata_free(Metadata *metadata);

/* Raw bytes. Empty also when several builds had the path, as they do in containers. */
Text metadata_build_id(const Metadata *metadata, Text path);

#endif
