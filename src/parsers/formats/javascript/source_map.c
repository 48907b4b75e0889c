#include "parsers/formats/javascript/source_map.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELD_COUNT };

/* Base 64, five bits a digit from the lowest, with the sign in the lowest bit of all. */
static bool take_difference(Text *text, int64_t *difference)
{
    enum { BITS = 5, HAS_MORE = 1 << BITS, MOST_BITS = 35 };
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int64_t bits = 0;
    for (int shift = 0; shift < MOST_BITS && text->length; shift += BITS) {
        const char *found = memchr(digits, *text->at, sizeof digits - 1);
        if (!found)
            return false;
        *text = text_after(*text, 1);
        bits |= (int64_t)((found - digits) % HAS_MORE) << shift;
        if (found - digits < HAS_MORE) {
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

static void read_map(SourceMap *map, Cursor *json)
{
    map->source_root = dict_intern(&map->texts, text_of(""));
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "sources"))
            read_texts(map, json, &map->sources);
        else if (text_is(key, "names"))
            read_texts(map, json, &map->names);
        else if (text_is(key, "sourceRoot"))
            map->source_root = dict_intern(&map->texts, cursor_string(json));
        else if (text_is(key, "sections"))
            input_refuse(json->input, "it is made of sections");
        else if (!text_is(key, "mappings"))
            cursor_skip(json);
        else if (!read_mappings(map, cursor_string(json)))
            input_refuse(json->input, "its mappings are damaged");
    }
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

static bool read_file(SourceMap *map, const char *path, void (*read)(SourceMap *, Cursor *),
                      Error *error)
{
    /* The path comes from a profile, and merely opening a device or a pipe has effects. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    Origin origin = {.name = path, .fd = open(path, O_RDONLY | O_NONBLOCK), .error = error};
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

static Text script_line(const SourceMap *map, uint32_t line)
{
    const IdArray *ends = &map->script_line_ends;
    if (line >= ends->count)
        return (Text){0};
    return text_after(text_first(buffer_text(&map->script), ends->at[line]),
                      line ? ends->at[line - 1] : 0);
}

static bool is_identifier_part(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '#';
}

/* A map's segments start between the words of its script, but for the odd one. */
static bool agrees_with_script(const SourceMap *map)
{
    enum { SEGMENTS_PER_STRAY = 100 };
    size_t strays = 0;
    for (uint32_t line = 0; line < map->line_ends.count; line++) {
        const Text text = script_line(map, line);
        const Segments segments = source_map_up_to(map, line, UINT32_MAX);
        for (size_t i = 0; i < segments.count; i++) {
            const uint32_t column = segments.at[i].column;
            strays += column > text.length ||
                      (column && column < text.length && is_identifier_part(text.at[column]) &&
                       is_identifier_part(text.at[column - 1]));
        }
    }
    return strays * SEGMENTS_PER_STRAY <= map->segments.count;
}

bool source_map_load(SourceMap *map, const char *path, Error *error)
{
    if (!read_file(map, path, read_map, error))
        return false;
    char *script = text_copy(text_first(text_of(path), strlen(path) - strlen(".map")));
    if (read_file(map, script, read_script, error) && !agrees_with_script(map))
        error_set(error, "%s is from another build of %s", path, script);
    free(script);
    return !error->message;
}

void source_map_free(SourceMap *map)
{
    ARRAY_FREE(&map->segments);
    ARRAY_FREE(&map->line_ends);
    ARRAY_FREE(&map->sources);
    ARRAY_FREE(&map->names);
    ARRAY_FREE(&map->script);
    ARRAY_FREE(&map->script_line_ends);
    dict_free(&map->texts);
}

Segments source_map_up_to(const SourceMap *map, uint32_t line, uint32_t column)
{
    if (line >= map->line_ends.count || !map->segments.count)
        return (Segments){0};
    const size_t first = line ? map->line_ends.at[line - 1] : 0;
    size_t low = first;
    for (size_t high = map->line_ends.at[line]; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (map->segments.at[middle].column <= column)
            low = middle + 1;
        else
            high = middle;
    }
    return (Segments){map->segments.at + first, low - first};
}

/* Engines infer names such as `a.b` and `get size`, of which only the end precedes the function. */
static size_t last_identifier_length(Text name)
{
    size_t length = 0;
    while (length < name.length && is_identifier_part(name.at[name.length - 1 - length]))
        length++;
    return length;
}

/* True for the width of a keyword that stands before a parameter list, with or without a blank. */
static bool is_keyword_width(size_t width, const char *keyword)
{
    return width == strlen(keyword) || width == strlen(keyword) + 1;
}

static bool is_function_keyword_width(size_t width)
{
    return is_keyword_width(width, "function") || is_keyword_width(width, "async function");
}

/* The last segment that starts before the column, or NULL. */
static const Segment *segment_before(const SourceMap *map, uint32_t line, uint32_t column)
{
    const Segments found = column ? source_map_up_to(map, line, column - 1) : (Segments){0};
    return found.count ? &found.at[found.count - 1] : NULL;
}

/* The segment of the name in `NAME(`, or of the variable in `NAME=VALUE`, where the function is the
 * value and starts at `start`. */
static const Segment *find_name(const SourceMap *map, size_t length, uint32_t line, uint32_t column,
                                const Segment *start)
{
    const Segment *before = segment_before(map, line, column);
    if (before && column - before->column == length)
        return before;
    if (start->column != column && !is_function_keyword_width(column - start->column))
        return NULL;
    before = segment_before(map, line, start->column);
    return before && start->column - before->column == length + strlen("=") ? before : NULL;
}

/* True also when the script is not at hand. */
static bool script_has(const SourceMap *map, uint32_t line, uint32_t column, Text word)
{
    return !map->script.count ||
           text_equals(text_first(text_after(script_line(map, line), column), word.length), word);
}

MappedFunction source_map_function(const SourceMap *map, Text name, uint32_t line, uint32_t column)
{
    const Segment *start = segment_before(map, line, column + 1);
    if (!start || start->source == NONE)
        return (MappedFunction){.fit = FIT_UNMAPPED};
    const size_t length = last_identifier_length(name);
    const Segment *named = length ? find_name(map, length, line, column, start) : NULL;
    if (named && script_has(map, line, named->column, text_after(name, name.length - length))) {
        MappedFunction function = {.fit = FIT_NAMED, .start = start};
        if (named->name != NONE && length == name.length)
            function.name = dict_text(&map->texts, map->names.at[named->name]);
        return function;
    }
    const size_t width = column - start->column;
    const bool is_possible = width == 0 || is_function_keyword_width(width) ||
                             is_keyword_width(width, "constructor") ||
                             (length && width == length + strlen(" "));
    return (MappedFunction){.fit = is_possible ? FIT_POSSIBLE : FIT_WRONG, .start = start};
}
