#include "parsers/input/cursor.h"

#include "base/unicode.h"

enum { END_OF_INPUT = -1, EXCERPT = 24 };

void cursor_free(Cursor *cursor)
{
    ARRAY_FREE(&cursor->unescaped);
}

static bool more(Cursor *cursor)
{
    if (input_more(cursor->input))
        return true;
    cursor->ran_out = !input_failed(cursor->input);
    cursor->input->at = cursor->input->end;
    return false;
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static __attribute__((noinline)) int next_char_slowly(Cursor *cursor)
{
    Input *input = cursor->input;
    do {
        while (is_space(*input->at))
            input->at++;
        if (input->at < input->end)
            return (unsigned char)*input->at;
    } while (more(cursor));
    return END_OF_INPUT;
}

/* Moves to the next character that is not white space, and leaves it unread. */
static inline int next_char(Cursor *cursor)
{
    const char *at = cursor->input->at;
    at += *at == ' ';
    cursor->input->at = at;
    return (unsigned char)*at > ' ' ? (unsigned char)*at : next_char_slowly(cursor);
}

static __attribute__((cold)) bool expected(Cursor *cursor, const char *what)
{
    Input *input = cursor->input;
    if (!cursor_ok(cursor))
        return false;
    Text rest = text_first(input_window(input), EXCERPT);
    const Text found = text_take_until(&rest, '\n');
    input->at += input->at < input->end;
    return input_fail(input, "damaged JSON: expected %s at '%.*s'", what, TEXT_ARGS(found));
}

static bool take_word(Cursor *cursor, const char *word)
{
    Input *input = cursor->input;
    Text rest = input_peek(input, strlen(word));
    if (text_skip(&rest, word)) {
        input->at = rest.at;
        return true;
    }
    if (rest.length < strlen(word) && text_equals(rest, (Text){word, rest.length}))
        return more(cursor);
    return expected(cursor, word);
}

/* For a value that is not of the wanted type: accepts null. Always false. */
static bool null_instead(Cursor *cursor, const char *wanted)
{
    if (next_char(cursor) == 'n')
        take_word(cursor, "null");
    else
        expected(cursor, wanted);
    return false;
}

CursorKind cursor_kind_slowly(Cursor *cursor)
{
    const int c = next_char(cursor);
    switch (c) {
    case '{':
        return CURSOR_OBJECT;
    case '[':
        return CURSOR_ARRAY;
    case '"':
        return CURSOR_STRING;
    case 't':
    case 'f':
        return CURSOR_BOOLEAN;
    case 'n':
        return CURSOR_NULL;
    default:
        return c == '-' || is_digit((char)c) ? CURSOR_NUMBER : CURSOR_NOTHING;
    }
}

bool cursor_enter_slowly(Cursor *cursor, char opener)
{
    if (next_char(cursor) != opener)
        return null_instead(cursor, opener == '{' ? "an object" : "an array");
    cursor->input->at++;
    return cursor->is_first = true;
}

static inline bool advance(Cursor *cursor, char closer)
{
    const int c = next_char(cursor);
    const bool is_first = cursor->is_first;
    cursor->is_first = false;
    if (c == closer) {
        cursor->input->at++;
        return false;
    }
    if (is_first)
        return c != END_OF_INPUT;
    if (c != ',')
        return expected(cursor, closer == '}' ? "',' or '}'" : "',' or ']'");
    cursor->input->at++;
    return true;
}

bool cursor_item_slowly(Cursor *cursor)
{
    if (!advance(cursor, ']'))
        return false;
    const int c = next_char(cursor);
    cursor->input->at += c == ']';
    return c != ']' && c != END_OF_INPUT;
}

/* The offset in the window just past the string whose contents start at `offset`; 0 if it never
 * ends. Offsets outlast the refills that this may need. */
static size_t find_string_end(Cursor *cursor, size_t offset)
{
    Input *input = cursor->input;
    for (;;) {
        const char *stop = cursor_string_stop(input->at + offset);
        offset = (size_t)(stop - input->at);
        const size_t step = *stop == '\\' ? 2 : 1;
        if (*stop == '"')
            return offset + 1;
        if (stop + step <= input->end)
            offset += step;
        else if (!more(cursor))
            return 0;
    }
}

static bool take_code_unit(Text *text, uint32_t *unit)
{
    enum { DIGITS = 4 };
    Text digits = text_first(*text, DIGITS);
    uint64_t value;
    if (digits.length < DIGITS || is_blank(digits.at[0]) || digits.at[1] == 'x' ||
        !number_take_hex(&digits, &value) || digits.length)
        return false;
    *unit = (uint32_t)value;
    *text = text_after(*text, DIGITS);
    return true;
}

/* Takes what follows `\u`. A lone surrogate becomes U+FFFD on being appended. */
static bool take_code_point(Text *text, uint32_t *character)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, BITS = 10, FIRST_PAIRED = 0x10000 };
    if (!take_code_unit(text, character))
        return false;
    Text rest = *text;
    uint32_t low;
    if (*character >> BITS == HIGH >> BITS && text_skip(&rest, "\\u") &&
        take_code_unit(&rest, &low) && low >> BITS == LOW >> BITS) {
        *character = FIRST_PAIRED + ((*character - HIGH) << BITS) + (low - LOW);
        *text = rest;
    }
    return true;
}

/* An unknown escape stays as written: GHC and others leave the backslashes of names unescaped. */
static Text unescape(Buffer *into, Text rest)
{
    static const char escapes[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    into->count = 0;
    for (const char *backslash; (backslash = text_find_char(rest, '\\')) != NULL;) {
        buffer_append(into, text_take_until(&rest, '\\'));
        const char *escape = memchr(escapes, backslash[1], sizeof escapes - 1);
        Text after = text_after(rest, 1);
        uint32_t character;
        if (escape) {
            ARRAY_PUSH(into, meanings[escape - escapes]);
            rest = after;
        } else if (backslash[1] == 'u' && take_code_point(&after, &character)) {
            unicode_append(into, character);
            rest = after;
        } else {
            ARRAY_PUSH(into, '\\');
        }
    }
    buffer_append(into, rest);
    return buffer_text(into);
}

/* Copies the string, so that it also outlasts a refill. */
static __attribute__((noinline)) Text copy_string(Cursor *cursor)
{
    const size_t length = find_string_end(cursor, 1);
    if (!length)
        return (Text){0};
    const Text contents = {cursor->input->at + 1, length - 2};
    cursor->input->at += length;
    return unescape(&cursor->unescaped, contents);
}

Text cursor_string_slowly(Cursor *cursor)
{
    if (next_char(cursor) != '"') {
        null_instead(cursor, "a string");
        return (Text){0};
    }
    const char *start = cursor->input->at + 1;
    const char *stop = cursor_string_stop(start);
    if (*stop != '"')
        return copy_string(cursor);
    cursor->input->at = stop + 1;
    return text_between(start, stop);
}

bool cursor_key_slowly(Cursor *cursor, Text *key)
{
    if (!advance(cursor, '}'))
        return false;
    if (next_char(cursor) != '"')
        return expected(cursor, "a key");
    Input *input = cursor->input;
    const char *stop = cursor_string_stop(input->at + 1);
    if (stop[0] == '"' && stop[1] == ':') {
        *key = text_between(input->at + 1, stop);
        input->at = stop + 2;
        return true;
    }
    *key = copy_string(cursor);
    if (next_char(cursor) != ':')
        return expected(cursor, "':'");
    input->at++;
    return true;
}

bool cursor_seek(Cursor *cursor, const char *key)
{
    for (Text found; cursor_key(cursor, &found); cursor_skip(cursor)) {
        if (text_is(found, key))
            return true;
    }
    return false;
}

static inline bool ends_scalar(char c)
{
    return c == ',' || c == '}' || c == ']' || c == '"' || (unsigned char)c <= ' ';
}

/* The length of the number or word that comes next; 0 if the input ends in it, since its last
 * digits may be missing. */
static size_t measure_scalar(Cursor *cursor)
{
    const Input *input = cursor->input;
    size_t length = 0;
    do {
        while (!ends_scalar(input->at[length]))
            length++;
        if (input->at + length < input->end)
            return length;
    } while (more(cursor));
    return 0;
}

double cursor_number_slowly(Cursor *cursor)
{
    if (cursor_kind(cursor) != CURSOR_NUMBER)
        return null_instead(cursor, "a number");
    int64_t whole;
    if (cursor_take_digits(cursor, &whole))
        return (double)whole;
    const size_t length = measure_scalar(cursor);
    double value;
    if (!number_parse((Text){cursor->input->at, length}, &value))
        return expected(cursor, "a number");
    cursor->input->at += length;
    return value;
}

double cursor_quoted_number_slowly(Cursor *cursor)
{
    if (next_char(cursor) != '"')
        return cursor_number(cursor);
    const Text text = cursor_string(cursor);
    double value = 0;
    if (!number_parse(text, &value) && cursor_ok(cursor))
        return input_fail(cursor->input, "'%.*s' is not a number",
                          TEXT_ARGS(text_first(text, EXCERPT)));
    return value;
}

size_t cursor_number_run(Cursor *cursor, double numbers[CURSOR_RUN])
{
    numbers[0] = cursor_number(cursor);
    size_t count = 1;
    const char *at = cursor->input->at;
    int64_t whole;
    for (const char *end;
         count < CURSOR_RUN && *at == ',' && (end = cursor_scan_digits(at + 1, &whole)) != NULL;
         at = end)
        numbers[count++] = (double)whole;
    cursor->input->at = at;
    return count;
}

void cursor_append_number_run(Cursor *cursor, Numbers *numbers)
{
    ARRAY_RESERVE(numbers, numbers->count + CURSOR_RUN);
    const size_t count = cursor_number_run(cursor, numbers->at + numbers->count);
    numbers->count += cursor_ok(cursor) ? count : 0;
}

void cursor_numbers(Cursor *cursor, Numbers *numbers)
{
    CURSOR_EACH_ITEM (cursor)
        cursor_append_number_run(cursor, numbers);
}

bool cursor_boolean(Cursor *cursor)
{
    if (cursor_kind(cursor) != CURSOR_BOOLEAN)
        return null_instead(cursor, "true or false");
    const bool value = *cursor->input->at == 't';
    return take_word(cursor, value ? "true" : "false") && value;
}

typedef struct {
    size_t depth;
    bool in_string;
} Nesting;

/* Passes over whole blocks for as long as they have no escape, and the container goes on. */
static const char *pass_blocks(const char *at, Nesting *nesting)
{
    for (;; at += SCAN_WIDTH) {
        const ScanBytes bytes = scan_load(at);
        if (scan_hits((bytes == '\\') | (bytes == '\0')))
            return at;
        /* Each bit becomes the parity of the quotes up to it. */
        uint32_t quoted = scan_hits(bytes == '"') ^ nesting->in_string;
        for (unsigned shift = 1; shift < SCAN_WIDTH; shift *= 2)
            quoted ^= quoted << shift;
        /* A square bracket is a curly one but for this bit. */
        const ScanBytes curled = bytes | ('{' - '[');
        size_t depth = nesting->depth;
        for (uint32_t closers = scan_hits(curled == '}') & ~quoted; closers;
             closers &= closers - 1) {
            if (!depth--)
                return at;
        }
        for (uint32_t openers = scan_hits(curled == '{') & ~quoted; openers; openers &= openers - 1)
            depth++;
        *nesting = (Nesting){depth, quoted >> (SCAN_WIDTH - 1) & 1};
    }
}

/* The offset just past the object or array that comes next; 0 if it never ends. Unless `keep` is
 * set, what has been passed is consumed before each refill, so any size fits the window. */
static size_t find_container_end(Cursor *cursor, bool keep)
{
    Input *input = cursor->input;
    Nesting inner = {0};
    for (const char *at = input->at + 1;;) {
        at = pass_blocks(at, &inner);
        const char *stop = at + SCAN_WIDTH;
        for (; at < stop && at + (inner.in_string && *at == '\\') < input->end; at++) {
            if (*at == '"')
                inner.in_string = !inner.in_string;
            else if (inner.in_string)
                at += *at == '\\';
            else if (*at == '{' || *at == '[')
                inner.depth++;
            else if ((*at == '}' || *at == ']') && !inner.depth--)
                return (size_t)(at + 1 - input->at);
        }
        if (at >= stop)
            continue;
        input->at = keep ? input->at : at;
        const size_t offset = (size_t)(at - input->at);
        if (!more(cursor))
            return 0;
        at = input->at + offset;
    }
}

static Text take_value(Cursor *cursor, bool keep)
{
    size_t length = 0;
    switch (cursor_kind(cursor)) {
    case CURSOR_NOTHING:
        /* Python writes NaN and Infinity, which do no harm where nobody reads them. */
        if (*cursor->input->at == 'N' || *cursor->input->at == 'I')
            length = measure_scalar(cursor);
        else
            expected(cursor, "a value");
        break;
    case CURSOR_OBJECT:
    case CURSOR_ARRAY:
        length = find_container_end(cursor, keep);
        break;
    case CURSOR_STRING:
        length = find_string_end(cursor, 1);
        break;
    case CURSOR_NUMBER:
    case CURSOR_BOOLEAN:
    case CURSOR_NULL:
        length = measure_scalar(cursor);
        break;
    }
    cursor->input->at += length;
    return (Text){cursor->input->at - length, length};
}

void cursor_skip_slowly(Cursor *cursor)
{
    if (*cursor->input->at == '"')
        cursor_string(cursor);
    else
        take_value(cursor, false);
}

Text cursor_raw(Cursor *cursor)
{
    return take_value(cursor, true);
}

json_t *cursor_value(Cursor *cursor)
{
    const Text raw = cursor_raw(cursor);
    if (!cursor_ok(cursor))
        return NULL;
    cursor->unescaped.count = 0;
    unicode_append_valid(&cursor->unescaped, raw);
    json_error_t fault;
    json_t *value = json_loadb(cursor->unescaped.at, cursor->unescaped.count,
                               JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!value) {
        cursor->input->at = text_end(text_first(raw, (size_t)MAX(fault.position, 1)));
        input_fail(cursor->input, "damaged JSON: %s", fault.text);
    }
    return value;
}
