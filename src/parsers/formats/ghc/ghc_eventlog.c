/* GHC's eventlog (+RTS -l): a header that gives the size of each type of event, then the events,
 * all big-endian. With -p each tick logs a stack of cost centres; with -h each census of the heap
 * logs what is live. The user's guide has the layouts, under "Eventlog encodings". */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/formats/ghc/cost_centre.h"

enum {
    EVENT_PROGRAM_ARGUMENTS = 30,
    EVENT_COST_CENTRE = 161,
    EVENT_CENSUS_BEGIN = 162,
    EVENT_CENSUS_STACK = 163,
    EVENT_CENSUS_LABEL = 164,
    EVENT_CENSUS_END = 165,
    EVENT_BIOGRAPHY_BEGIN = 166,
    EVENT_TICK = 167,
    EVENT_PROFILE_BEGIN = 168,
    END_OF_EVENTS = 0xffff,
};

enum { VARIABLE_SIZE = 0xffff, DEEPEST_LOGGED = 255 };

/* What one stack or label holds of the heap. */
typedef struct {
    StackId stack;
    double bytes;
} Holding;

typedef struct {
    ARRAY(Holding) holdings;
    double bytes;
} Census;

typedef struct {
    Import *import;
    IntMap sizes;     /* By type of event. */
    IntMap functions; /* By the id of a cost centre. */
    IntMap threads;   /* By capability. */
    IdArray frames;
    StackId main;
    double tick; /* Nanoseconds; 0 until the profile begins. */
    MetricId time, samples;
    Census census, peak;
} Reader;

static bool probe(const Head *head)
{
    return text_starts(head->text, "hdrbhetb");
}

static bool read_number(Input *input, size_t size, uint64_t *value)
{
    Text bytes;
    if (!input_take(input, size, &bytes))
        return false;
    *value = number_big_endian(bytes);
    return true;
}

static bool read_mark(Input *input, const char *mark, size_t size)
{
    Text bytes;
    return input_take(input, size, &bytes) &&
           (text_equals(bytes, (Text){mark, size}) ||
            input_fail(input, "damaged header: expected '%s'", mark));
}

static bool skip_counted_bytes(Input *input)
{
    uint64_t length;
    Text bytes;
    return read_number(input, 4, &length) && input_take(input, length, &bytes);
}

static bool read_header(Reader *reader)
{
    Input *input = reader->import->input;
    if (!read_mark(input, "hdrbhetb", 8))
        return false;
    while (!text_starts(input_peek(input, 4), "hete")) {
        uint64_t type;
        uint64_t size;
        if (!read_mark(input, "etb", 4) || !read_number(input, 2, &type) ||
            !read_number(input, 2, &size))
            return false;
        *intmap_slot(&reader->sizes, type) = (uint32_t)size;
        const bool has_description = skip_counted_bytes(input);
        if (!has_description || !skip_counted_bytes(input) || !read_mark(input, "ete", 4))
            return false;
    }
    return read_mark(input, "hetehdredatb", 12);
}

static uint64_t take_field(Reader *reader, Text *event, size_t size)
{
    if (event->length < size)
        input_fail(reader->import->input, "an event is shorter than its fields");
    const uint64_t value = number_big_endian(text_first(*event, size));
    *event = text_after(*event, size);
    return value;
}

static void read_cost_centre(Reader *reader, Text event)
{
    const uint64_t id = take_field(reader, &event, 4);
    const Text label = text_take_until(&event, '\0');
    const Text module = text_take_until(&event, '\0');
    const Text span = text_take_until(&event, '\0');
    *intmap_slot(&reader->functions, id) =
        cost_centre_function(reader->import, label, module, span);
}

/* Stacks are logged leaf first, without the root that GHC's other formats have. */
static StackId take_stack(Reader *reader, Text *event)
{
    Import *import = reader->import;
    const uint64_t depth = take_field(reader, event, 1);
    reader->frames.count = 0;
    while (reader->frames.count < depth) {
        const uint32_t id = (uint32_t)take_field(reader, event, 4);
        const FunctionId function = intmap_get(&reader->functions, id);
        if (function == NONE) {
            input_fail(import->input, "the cost centre %u was never defined", id);
            return ROOT;
        }
        ARRAY_PUSH(&reader->frames, function);
    }
    if (depth == DEEPEST_LOGGED)
        ARRAY_PUSH(&reader->frames, import_name(import, text_of("[truncated]")));
    if (reader->main == ROOT)
        reader->main =
            import_call(import, ROOT,
                        cost_centre_function(import, text_of("MAIN"), text_of("MAIN"), (Text){0}));
    return import_leaf_first(import, reader->main, &reader->frames);
}

static void choose_capability(Reader *reader, uint32_t capability)
{
    LabelSetId *thread = intmap_slot(&reader->threads, capability);
    if (*thread == NONE) {
        char *name = string_format("capability %u", capability);
        *thread = import_thread(reader->import, text_of(name));
        free(name);
    }
    reader->import->labels = *thread;
}

static void read_tick(Reader *reader, Text event, double time)
{
    Import *import = reader->import;
    if (!(reader->tick > 0)) {
        input_fail(import->input, "a time sample comes before the tick interval");
        return;
    }
    if (reader->time == NONE) {
        reader->time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
        reader->samples = import_sample_count(import);
    }
    choose_capability(reader, (uint32_t)take_field(reader, &event, 4));
    take_field(reader, &event, 8); /* The number of the tick. */
    import_sample(import, take_stack(reader, &event),
                  (Sample){.start = time,
                           .duration = reader->tick,
                           .amount = reader->tick,
                           .metric = (uint8_t)reader->time,
                           .counter = (uint8_t)reader->samples});
}

/* -hc holds by stack; -hT, -hy and the others by a label. */
static void read_holding(Reader *reader, Text event, bool has_stack)
{
    Import *import = reader->import;
    take_field(reader, &event, 1); /* The number of the heap profile, always 0. */
    const double bytes = (double)take_field(reader, &event, 8);
    const StackId stack =
        has_stack ? take_stack(reader, &event)
                  : import_call(import, ROOT, import_name(import, text_take_until(&event, '\0')));
    ARRAY_PUSH(&reader->census.holdings, (Holding){stack, bytes});
    reader->census.bytes += bytes;
}

static void end_census(Reader *reader)
{
    if (reader->census.bytes > reader->peak.bytes) {
        const Census smaller = reader->peak;
        reader->peak = reader->census;
        reader->census = smaller;
    }
    reader->census.holdings.count = 0;
    reader->census.bytes = 0;
}

static void read_event(Reader *reader, uint64_t type, double time, Text event)
{
    switch (type) {
    case EVENT_PROGRAM_ARGUMENTS:
        take_field(reader, &event, 4); /* The set of capabilities. */
        import_title(reader->import, text_base_name(text_take_until(&event, '\0')));
        break;
    case EVENT_COST_CENTRE:
        read_cost_centre(reader, event);
        break;
    case EVENT_PROFILE_BEGIN:
        reader->tick = (double)take_field(reader, &event, 8);
        break;
    case EVENT_TICK:
        read_tick(reader, event, time);
        break;
    case EVENT_CENSUS_STACK:
    case EVENT_CENSUS_LABEL:
        read_holding(reader, event, type == EVENT_CENSUS_STACK);
        break;
    case EVENT_CENSUS_BEGIN:
    case EVENT_BIOGRAPHY_BEGIN:
    case EVENT_CENSUS_END:
        end_census(reader);
        break;
    default:
        break;
    }
}

/* False when the input ends before its end mark. */
static bool read_events(Reader *reader)
{
    Input *input = reader->import->input;
    for (uint64_t type; read_number(input, 2, &type);) {
        if (type == END_OF_EVENTS)
            return true;
        uint64_t size = intmap_get(&reader->sizes, type);
        if (size == NONE)
            return input_fail(input, "the type of event %u is not in the header", (unsigned)type);
        uint64_t time;
        Text event;
        if (!read_number(input, 8, &time) ||
            (size == VARIABLE_SIZE && !read_number(input, 2, &size)) ||
            !input_take(input, size, &event))
            break;
        read_event(reader, type, (double)time, event);
    }
    return false;
}

static void import_peak(Reader *reader)
{
    Import *import = reader->import;
    const MetricId peak = import_metric_of_kind(import, text_of("peak"), UNIT_BYTES, METRIC_LEVEL);
    /* The heap belongs to no one capability. */
    if (reader->threads.entries.count > 1)
        import_thread(import, text_of("heap"));
    ARRAY_EACH (holding, &reader->peak.holdings)
        import_add(import, holding->stack, peak, holding->bytes);
}

static void read_eventlog(Import *import)
{
    Reader reader = {import, .time = NONE};
    const bool is_whole = read_header(&reader) && read_events(&reader);
    if (is_whole)
        end_census(&reader);
    else
        import_incomplete(import, "its events have no end mark");
    if (reader.peak.holdings.count)
        import_peak(&reader);
    if (is_whole && import_is_empty(import))
        input_refuse(import->input, "this eventlog has no samples; build with -prof and run with "
                                    "+RTS -p -l-au, or run with +RTS -hT -l");
    intmap_free(&reader.sizes);
    intmap_free(&reader.functions);
    intmap_free(&reader.threads);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.census.holdings);
    ARRAY_FREE(&reader.peak.holdings);
}

const Format ghc_eventlog_format = {
    .id = "ghc-eventlog",
    .description = "GHC's eventlog: time samples (+RTS -p -l) and the heap at its peak (-h)",
    .probe_binary = probe,
    .read = read_eventlog,
};
