#include "parsers/formats/perf/perf_plain.h"

#include "base/scan.h"
#include "parsers/symbols/native.h"

/* A batch has the text of its samples' new lines, then their records, then where those start. The
 * builder seldom needs the text, and whatever it touches has to move between the cores' caches.
 * While the two take turns on one core, the lines are not copied but lent from the input's window.
 *
 * A record is this, the text of the header, and the length of each new line. */
typedef struct {
    PerfHeader header; /* Its texts point to where `header_text` was in the window. */
    Text header_text;
    const char *lent_lines; /* NULL when they are in the batch, from `text_start` on. */
    size_t text_start, shared;
    uint32_t line_count, lane;
} PlainRecord;

typedef struct {
    Text header; /* Empty if there is none. */
    Text chain;
    const char *end; /* Past the blank line. */
} Extent;

typedef enum { PLAIN, NOT_PLAIN, PAST_THE_WINDOW } Layout;

/* The first newline that lies `gap` bytes after another, or NULL. It keeps the newlines of each
 * stride on its way, and the last stride may reach into the input's padding. strstr() could find
 * the place too, but on many processors it is ten times slower. */
static const char *find_blank_line(NewlineBits *newlines, Text text, size_t gap)
{
    ARRAY_RESERVE(newlines, text.length / SCAN_STRIDE + 1);
    uint64_t *next = newlines->at;
    uint64_t previous = 0;
    for (const char *at = text.at; at < text_end(text); at += SCAN_STRIDE) {
        const uint64_t hits = *next++ = scan_stride_for(at, '\n');
        const uint64_t ends = hits & (hits << gap | previous >> (SCAN_STRIDE - gap));
        if (ends)
            return at + __builtin_ctzll(ends);
        previous = hits;
    }
    return NULL;
}

/* Pasting can put blank lines inside call chains, so with headers it takes the start of the next
 * one to show that a chain has ended. */
static Layout find_sample(PerfPlainScan *scan, Text window, Extent *sample)
{
    enum { LONGEST_AWAITED = 64 << 10 };
    const Layout unfinished = window.length < LONGEST_AWAITED ? PAST_THE_WINDOW : NOT_PLAIN;
    const char *newline = text_find_char(window, '\n');
    if (!newline || newline + 1 == text_end(window))
        return unfinished;
    const Text first_line = text_trim_end(text_between(window.at, newline));
    const char *chain = *window.at == '\t' ? window.at : newline + 1;
    if (*chain != '\t' || !first_line.length)
        return NOT_PLAIN;
    const bool has_returns = newline[-1] == '\r';
    const Text rest = text_between(chain, text_end(window));
    const char *blank = find_blank_line(&scan->newlines, rest, has_returns ? 2 : 1);
    if (!blank || blank + 1 >= text_end(window))
        return unfinished;
    *sample = (Extent){.header = chain > window.at ? first_line : (Text){0},
                       .chain = text_between(chain, blank - has_returns),
                       .end = blank + 1};
    const bool is_ended = !scan->has_headers || (unsigned char)*sample->end >= ' ';
    /* Two newlines around any one byte pass for a blank line of a file with returns. */
    return is_ended && (!has_returns || blank[-1] == '\r') ? PLAIN : NOT_PLAIN;
}

/* The length of the whole lines that both end in. Unless the texts are equal, a line counts only
 * together with the newline before it. */
static size_t shared_lines(Text text, Text previous)
{
    const size_t same = text_common_suffix(text, previous);
    if (same == text.length && same == previous.length)
        return same;
    const char *newline = same ? memchr(text_end(text) - same, '\n', same) : NULL;
    return newline ? (size_t)(text_end(text) - newline) - 1 : 0;
}

/* perf writes a tab, an address that blanks pad to its width, and a blank. Checking for just that
 * is several times quicker than parsing the address. */
static inline bool has_padded_address(Text line)
{
    _Static_assert((int)SCAN_WIDTH == (int)PERF_ADDRESS_WIDTH, "one scan covers an address");
    const ScanBytes field = scan_load(line.at + 1);
    const uint32_t blanks = scan_hits(field == ' ');
    const uint32_t digits =
        scan_hits(((field >= '0') & (field <= '9')) | ((field >= 'a') & (field <= 'f')));
    return digits + blanks == (1U << SCAN_WIDTH) - 1 && digits && !(blanks & (blanks + 1)) &&
           line.at[1 + PERF_ADDRESS_WIDTH] == ' ';
}

/* Lists the first of a stride's newlines, if it has any, without a branch. */
static inline uint32_t *list_first(uint32_t *next, uint32_t start, uint64_t hits)
{
    const uint64_t top_bit = UINT64_C(1) << (SCAN_STRIDE - 1);
    *next = start + (uint32_t)__builtin_ctzll(hits | top_bit);
    return next + (hits != 0);
}

/* Lists where the lines in the first `length` bytes end. How many newlines a stride holds cannot
 * be predicted, but it is seldom more than two. */
static size_t find_line_ends(IdArray *ends, const uint64_t *newlines, size_t length)
{
    ARRAY_RESERVE(ends, length + SCAN_STRIDE);
    uint32_t *next = ends->at;
    for (uint32_t start = 0; start < length; start += SCAN_STRIDE) {
        uint64_t hits = *newlines++;
        next = list_first(next, start, hits);
        do {
            hits &= hits - 1;
            next = list_first(next, start, hits);
        } while (hits & (hits - 1));
    }
    while (next > ends->at && next[-1] >= length)
        next--;
    return (size_t)(next - ends->at);
}

/* Returns their number, or NONE if one is no frame. */
static uint32_t add_lines(PerfPlainScan *scan, Text lines)
{
    const size_t count = find_line_ends(&scan->line_ends, scan->newlines.at, lines.length);
    uint32_t *lengths = record_add(&scan->records, count * sizeof *lengths);
    const char *at = lines.at;
    for (size_t i = 0; i < count; i++) {
        const Text line = text_between(at, lines.at + scan->line_ends.at[i]);
        if (*at != '\t' || (!has_padded_address(line) && !native_is_frame(line)))
            return NONE;
        lengths[i] = (uint32_t)line.length;
        at = text_end(line) + 1;
    }
    return (uint32_t)count;
}

static bool add_sample(PerfPlainScan *scan, const Extent *sample, Buffer *batch)
{
    const PerfHeader header = perf_header_parse(sample->header);
    if (!scan->accepts(scan->context, &header, sample->header))
        return false;
    const Text thread = header.ids.length ? header.ids : header.command;
    const uint32_t lane = hash_bytes(thread.at, thread.length) % PERF_LANES;
    const size_t shared = shared_lines(sample->chain, scan->chains[lane]);
    const Text new_lines = text_first(sample->chain, sample->chain.length - shared);

    Buffer *records = &scan->records;
    const size_t start = records->count;
    RECORD_ADD(records, PlainRecord);
    record_add_text(records, sample->header);
    const uint32_t line_count = add_lines(scan, new_lines);
    if (line_count == NONE) {
        records->count = start;
        return false;
    }
    const char *lent_lines = relay_is_ahead(scan->relay) ? NULL : new_lines.at;
    *(PlainRecord *)(records->at + start) =
        (PlainRecord){header, sample->header, lent_lines, batch->count, shared, line_count, lane};
    if (!lent_lines)
        record_add_text(batch, new_lines);
    scan->chains[lane] = sample->chain;
    return true;
}

/* Before the window moves on. */
static void copy_chains(PerfPlainScan *scan)
{
    for (size_t lane = 0; lane < PERF_LANES; lane++) {
        if (scan->chains[lane].at != scan->copies[lane].at)
            scan->chains[lane] = buffer_set(&scan->copies[lane], scan->chains[lane]);
    }
}

/* A pipe may stall, and then the sample at its end must not be held back. Nor may the window move
 * while lines are lent from it. */
static void scan_samples(PerfPlainScan *scan, Input *input, Buffer *batch, size_t enough)
{
    while (batch->count + scan->records.count < enough) {
        Extent sample;
        const Layout layout = find_sample(scan, input_window(input), &sample);
        if (layout == PLAIN && add_sample(scan, &sample, batch)) {
            input->at = sample.end;
            continue;
        }
        const bool has_lent = scan->records.count && !relay_is_ahead(scan->relay);
        if (layout != PAST_THE_WINDOW || !input->origin->size || has_lent)
            return;
        copy_chains(scan);
        if (!input_more(input))
            return;
    }
}

void perf_produce_plain_samples(void *state, Cursor *json, Buffer *batch, size_t enough)
{
    PerfPlainScan *scan = state;
    scan->records.count = 0;
    scan_samples(scan, json->input, batch, enough);
    if (!scan->records.count)
        return;
    const size_t start = batch->count;
    record_add_text(batch, buffer_text(&scan->records));
    *RECORD_ADD(batch, size_t) = start;
}

void perf_plain_scan_free(PerfPlainScan *scan)
{
    for (size_t lane = 0; lane < PERF_LANES; lane++)
        free(scan->copies[lane].at);
    ARRAY_FREE(&scan->records);
    ARRAY_FREE(&scan->newlines);
    ARRAY_FREE(&scan->line_ends);
}

Text perf_plain_records(Text batch)
{
    const size_t *start = (const size_t *)text_end(batch) - 1;
    return text_between(batch.at + *start, (const char *)start);
}

PerfPlainSample perf_take_plain_sample(Text batch, Text *records)
{
    const PlainRecord *record = RECORD_TAKE(records, PlainRecord);
    const char *header_text = record_take(records, record->header_text.length);
    PerfPlainSample sample = {
        .header = record->header,
        .chain = {.text = record->lent_lines ? record->lent_lines : batch.at + record->text_start,
                  .lengths = record_take(records, record->line_count * sizeof(uint32_t)),
                  .line_count = record->line_count,
                  .shared = record->shared,
                  .lane = record->lane},
    };
    PerfHeader *header = &sample.header;
    Text *const parts[] = {&header->command, &header->ids,   &header->cpu,    &header->event,
                           &header->task,    &header->frame, &header->details};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = record_moved(*parts[i], record->header_text.at, header_text);
    return sample;
}
