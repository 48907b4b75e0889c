/* Writes perf.data for tests, record by record, so that they need neither perf nor permission to
 * profile. All that these functions return is freed when the test ends. */
#ifndef TESTS_SUPPORT_RECORDING_H
#define TESTS_SUPPORT_RECORDING_H

#include "parsers/formats/perf/data/fields.h"
#include "support/fixture.h"

#define USUAL_LAYOUT                                                                \
    (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
     PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

/* An array of 64-bit words, as bytes. */
#define WORDS(...) \
    ((Text){(const char *)(const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__})})
#define USER_CHAIN(...) WORDS((uint64_t)PERF_CONTEXT_USER, __VA_ARGS__)
#define KERNEL_CHAIN(...) WORDS((uint64_t)PERF_CONTEXT_KERNEL, __VA_ARGS__)

enum { TAPE_EVENTS = 4, TAPE_FEATURES = 32, FIRST_EVENT_ID = 500 };

typedef struct {
    /* What the next record says of itself. Each record moves the time on by 1. */
    uint32_t event, pid, tid, cpu;
    uint64_t time;

    struct perf_event_attr events[TAPE_EVENTS];
    const char *names[TAPE_EVENTS];
    uint32_t event_count;
    Buffer records;
    Buffer features[TAPE_FEATURES];
} Tape;

/* It has one event, `cpu-clock`, and stands in thread 7 of process 7. */
Tape *tape_new(void);
/* The event has the usual layout, which the caller may change. */
struct perf_event_attr *tape_event(Tape *tape, const char *name, uint32_t type, uint64_t config);

/* Pads the body, and adds the stamp to a record of the kernel's. */
void tape_record(Tape *tape, uint32_t type, unsigned misc, Text body);
void tape_command(Tape *tape, const char *name);
/* Without an inode it is a PERF_RECORD_MMAP. "[kernel..." and a .ko are mapped in the kernel. */
void tape_map(Tape *tape, const char *path, uint64_t start, uint64_t length, uint64_t offset,
              uint64_t inode);
/* The tape goes on in the child. */
void tape_fork(Tape *tape, uint32_t pid, uint32_t tid);
void tape_exit(Tape *tape);
void tape_round(Tape *tape);

/* Whatever the event's layout has no place for is left out. */
typedef struct {
    uint64_t address; /* The first of the chain, unless given. */
    uint64_t period;
    Text counters, chain, raw, branches, registers, stack;
} TapeSample;

void tape_sample(Tape *tape, TapeSample sample);
/* A sample in the user's code with a period of 1. */
void tape_tick(Tape *tape, uint64_t address);

void tape_string_feature(Tape *tape, unsigned feature, const char *string);
void tape_build_id(Tape *tape, const char *path, Text build_id);

Text tape_as_file(const Tape *tape);
Text tape_as_pipe(const Tape *tape);
Profile *tape_load(const Tape *tape);
/* Returns the path, as scratch_file() does. */
const char *scratch_bytes(const char *name, Text bytes);

#endif
