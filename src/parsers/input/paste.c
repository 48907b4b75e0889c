#include "parsers/input/paste.h"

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
    Paste paste;
    uint64_t next_number;
    Buffer line;
    Text pending; /* What is left to hand over of `line`. */
} Cleaner;

/* With only blanks after them, numbers that roughly count up could be data, not line numbers. */
static bool is_visible(const char *separator)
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
        number - *expected > (is_visible(separator) ? MOST_DROPPED_LINES : 0))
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
        paste->first_number = first;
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
        if (first != 1 && is_visible(separators[i]))
            try_gutter(paste, head, first, separators[i], &best);
        try_gutter(paste, head, 1, separators[i], &best);
    }
}

/* True when the numbers cannot be the start of names: no name holds a tab or a ruler, starts with a
 * blank, or is a bare number. */
static bool is_sure_gutter(const Paste *paste, Text head)
{
    const char *separator = paste->separator;
    if (*separator == '\t' || (*separator == ' ' && is_visible(separator)))
        return true;
    uint64_t expected = paste->first_number;
    Text line;
    for (int i = 0; i < PROBED_LINES && text_take_line(&head, &line); i++) {
        const bool is_padded = text_starts(line, " ");
        if (skip_number(&line, &expected, separator) &&
            (is_padded || !line.length || text_starts(line, "#")))
            return true;
    }
    return false;
}

/* Takes a stamp such as `2027-01-01T05:11:50.1234567Z `, as CI services put before each line.
 * Returns it without the blank; empty when there is none. */
static Text take_time_stamp(Text *line)
{
    static const char shape[] = "0000-00-00T00:00:00";
    size_t length = 0;
    for (; shape[length]; length++) {
        if (length == line->length || (shape[length] == '0' ? !is_digit(line->at[length])
                                                            : line->at[length] != shape[length]))
            return (Text){0};
    }
    for (; length < line->length && line->at[length] != ' '; length++) {
        if (!is_digit(line->at[length]) && !text_find_char(text_of(".,:+-Z"), line->at[length]))
            return (Text){0};
    }
    return text_take_until(line, ' ');
}

/* A run or a thread may be named after a date, but hardly to a fraction of a second. */
static void find_time_stamps(Paste *paste, Text head)
{
    size_t stamped = 0;
    size_t lines = 0;
    bool has_fraction = false;
    for (Text line; lines < PROBED_LINES && text_take_line(&head, &line); lines++) {
        const Text stamp = take_time_stamp(&line);
        stamped += stamp.length > 0;
        has_fraction |= stamp.length && text_find_char(stamp, '.');
    }
    if (stamped * 2 > lines) {
        paste->marks |= PASTE_TIME_STAMPS;
        paste->sure_marks |= has_fraction ? PASTE_TIME_STAMPS : 0;
    }
}

static bool is_beside_spacing(char c)
{
    return c == '\n' || is_blank(c) || is_digit(c);
}

/* True for what follows a blank at the end of a line, or before the count that ends it. */
static bool ends_line(Text rest)
{
    while (rest.length && (is_digit(*rest.at) || *rest.at == '.' || *rest.at == '\r'))
        rest = text_after(rest, 1);
    return !rest.length || *rest.at == '\n';
}

/* Looks for the non-breaking spaces that web pages put in place of blanks. One between letters is
 * part of a name, but one beside a digit or a blank may be spacing. */
static void find_wide_blanks(Paste *paste, Text head)
{
    for (size_t i = 0; i < COUNT_OF(wide_blanks); i++) {
        /* Most texts lack even the first byte, which is far quicker to look for. */
        Text rest = text_find_char(head, *wide_blanks[i]) ? head : (Text){0};
        for (const char *found; (found = text_find(rest, wide_blanks[i])) != NULL;) {
            rest = text_between(found + strlen(wide_blanks[i]), text_end(rest));
            const Text before = text_between(head.at, found);
            if (!before.length || found[-1] == '\n' || text_ends(before, "\":") || ends_line(rest))
                paste->sure_marks |= PASTE_WIDE_BLANKS;
            else if (is_beside_spacing(found[-1]) || (rest.length && is_beside_spacing(*rest.at)) ||
                     text_starts(rest, wide_blanks[i]))
                paste->marks |= PASTE_WIDE_BLANKS;
        }
    }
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

/* Sets `plain` to the text without those of the marks that lie within lines. */
static Text plain_text(unsigned marks, Text text, Buffer *plain)
{
    if (!(marks & (PASTE_WIDE_BLANKS | PASTE_COLOURS)))
        return buffer_set(plain, text);
    plain->count = 0;
    while (text.length) {
        if (marks & PASTE_WIDE_BLANKS && skip_wide_blank(&text)) {
            ARRAY_PUSH(plain, ' ');
        } else if (!(marks & PASTE_COLOURS) || !skip_colour(&text)) {
            ARRAY_PUSH(plain, *text.at);
            text = text_after(text, 1);
        }
    }
    return text_trim_end(buffer_text(plain));
}

Paste paste_survey(Text head)
{
    Paste paste = {0};
    if (text_find_char(head, '\0'))
        return paste;
    paste.sure_marks = has_colours(head) ? PASTE_COLOURS : 0;
    find_wide_blanks(&paste, head);
    paste.marks |= paste.sure_marks;
    Buffer buffer = {0};
    const Text plain = plain_text(paste.marks, head, &buffer);
    find_time_stamps(&paste, plain);
    find_gutter(&paste, plain);
    if (paste.separator) {
        paste.marks |= PASTE_LINE_NUMBERS;
        paste.sure_marks |= is_sure_gutter(&paste, plain) ? PASTE_LINE_NUMBERS : 0;
    }
    ARRAY_FREE(&buffer);
    return paste;
}

/* Points the line at a clean copy, which lasts until the next. False when it lacked the gutter. */
static bool clean_line(Cleaner *cleaner, Text *line)
{
    const Paste *paste = &cleaner->paste;
    *line = plain_text(paste->marks, *line, &cleaner->line);
    bool has_gutter = !(paste->marks & PASTE_GUTTER);
    if (paste->marks & PASTE_TIME_STAMPS)
        has_gutter |= take_time_stamp(line).length > 0;
    if (paste->marks & PASTE_LINE_NUMBERS)
        has_gutter |= skip_number(line, &cleaner->next_number, paste->separator);
    return has_gutter;
}

void paste_preview(const Paste *paste, Text head, Buffer *lines)
{
    Cleaner cleaner = {.paste = *paste, .next_number = paste->first_number};
    lines->count = 0;
    for (Text line; text_take_line(&head, &line);) {
        if (clean_line(&cleaner, &line)) {
            buffer_append(lines, line);
            ARRAY_PUSH(lines, '\n');
        }
    }
    ARRAY_FREE(&cleaner.line);
}

static bool take_clean_line(Cleaner *cleaner, Input *beneath)
{
    Text line;
    if (!input_line(beneath, &line))
        return false;
    clean_line(cleaner, &line);
    const size_t start = line.length ? (size_t)(line.at - cleaner->line.at) : 0;
    cleaner->line.count = start + line.length;
    if (!beneath->last_line_open)
        ARRAY_PUSH(&cleaner->line, '\n');
    cleaner->pending = text_after(buffer_text(&cleaner->line), start);
    return true;
}

static size_t clean(Input *input, char *into, size_t room)
{
    Cleaner *cleaner = input->state;
    Input *beneath = input->beneath;
    size_t length = 0;
    while (length < room) {
        /* Once there is something to hand over, do not wait for more. */
        const bool may_read = !length || beneath->at < beneath->end;
        if (!cleaner->pending.length && !(may_read && take_clean_line(cleaner, beneath)))
            break;
        const Text part = text_first(cleaner->pending, room - length);
        if (part.length)
            memcpy(into + length, part.at, part.length);
        length += part.length;
        cleaner->pending = text_after(cleaner->pending, part.length);
    }
    return length;
}

static void release(void *state)
{
    Cleaner *cleaner = state;
    ARRAY_FREE(&cleaner->line);
    free(cleaner);
}

Input *paste_clean(Input *input, const Paste *paste)
{
    static const InputSource cleaned = {clean, release};
    if (!paste->marks)
        return input;
    input->origin->notices |= paste->marks;
    Cleaner *cleaner = NEW(Cleaner, 1);
    *cleaner = (Cleaner){.paste = *paste, .next_number = paste->first_number};
    return input_stack(input, &cleaned, cleaner);
}
