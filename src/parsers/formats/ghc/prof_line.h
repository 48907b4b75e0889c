/* A line of the tree in GHC's time and allocation report. */
#ifndef PARSERS_FORMATS_GHC_PROF_LINE_H
#define PARSERS_FORMATS_GHC_PROF_LINE_H

#include "parsers/core/relay.h"

enum { PROF_TIME, PROF_ALLOC, PROF_COSTS };

/* What the header of the tree says about its lines. */
typedef struct {
    size_t module, span; /* Where these columns start; 0 when there is none. */
    bool is_exact;       /* The lines end in ticks and bytes. */
} ProfColumns;

typedef struct {
    size_t indent; /* Says nothing of the depth when the label is empty. */
    Text label;    /* With the blank after it, unless it is empty. */
    Text origin;   /* The module, its padding and the span. */
    uint64_t entries, exact[PROF_COSTS];
    uint64_t individual[PROF_COSTS], inherited[PROF_COSTS]; /* In thousandths of the total. */
} ProfLine;

ProfColumns prof_columns(Text header);
/* `text` lies in an input's window. */
bool prof_line_parse(Text text, const ProfColumns *columns, ProfLine *line);

/* A relay's producer, whose state is the ProfColumns. It ends before the first line that is not of
 * the tree. */
Produce prof_produce_lines;
/* The result points into the records. */
ProfLine prof_take_line(Text *records);

#endif
