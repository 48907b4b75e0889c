/* A line of the tree in GHC's time and allocation report. */
#ifndef PARSERS_FORMATS_GHC_PROF_LINE_H
#define PARSERS_FORMATS_GHC_PROF_LINE_H

#include "parsers/input/input.h"

enum { PROF_TIME, PROF_ALLOC, PROF_COSTS };

typedef struct {
    size_t indent;
    Text label, origin; /* The label and a blank; then the module, its padding and the span. */
    uint64_t entries, individual[PROF_COSTS], inherited[PROF_COSTS], exact[PROF_COSTS];
} ProfLine;

/* `text` lies in an input's window. With `is_exact`, it ends in ticks and bytes. */
bool prof_line_parse(Text text, bool is_exact, ProfLine *line);

#endif
