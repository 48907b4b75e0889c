/* The line with which `perf script` starts a sample. -F can leave out any of its fields:
 *
 *     COMMAND PID/TID [CPU] MISC DATE CLOCK TIME: PERIOD EVENT: DETAILS ADDRESS SYMBOL (DSO)
 *
 * The command may hold blanks, digits and colons, so the fields are found from the time or the
 * event outwards, and bare numbers are told apart by the widths that perf pads them to. */
#ifndef PARSERS_FORMATS_PERF_PERF_HEADER_H
#define PARSERS_FORMATS_PERF_PERF_HEADER_H

#include "base/text.h"

enum {
    PERF_IDS = 1 << 0,
    PERF_TIME = 1 << 1,
    PERF_PERIOD = 1 << 2,
    PERF_EVENT = 1 << 3,
    PERF_FRAME = 1 << 4,
};

/* The width to which perf pads an address. */
enum { PERF_ADDRESS_WIDTH = 16 };

typedef struct {
    unsigned fields; /* Which of the above are present. */
    Text command, ids, cpu, event;
    Text task;   /* The stretch of the line that holds the command, the ids and the CPU. */
    double time; /* Nanoseconds. */
    uint64_t period;
    Text frame;   /* From the address to the DSO, where a sample has no call chain. */
    Text details; /* All that follows the event, or the time. */
} PerfHeader;

/* Any line parses; what is no field is taken as the command. */
PerfHeader perf_header_parse(Text line);

#endif
