#include "parsers/formats/javascript/source_map_file.h"

#include "parsers/input/bounds.h"
#include "parsers/input/cursor.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELD_COUNT };

/* -1 for a character that is no digit of base 64. */
static int digit_value(char c)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *found = memchr(digits, c, sizeof digits - 1);
    return found ? (int)(found - digits) : -1;
}

/* Base 64, five bits a digit from the lowest, with the sign in the lowest bit of all. */
static bool take_difference(Text *text, int64_t *difference)
{
    enum { BITS = 5, HAS_MORE = 1 << BITS, MOST_BITS = 35 };
    int64_t bits = 0;
    for (int shift = 0; shift < MOST_BITS && text->length; shift += BITS) {
        const int digit = digit_value(*text->at);
        if (digit < 0)
            return false;
        *text = text_after(*text, 1);
        bits |= (int64_t)(digit % HAS_MORE) << shift;
        if (digit < HAS_MORE) {
            *difference = bits % 2 ? -(bits / 2) : bits / 2;
            return true;
        }
    }
    return false;
}

/* Each field is written as its difference from the latest segment that had it. */
static bool add_segment(SourceMap *map, Text text, uint32_t fields[FIELD_COUNT])
{
    size_t count = 0;
    for (int64_t difference; text.length; count++) {
        if (count == FIELD_COUNT || !take_difference(&text, &difference))
            return false;
        const int64_t value = fields[count] + difference;
        if (value < 0 || value > INT32_MAX)
            return false;
        fields[count] = (uint32_t)value;
    }
    if (count)
        ARRAY_PUSH(&map->segments, (Segment){
                                       .column = fields[COLUMN],
                                       .source = count > SOURCE_COLUMN ? fields[SOURCE] : NONE,
                                       .source_line = fields[SOURCE_LINE],
                                       .source_column = fields[SOURCE_COLUMN],
                                       .name = count > NAME ? fields[NAME] : NONE,
                                   });
    return true;
}

static int compare_columns(const void *left, const void *right)
{
    return ORDER(((const Segment *)left)->column, ((const Segment *)right)->column);
}

static bool read_mappings(SourceMap *map, Text mappings)
{
    uint32_t fields[FIELD_COUNT] = {0};
    while (mappings.length) {
        const size_t first = map->segments.count;
        fields[COLUMN] = 0;
        for (Text line = text_take_until(&mappings, ';'); line.length;) {
            if (!add_segment(map, text_take_until(&line, ','), fields))
                return false;
        }
        if (map->segments.count > first)
            qsort(map->segments.at + first, map->segments.count - first, sizeof(Segment),
                  compare_columns);
        ARRAY_PUSH(&map->line_ends, (uint32_t)map->segments.count);
    }
    return true;
}

static void read_texts(SourceMap *map, Cursor *json, IdArray *list)
{
    CURSOR_EACH_ITEM (json)
        ARRAY_PUSH(list, dict_intern(&map->texts, cursor_label(json)));
}

/* Reads the value of a key that every map has, or skips any other. */
static void read_field(SourceMap *map, Cursor *json, Text key, uint32_t *root)
{
    if (text_is(key, "sources"))
        read_texts(map, json, &map->sources);
    else if (text_is(key, "names"))
        read_texts(map, json, &map->names);
    else if (text_is(key, "sourceRoot"))
        *root = dict_intern(&map->texts, cursor_string(json));
    else if (!text_is(key, "mappings"))
        cursor_skip(json);
    else if (!read_mappings(map, cursor_string(json)))
        input_refuse(json->input, "its mappings are damaged");
}

static void finish_map(SourceMap *map, Cursor *json, uint32_t root)
{
    while (map->roots.count < map->sources.count)
        ARRAY_PUSH(&map->roots, root);
    if (json->ran_out)
        input_refuse(json->input, "it is cut short");
    ARRAY_EACH (segment, &map->segments) {
        if ((segment->source != NONE && segment->source >= map->sources.count) ||
            (segment->name != NONE && segment->name >= map->names.count)) {
            input_refuse(json->input, "it refers to a source or name that it does not list");
            break;
        }
    }
}

/* The map of one part of a script that was joined from several. */
typedef struct {
    SourceMap map;
    int64_t line, column; /* Where the part starts. */
} Section;

static void append_texts(SourceMap *map, IdArray *list, const SourceMap *part, const IdArray *texts)
{
    ARRAY_EACH (text, texts)
        ARRAY_PUSH(list, dict_intern(&map->texts, dict_text(&part->texts, *text)));
}

/* False when it starts before the end of the section before it, or where no script could have it.
 */
static bool append_section(SourceMap *map, const Section *section)
{
    enum { MOST_LINES = 1 << 24 };
    const SourceMap *part = &section->map;
    if (section->line < 0 || section->line > MOST_LINES || section->column < 0 ||
        section->column > INT32_MAX || (size_t)section->line + 1 < map->line_ends.count)
        return false;
    for (uint32_t line = 0, next = 0; next < part->segments.count; line++) {
        while (map->line_ends.count <= (size_t)section->line + line)
            ARRAY_PUSH(&map->line_ends, (uint32_t)map->segments.count);
        for (; next < part->line_ends.at[line]; next++) {
            Segment segment = part->segments.at[next];
            segment.column += line ? 0 : (uint32_t)section->column;
            segment.source += segment.source != NONE ? (uint32_t)map->sources.count : 0;
            segment.name += segment.name != NONE ? (uint32_t)map->names.count : 0;
            ARRAY_PUSH(&map->segments, segment);
        }
        ARRAY_LAST(&map->line_ends) = (uint32_t)map->segments.count;
    }
    append_texts(map, &map->sources, part, &part->sources);
    append_texts(map, &map->roots, part, &part->roots);
    append_texts(map, &map->names, part, &part->names);
    return true;
}

static void read_offset(Section *section, Cursor *json)
{
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "line"))
            section->line = cursor_integer(json);
        else if (text_is(key, "column"))
            section->column = cursor_integer(json);
        else
            cursor_skip(json);
    }
}

static void read_section(SourceMap *map, Cursor *json)
{
    Section section = {0};
    uint32_t root = dict_intern(&section.map.texts, text_of(""));
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "offset")) {
            read_offset(&section, json);
        } else if (text_is(key, "map")) {
            CURSOR_EACH_KEY (json, field)
                read_field(&section.map, json, field, &root);
        } else {
            cursor_skip(json);
        }
    }
    finish_map(&section.map, json, root);
    if (!input_failed(json->input) && !append_section(map, &section))
        input_refuse(json->input, "its sections are out of order");
    source_map_free(&section.map);
}

static void read_map(SourceMap *map, Cursor *json)
{
    uint32_t root = dict_intern(&map->texts, text_of(""));
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "sections")) {
            CURSOR_EACH_ITEM (json)
                read_section(map, json);
        } else {
            read_field(map, json, key, &root);
        }
    }
    finish_map(map, json, root);
}

static void read_script(SourceMap *map, Cursor *json)
{
    enum { CONTINUATION = 0x80, FIRST_OF_TWO = 0xc0, FIRST_OF_FOUR = 0xf0 };
    Input *input = json->input;
    for (; input->at < input->end || input_more(input); input->at++) {
        const unsigned char byte = (unsigned char)*input->at;
        if (byte == '\n')
            ARRAY_PUSH(&map->script_line_ends, (uint32_t)map->script.count);
        else if (byte < CONTINUATION || byte >= FIRST_OF_TWO)
            ARRAY_PUSH(&map->script, (char)byte);
        if (byte >= FIRST_OF_FOUR)
            ARRAY_PUSH(&map->script, (char)byte);
    }
    ARRAY_PUSH(&map->script_line_ends, (uint32_t)map->script.count);
}

/* -1 for anything but a regular file. The path comes from a profile, and merely opening a device or
 * a pipe has effects. */
static int open_regular(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_NONBLOCK)
                                                               : -1;
}

static bool read_file(SourceMap *map, const char *path, void (*read)(SourceMap *, Cursor *),
                      Error *error)
{
    struct stat status;
    Origin origin = {.name = path, .fd = open_regular(path, &status), .error = error};
    if (origin.fd < 0)
        return false;
    Cursor json = {.input = input_from_fd(&origin)};
    if ((size_t)status.st_size > SOURCE_MAP_LIMIT)
        input_refuse(json.input, "it is larger than the limit of %zu MiB",
                     SOURCE_MAP_LIMIT / MEBIBYTES(1));
    else if (status.st_size)
        read(map, &json);
    input_free(json.input);
    cursor_free(&json);
    close(origin.fd);
    return !error->message;
}

/* A profile names many scripts, so only those whose end looks like an inline map are read whole. */
static bool ends_in_base64(const char *path)
{
    enum { TAIL = 64, LONGEST_ENDING = sizeof "==\r\n" };
    struct stat status;
    const int fd = open_regular(path, &status);
    if (fd < 0)
        return false;
    char tail[TAIL];
    bool is_base64 = status.st_size > TAIL && pread(fd, tail, TAIL, status.st_size - TAIL) == TAIL;
    for (size_t i = 0; is_base64 && i < TAIL - LONGEST_ENDING; i++)
        is_base64 = digit_value(tail[i]) >= 0;
    close(fd);
    return is_base64;
}

static Buffer decode_base64(Text text)
{
    enum { DIGIT_BITS = 6 };
    Buffer bytes = {0};
    uint32_t bits = 0;
    int count = 0;
    for (int digit; text.length && (digit = digit_value(*text.at)) >= 0;
         text = text_after(text, 1)) {
        bits = bits << DIGIT_BITS | (uint32_t)digit;
        count += DIGIT_BITS;
        if (count >= CHAR_BIT) {
            count -= CHAR_BIT;
            ARRAY_PUSH(&bytes, (char)(bits >> count));
        }
    }
    return bytes;
}

/* The script ends in `//# sourceMappingURL=data:application/json;base64,...`. */
static bool read_inline_map(SourceMap *map, const char *path, Error *error)
{
    const Text script = buffer_text(&map->script);
    const char *comma = text_find_last_char(script, ',');
    Text before = text_between(script.at, comma ? comma : script.at);
    const Text url = text_take_last_word(&before);
    if (!text_starts(url, "sourceMappingURL=data:") || !text_ends(url, ";base64"))
        return false;
    Buffer bytes = decode_base64(text_between(comma + 1, text_end(script)));
    Origin origin = {.name = path, .fd = -1, .error = error};
    Cursor json = {.input = input_from_text(&origin, buffer_text(&bytes))};
    read_map(map, &json);
    input_free(json.input);
    cursor_free(&json);
    ARRAY_FREE(&bytes);
    return true;
}

bool source_map_load(SourceMap *map, const char *script, Error *error)
{
    bool has_script = ends_in_base64(script) && read_file(map, script, read_script, error);
    if (has_script && read_inline_map(map, script, error))
        return !error->message;
    char *path = string_format("%s.map", script);
    const bool has_map = !error->message && read_file(map, path, read_map, error);
    has_script = has_map && (has_script || read_file(map, script, read_script, error));
    if (has_script && !source_map_agrees_with_script(map))
        error_set(error, "%s is from another build of %s", path, script);
    free(path);
    return has_map && !error->message;
}
