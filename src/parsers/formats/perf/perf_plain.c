#include "parsers/formats/perf/perf_plain.h"

#include "base/scan.h"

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

bool perf_find_plain_sample(Text window, PerfPlainSample *sample)
{
    const char *newline = text_find_char(window, '\n');
    if (!newline || skip_blank_line(window.at))
        return false;
    const char *chain = *window.at == '\t' ? window.at : newline + 1;
    if (*chain != '\t')
        return false;
    sample->header =
        chain > window.at ? text_trim_end(text_between(window.at, newline)) : (Text){0};
    sample->chain = text_between(chain, skip_tabbed_lines(chain, text_end(window)));
    sample->end = skip_blank_line(text_end(sample->chain));
    return sample->end != NULL;
}
