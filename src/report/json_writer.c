#include "report/json_writer.h"

#include "base/unicode.h"
#include "report/units.h"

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
    return is_whole_value(value) ? json_integer((json_int_t)value) : json_real(value);
}

static int append_part(const char *part, size_t length, void *into)
{
    buffer_append(into, (Text){part, length});
    return 0;
}

void json_append(Buffer *into, const char *before, json_t *value)
{
    enum { EXACT_DIGITS = 15 };
    buffer_append(into, text_of(before));
    json_dump_callback(value, append_part, into,
                       JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(EXACT_DIGITS));
    json_decref(value);
}

void json_append_value(Buffer *into, const char *before, double value)
{
    if (!is_whole_value(value)) {
        json_append(into, before, json_real(value));
        return;
    }
    const Human digits = exact_value(value);
    buffer_append(into, text_of(before));
    buffer_append(into, text_of(digits.text));
}

void json_write(FILE *out, const char *before, json_t *value)
{
    Buffer text = {0};
    json_append(&text, before, value);
    fwrite(text.at, 1, text.count, out);
    ARRAY_FREE(&text);
}
