#include "parsers/core/decode.h"

#include "base/number.h"

/* Fewer numbered lines than this could be a coincidence, unless they are the whole file. */
enum { SHORTEST_GUTTER = 4, PROBED_LINES = 400 };

/* What follows the number, in the style of cat -n, pastebins, grep -n, compilers and editors.
 * A longer one comes before its own prefix. */
static const char *const separators[] = {
    "\t", ". ", ": ", ":", " | ", "| ", "|", " \xe2\x94\x82 ", ") ", " ",
};

static const char *const wide_blanks[] = {"\xc2\xa0", "\xe2\x80\x87", "\xe2\x80\xaf"};

typedef struct {
    const char *separator; /* NULL when lines are not numbered. */
    bool has_time_stamps, has_wide_blanks;
    uint64_t next_number;
    Buffer line;
    Text pending;
} Paste;

/* Removes the number of a line, if it has the expected one. */
static bool skip_number(Text *line, uint64_t expected, const char *separator)
{
    Text rest = *line;
    uint64_t number;
    if (!number_take_unsigned(&rest, &number) || number != expected)
        return false;
    /* An empty line has lost the separator's trailing blank. */
    if (text_equals(rest, text_trim_end(text_of(separator))))
        rest.length = 0;
    else if (!text_skip(&rest, separator))
        return false;
    *line = rest;
    return true;
}

/* True when most lines count up from 1 with this separator. */
static bool is_gutter(Text head, const char *separator)
{
    uint64_t numbered = 0;
    size_t with_content = 0;
    size_t others = 0;
    Text line;
    for (int i = 0; i < PROBED_LINES && text_take_line(&head, &line); i++) {
        if (skip_number(&line, numbered + 1, separator)) {
            numbered++;
            with_content += line.length > 0;
        } else {
            others += line.length > 0;
        }
    }
    return with_content > others && numbered >= (others ? SHORTEST_GUTTER : 2);
}

/* Removes a stamp such as `2027-01-01T05:11:50.1234567Z `, as CI services put before each line. */
static bool skip_time_stamp(Text *line)
{
    static const char shape[] = "0000-00-00T00:00:00";
    for (size_t i = 0; shape[i]; i++) {
        if (i == line->length ||
            (shape[i] == '0' ? !is_digit(line->at[i]) : line->at[i] != shape[i]))
            return false;
    }
    text_take_until(line, ' ');
    return true;
}

static bool has_time_stamps(Text head)
{
    size_t stamped = 0;
    size_t lines = 0;
    for (Text line; lines < PROBED_LINES && text_take_line(&head, &line); lines++)
        stamped += skip_time_stamp(&line);
    return stamped * 2 > lines;
}

/* True when one is used as spacing, rather than between the letters of a name. */
static bool has_wide_blanks(Text head)
{
    for (size_t i = 0; i < COUNT_OF(wide_blanks); i++) {
        Text rest = head;
        for (const char *found; (found = text_find(rest, wide_blanks[i])) != NULL;) {
            rest = text_between(found + strlen(wide_blanks[i]), text_end(rest));
            if (found == head.at || found[-1] == '\n' || is_blank(found[-1]) ||
                is_digit(found[-1]) || (rest.length && (is_blank(*rest.at) || is_digit(*rest.at))))
                return true;
        }
    }
    return false;
}

static Text narrow_blanks(Buffer *into, Text line)
{
    into->count = 0;
    while (line.length) {
        bool is_wide = false;
        for (size_t i = 0; i < COUNT_OF(wide_blanks) && (unsigned char)*line.at > 0x7f; i++) {
            if ((is_wide = text_skip(&line, wide_blanks[i])))
                break;
        }
        ARRAY_PUSH(into, is_wide ? (char)' ' : *line.at);
        line = text_after(line, !is_wide);
    }
    return text_trim_end(buffer_text(into));
}

static bool clean_next_line(Paste *paste, Input *beneath)
{
    Text line;
    if (!input_line(beneath, &line))
        return false;
    line =
        paste->has_wide_blanks ? narrow_blanks(&paste->line, line) : buffer_set(&paste->line, line);
    if (paste->has_time_stamps)
        skip_time_stamp(&line);
    if (paste->separator && skip_number(&line, paste->next_number, paste->separator))
        paste->next_number++;
    const size_t start = line.length ? (size_t)(line.at - paste->line.at) : 0;
    paste->line.count = start + line.length;
    if (!beneath->last_line_open)
        ARRAY_PUSH(&paste->line, '\n');
    paste->pending = text_after(buffer_text(&paste->line), start);
    return true;
}

static size_t clean(Input *input, char *into, size_t room)
{
    Paste *paste = input->state;
    Input *beneath = input->beneath;
    size_t length = 0;
    /* Once there is something to hand over, do not wait for more. */
    while (length < room && (paste->pending.length || ((!length || beneath->at < beneath->end) &&
                                                       clean_next_line(paste, beneath)))) {
        const Text part = text_first(paste->pending, room - length);
        if (part.length)
            memcpy(into + length, part.at, part.length);
        length += part.length;
        paste->pending = text_after(paste->pending, part.length);
    }
    return length;
}

static void release(void *state)
{
    Paste *paste = state;
    ARRAY_FREE(&paste->line);
    free(paste);
}

Input *decode_paste(Input *input)
{
    static const InputSource cleaned = {clean, release};
    const Text head = text_first(input_glance(input, HEAD_SIZE), HEAD_SIZE);
    if (text_find_char(head, '\0'))
        return input;
    Paste paste = {
        .has_time_stamps = has_time_stamps(head),
        .has_wide_blanks = has_wide_blanks(head),
        .next_number = 1,
    };
    for (size_t i = 0; i < COUNT_OF(separators) && !paste.separator; i++) {
        if (is_gutter(head, separators[i]))
            paste.separator = separators[i];
    }
    if (!paste.separator && !paste.has_time_stamps && !paste.has_wide_blanks)
        return input;
    return input_stack(input, &cleaned, memcpy(NEW(Paste, 1), &paste, sizeof paste));
}
