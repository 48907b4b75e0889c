/* The fields of a row in gprof's report. Any of them may be blank, so each goes by its form. */
#ifndef PARSERS_FORMATS_GPROF_FIELDS_H
#define PARSERS_FORMATS_GPROF_FIELDS_H

#include "base/text.h"

typedef struct {
    Text name;
    Text file; /* With the line, under -l or --inline-file-names. */
    uint32_t line;
    bool is_one_line; /* Of a function, under -l. */
    uint64_t index;   /* Of its entry in the call graph; 0 when it has none. */
} RowLabel;

/* A word that is a number with a decimal point. */
bool gprof_take_decimal(Text *text, double *value);
/* `5`, `5/20` (of all calls) or `5+3` (and recursive ones); 0 when the column is blank. */
double gprof_take_calls(Text *text);
/* `name (file:line @ address) <cycle 1> [7]`, where all but the name is optional. */
RowLabel gprof_parse_label(Text text);

#endif
