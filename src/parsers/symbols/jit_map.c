#include "parsers/symbols/jit_map.h"

#include "base/clock.h"
#include "base/number.h"
#include "parsers/input/bounds.h"
#include "parsers/symbols/elf_file.h"

/* A line is "START SIZE NAME". The last may be half written, and is then left for later. */
static void read_new_lines(JitMap *map, const char *path)
{
    Buffer added = {0};
    regular_file_read(path, map->bytes_read, &added);
    const char *last_newline = text_find_last_char(buffer_text(&added), '\n');
    Text rest = last_newline ? text_between(added.at, last_newline + 1) : (Text){0};
    map->bytes_read += rest.length;
    for (Text line; text_take_line(&rest, &line);) {
        uint64_t start, size;
        if (!number_take_hex(&line, &start) || !number_take_hex(&line, &size))
            continue;
        const uint32_t name = dict_intern(&map->names, text_first(text_trim(line), NAME_LIMIT));
        ARRAY_PUSH(&map->ranges,
                   (AddressRange){start, start + size, name, (uint32_t)map->ranges.count});
    }
    if (last_newline)
        ranges_sort(&map->ranges);
    ARRAY_FREE(&added);
}

Text jit_map_find(JitMap *map, const char *path, uint64_t address)
{
    enum { PAUSE_MILLISECONDS = 100 };
    const AddressRange *range = ranges_find(&map->ranges, address);
    if (!range && clock_milliseconds() >= map->next_reading) {
        read_new_lines(map, path);
        map->next_reading = clock_milliseconds() + PAUSE_MILLISECONDS;
        range = ranges_find(&map->ranges, address);
    }
    return range ? dict_text(&map->names, range->id) : (Text){0};
}

void jit_map_free(JitMap *map)
{
    ranges_free(&map->ranges);
    dict_free(&map->names);
}
