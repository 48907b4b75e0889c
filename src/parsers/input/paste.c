#include "parsers/input/decode.h"

#include "base/number.h"

#define COLOUR_START "\x1b["

/* Fewer numbered lines than this could be a coincidence, unless they are the whole file. */
enum { SHORTEST_GUTTER = 4, PROBED_LINES = 400, MOST_DROPPED_LINES = 3 };

/* What follows the number, in the style of cat -n, pastebins, grep -n, compilers and editors.
 * A longer one comes before its own prefix. */
static const char *const separators[] = {
    "\t", ". ", ": ", ":", " | ", "| ", "|", " \xe2\x94\x82 ", ") ", " ",
};

static const char *const wide_blanks[] = {"\xc2\xa0", "\xe2\x80\x87", "\xe2\x80\xaf"};

typedef struct {
    const char *separator; /* NULL when lines are not numbered. */
    bool has_time_stamps, has_wide_blanks, has_colours;
    uint64_t next_number;
    Buffer line;
    Text pending;
} Paste;

/* After mere blanks, numbers that roughly count up could be data. */
static bool is_mark(const char *separator)
{
    return text_trim(text_of(separator)).length > 0;
}

/* Removes the number of a line, if it has the expected one, and expects the next. A page may drop
 * a few lines, such as those that hold only a form feed. */
static bool skip_number(Text *line, uint64_t *expected, const char *separator)
{
    Text rest = *line;
    uint64_t number;
    if (!number_take_unsigned(&rest, &number) ||
        number - *expected > (is_mark(separator) ? MOST_DROPPED_LINES : 0))
        return false;
    /* An empty line has lost the separator's trailing blank. */
    if (text_equals(rest, text_trim_end(text_of(separator))))
        rest.length = 0;
    else if (!text_skip(&rest, separator))
        return false;
    *line = rest;
    *expected = number + 1;
    return true;
}

/* How many lines count up from `first` with this separator; 0 unless most do. */
static size_t gutter_length(Text head, uint64_t first, const char *separator)
{
    uint64_t expected = first;
    size_t numbered = 0;
    size_t with_content = 0;
    size_t others = 0;
    size_t fewest = 2;
    Text line;
    for (int i = 0; i < PROBED_LINES && text_take_line(&head, &line); i++) {
        if (skip_number(&line, &expected, separator)) {
            numbered++;
            with_content += line.length > 0;
            /* JSON is often one line. */
            if (text_starts(line, "{\"") || text_starts(line, "[{"))
                fewest = 1;
        } else {
            others += line.length > 0;
        }
    }
    if (others || expected != numbered + 1)
        fewest = SHORTEST_GUTTER;
    return with_content > others && numbered >= fewest ? numbered : 0;
}

static void try_gutter(Paste *paste, Text head, uint64_t first, const char *separator, size_t *best)
{
    const size_t length = gutter_length(head, first, separator);
    if (length > *best) {
        *best = length;
        paste->separator = separator;
        paste->next_number = first;
    }
}

/* An excerpt may start at any number. The separator that fits most lines wins, since ":" before
 * mostly indented lines passes for ": " too. */
static void find_gutter(Paste *paste, Text head)
{
    uint64_t first = 1;
    number_take_unsigned(&(Text){head.at, head.length}, &first);
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (first != 1 && is_mark(separators[i]))
            try_gutter(paste, head, first, separators[i], &best);
        try_gutter(paste, head, 1, separators[i], &best);
    }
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

static bool is_beside_spacing(char c)
{
    return c == '\n' || is_blank(c) || is_digit(c);
}

/* True when one is used as spacing, rather than between the letters of a name. */
static bool has_wide_blanks(Text head)
{
    for (size_t i = 0; i < COUNT_OF(wide_blanks); i++) {
        /* Most texts lack even the first byte, which is far quicker to look for. */
        Text rest = text_find_char(head, *wide_blanks[i]) ? head : (Text){0};
        for (const char *found; (found = text_find(rest, wide_blanks[i])) != NULL;) {
            rest = text_between(found + strlen(wide_blanks[i]), text_end(rest));
            if (found == head.at || is_beside_spacing(found[-1]) ||
                (rest.length && is_beside_spacing(*rest.at)))
                return true;
        }
    }
    return false;
}

static bool skip_wide_blank(Text *text)
{
    for (size_t i = 0; i < COUNT_OF(wide_blanks) && (unsigned char)*text->at > 0x7f; i++) {
        if (text_skip(text, wide_blanks[i]))
            return true;
    }
    return false;
}

/* Removes a terminal's sequence that sets a colour or clears the line. */
static bool skip_colour(Text *text)
{
    Text rest = *text;
    if (!text_skip(&rest, COLOUR_START))
        return false;
    while (rest.length && (is_digit(*rest.at) || *rest.at == ';'))
        rest = text_after(rest, 1);
    if (!text_skip(&rest, "m") && !text_skip(&rest, "K"))
        return false;
    *text = rest;
    return true;
}

/* True when a line starts in colour, as those of logs do; one inside a name is the name's. */
static bool has_colours(Text head)
{
    return skip_colour(&head) ||
           (text_find_char(head, *COLOUR_START) && text_find(head, "\n" COLOUR_START));
}

/* A copy without wide blanks and colours, valid until the next. */
static Text plain_text(Paste *paste, Text text)
{
    if (!paste->has_wide_blanks && !paste->has_colours)
        return buffer_set(&paste->line, text);
    paste->line.count = 0;
    while (text.length) {
        if (paste->has_wide_blanks && skip_wide_blank(&text)) {
            ARRAY_PUSH(&paste->line, ' ');
        } else if (!paste->has_colours || !skip_colour(&text)) {
            ARRAY_PUSH(&paste->line, *text.at);
            text = text_after(text, 1);
        }
    }
    return text_trim_end(buffer_text(&paste->line));
}

static bool clean_next_line(Paste *paste, Input *beneath)
{
    Text line;
    if (!input_line(beneath, &line))
        return false;
    line = plain_text(paste, line);
    if (paste->has_time_stamps)
        skip_time_stamp(&line);
    if (paste->separator)
        skip_number(&line, &paste->next_number, paste->separator);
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
    Paste paste = {.has_wide_blanks = has_wide_blanks(head), .has_colours = has_colours(head)};
    const Text plain = plain_text(&paste, head);
    paste.has_time_stamps = has_time_stamps(plain);
    find_gutter(&paste, plain);
    ARRAY_FREE(&paste.line);
    if (!paste.separator && !paste.has_time_stamps && !paste.has_wide_blanks && !paste.has_colours)
        return input;
    return input_stack(input, &cleaned, memcpy(NEW(Paste, 1), &paste, sizeof paste));
}
