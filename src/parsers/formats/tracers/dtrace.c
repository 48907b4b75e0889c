/* A DTrace aggregation keyed by stack(), ustack() or jstack(): indented frames, leaf first, then
 * the value on a line of its own. Keys that follow the last stack share the value's line. A blank
 * line parts two stacks of one entry, and ends nothing. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/tracers/tally.h"
#include "parsers/symbols/native.h"

/* Frames are indented by 14, and other keys by 2. */
enum { DEEPEST_KEY_INDENT = 4 };

static size_t indent_of(Text line)
{
    return text_starts(line, "\t") ? DEEPEST_KEY_INDENT + 1
                                   : line.length - text_trim_start(line).length;
}

static bool is_heading(Text line)
{
    return text_is(text_take_word(&line), "CPU") && text_is(text_take_word(&line), "ID") &&
           text_is(text_take_word(&line), "FUNCTION:NAME");
}

/* The line beneath the heading: `0  64091  :tick-60s`. */
static bool is_firing(Text line)
{
    uint64_t cpu;
    uint64_t id;
    return number_take_unsigned(&line, &cpu) && number_take_unsigned(&line, &id) &&
           text_find_char(text_take_word(&line), ':');
}

/* module`function, or a bare address. A backquote in ordinary text starts a word, and so makes no
 * frame. */
static bool is_native_frame(Text line)
{
    line = text_trim_start(line);
    uint64_t address;
    if (text_starts(line, "0x"))
        return number_take_hex(&line, &address) && !line.length;
    const char *quote = text_find_char(line, '`');
    return quote && quote > line.at && !is_blank(quote[-1]) && quote + 1 < text_end(line) &&
           !text_find_char(text_between(quote + 1, text_end(line)), '`');
}

/* `  KEY...    VALUE`, where DTrace pads the value. Leaves the keys. */
static bool take_value_after_keys(Text *line, double *value)
{
    Text keys = *line;
    if (!indent_of(*line) || !tally_parse_value(text_take_last_word(&keys), value) ||
        !text_trim(keys).length ||
        (indent_of(*line) > DEEPEST_KEY_INDENT && !text_ends(keys, "  ")))
        return false;
    *line = keys;
    return true;
}

static bool probe(const Head *head)
{
    Text rest = head->text;
    bool after_frame = false;
    double value;
    for (Text line; text_take_line(&rest, &line);) {
        Text keys = line;
        if (is_heading(line) ||
            (after_frame && indent_of(line) &&
             (tally_parse_value(line, &value) || take_value_after_keys(&keys, &value))))
            return true;
        after_frame = line.length ? indent_of(line) && is_native_frame(line) : after_frame;
    }
    return false;
}

static CallFrame frame_of(Import *import, Text line)
{
    const Text name = native_without_offset(text_trim_start(line));
    const char *quote = text_find_char(name, '`');
    const Text module = quote ? text_between(name.at, quote) : (Text){0};
    return (CallFrame){.function = import_symbol(import, name, module, (Text){0}, 0)};
}

/* An entry without frames. Its stack may be empty, or its aggregation may have no stacks at all. It
 * waits until the other entries show which. */
typedef struct {
    uint32_t keys;
    double value;
} Stackless;

typedef struct {
    Import *import;
    MetricId samples;
    Tally tally;
    bool has_begun, after_blank;
    bool has_keys_after_stacks;
    Dict keys;
    ARRAY(Stackless) stackless;
} Reader;

/* The start of the next line. Looking there may move the line that was read. */
static Text peek_line(Input *input)
{
    enum { ENOUGH = 64 };
    Text next = text_first(input_peek(input, ENOUGH), ENOUGH);
    return text_trim(text_take_until(&next, '\n'));
}

/* A number with no frames above it and one right below is a key, such as a process ID. */
static void read_number(Reader *reader, double number)
{
    const Text next = reader->tally.frames.count ? (Text){0} : peek_line(reader->import->input);
    double value;
    if (next.length && !tally_parse_value(next, &value)) {
        char *key = string_format("%.0f", number);
        tally_add_key(&reader->tally, text_of(key));
        free(key);
    } else {
        tally_commit(&reader->tally, reader->import, reader->samples, number);
    }
}

/* The number is a value if a blank line follows, as before each entry. Otherwise it is one more
 * key, and a stack follows. */
static void read_keys_and_number(Reader *reader, Text keys, double number)
{
    Tally *tally = &reader->tally;
    tally_add_key(tally, keys);
    const Text next = peek_line(reader->import->input);
    if (tally->frames.count && !next.length) {
        reader->has_keys_after_stacks = true;
        tally_commit(tally, reader->import, reader->samples, number);
    } else if (!next.length) {
        if (reader->after_blank)
            ARRAY_PUSH(&reader->stackless,
                       (Stackless){dict_intern(&reader->keys, buffer_text(&tally->keys)), number});
        tally_clear(tally);
    } else {
        buffer_format(&tally->keys, " %.0f", number);
    }
}

static void read_line(Reader *reader, Text line)
{
    Tally *tally = &reader->tally;
    const size_t indent = indent_of(line);
    double value;
    if (is_heading(line) || is_firing(line)) {
        tally_clear(tally);
        reader->has_begun = true;
    } else if (tally_parse_value(line, &value) &&
               (reader->has_begun || indent > DEEPEST_KEY_INDENT)) {
        read_number(reader, value);
    } else if (take_value_after_keys(&line, &value)) {
        read_keys_and_number(reader, line, value);
    } else if (is_native_frame(line) || indent > DEEPEST_KEY_INDENT) {
        tally_push_frame(tally, reader->import, line, frame_of(reader->import, line));
        reader->has_begun |= is_native_frame(line);
    } else if (indent) {
        tally_add_key(tally, line);
    } else if (reader->has_begun) {
        import_skip_line(reader->import);
    } else {
        tally_clear(tally);
    }
}

static void read_dtrace(Import *import)
{
    Reader reader = {.import = import, .samples = import_sample_count(import)};
    for (Text line; input_line(import->input, &line); reader.after_blank = !line.length) {
        if (line.length && !tally_push_known_frame(&reader.tally, import, line))
            read_line(&reader, line);
    }
    for (size_t i = 0; reader.has_keys_after_stacks && i < reader.stackless.count; i++) {
        import_thread(import, dict_text(&reader.keys, reader.stackless.at[i].keys));
        import_add(import, ROOT, reader.samples, reader.stackless.at[i].value);
    }
    tally_finish(&reader.tally, import);
    dict_free(&reader.keys);
    ARRAY_FREE(&reader.stackless);
}

const Format dtrace_format = {
    .id = "dtrace",
    .description = "DTrace aggregations of stacks",
    .probe_text = probe,
    .read = read_dtrace,
};
