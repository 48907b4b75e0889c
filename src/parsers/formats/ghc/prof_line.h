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

/* A record is this, and then the line's names: its label with the blank after it, its module, that
 * one's padding and its span. Together they identify the cost centre. */
typedef struct {
    size_t indent; /* Says nothing of the depth when the label is empty. */
    size_t label_length, names_length;
    uint64_t entries, exact[PROF_COSTS];
    uint64_t individual[PROF_COSTS], inherited[PROF_COSTS]; /* In thousandths of the total. */
} ProfLine;

ProfColumns prof_columns(Text header);
/* Appends a record, or returns false if the line is not of the tree. `text` lies in an input's
 * window. */
bool prof_add_line(Buffer *records, Text text, const ProfColumns *columns);

/* A relay's producer, whose state is the ProfColumns. It ends before the first line that is not of
 * the tree. */
Produce prof_produce_lines;

/* The line and its names point into the records. */
static inline const ProfLine *prof_take_line(Text *records, Text *names)
{
    const ProfLine *line = RECORD_TAKE(records, ProfLine);
    *names = (Text){record_take(records, line->names_length), line->names_length};
    return line;
}

#endif
