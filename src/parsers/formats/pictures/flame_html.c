/* async-profiler's flame graphs: a web page whose script has a call for each box, in preorder.
 *
 *     f(LEVEL,LEFT,WIDTH,TYPE,'NAME')   version 2
 *     f(KEY,LEVEL,LEFT,WIDTH)           version 3 and later, which list the names first
 *     u(KEY,WIDTH)  n(KEY,WIDTH)        a child and a sibling of the box before
 *
 * A key holds the number of a name and a type. A width that is left out repeats the one before. */
#include "parsers/core/format.h"

#include "parsers/formats/pictures/caption.h"
#include "parsers/formats/pictures/markup.h"
#include "parsers/shapes/boxes.h"

#define CALL_WITH_NAME "function f(level, left, width, type, title"
#define CALL_WITH_KEY "function f(key, level, left, width"

enum { TYPE_BITS = 3, KERNEL_TYPE = 5, MOST_ARGUMENTS = 5 };

typedef struct {
    Import *import;
    bool has_keys, is_in_names, is_reversed;
    Buffer unit, name, text;
    IdArray names;
    FlameBoxes box_of_name; /* Two for each string: as a frame of the program, and of the kernel. */
    FlameBoxes boxes;
    IdArray open; /* The latest box of each level. */
    uint64_t width;
} Reader;

/* Takes a string in single quotes. */
static bool take_quoted(Text *text, Buffer *into)
{
    into->count = 0;
    if (!text_skip(text, "'"))
        return false;
    for (size_t i = 0; i < text->length; i++) {
        if (text->at[i] == '\'') {
            *text = text_after(*text, i + 1);
            return true;
        }
        i += text->at[i] == '\\' && i + 1 < text->length;
        ARRAY_PUSH(into, text->at[i]);
    }
    return false;
}

/* Each name but the first shares a prefix with the name before it, and starts with a character that
 * gives the length of that prefix. */
static void read_name(Reader *reader, Text line)
{
    if (!take_quoted(&line, &reader->text))
        return;
    Text rest = buffer_text(&reader->text);
    if (reader->names.count && rest.length) {
        const size_t kept = (unsigned char)(*rest.at - ' ');
        reader->name.count = MIN(kept, reader->name.count);
        rest = text_after(rest, 1);
    }
    buffer_append(&reader->name, rest);
    ARRAY_PUSH(&reader->names, import_string(reader->import, buffer_text(&reader->name)));
}

static void add_box(Reader *reader, uint64_t level, StringId name, uint64_t type)
{
    Import *import = reader->import;
    if (level > reader->open.count) {
        input_fail(import->input, "a box at level %zu has no box to stand on", (size_t)level);
        return;
    }
    const bool is_in_kernel = type == KERNEL_TYPE;
    const size_t slot = 2 * (size_t)name + is_in_kernel;
    ARRAY_EXTEND(&reader->box_of_name, slot + 1, ARRAY_FILL_NONE);
    FlameBox *known = &reader->box_of_name.at[slot];
    if (level && known->function == NONE)
        *known = boxes_named(import, import_text(import, name), is_in_kernel);
    FlameBox box = level ? *known : (FlameBox){.function = NONE};
    box.parent = level ? reader->open.at[level - 1] : NONE;
    box.value = (double)reader->width;
    reader->open.count = level;
    import_push_frame(import, &reader->open, (uint32_t)reader->boxes.count);
    ARRAY_PUSH(&reader->boxes, box);
}

static StringId listed_name(const Reader *reader, uint64_t number)
{
    if (number < reader->names.count)
        return reader->names.at[number];
    input_fail(reader->import->input, "a box refers to a name that the page does not list");
    return EMPTY_STRING;
}

static void read_call(Reader *reader, char function, Text line)
{
    uint64_t arguments[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    while (count < MOST_ARGUMENTS && number_take_unsigned(&line, &arguments[count])) {
        count++;
        text_skip(&line, ",");
        text_skip(&line, "-"); /* Only LEFT can be negative, and preorder makes it needless. */
    }
    if (!reader->has_keys) {
        reader->width = arguments[2];
        const StringId name = take_quoted(&line, &reader->text)
                                  ? import_string(reader->import, buffer_text(&reader->text))
                                  : listed_name(reader, arguments[4]);
        add_box(reader, arguments[0], name, arguments[3]);
        return;
    }
    const uint64_t width = arguments[function == 'f' ? 3 : 1];
    reader->width = width ? width : reader->width;
    const uint64_t level = function == 'f'   ? arguments[1]
                           : function == 'u' ? reader->open.count
                                             : MAX(reader->open.count, 1) - 1;
    add_box(reader, level, listed_name(reader, arguments[0] >> TYPE_BITS),
            arguments[0] & ((1U << TYPE_BITS) - 1));
}

/* With --total, older versions give the unit only here: `Allocation profile (bytes)`. */
static void read_heading(Reader *reader, Text line)
{
    Text heading = markup_unescape(&reader->text, text_take_until(&line, '<'));
    caption_heading(reader->import, heading);
    const Text last = text_take_last_word(&heading);
    if (text_is(last, "(bytes)") || text_is(last, "(ns)") || text_is(last, "(calls)"))
        buffer_set(&reader->unit, text_between(last.at + 1, text_end(last) - 1));
}

static void read_setting(Reader *reader, Text line)
{
    if (text_skip(&line, "<h1>")) {
        read_heading(reader, line);
    } else if (text_starts(line, CALL_WITH_KEY)) {
        reader->has_keys = true;
    } else if (text_starts(line, "const cpool = [")) {
        reader->is_in_names = true;
    } else if (text_skip(&line, "const units = ")) {
        take_quoted(&line, &reader->unit);
    } else if (text_ends(line, " reverse = true;")) {
        reader->is_reversed = true;
    } else if (text_ends(line, " inverted = true;")) {
        import_warn(reader->import, "this page hangs from the top; if it was made with --reverse, "
                                    "its callers are shown as callees");
    } else if (text_skip(&line, "const maxdiff = ") && !text_starts(line, "-")) {
        import_warn(reader->import, CAPTION_ONLY_WIDTHS);
    }
}

static bool is_call(Text line)
{
    return line.length > strlen("f()") && text_find_char(text_of("fun"), line.at[0]) &&
           line.at[1] == '(' && is_digit(line.at[2]);
}

/* False when the input ends before the script does. */
static bool read_page(Reader *reader)
{
    for (Text line; input_line(reader->import->input, &line);) {
        line = text_trim_start(line);
        if (reader->is_in_names) {
            reader->is_in_names = !text_starts(line, "]");
            read_name(reader, line);
        } else if (is_call(line)) {
            if (!reader->import->input->last_line_open)
                read_call(reader, *line.at, text_after(line, strlen("f(")));
        } else if (!reader->boxes.count) {
            read_setting(reader, line);
        } else if (text_find(line, "</script>")) {
            return true;
        }
    }
    return false;
}

static void read_flame_html(Import *import)
{
    Reader reader = {.import = import};
    if (!read_page(&reader))
        import_incomplete(import, "it ends inside the page's script");
    double scale;
    const MetricId metric = caption_metric(import, buffer_text(&reader.unit), &scale);
    ARRAY_EACH (box, &reader.boxes)
        box->value *= scale;
    boxes_import(&reader.boxes, import, metric, reader.is_reversed);
    ARRAY_FREE(&reader.unit);
    ARRAY_FREE(&reader.name);
    ARRAY_FREE(&reader.text);
    ARRAY_FREE(&reader.names);
    ARRAY_FREE(&reader.box_of_name);
    ARRAY_FREE(&reader.boxes);
    ARRAY_FREE(&reader.open);
}

static bool probe(const Head *head)
{
    return text_find(head->text, "<canvas id=") &&
           (text_find(head->text, CALL_WITH_NAME) || text_find(head->text, CALL_WITH_KEY));
}

const Format flame_html_format = {
    .id = "flame-html",
    .description = "async-profiler's flame graphs, as HTML",
    .probe_text = probe,
    .is_picture = true,
    .read = read_flame_html,
};
