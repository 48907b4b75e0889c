#include "parsers/formats/ghc/prof_line.h"

#include "base/scan.h"

/* Half of a report is padding, in runs of every length, which is where a loop over bytes is slow.
 * The input's own padding makes it safe to look past the end of a line. */
ALWAYS_INLINE const char *skip_run(const char *at, const char *end, bool of_spaces)
{
    const uint32_t all = (1U << SCAN_WIDTH) - 1;
    for (; at < end; at += SCAN_WIDTH) {
        const uint32_t stops = scan_for(at, ' ') ^ (of_spaces ? all : 0);
        if (stops)
            return MIN(at + scan_first(stops), end);
    }
    return end;
}

ALWAYS_INLINE Text trim_padding(Text text)
{
    for (; text.length >= SCAN_WIDTH; text.length -= SCAN_WIDTH) {
        const uint32_t others = ~scan_for(text.at + text.length - SCAN_WIDTH, ' ') << SCAN_WIDTH;
        if (others)
            return (Text){text.at, text.length - (size_t)__builtin_clz(others)};
    }
    return text_trim_end(text);
}

/* Adds the last word to `value`, if it is all digits; its last digit is worth `place`. */
ALWAYS_INLINE bool take_last_digits(Text *text, uint64_t *value, uint64_t place)
{
    enum { MOST_DIGITS = 18 };
    size_t length = text->length;
    for (; length && is_digit(text->at[length - 1]); length--, place *= 10)
        *value += place * (uint64_t)(text->at[length - 1] - '0');
    const size_t digits = text->length - length;
    *text = trim_padding((Text){text->at, length});
    return digits && digits <= MOST_DIGITS && text->length < length;
}

ALWAYS_INLINE bool take_last_count(Text *text, uint64_t *count)
{
    *count = 0;
    return take_last_digits(text, count, 1);
}

ALWAYS_INLINE bool take_last_share(Text *text, uint64_t *share)
{
    const char *end = text_end(*text);
    if (text->length < 2 || !is_digit(end[-1]) || end[-2] != '.')
        return false;
    *share = (uint64_t)(end[-1] - '0');
    text->length -= 2;
    /* No share is far above 100%, and the bound keeps sums of them from overflowing. */
    return take_last_digits(text, share, 10) && *share <= UINT32_MAX;
}

/* Old reports give `no.` six columns with no blank before them, so it can touch the module. */
static bool skip_last_id(Text *text)
{
    enum { WIDTH = 6 };
    Text rest = *text;
    uint64_t id;
    if (take_last_count(&rest, &id))
        *text = rest;
    else if (text->length - rest.length >= WIDTH)
        text->length -= WIDTH;
    else
        return false;
    return true;
}

ProfColumns prof_columns(Text header)
{
    const char *module = text_find(header, "MODULE ");
    const char *span = text_find(header, "SRC ");
    return (ProfColumns){.module = module ? (size_t)(module - header.at) : 0,
                         .span = span ? (size_t)(span - header.at) : 0,
                         .is_exact = text_find(header, " ticks ") != NULL};
}

/* A span may hold blanks and padding counts characters, so the numbers are read from the right. */
bool prof_add_line(Buffer *records, Text text, const ProfColumns *columns)
{
    ProfLine line = {0};
    if (columns->is_exact && !(take_last_count(&text, &line.exact[PROF_ALLOC]) &&
                               take_last_count(&text, &line.exact[PROF_TIME])))
        return false;
    if (!take_last_share(&text, &line.inherited[PROF_ALLOC]) ||
        !take_last_share(&text, &line.inherited[PROF_TIME]) ||
        !take_last_share(&text, &line.individual[PROF_ALLOC]) ||
        !take_last_share(&text, &line.individual[PROF_TIME]) ||
        !take_last_count(&text, &line.entries) || !skip_last_id(&text))
        return false;
    const char *end = text_end(text);
    const char *first = skip_run(text.at, end, true);
    const char *gap = skip_run(first, end, false);
    Text label = text_between(first, gap + (gap < end));
    Text origin = text_between(skip_run(gap, end, true), end);
    line.indent = (size_t)(first - text.at);
    /* An empty label leaves the module as the first word, and the span as the second. */
    if (line.indent == columns->module && columns->span &&
        origin.at == text.at + MIN(columns->span, text.length)) {
        label.length = 0;
        origin = text_between(first, end);
    }
    if (!origin.length)
        return false;
    line.label_length = label.length;
    line.names_length = label.length + origin.length;
    *RECORD_ADD(records, ProfLine) = line;
    char *names = record_add(records, line.names_length);
    memcpy(mempcpy(names, label.at, label.length), origin.at, origin.length);
    return true;
}

void prof_produce_lines(void *state, Cursor *json, Buffer *records, size_t enough)
{
    const ProfColumns columns = *(const ProfColumns *)state;
    Input *input = json->input;
    while (records->count < enough) {
        const char *newline = text_find_char(input_window(input), '\n');
        if (!newline && input_more(input))
            continue;
        if (!newline ||
            !prof_add_line(records, text_trim_end(text_between(input->at, newline)), &columns))
            return;
        input->at = newline + 1;
    }
}
