#include "report/json_writer.h"

#include "base/unicode.h"

#include <math.h>

json_t *json_from_text(Text text)
{
    Buffer valid = {0};
    unicode_append_valid(&valid, text);
    json_t *string = json_stringn_nocheck(valid.count ? valid.at : "", valid.count);
    ARRAY_FREE(&valid);
    return string;
}

json_t *json_from_value(double value)
{
    const bool is_whole = value == floor(value) && fabs(value) < 0x1p63;
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}

static int write_part(const char *part, size_t length, void *out)
{
    fwrite_unlocked(part, 1, length, out);
    return 0;
}

void json_write(FILE *out, const char *before, json_t *value)
{
    enum { EXACT_DIGITS = 15 };
    fputs(before, out);
    json_dump_callback(value, write_part, out,
                       JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(EXACT_DIGITS));
    json_decref(value);
}
