/* A DTrace aggregation keyed by stack(), ustack() or jstack(): indented frames, leaf first, then
 * the value on a line of its own. A blank line parts two stacks of one entry, and ends nothing. */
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

/* module`function, or a bare address. Prose has a blank or nothing before its backquotes. */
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

static bool probe(const Head *head)
{
    Text rest = head->text;
    bool after_frame = false;
    double value;
    for (Text line; text_take_line(&rest, &line);) {
        if (is_heading(line) || (after_frame && indent_of(line) && tally_parse_value(line, &value)))
            return true;
        after_frame = line.length ? indent_of(line) && is_native_frame(line) : after_frame;
    }
    return false;
}

static FunctionId function_of(Import *import, Text line)
{
    const Text name = native_without_offset(text_trim_start(line));
    const char *quote = text_find_char(name, '`');
    const Text module = quote ? text_between(name.at, quote) : (Text){0};
    return import_symbol(import, name, module, (Text){0}, 0);
}

/* A number with no frames above it and one right below is a key, such as a process ID. */
static bool is_numeric_key(const Tally *tally, Input *input)
{
    enum { ENOUGH = 64 };
    if (tally->frames.count)
        return false;
    Text next = text_first(input_peek(input, ENOUGH), ENOUGH);
    next = text_trim(text_take_until(&next, '\n'));
    double value;
    return next.length && !tally_parse_value(next, &value);
}

static void read_value(Import *import, Tally *tally, MetricId samples, double value)
{
    if (is_numeric_key(tally, import->input)) {
        char *key = string_format("%.0f", value);
        tally_add_key(tally, text_of(key));
        free(key);
    } else {
        tally_commit(tally, import, samples, value);
    }
}

static void read_dtrace(Import *import)
{
    const MetricId samples = import_sample_count(import);
    Tally tally = {0};
    bool has_begun = false;
    double value;
    for (Text line; input_line(import->input, &line);) {
        if (!line.length || tally_push_known_frame(&tally, import, line))
            continue;
        const size_t indent = indent_of(line);
        if (is_heading(line) || is_firing(line)) {
            tally_clear(&tally);
            has_begun = true;
        } else if (tally_parse_value(line, &value) && (has_begun || indent > DEEPEST_KEY_INDENT)) {
            read_value(import, &tally, samples, value);
        } else if (is_native_frame(line) || indent > DEEPEST_KEY_INDENT) {
            tally_push_frame(&tally, import, line, function_of(import, line));
            has_begun |= is_native_frame(line);
        } else if (indent) {
            tally_add_key(&tally, line);
        } else if (has_begun) {
            import_skip_line(import);
        } else {
            tally_clear(&tally);
        }
    }
    tally_finish(&tally, import);
}

const Format dtrace_format = {
    .id = "dtrace",
    .description = "DTrace aggregations of stacks",
    .probe_text = probe,
    .read = read_dtrace,
};
