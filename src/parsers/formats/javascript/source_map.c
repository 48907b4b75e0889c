#include "parsers/formats/javascript/source_map.h"

#include <ctype.h>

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

/* In the right map, nearly every segment starts between two words of the script. */
bool source_map_agrees_with_script(const SourceMap *map)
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

void source_map_free(SourceMap *map)
{
    ARRAY_FREE(&map->segments);
    ARRAY_FREE(&map->line_ends);
    ARRAY_FREE(&map->sources);
    ARRAY_FREE(&map->roots);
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
