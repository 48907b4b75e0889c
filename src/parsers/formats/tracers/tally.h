/* An entry of a tracer's aggregation, as DTrace, bpftrace and BCC print them: frames, leaf first,
 * perhaps other keys such as the command, and last a value. The other keys name the thread. */
#ifndef PARSERS_FORMATS_TRACERS_TALLY_H
#define PARSERS_FORMATS_TRACERS_TALLY_H

#include "parsers/shapes/call_path.h"

/* Starts zeroed. */
typedef struct {
    ARRAY(CallFrame) frames;
    Buffer keys;
    Dict lines; /* Those that were frames, since most come again. */
    ARRAY(CallFrame) frame_of_line;
    size_t line_bytes;
    CallPath path;
} Tally;

/* True for a line that holds an integer and nothing else. */
bool tally_parse_value(Text line, double *value);

/* False unless the line has been a frame before. */
bool tally_push_known_frame(Tally *tally, Import *import, Text line);
/* For a line that has not. */
void tally_push_frame(Tally *tally, Import *import, Text line, CallFrame frame);
void tally_add_key(Tally *tally, Text key);
/* Adds the entry to the profile and clears it. */
void tally_commit(Tally *tally, Import *import, MetricId metric, double value);
void tally_clear(Tally *tally);
/* Frees the tally at the end of the input. Frames that still lack a value show a cut. */
void tally_finish(Tally *tally, Import *import);

#endif
