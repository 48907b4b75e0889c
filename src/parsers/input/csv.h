/* The fields of one line of CSV. */
#ifndef PARSERS_INPUT_CSV_H
#define PARSERS_INPUT_CSV_H

#include "base/text.h"

/* Starts zeroed but for the separator. */
typedef struct {
    char separator;
    ARRAY(Text) fields; /* Unquoted and trimmed; valid until the next line is split. */
    Buffer text;
} Csv;

/* The first comma, semicolon or tab of a header, or a comma. */
char csv_separator(Text header);
/* Blanks may come before an opening quote. False when a quote stays open. */
bool csv_split(Csv *csv, Text line);
/* Empty when the line has no such field, as for NONE. */
Text csv_field(const Csv *csv, size_t index);
/* The index of the field that is this text, or NONE. */
uint32_t csv_find(const Csv *csv, const char *text);
/* Takes a decimal comma too, unless commas separate the fields. */
bool csv_number(Csv *csv, size_t index, double *value);
void csv_free(Csv *csv);

#endif
