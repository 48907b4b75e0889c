/* heaptrack's data file: a letter and hexadecimal numbers on each line. Strings (s), code addresses
 * (i), stacks (t) and kinds of allocation (a) are numbered as they come, and later lines allocate
 * (+) and free (-) by those numbers. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/symbols/native.h"

enum { NEWEST_VERSION = 3, FIRST_WITH_SIZED_STRINGS = 3 };

typedef struct {
    FunctionId function;
    bool is_operator_new;
} Frame;

/* The frames at one address, from the innermost inlined one outwards. */
typedef struct {
    size_t first, count;
} Address;

/* One call stack. Most only lead to others. */
typedef struct {
    StackId stack;
    StackId charged; /* The same without operator new, as heaptrack shows it. */
    uint32_t site;   /* NONE until it allocates. */
} Trace;

/* What one trace has allocated. */
typedef struct {
    StackId stack;
    double calls, bytes; /* Since the last time stamp. */
    double live;
    /* `live` as it was at peak number `peak`. Any later peak found `live` as it is now. */
    double live_at_peak;
    uint64_t peak;
} Site;

typedef struct {
    double size;
    uint64_t live;
    uint32_t site;
} Kind;

typedef struct {
    Import *import;
    uint64_t version;
    MetricId allocations, alloc;
    /* In these three, number 0 stands for none. */
    IdArray strings;
    ARRAY(Address) addresses;
    ARRAY(Trace) traces;
    ARRAY(Frame) frames;
    ARRAY(Kind) kinds;
    ARRAY(Site) sites;
    IdArray active; /* The sites that have allocated since the last time stamp. */
    double time, live, highest;
    uint64_t peaks;
} Reader;

static bool parse_version(Text line, uint64_t *version)
{
    uint64_t release;
    return text_skip(&line, "v ") && number_take_hex(&line, &release) && release >= 0x10000 &&
           number_take_hex(&line, version) && !line.length;
}

static bool probe(const Head *head)
{
    Text rest = head->text;
    uint64_t version;
    for (Text line; text_take_line(&rest, &line);) {
        if (parse_version(line, &version))
            return text_find(rest, "\nI ") || text_find(rest, "\ns ") || text_starts(rest, "X ");
    }
    return false;
}

/* Takes the number of something that has been defined. */
static bool take_index(Reader *reader, Text *line, size_t count, size_t *index)
{
    uint64_t number;
    if (!number_take_hex(line, &number))
        return false;
    *index = (size_t)number;
    return number < count ||
           input_fail(reader->import->input, "%zx refers to nothing that an earlier line defined",
                      *index);
}

static bool take_string(Reader *reader, Text *line, StringId *string)
{
    size_t index;
    if (!take_index(reader, line, reader->strings.count, &index))
        return false;
    *string = reader->strings.at[index];
    return true;
}

static bool read_string(Reader *reader, Text line)
{
    uint64_t size;
    if (reader->version >= FIRST_WITH_SIZED_STRINGS && !number_take_hex(&line, &size))
        return false;
    ARRAY_PUSH(&reader->strings, import_string(reader->import, text_trim_start(line)));
    return true;
}

/* ADDRESS MODULE, then FUNCTION FILE LINE for each frame, as far as they are known. */
static bool read_address(Reader *reader, Text line)
{
    Import *import = reader->import;
    const Symbols *symbols = import->profile->symbols;
    NativeFrame frame = {.symbol = text_of("[unknown]")};
    StringId path;
    if (!number_take_hex(&line, &frame.address) || !take_string(reader, &line, &path))
        return false;
    frame.dso = symbols_text(symbols, path);
    const StringId module = import_string(import, text_base_name(frame.dso));
    Address address = {.first = reader->frames.count};
    do {
        Function function = {.module = module};
        uint64_t number = 0;
        if (take_string(reader, &line, &function.name) &&
            take_string(reader, &line, &function.file) && number_take_hex(&line, &number))
            function.line = (uint32_t)MIN(number, UINT32_MAX);
        else if (line.length)
            return false;
        const FunctionId id =
            function.name ? import_function(import, function) : native_function(import, &frame);
        ARRAY_PUSH(&reader->frames,
                   (Frame){id, text_starts(function_name(symbols, id), "operator new")});
        address.count++;
    } while (line.length);
    ARRAY_PUSH(&reader->addresses, address);
    return true;
}

/* ADDRESS CALLER */
static bool read_trace(Reader *reader, Text line)
{
    size_t index;
    size_t caller;
    if (!take_index(reader, &line, reader->addresses.count, &index) ||
        !take_index(reader, &line, reader->traces.count, &caller))
        return false;
    const Address address = reader->addresses.at[index];
    Trace trace = reader->traces.at[caller];
    trace.site = NONE;
    for (size_t i = address.count; i--;) {
        const Frame frame = reader->frames.at[address.first + i];
        trace.stack = import_call(reader->import, trace.stack, frame.function);
        if (!frame.is_operator_new)
            trace.charged = trace.stack;
    }
    ARRAY_PUSH(&reader->traces, trace);
    return true;
}

/* SIZE TRACE */
static bool read_kind(Reader *reader, Text line)
{
    uint64_t size;
    size_t index;
    if (!number_take_hex(&line, &size) || !take_index(reader, &line, reader->traces.count, &index))
        return false;
    Trace *trace = &reader->traces.at[index];
    if (trace->site == NONE) {
        trace->site = (uint32_t)reader->sites.count;
        ARRAY_PUSH(&reader->sites, (Site){.stack = trace->charged});
    }
    ARRAY_PUSH(&reader->kinds, (Kind){.size = (double)size, .site = trace->site});
    return true;
}

/* Copying every site at each new peak would be quadratic, so a site catches up as it changes. */
static void catch_up_with_peak(const Reader *reader, Site *site)
{
    if (site->peak != reader->peaks)
        site->live_at_peak = site->live;
    site->peak = reader->peaks;
}

static bool read_change(Reader *reader, Text line, bool allocates)
{
    size_t index;
    if (!take_index(reader, &line, reader->kinds.count, &index))
        return false;
    Kind *kind = &reader->kinds.at[index];
    Site *site = &reader->sites.at[kind->site];
    if (allocates) {
        if (site->calls == 0)
            ARRAY_PUSH(&reader->active, kind->site);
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
    return true;
}

static void end_interval(Reader *reader, double time)
{
    Sample sample = {
        .start = reader->time, .duration = MAX(time - reader->time, 0), .counter = NO_COUNTER};
    ARRAY_EACH (index, &reader->active) {
        Site *site = &reader->sites.at[*index];
        sample.metric = (uint8_t)reader->alloc;
        sample.amount = site->bytes;
        import_sample(reader->import, site->stack, sample);
        sample.metric = (uint8_t)reader->allocations;
        sample.amount = site->calls;
        import_sample(reader->import, site->stack, sample);
        site->calls = site->bytes = 0;
    }
    reader->active.count = 0;
    reader->time = time;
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
        return read_string(reader, line);
    case 'i':
        return read_address(reader, line);
    case 't':
        return read_trace(reader, line);
    case 'a':
        return read_kind(reader, line);
    case 'c':
        return read_time_stamp(reader, line);
    case 'X':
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
    }
    return false;
}

static void add_peak_and_leaks(Reader *reader)
{
    Import *import = reader->import;
    const MetricId peak = import_metric_of_kind(import, text_of("peak"), UNIT_BYTES, METRIC_LEVEL);
    const MetricId leaked =
        import_metric_of_kind(import, text_of("leaked"), UNIT_BYTES, METRIC_LEVEL);
    ARRAY_EACH (site, &reader->sites) {
        catch_up_with_peak(reader, site);
        if (site->live_at_peak > 0)
            import_add(import, site->stack, peak, site->live_at_peak);
        if (site->live > 0)
            import_add(import, site->stack, leaked, site->live);
    }
}

static void read_heaptrack(Import *import)
{
    Reader reader = {.import = import};
    reader.alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    reader.allocations = import_metric(import, text_of("allocations"), UNIT_COUNT);
    ARRAY_PUSH(&reader.strings, EMPTY_STRING);
    ARRAY_PUSH(&reader.addresses, (Address){0});
    ARRAY_PUSH(&reader.traces, (Trace){.site = NONE});
    for (Text line; input_line(import->input, &line) && !parse_version(line, &reader.version);)
        continue;
    if (reader.version > NEWEST_VERSION)
        input_fail(import->input, "this heaptrack file is newer than version %d", NEWEST_VERSION);
    if (!read_records(&reader))
        import_incomplete(import, "it ends early, so `leaked` is what was in use at that point");
    end_interval(&reader, reader.time);
    add_peak_and_leaks(&reader);
    ARRAY_FREE(&reader.strings);
    ARRAY_FREE(&reader.addresses);
    ARRAY_FREE(&reader.traces);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.kinds);
    ARRAY_FREE(&reader.sites);
    ARRAY_FREE(&reader.active);
}

const Format heaptrack_format = {
    .id = "heaptrack",
    .description = "heaptrack's data: bytes allocated, allocations, peak and leaks",
    .probe_text = probe,
    .read = read_heaptrack,
};
