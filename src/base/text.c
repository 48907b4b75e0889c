#include "base/text.h"

#include "base/scan.h"

const char *text_find(Text text, const char *needle)
{
    return text.length ? memmem(text.at, text.length, needle, strlen(needle)) : NULL;
}

int text_compare(Text a, Text b)
{
    const size_t shared = MIN(a.length, b.length);
    const int order = shared ? memcmp(a.at, b.at, shared) : 0;
    return order ? order : ORDER(a.length, b.length);
}

size_t text_common_prefix(Text a, Text b)
{
    const size_t limit = MIN(a.length, b.length);
    size_t same = 0;
    while (same + SCAN_STRIDE <= limit && scan_same_stride(a.at + same, b.at + same))
        same += SCAN_STRIDE;
    for (; same + SCAN_WIDTH <= limit; same += SCAN_WIDTH) {
        const uint32_t differences = scan_differences(a.at + same, b.at + same);
        if (differences)
            return same + scan_first(differences);
    }
    while (same < limit && a.at[same] == b.at[same])
        same++;
    return same;
}

size_t text_common_suffix(Text a, Text b)
{
    const size_t limit = MIN(a.length, b.length);
    const char *a_end = text_end(a), *b_end = text_end(b);
    size_t same = 0;
    while (same + SCAN_STRIDE <= limit &&
           scan_same_stride(a_end - same - SCAN_STRIDE, b_end - same - SCAN_STRIDE))
        same += SCAN_STRIDE;
    for (; same + SCAN_WIDTH <= limit; same += SCAN_WIDTH) {
        const uint32_t differences =
            scan_differences(a_end - same - SCAN_WIDTH, b_end - same - SCAN_WIDTH);
        if (differences)
            return same + SCAN_WIDTH - 1 - scan_last(differences);
    }
    while (same < limit && a.at[a.length - same - 1] == b.at[b.length - same - 1])
        same++;
    return same;
}

size_t text_count_char(Text text, char c)
{
    /* A lane that matches compares as -1. A batch is short enough for no lane to overflow. */
    enum { BATCH = 64 * SCAN_WIDTH };
    size_t count = 0;
    for (; text.length >= BATCH; text = text_after(text, BATCH)) {
        const ScanBytes *block = (const ScanBytes *)text.at;
        const signed char wanted = (signed char)c;
        ScanBytes tally = {0};
        for (size_t i = 0; i < BATCH / SCAN_WIDTH; i += 4)
            tally -= (block[i] == wanted) + (block[i + 1] == wanted) + (block[i + 2] == wanted) +
                     (block[i + 3] == wanted);
        for (size_t lane = 0; lane < SCAN_WIDTH; lane++)
            count += (size_t)tally[lane];
    }
    for (size_t i = 0; i < text.length; i++)
        count += text.at[i] == c;
    return count;
}

Text text_base_name(Text path)
{
    size_t start = path.length;
    while (start && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
        start--;
    return text_after(path, start);
}

Text text_take_until(Text *text, char separator)
{
    const char *found = text_find_char(*text, separator);
    const Text taken = found ? text_between(text->at, found) : *text;
    *text = text_after(*text, taken.length + 1);
    return taken;
}

bool text_take_line(Text *text, Text *line)
{
    if (!text->length)
        return false;
    *line = text_trim_end(text_take_until(text, '\n'));
    return true;
}

char *text_copy(Text text)
{
    Buffer copy = {0};
    buffer_append(&copy, text);
    buffer_string(&copy);
    return copy.at;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = string_vformat(format, arguments);
    va_end(arguments);
    buffer_append(buffer, text_of(string));
    free(string);
}

const char *buffer_string(Buffer *buffer)
{
    ARRAY_PUSH(buffer, '\0');
    buffer->count--;
    return buffer->at;
}
