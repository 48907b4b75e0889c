#include "parsers/formats/perf/perf_plain.h"

#include "base/scan.h"
#include "parsers/input/record.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t perf_key(Text text, uint64_t seed)
{
    const uint64_t hash =
        seed ? XXH3_64bits_withSeed(text.at, text.length, seed) : XXH3_64bits(text.at, text.length);
    return MAX(hash, 1);
}

/* Where a line ends and the one after it has no tab. */
static inline ScanBytes chain_ends(const char *at)
{
    return (scan_load(at) == '\n') & ~(scan_load(at + 1) == '\t');
}

/* Passes over lines that start with a tab, as `at` does. It may read into the window's padding. */
static const char *skip_tabbed_lines(const char *at, const char *end)
{
    for (; at < end; at += SCAN_STRIDE) {
        ScanBytes any = chain_ends(at);
#pragma GCC unroll 4
        for (size_t i = SCAN_WIDTH; i < SCAN_STRIDE; i += SCAN_WIDTH)
            any |= chain_ends(at + i);
        if (scan_hits(any))
            break;
    }
    for (; at < end; at += SCAN_WIDTH) {
        const uint32_t hits = scan_hits(chain_ends(at));
        if (hits)
            return at + scan_first(hits) + 1;
    }
    return end;
}

/* The end of the blank line that starts here, or NULL. */
static const char *skip_blank_line(const char *at)
{
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

/* A line is shared only together with the newline before it, which even the first has. */
static size_t shared_lines(Text chain, Text previous)
{
    if (!previous.length)
        return 0;
    const size_t same = text_common_suffix(text_between(chain.at - 1, text_end(chain)),
                                           text_between(previous.at - 1, text_end(previous)));
    const char *newline = memchr(text_end(chain) - same, '\n', same);
    return (size_t)(text_end(chain) - newline) - 1;
}

static void add_lines(Buffer *notes, size_t start, Text text)
{
    size_t count = 0;
    for (const char *end = text_end(text) - 1; end > text.at; count++) {
        const char *newline = memrchr(text.at - 1, '\n', (size_t)(end - text.at) + 1);
        const Text line = text_between(newline + 1, end);
        *RECORD_ADD(notes, PerfLine) = (PerfLine){line, perf_key(line, 0)};
        end = newline;
    }
    ((PerfSample *)(void *)(notes->at + start))->line_count = count;
}

static void add_sample(Buffer *notes, Text *previous_in_lane, const char *start, Text chain)
{
    const size_t offset = notes->count;
    PerfSample *sample = RECORD_ADD(notes, PerfSample);
    sample->start = start;
    sample->end = skip_blank_line(text_end(chain));
    sample->chain = chain;
    sample->header = start < chain.at
                         ? perf_header_parse(text_trim_end(text_between(start, chain.at - 1)))
                         : (PerfHeader){0};
    const Text thread = sample->header.ids.length ? sample->header.ids : sample->header.command;
    sample->lane = (uint32_t)(perf_key(thread, 0) % PERF_LANES);
    sample->shared = shared_lines(chain, previous_in_lane[sample->lane]);
    previous_in_lane[sample->lane] = chain;
    add_lines(notes, offset, text_first(chain, chain.length - sample->shared));
}

/* The text may start inside a sample, so each counts only after a blank line. */
void perf_annotate(Text text, Buffer *notes)
{
    Text previous_in_lane[PERF_LANES] = {0};
    const char *end = text_end(text);
    const char *start = NULL;
    for (const char *at = text.at, *newline;
         (newline = text_find_char(text_between(at, end), '\n')) != NULL;) {
        const char *chain = start && *start == '\t' ? start : newline + 1;
        const char *after = *chain == '\t' ? skip_tabbed_lines(chain, end) : chain;
        const char *next = skip_blank_line(after);
        if (start && next && after > chain && !skip_blank_line(start))
            add_sample(notes, previous_in_lane, start, text_between(chain, after));
        start = next;
        at = next ? next : after;
    }
}
