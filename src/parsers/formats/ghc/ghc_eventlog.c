/* GHC's eventlog (+RTS -l): a header that gives the size of each type of event, then the events,
 * all big-endian. With -p each tick logs a stack of cost centres; with -h each census of the heap
 * logs what is live. The user's guide has the layouts, under "Eventlog encodings". */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "base/number.h"
#include "parsers/formats/ghc/cost_centre.h"
#include "parsers/formats/ghc/gc_pauses.h"
#include "parsers/shapes/snapshots.h"

enum {
    EVENT_GC_START = 9,
    EVENT_GC_END = 10,
    EVENT_BLOCK = 18,
    EVENT_RUNTIME_NAME = 29,
    EVENT_PROGRAM_ARGUMENTS = 30,
    EVENT_WALL_CLOCK = 43,
    EVENT_GC_STATISTICS = 53,
    EVENT_HEAP_PROFILE_BEGIN = 160,
    EVENT_COST_CENTRE = 161,
    EVENT_CENSUS_BEGIN = 162,
    EVENT_CENSUS_STACK = 163,
    EVENT_CENSUS_LABEL = 164,
    EVENT_CENSUS_END = 165,
    EVENT_BIOGRAPHY_BEGIN = 166,
    EVENT_TICK = 167,
    EVENT_PROFILE_BEGIN = 168,
    EVENT_INFO_TABLE = 169,
    END_OF_EVENTS = 0xffff,
};

enum { VARIABLE_SIZE = 0xffff, DEEPEST_LOGGED = 255 };

/* What the header says of a type of event. */
typedef struct {
    uint64_t size;
    StringId description;
    uint64_t unread; /* How many such events were passed over. */
} EventType;

typedef struct {
    Import *import;
    ARRAY(EventType) types;
    IntMap type_of_number;
    IntMap functions; /* By the id of a cost centre. */
    IntMap threads;   /* By capability. */
    IdArray frames;
    StackId main;
    double tick; /* Nanoseconds; 0 until the profile begins. */
    MetricId time, samples;
    GcPauses pauses;

    Series *series; /* NULL until a census holds something. */
    HeapCensus census;
    double census_time; /* NAN between censuses. */
    LabelSetId heap_labels;
    Buffer info_tables; /* The texts of their events, as few of them ever hold anything. */
    IntMap info_starts; /* Within those, by a table's address. */
    Dict labels;
    IdArray label_stacks;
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

static bool read_counted_bytes(Input *input, Text *bytes)
{
    uint64_t length;
    return read_number(input, 4, &length) && input_take(input, length, bytes);
}

static bool read_header(Reader *reader)
{
    Input *input = reader->import->input;
    if (!read_mark(input, "hdrbhetb", 8))
        return false;
    while (!text_starts(input_peek(input, 4), "hete")) {
        uint64_t number;
        EventType type = {0};
        Text description;
        if (!read_mark(input, "etb", 4) || !read_number(input, 2, &number) ||
            !read_number(input, 2, &type.size) || !read_counted_bytes(input, &description))
            return false;
        type.description = import_string(reader->import, description);
        *intmap_slot(&reader->type_of_number, number) = (uint32_t)reader->types.count;
        ARRAY_PUSH(&reader->types, type);
        Text extension;
        if (!read_counted_bytes(input, &extension) || !read_mark(input, "ete", 4))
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

static void add_time_metrics(Reader *reader)
{
    reader->time = import_metric(reader->import, text_of("time"), UNIT_NANOSECONDS);
    reader->samples = import_sample_count(reader->import);
}

static void read_tick(Reader *reader, Text event, double time)
{
    Import *import = reader->import;
    if (!(reader->tick > 0)) {
        input_fail(import->input, "a time sample comes before the tick interval");
        return;
    }
    if (reader->time == NONE)
        add_time_metrics(reader);
    choose_capability(reader, (uint32_t)take_field(reader, &event, 4));
    take_field(reader, &event, 8); /* The number of the tick. */
    import_sample(import, take_stack(reader, &event),
                  (Sample){.start = time,
                           .duration = reader->tick,
                           .amount = reader->tick,
                           .metric = (uint8_t)reader->time,
                           .counter = (uint8_t)reader->samples});
}

static void read_info_table(Reader *reader, Text event)
{
    const uint64_t address = take_field(reader, &event, 8);
    *intmap_slot(&reader->info_starts, address) = (uint32_t)reader->info_tables.count;
    buffer_append(&reader->info_tables, event);
}

/* -hi names an info table by its address. It is shown as the definition that made the closure. */
static FunctionId function_of_label(Reader *reader, Text label)
{
    Text digits = label;
    uint64_t address;
    const uint32_t start = text_starts(label, "0x") && number_take_hex(&digits, &address)
                               ? intmap_get(&reader->info_starts, address)
                               : NONE;
    if (start == NONE)
        return import_name(reader->import, label);
    Text fields = text_after(buffer_text(&reader->info_tables), start);
    const Text table = text_take_until(&fields, '\0');
    text_take_until(&fields, '\0'); /* The kind of closure. */
    text_take_until(&fields, '\0'); /* Its type. */
    const Text definition = text_take_until(&fields, '\0');
    const Text module = text_take_until(&fields, '\0');
    return cost_centre_function(reader->import, definition.length ? definition : table, module,
                                text_take_until(&fields, '\0'));
}

static StackId stack_of_label(Reader *reader, Text label)
{
    const uint32_t id = dict_intern(&reader->labels, label);
    if (id == reader->label_stacks.count)
        ARRAY_PUSH(&reader->label_stacks,
                   import_call(reader->import, ROOT, function_of_label(reader, label)));
    return reader->label_stacks.at[id];
}

/* -hc holds by stack; -hT, -hy and the others by a label. */
static void read_holding(Reader *reader, Text event, bool has_stack)
{
    Import *import = reader->import;
    take_field(reader, &event, 1); /* The number of the heap profile, always 0. */
    const double bytes = (double)take_field(reader, &event, 8);
    const StackId stack = has_stack ? take_stack(reader, &event)
                                    : stack_of_label(reader, text_take_until(&event, '\0'));
    if (!reader->series) {
        if (reader->tick > 0)
            add_time_metrics(reader);
        reader->series = snapshots_start(import);
        /* The heap belongs to no one capability. */
        reader->heap_labels = import_thread(import, text_of(reader->tick > 0 ? "heap" : ""));
    }
    import->labels = reader->heap_labels;
    census_hold(&reader->census, snapshots_record(import, stack), bytes);
}

static void end_census(Reader *reader)
{
    if (reader->series && !isnan(reader->census_time))
        census_commit(&reader->census, reader->series, reader->census_time);
    reader->census_time = NAN;
}

/* Before GHC 8.10, nothing but the next census marks the end of one. */
static void begin_census(Reader *reader, double time)
{
    end_census(reader);
    reader->census_time = time;
}

static void read_arguments(Import *import, Text arguments)
{
    Buffer command = {0};
    while (arguments.length) {
        buffer_append(&command, text_take_until(&arguments, '\0'));
        ARRAY_PUSH(&command, ' ');
    }
    import_command(import, buffer_text(&command));
    ARRAY_FREE(&command);
}

/* False for a type that is not read. */
static bool read_event(Reader *reader, uint64_t type, double time, Text event)
{
    Import *import = reader->import;
    /* Events about the process start with the number of its set of capabilities. */
    Text after_set = text_after(event, 4);
    switch (type) {
    case EVENT_HEAP_PROFILE_BEGIN:
        break;
    case EVENT_BLOCK:
        take_field(reader, &after_set, 8); /* When the block ends. */
        reader->pauses.capability = (uint16_t)take_field(reader, &after_set, 2);
        break;
    case EVENT_GC_START:
        gc_pauses_start(&reader->pauses, time);
        break;
    case EVENT_GC_STATISTICS:
        gc_pauses_set_generation(&reader->pauses, (uint16_t)take_field(reader, &after_set, 2));
        break;
    case EVENT_GC_END:
        gc_pauses_end(&reader->pauses, time);
        break;
    case EVENT_INFO_TABLE:
        read_info_table(reader, event);
        break;
    case EVENT_RUNTIME_NAME:
        import->recording.profiler = import_string(import, text_take_until(&after_set, '\0'));
        break;
    case EVENT_PROGRAM_ARGUMENTS:
        read_arguments(import, after_set);
        break;
    case EVENT_WALL_CLOCK:
        import->recording.date = (double)take_field(reader, &after_set, 8);
        break;
    case EVENT_COST_CENTRE:
        read_cost_centre(reader, event);
        break;
    case EVENT_PROFILE_BEGIN:
        reader->tick = import->recording.interval = (double)take_field(reader, &event, 8);
        break;
    case EVENT_TICK:
        read_tick(reader, event, time);
        break;
    case EVENT_CENSUS_STACK:
    case EVENT_CENSUS_LABEL:
        read_holding(reader, event, type == EVENT_CENSUS_STACK);
        break;
    case EVENT_CENSUS_BEGIN:
        begin_census(reader, time);
        break;
    case EVENT_BIOGRAPHY_BEGIN:
        /* These are all logged at exit, so each has its era and then its own time. */
        take_field(reader, &event, 8);
        begin_census(reader, (double)take_field(reader, &event, 8));
        break;
    case EVENT_CENSUS_END:
        end_census(reader);
        break;
    default:
        return false;
    }
    return true;
}

/* False when the input ends before its end mark. */
static bool read_events(Reader *reader)
{
    Input *input = reader->import->input;
    Recording *recording = &reader->import->recording;
    for (uint64_t type; read_number(input, 2, &type);) {
        if (type == END_OF_EVENTS)
            return true;
        const uint32_t known = intmap_get(&reader->type_of_number, type);
        if (known == NONE)
            return input_fail(input, "the type of event %u is not in the header", (unsigned)type);
        uint64_t size = reader->types.at[known].size;
        uint64_t time;
        Text event;
        if (!read_number(input, 8, &time) ||
            (size == VARIABLE_SIZE && !read_number(input, 2, &size)) ||
            !input_take(input, size, &event))
            break;
        reader->types.at[known].unread += !read_event(reader, type, (double)time, event);
        recording->duration = MAX(recording->duration, (double)time);
    }
    return false;
}

static void read_eventlog(Import *import)
{
    Reader reader = {import, .time = NONE, .census_time = NAN};
    const bool is_whole = read_header(&reader) && read_events(&reader);
    if (is_whole)
        end_census(&reader);
    else
        import_incomplete(import, "its events have no end mark");
    gc_pauses_import(&reader.pauses, import);
    if (reader.series)
        snapshots_finish(import, reader.series, import->recording.duration);
    if (is_whole && import_is_empty(import))
        input_refuse(import->input, "this eventlog has no samples; build with -prof and run with "
                                    "+RTS -p -l-au, or run with +RTS -hT -l");
    ARRAY_EACH (type, &reader.types) {
        if (type->unread)
            import_unread_events(import, import_text(import, type->description), type->unread);
    }
    ARRAY_FREE(&reader.types);
    intmap_free(&reader.type_of_number);
    intmap_free(&reader.functions);
    intmap_free(&reader.threads);
    ARRAY_FREE(&reader.frames);
    gc_pauses_free(&reader.pauses);
    census_free(&reader.census);
    ARRAY_FREE(&reader.info_tables);
    intmap_free(&reader.info_starts);
    dict_free(&reader.labels);
    ARRAY_FREE(&reader.label_stacks);
}

const Format ghc_eventlog_format = {
    .id = "ghc-eventlog",
    .description = "GHC's eventlog: GC pauses (+RTS -l), time samples (-p) and the heap (-h)",
    .probe_binary = probe,
    .read = read_eventlog,
};
