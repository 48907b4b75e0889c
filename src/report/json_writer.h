/* Writes JSON through jansson, with large arrays element by element. Only ASCII is written, so no
 * control character of a profile reaches a terminal. */
#ifndef REPORT_JSON_WRITER_H
#define REPORT_JSON_WRITER_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

/* A string from a profile's bytes. */
json_t *json_from_text(Text text);
/* An integer when the value is whole. */
json_t *json_from_value(double value);

/* Each adds `before` as it is and then the value, which it releases. */
void json_write(FILE *out, const char *before, json_t *value);
void json_append(Buffer *into, const char *before, json_t *value);

/* Like appending json_from_value(), but whole numbers cost no allocation or printf. */
void json_append_value(Buffer *into, const char *before, double value);

#endif
