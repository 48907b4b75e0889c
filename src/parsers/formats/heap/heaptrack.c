/* heaptrack's data file: a letter and hexadecimal numbers on each line. Strings (s), code addresses
 * (i), stacks (t) and kinds of allocation (a) are numbered as they come, and later lines allocate
 * (+) and free (-) by those numbers. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/heap/heaptrack_stacks.h"
#include "parsers/shapes/snapshots.h"

#include <endian.h>

enum { NEWEST_VERSION = 3, FIRST_WITH_SIZED_STRINGS = 3 };

/* Until the first time stamp, the series counts its time in changes. Each takes many ticks, so
 * that a spike of one tick stays brief. */
enum { TICKS_PER_CHANGE = 1000 };

/* What one trace has allocated. */
typedef struct {
    TraceId trace;
    RecordId record;
    bool is_active;
    double calls, bytes; /* Since the last time stamp. */
    double live, live_at_stamp;
    /* `live` as it was at peak number `peak`. Any later peak found `live` as it is now. */
    double live_at_peak;
    uint64_t peak;
} Site;

/* A size that one site allocates, and how many such blocks are live. */
typedef struct {
    double size;
    uint64_t live;
    uint32_t site;
} Kind;

typedef struct {
    Import *import;
    MetricId allocations, alloc, leaked;
    Series *series;
    HeaptrackStacks stacks;
    IdArray site_of_trace; /* NONE for one that only leads to others. */
    ARRAY(Kind) kinds;
    ARRAY(Site) sites;
    IdArray active; /* The sites that have allocated or freed since the last time stamp. */
    double time, live;
    double highest;                 /* Since the last time stamp. */
    uint64_t peaks, peaks_at_stamp; /* Counts the rises of `highest`. */
    bool has_stamp;
    uint64_t early_changes, next_early_moment; /* Both count changes before the first stamp. */
} Reader;

/* `v RELEASE VERSION`: heaptrack's own release, with a byte for each of its three numbers, and the
 * version of the file's format. */
static bool parse_version(Text line, uint64_t *release, uint64_t *version)
{
    enum { FIRST_RELEASE = 0x010000 };
    return text_skip(&line, "v ") && number_take_hex(&line, release) && *release >= FIRST_RELEASE &&
           number_take_hex(&line, version) && !line.length;
}

static bool probe(const Head *head)
{
    Text rest = head->text;
    uint64_t release;
    uint64_t version;
    for (Text line; text_take_line(&rest, &line);) {
        if (parse_version(line, &release, &version))
            return text_find(rest, "\nI ") || text_find(rest, "\ns ") || text_starts(rest, "X ");
    }
    return false;
}

/* SIZE TRACE */
static bool read_kind(Reader *reader, Text line)
{
    uint64_t size;
    size_t index;
    if (!number_take_hex(&line, &size) ||
        !heaptrack_take_index(reader->import->input, &line, reader->stacks.traces.count, &index))
        return false;
    ARRAY_EXTEND(&reader->site_of_trace, index + 1, ARRAY_FILL_NONE);
    uint32_t *site = &reader->site_of_trace.at[index];
    if (*site == NONE) {
        *site = (uint32_t)reader->sites.count;
        ARRAY_PUSH(&reader->sites,
                   (Site){.trace = heaptrack_import_trace(&reader->stacks, index), .record = NONE});
    }
    ARRAY_PUSH(&reader->kinds, (Kind){.size = (double)size, .site = *site});
    return true;
}

/* Copying every site at each new peak would be quadratic, so a site catches up as it changes. */
static void catch_up_with_peak(const Reader *reader, Site *site)
{
    if (site->peak != reader->peaks)
        site->live_at_peak = site->live;
    site->peak = reader->peaks;
}

static void add_level(Reader *reader, Site *site, double level)
{
    if (site->record == NONE)
        site->record = snapshots_traced_record(reader->import, site->trace);
    series_change(reader->series, site->record, level - site->live_at_stamp);
    site->live_at_stamp = level;
}

/* A spike between two time stamps gets a moment of its own, so that any range has its exact peak.
 * The file does not say how long it lasted, so it is too brief to count towards a mean. */
static void add_moments(Reader *reader, double time)
{
    if (reader->peaks != reader->peaks_at_stamp) {
        ARRAY_EACH (index, &reader->active) {
            Site *site = &reader->sites.at[*index];
            catch_up_with_peak(reader, site);
            add_level(reader, site, site->live_at_peak);
        }
        series_add_moment(reader->series, fmax(time - 1, 0));
    }
    ARRAY_EACH (index, &reader->active)
        add_level(reader, &reader->sites.at[*index], reader->sites.at[*index].live);
    series_add_moment(reader->series, time);
    reader->highest = reader->live;
    reader->peaks_at_stamp = reader->peaks;
}

/* A level counts until the next moment. With moments only at time stamps, the heap would be empty
 * for the first 10 ms, which may be the whole run. So the changes before the first stamp get
 * moments too, ever more sparsely, which keeps them few. */
static void note_early_change(Reader *reader)
{
    enum { CHANGES_PER_GAP = 64 };
    if (++reader->early_changes < reader->next_early_moment)
        return;
    add_moments(reader, (double)reader->early_changes * TICKS_PER_CHANGE);
    reader->next_early_moment = reader->early_changes + reader->early_changes / CHANGES_PER_GAP;
}

ALWAYS_INLINE bool add_change(Reader *reader, size_t index, bool allocates)
{
    Kind *kind = &reader->kinds.at[index];
    Site *site = &reader->sites.at[kind->site];
    if (!site->is_active)
        ARRAY_PUSH(&reader->active, kind->site);
    site->is_active = true;
    if (allocates) {
        site->calls++;
        site->bytes += kind->size;
        kind->live++;
    } else if (!kind->live--) {
        return input_fail(reader->import->input, "memory is freed that was not allocated");
    }
    const double change = allocates ? kind->size : -kind->size;
    catch_up_with_peak(reader, site);
    site->live += change;
    reader->live += change;
    if (reader->live > reader->highest) {
        reader->highest = reader->live;
        reader->peaks++;
    }
    if (!reader->has_stamp)
        note_early_change(reader);
    return true;
}

static bool read_change(Reader *reader, Text line, bool allocates)
{
    size_t index;
    return heaptrack_take_index(reader->import->input, &line, reader->kinds.count, &index) &&
           add_change(reader, index, allocates);
}

/* Up to seven lower-case hexadecimal digits and a newline, from eight readable bytes. Returns how
 * many digits there are, or 0 for anything else. Their number varies from line to line, so a loop
 * would end in a mispredicted branch. */
static size_t parse_short_hex(const char *text, size_t *value)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes = le64toh(bytes);
    /* Digits have one of these two bits, and a newline has neither. */
    const uint64_t ends = ~(bytes >> 5 | bytes >> 6) & ones;
    const size_t count = ends ? (size_t)__builtin_ctzll(ends) / 8 : 0;
    if (!count || text[count] != '\n')
        return 0;
    const uint64_t used = ones >> (64 - 8 * count);
    uint64_t digits = ((bytes & used * 0xf) + (bytes >> 6 & used) * 9) & used * 0xf;
    const uint64_t letters = (digits + used * 6) >> 4 & used;
    if (digits + used * '0' + letters * ('a' - '0' - 10) != (bytes & used * 0xff))
        return 0;
    digits = __builtin_bswap64(digits) >> (64 - 8 * count);
    digits = (digits | digits >> 4) & 0x00ff00ff00ff00ff;
    digits = (digits | digits >> 8) & 0x0000ffff0000ffff;
    *value = (uint32_t)(digits | digits >> 16);
    return count;
}

/* Nearly all lines are `+ KIND` or `- KIND`, so runs of them are read straight from the window,
 * which is padded. Anything unusual is left for read_record(). */
static void read_plain_changes(Reader *reader)
{
    Input *input = reader->import->input;
    for (const char *line = input->at; (line[0] == '+' || line[0] == '-') && line[1] == ' ';) {
        size_t index;
        const size_t digits = parse_short_hex(line + 2, &index);
        if (!digits || index >= reader->kinds.count)
            return;
        const bool allocates = line[0] == '+';
        input->at = line += digits + strlen("+ \n");
        if (!add_change(reader, index, allocates))
            return;
    }
}

/* The file gives only the order of the early changes, so they are spread evenly up to the stamp. */
static void spread_early_moments(Reader *reader, double stamp)
{
    const double ticks = (double)(reader->early_changes + 1) * TICKS_PER_CHANGE;
    series_scale_times(reader->series, stamp / ticks);
}

static void end_interval(Reader *reader, double time)
{
    if (!reader->has_stamp) {
        /* Stamps are whole milliseconds, so a very short run ends at 0. */
        time = fmax(time, NANOSECONDS_PER_MILLISECOND);
        spread_early_moments(reader, time);
    }
    Sample sample = {
        .start = reader->time, .duration = MAX(time - reader->time, 0), .counter = NO_COUNTER};
    if (reader->active.count)
        add_moments(reader, time);
    ARRAY_EACH (index, &reader->active) {
        Site *site = &reader->sites.at[*index];
        site->is_active = false;
        if (site->calls == 0)
            continue;
        sample.metric = (uint8_t)reader->alloc;
        sample.amount = site->bytes;
        import_sample_traced(reader->import, site->trace, sample);
        sample.metric = (uint8_t)reader->allocations;
        sample.amount = site->calls;
        import_sample_traced(reader->import, site->trace, sample);
        site->calls = site->bytes = 0;
    }
    reader->active.count = 0;
    reader->time = time;
    reader->has_stamp = true;
}

static bool read_time_stamp(Reader *reader, Text line)
{
    uint64_t milliseconds;
    if (!number_take_hex(&line, &milliseconds))
        return false;
    end_interval(reader, (double)milliseconds * NANOSECONDS_PER_MILLISECOND);
    return true;
}

/* False for a damaged line. To skip a definition would give all later ones the wrong number. */
static bool read_record(Reader *reader, char letter, Text line)
{
    switch (letter) {
    case '+':
    case '-':
        return read_change(reader, line, letter == '+');
    case 's':
        return heaptrack_read_string(&reader->stacks, line);
    case 'i':
        return heaptrack_read_address(&reader->stacks, line);
    case 't':
        return heaptrack_read_trace(&reader->stacks, line);
    case 'a':
        return read_kind(reader, line);
    case 'c':
        return read_time_stamp(reader, line);
    case 'X':
        reader->import->recording.command = import_string(reader->import, text_trim(line));
        import_title(reader->import, text_base_name(text_take_word(&line)));
        return true;
    case 'm':
    case 'x':
        return input_refuse(reader->import->input, "this is heaptrack's raw data, without names; "
                                                   "run: heaptrack --interpret FILE");
    default:
        /* Attachment, system information, resident size, suppressions and comments. */
        if (!text_find_char(text_of("AIRS#"), letter))
            import_skip_line(reader->import);
        return true;
    }
}

/* True when it reaches the counts with which heaptrack ends a file. */
static bool read_records(Reader *reader)
{
    Input *input = reader->import->input;
    for (Text line; input_line(input, &line);) {
        if (text_starts(line, "# strings:"))
            return true;
        if (!line.length || input->last_line_open)
            continue;
        if (line.length > 1 && line.at[1] != ' ')
            import_skip_line(reader->import);
        else if (!read_record(reader, *line.at, text_after(line, 1)))
            input_fail(input, "this '%c' line is damaged", *line.at);
        read_plain_changes(reader);
    }
    return false;
}

static void add_leaks(Reader *reader)
{
    ARRAY_EACH (site, &reader->sites) {
        if (site->live > 0)
            import_add_traced(reader->import, site->trace, reader->leaked, site->live);
    }
}

/* Returns the version of the file's format. */
static uint64_t read_version(Import *import)
{
    uint64_t release = 0, version = 0;
    for (Text line; input_line(import->input, &line) && !parse_version(line, &release, &version);)
        continue;
    if (version > NEWEST_VERSION)
        input_fail(import->input, "this heaptrack file is newer than version %d", NEWEST_VERSION);
    char *profiler = string_format("heaptrack %d.%d.%d", (uint8_t)(release >> 16),
                                   (uint8_t)(release >> 8), (uint8_t)release);
    import->recording.profiler = import_string(import, text_of(profiler));
    free(profiler);
    return version;
}

static void read_heaptrack(Import *import)
{
    Reader reader = {.import = import};
    reader.alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    reader.allocations = import_metric(import, text_of("allocations"), UNIT_COUNT);
    reader.series = snapshots_start(import);
    reader.leaked = import_metric_of_kind(import, text_of("leaked"), UNIT_BYTES, METRIC_LEVEL);
    reader.stacks = heaptrack_stacks_new(import, read_version(import) >= FIRST_WITH_SIZED_STRINGS);
    if (!read_records(&reader))
        import_incomplete(import, "it ends early, so `leaked` is what was in use at that point");
    end_interval(&reader, reader.time);
    import->recording.duration = reader.time;
    snapshots_finish(import, reader.series, reader.time);
    add_leaks(&reader);
    heaptrack_stacks_free(&reader.stacks);
    ARRAY_FREE(&reader.site_of_trace);
    ARRAY_FREE(&reader.kinds);
    ARRAY_FREE(&reader.sites);
    ARRAY_FREE(&reader.active);
}

const Format heaptrack_format = {
    .id = "heaptrack",
    .description = "heaptrack's data: bytes allocated, allocations, leaks and the heap over time",
    .probe_text = probe,
    .read = read_heaptrack,
};
