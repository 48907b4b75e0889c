/* An entry of a tracer's aggregation, as DTrace, bpftrace and BCC print them: frames, leaf first,
 * perhaps other keys such as the command, and last a value. The other keys name the thread. */
#ifndef PARSERS_FORMATS_TRACERS_TALLY_H
#define PARSERS_FORMATS_TRACERS_TALLY_H

#include "parsers/shapes/call_path.h"

/* Starts zeroed. */
typedef struct {
    ARRAY(CallFrame) frames;
    Buffer keys;
    Dict lines; /* A cache of the lines that were frames, since most come again. */
    ARRAY(CallFrame) frame_of_line;
    size_t line_bytes;
    CallPath path;
} Tally;

/* True for a line that holds an integer and nothing else. */
bool tally_parse_value(Text line, double *value);

/* Pushes the frame of a line that is in the cache. False for any other line. */
bool tally_push_known_frame(Tally *tally, Import *import, Text line);
/* Pushes a frame, and adds its line to the cache. */
void tally_push_frame(Tally *tally, Import *import, Text line, CallFrame frame);
void tally_add_key(Tally *tally, Text key);
/* Adds the entry to the profile and clears it. */
void tally_commit(Tally *tally, Import *import, MetricId metric, double value);
void tally_clear(Tally *tally);
/* Frees the tally at the end of the input. If frames still lack their value, the file was cut
 * short. */
void tally_finish(Tally *tally, Import *import);

#endif
