#include "parsers/formats/pprof/legacy_header.h"

#include "base/number.h"

bool legacy_take_figures(Text *line, double *figures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!number_take(line, &figures[i]))
            return false;
        while (line->length && text_find_char(text_of(" :[]"), *line->at))
            *line = text_after(*line, 1);
    }
    return true;
}

static bool parse_heap(Text line, LegacyHeader *header)
{
    double sums[HEAP_FIGURES];
    if (!legacy_take_figures(&line, sums, HEAP_FIGURES) || !text_skip(&line, "@"))
        return false;
    header->kind = LEGACY_HEAP;
    header->name = text_trim(text_take_until(&line, '/'));
    header->total = sums[LIVE_OBJECTS];
    number_take(&line, &header->sampling_rate);
    /* Go doubles the rate here, as the first versions of tcmalloc did. */
    const bool is_go = text_is(header->name, "heap");
    if (is_go)
        header->sampling_rate /= 2;
    /* A profiler that does not count freed blocks writes zeros, or repeats the live figures. */
    header->has_allocated =
        sums[ALLOCATED_BYTES] > 0 && (is_go || text_is(header->name, "heapprofile") ||
                                      sums[ALLOCATED_BYTES] != sums[LIVE_BYTES]);
    return true;
}

bool legacy_header_parse(Text line, LegacyHeader *header)
{
    *header = (LegacyHeader){.total = NAN};
    if (text_skip(&line, "heap profile:"))
        return parse_heap(line, header);
    if (text_skip(&line, "heap_v2/")) {
        header->kind = LEGACY_JEMALLOC;
        return number_parse(line, &header->sampling_rate);
    }
    if (text_skip(&line, "--- ")) {
        header->kind = LEGACY_CONTENTION;
        header->name = line;
        return text_is(line, "mutex:") || text_is(line, "contention:") ||
               text_starts(line, "contentionz ");
    }
    header->kind = LEGACY_COUNTS;
    header->name = text_take_word(&line);
    return text_skip(&line, " profile: total ") && number_parse(line, &header->total);
}
