/* Writes JSON through jansson, with large arrays element by element. */
#ifndef REPORT_JSON_WRITER_H
#define REPORT_JSON_WRITER_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

/* A string from a profile's bytes. */
json_t *json_from_text(Text text);
/* An integer when the value is whole. */
json_t *json_from_value(double value);

/* Writes `before` as it is and then the value, which it releases. Only ASCII is written, so no
 * control character of a profile reaches a terminal. */
void json_write(FILE *out, const char *before, json_t *value);

#endif
