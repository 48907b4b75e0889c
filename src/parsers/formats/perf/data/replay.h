/* Plays the kernel's records in order of time, and tells the builder what their samples mean. */
#ifndef PARSERS_FORMATS_PERF_DATA_REPLAY_H
#define PARSERS_FORMATS_PERF_DATA_REPLAY_H

#include "parsers/formats/perf/data/names.h"

typedef struct Replay Replay;

/* So many records are best played at once. */
enum { REPLAY_BATCH = 128 };

/* The metadata may still grow. */
Replay *replay_new(Buffer *messages, const Metadata *metadata, FileTimes recorded);
void replay_records(Replay *replay, const DataRecord *records, size_t count);
/* After the last record. */
void replay_finish(Replay *replay);
/* Once the builder is done too, this adds the recording's facts and warns of what is missing. */
void replay_report(const Replay *replay, const Names *names);
void replay_free(Replay *replay);

/* True when perf started a program, and no record has said that it ended. */
bool replay_program_runs(const Replay *replay);
/* Of those that it has announced. */
size_t replay_binary_count(const Replay *replay);

#endif
