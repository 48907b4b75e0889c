/* Plays the kernel's records in order of time, and adds their samples to the profile. */
#ifndef PARSERS_FORMATS_PERF_DATA_REPLAY_H
#define PARSERS_FORMATS_PERF_DATA_REPLAY_H

#include "parsers/core/import.h"
#include "parsers/formats/perf/data/metadata.h"
#include "parsers/symbols/elf_file.h"

typedef struct Replay Replay;

/* The metadata may still grow. */
Replay *replay_new(Import *import, const Metadata *metadata, FileTimes recorded);
void replay_records(Replay *replay, const DataRecord *records, size_t count);
/* Adds the recording's facts, and warns of what is missing. */
void replay_finish(Replay *replay);
void replay_free(Replay *replay);

/* True when perf started a program, and no record has said that it ended. */
bool replay_program_runs(const Replay *replay);

#endif
