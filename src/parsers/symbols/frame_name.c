#include "parsers/symbols/frame_name.h"

#include "base/number.h"

#include <ctype.h>

Text frame_name_take_parenthesis(Text *text)
{
    if (!text_ends(*text, ")"))
        return (Text){0};
    const Text inner = text_first(*text, text->length - 1);
    size_t open = inner.length;
    for (size_t unmatched = 1; unmatched;) {
        const char *found = text_find_last_char(text_first(inner, open), '(');
        if (!found)
            return (Text){0};
        const Text passed = text_between(found, inner.at + open);
        unmatched--;
        unmatched += text_count_char(passed, ')');
        open = (size_t)(found - inner.at);
    }
    if (open && !is_blank(text->at[open - 1]))
        return (Text){0};
    const Text contents = text_between(text->at + open + 1, text_end(*text) - 1);
    *text = text_trim_end(text_first(*text, open));
    return contents;
}

static bool skip_v8_tag(Text *symbol)
{
    static const char *const tags[] = {
        "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (text_skip(symbol, tags[i]))
            return !text_starts(*symbol, ":"); /* C++ has `JS::Call` and `Script::Run`. */
    }
    return false;
}

/* Names and paths may both hold blanks, as in `get size /my app/a.js`. */
static Text take_script(Text *text)
{
    static const char *const openings[] = {" /", " file:", " node:"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *blank = text_find(*text, openings[i]);
        if (blank) {
            const Text script = text_between(blank + 1, text_end(*text));
            *text = text_between(text->at, blank);
            return script;
        }
    }
    return text_ends(*text, " ") ? (Text){0} : text_take_last_word(text);
}

static bool parse_v8(Text symbol, FrameName *frame)
{
    if (!skip_v8_tag(&symbol))
        return false;
    /* Ignition, Sparkplug, Maglev and TurboFan. A quote marks code made for one closure. */
    const bool has_tier = symbol.length && text_find_char(text_of("~^+*"), *symbol.at);
    symbol = text_after(symbol, has_tier);
    text_skip(&symbol, "'");
    FrameName parsed = {0};
    if (text_find_char(symbol, ' ') && number_take_last(&symbol, ':', &parsed.line)) {
        const uint32_t last = parsed.line;
        if (number_take_last(&symbol, ':', &parsed.line))
            parsed.column = last;
        parsed.file = take_script(&symbol);
        text_skip(&parsed.file, "file://");
    } else if (!has_tier) {
        return false;
    }
    parsed.name = text_trim(symbol);
    *frame = parsed;
    return true;
}

static bool parse_python_trampoline(Text symbol, FrameName *frame)
{
    if (!text_skip(&symbol, "py::"))
        return false;
    const Text name = text_take_until(&symbol, ':');
    if (!name.length || !symbol.length || *symbol.at == ':')
        return false;
    *frame = (FrameName){.name = name, .file = symbol};
    return true;
}

FrameName frame_name_of_symbol(Text symbol)
{
    FrameName frame = {.name = symbol};
    if (!parse_v8(symbol, &frame))
        parse_python_trampoline(symbol, &frame);
    return frame;
}

/* Code without a file has a stand-in such as `<string>` or `<frozen os>`. */
static bool is_python_file(Text file)
{
    return text_ends(file, ".py") || text_ends(file, ".pyx") ||
           (text_starts(file, "<") && text_ends(file, ">"));
}

static bool is_path(Text file)
{
    return is_python_file(file) || text_find_char(file, '/') ||
           (text_find_char(file, '.') && !text_find_char(file, ' ') && !is_digit(*file.at));
}

static bool parse_py_spy(Text text, FrameName *frame)
{
    FrameName parsed = {.file = frame_name_take_parenthesis(&text)};
    parsed.name = text;
    const bool has_line = number_take_last(&parsed.file, ':', &parsed.executing_line);
    /* The folded export gives the place of a definition, with its column. */
    if (has_line && number_take_last(&parsed.file, ':', &parsed.line)) {
        parsed.column = parsed.executing_line;
        parsed.executing_line = 0;
    }
    if (!text.length || !(has_line ? is_path(parsed.file) : is_python_file(parsed.file)))
        return false;
    *frame = parsed;
    return true;
}

static bool parse_rbspy(Text text, FrameName *frame)
{
    const char *dash = text_find(text, " - ");
    if (!dash || dash == text.at)
        return false;
    FrameName parsed = {.name = text_between(text.at, dash),
                        .file = text_between(dash + strlen(" - "), text_end(text))};
    const bool has_line = number_take_last(&parsed.file, ':', &parsed.executing_line);
    if (text_is(parsed.file, "(unknown)"))
        parsed.file = (Text){0};
    else if (!text_ends(parsed.file, ".rb") && !(has_line && is_path(parsed.file)))
        return false;
    *frame = parsed;
    return true;
}

static bool parse_austin(Text text, FrameName *frame)
{
    FrameName parsed = {0};
    const char *colon = number_take_last(&text, ':', &parsed.executing_line)
                            ? text_find_last_char(text, ':')
                            : NULL;
    if (!colon)
        return false;
    parsed.file = text_between(text.at, colon);
    parsed.name = text_between(colon + 1, text_end(text));
    if (!parsed.name.length || !is_python_file(parsed.file))
        return false;
    *frame = parsed;
    return true;
}

/* async-profiler also puts `_[k]` after the class of an allocation: `byte[]`, `java.lang.Long`. */
static bool is_java_class(Text name)
{
    const char *dot = text_find_last_char(name, '.');
    return text_ends(name, "[]") || text_find_char(name, '/') ||
           (dot && dot + 1 < text_end(name) && isupper((unsigned char)dot[1]));
}

/* Takes `_[j]` (compiled), `_[i]` (inlined), `_[0]` (interpreted), `_[1]` (compiled by C1) or
 * `_[k]` (kernel), and returns its letter, or 0. */
static char take_kind(Text *text)
{
    const size_t length = strlen("_[j]");
    if (text->length <= length)
        return 0;
    Text suffix = text_after(*text, text->length - length);
    if (!text_skip(&suffix, "_[") || !text_ends(suffix, "]") ||
        !text_find_char(text_of("ji01k"), *suffix.at))
        return 0;
    text->length -= length;
    return *suffix.at;
}

FrameName frame_name_of_folded(Text text)
{
    const char kind = take_kind(&text);
    FrameName frame = frame_name_of_symbol(text);
    if (frame.name.length == text.length && !parse_py_spy(text, &frame) &&
        !parse_rbspy(text, &frame))
        parse_austin(text, &frame);
    frame.is_inlined = kind == 'i';
    frame.is_in_kernel = kind == 'k' && !is_java_class(text);
    return frame;
}

Function frame_name_function(Import *import, const FrameName *frame, Text module)
{
    Function function = {.name = import_string(import, frame->name),
                         .line = frame->line,
                         .column = frame->column,
                         .is_placed = frame->line > 0};
    function.module = import_string(import, module);
    function.file = import_string(import, frame->file);
    return function;
}
