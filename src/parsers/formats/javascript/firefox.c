/* Firefox Profiler files: Gecko's own, with nested processes; the processed form, which samply
 * writes too; and the old DevTools wrapper. Versions differ in whether tables belong to a thread or
 * are shared, so every level is read alike, and inherits what it lacks from the one around it. */
#include "parsers/core/format.h"

#include "base/idmap.h"
#include "parsers/formats/javascript/gecko_table.h"
#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/links.h"

#include <math.h>

enum { SAMPLES, STACKS, FRAMES, FUNCTIONS, RESOURCES, SOURCES, TABLES };

static const char *const table_names[TABLES] = {
    "samples", "stackTable", "frameTable", "funcTable", "resourceTable", "sources",
};

/* The whole profile, a process or a thread. */
typedef struct Scope Scope;
struct Scope {
    Scope *outer;
    GeckoTable tables[TABLES];
    IdArray strings; /* In the reader's dictionary, as are the three names. */
    uint32_t name, process, tid;
    double interval, start; /* Milliseconds; 0 when inherited. */
    Links links;
};

typedef struct {
    Import *import;
    ARRAY(Scope *) scopes;
    Dict strings; /* Most belong to markers, and stay out of the profile. */
    Scripts scripts;
} Reader;

static Scope *new_scope(Reader *reader, Scope *outer)
{
    Scope *scope = NEW(Scope, 1);
    scope->outer = outer;
    ARRAY_PUSH(&reader->scopes, scope);
    return scope;
}

static uint32_t read_string(Reader *reader, Cursor *json)
{
    return dict_intern(&reader->strings, cursor_label(json));
}

static void read_strings(Reader *reader, Cursor *json, Scope *scope)
{
    CURSOR_EACH_ITEM (json) {
        const uint32_t string = read_string(reader, json);
        if (cursor_ok(json))
            ARRAY_PUSH(&scope->strings, string);
    }
}

static void read_meta(Reader *reader, Cursor *json, Scope *scope)
{
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "interval"))
            scope->interval = cursor_number(json);
        else if (text_is(key, "startTime"))
            scope->start = cursor_number(json);
        else if (text_is(key, "product") && !scope->outer)
            import_title(reader->import, cursor_string(json));
        else
            cursor_skip(json);
    }
}

static void read_content(Reader *reader, Cursor *json, Scope *scope, Text key)
{
    size_t table = 0;
    while (table < TABLES && !text_is(key, table_names[table]))
        table++;
    if (table < TABLES)
        gecko_table_read(json, &scope->tables[table]);
    else if (text_is(key, "stringTable") || text_is(key, "stringArray"))
        read_strings(reader, json, scope);
    else if (text_is(key, "meta"))
        read_meta(reader, json, scope);
    else if (text_is(key, "name"))
        scope->name = read_string(reader, json);
    else if (text_is(key, "processName"))
        scope->process = read_string(reader, json);
    else if (text_is(key, "tid"))
        scope->tid = read_string(reader, json);
    else
        cursor_skip(json);
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_LEVELS bounds it. */
static void read_scope(Reader *reader, Cursor *json, Scope *scope, int level)
{
    enum { MOST_LEVELS = 8 };
    if (level > MOST_LEVELS) {
        input_fail(json->input, "processes are nested deeper than the limit of %d", MOST_LEVELS);
    } else if (cursor_kind(json) == CURSOR_STRING) {
        /* Old versions hold a child process as a document inside a string. */
        Cursor inner = {.input = input_from_text(json->input->origin, cursor_string(json))};
        read_scope(reader, &inner, scope, level + 1);
        if (inner.ran_out && cursor_ok(json))
            input_fail(json->input, "the profile of a child process is cut short");
        input_free(inner.input);
        cursor_free(&inner);
    } else {
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "threads") || text_is(key, "processes")) {
                CURSOR_EACH_ITEM (json)
                    read_scope(reader, json, new_scope(reader, scope), level + 1);
            } else if (text_is(key, "profile") || text_is(key, "shared")) {
                read_scope(reader, json, scope, level + 1);
            } else {
                read_content(reader, json, scope, key);
            }
        }
    }
}

static Scope *owner_of(Scope *scope, size_t table)
{
    while (scope->outer && !scope->tables[table].is_usable)
        scope = scope->outer;
    return scope;
}

static double cell(Scope *scope, size_t table, GeckoColumn column, double row)
{
    const GeckoTable *found = &owner_of(scope, table)->tables[table];
    return found->is_usable ? gecko_cell(found, column, row_of_number(row)) : NAN;
}

/* Its `at` is NULL when there is no such string. */
static Text string_at(const Reader *reader, const Scope *scope, double index)
{
    while (scope->outer && !scope->strings.count)
        scope = scope->outer;
    const uint32_t row = row_of_number(index);
    return row < scope->strings.count ? dict_text(&reader->strings, scope->strings.at[row])
                                      : (Text){0};
}

static bool is_script_position(Text text)
{
    return script_take_line(&text) && (text_find_char(text, '/') || !text_find_char(text, ' '));
}

/* `name (in library) + 12`, `name (url:line:column)[source]`, a bare position, or a label. */
static FunctionId function_at_location(Reader *reader, Text location)
{
    const char *library = text_find(location, " (in ");
    if (library) {
        Text rest = text_between(library + strlen(" (in "), text_end(location));
        return import_symbol(reader->import, text_between(location.at, library),
                             text_take_until(&rest, ')'), (Text){0}, 0);
    }
    Text call = location;
    if (text_ends(call, "]") && text_find_char(call, '['))
        call = text_between(call.at, text_find_last_char(call, '['));
    const char *open = text_find(call, " (");
    if (open && text_skip_suffix(&call, ")")) {
        const Text position = text_between(open + strlen(" ("), text_end(call));
        if (is_script_position(position))
            return script_function(reader->import, &reader->scripts, text_between(call.at, open),
                                   position);
    } else if (!text_find_char(call, ' ') && is_script_position(call)) {
        return script_function(reader->import, &reader->scripts, (Text){0}, call);
    }
    return import_name(reader->import, location);
}

/* Recent versions mark an absent value by a flag instead of null. */
static double function_cell(Scope *scope, GeckoColumn column, double row, uint32_t flag)
{
    const double flags = cell(scope, FUNCTIONS, GECKO_FLAGS, row);
    return isnan(flags) || (number_to_uint32(flags) & flag) ? cell(scope, FUNCTIONS, column, row)
                                                            : NAN;
}

static FunctionId function_in_table(Reader *reader, Scope *scope, double row)
{
    enum { HAS_RESOURCE = 1 << 2, HAS_SOURCE = 1 << 3, HAS_LINE = 1 << 4 };
    Import *import = reader->import;
    const Text name = string_at(reader, scope, cell(scope, FUNCTIONS, GECKO_NAME, row));
    if (!name.at)
        return NONE;
    const double resource = function_cell(scope, GECKO_RESOURCE, row, HAS_RESOURCE);
    const double source = function_cell(scope, GECKO_SOURCE, row, HAS_SOURCE);
    const double file = isnan(source) ? cell(scope, FUNCTIONS, GECKO_FILE_NAME, row)
                                      : cell(scope, SOURCES, GECKO_SOURCE_NAME, source);
    const Text module = string_at(reader, scope, cell(scope, RESOURCES, GECKO_NAME, resource));
    Function function = {
        .name = import_string(import, name),
        .line = number_to_uint32(function_cell(scope, GECKO_LINE_NUMBER, row, HAS_LINE)),
    };
    script_place(import, &reader->scripts, string_at(reader, scope, file), &function);
    if (module.length)
        function.module = import_string(import, module);
    return import_function(import, function);
}

static FunctionId function_of_frame(Reader *reader, Scope *scope, double frame)
{
    const Text location = string_at(reader, scope, cell(scope, FRAMES, GECKO_LOCATION, frame));
    return location.at ? function_at_location(reader, location)
                       : function_in_table(reader, scope, cell(scope, FRAMES, GECKO_FUNC, frame));
}

static void link_stacks(Reader *reader, Scope *scope)
{
    const GeckoTable *stacks = &scope->tables[STACKS];
    const Numbers *frames = owner_of(scope, FRAMES)->tables[FRAMES].columns;
    const size_t frame_count = MAX(frames[GECKO_LOCATION].count, frames[GECKO_FUNC].count);
    IdMap function_of = {.small_limit = frame_count};
    for (uint32_t row = 0; stacks->is_usable && row < stacks->columns[GECKO_FRAME].count; row++) {
        const uint32_t frame = row_of_number(gecko_cell(stacks, GECKO_FRAME, row));
        FunctionId *function = idmap_slot(&function_of, frame);
        if (*function == NONE && frame < frame_count)
            *function = function_of_frame(reader, scope, frame);
        const double offset = gecko_cell(stacks, GECKO_PREFIX_OFFSET, row);
        const double prefix = gecko_cell(stacks, GECKO_PREFIX, row);
        links_add(&scope->links,
                  offset > 0    ? row_of_number(row - offset)
                  : prefix >= 0 ? row_of_number(prefix)
                                : NONE,
                  *function);
    }
    idmap_free(&function_of);
}

static void choose_thread(Reader *reader, const Scope *scope, size_t serial)
{
    const Text process = dict_text(&reader->strings, scope->process);
    const Text name = dict_text(&reader->strings, scope->name);
    Buffer label = {0};
    if (process.length && !text_equals(process, name))
        buffer_format(&label, "%.*s ", TEXT_ARGS(process));
    buffer_format(&label, "%.*s ", TEXT_ARGS(name));
    if (scope->tid)
        buffer_append(&label, dict_text(&reader->strings, scope->tid));
    else
        buffer_format(&label, "#%zu", serial);
    import_thread(reader->import, text_trim(buffer_text(&label)));
    ARRAY_FREE(&label);
}

/* What a thread's rows are measured in. */
typedef struct {
    MetricId metric, counter;
    double scale;
} Scale;

static Scale scale_of(Import *import, const Scope *scope)
{
    const GeckoWeight weight = scope->tables[SAMPLES].weight;
    if (weight == GECKO_WEIGHS_BYTES)
        return (Scale){import_metric(import, text_of("alloc"), UNIT_BYTES), NO_COUNTER, 1};
    while (scope->outer && scope->interval == 0)
        scope = scope->outer;
    if (weight == GECKO_WEIGHS_SAMPLES && scope->interval == 0)
        return (Scale){import_sample_count(import), NO_COUNTER, 1};
    const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    if (weight == GECKO_WEIGHS_MILLISECONDS)
        return (Scale){time, NO_COUNTER, NANOSECONDS_PER_MILLISECOND};
    return (Scale){time, import_sample_count(import),
                   round(scope->interval * NANOSECONDS_PER_MILLISECOND)};
}

/* A row of weight N stands for N samples; samply writes a thread's sleep so. */
static void add_row(Import *import, StackId stack, const Scale *scale, double time, double weight)
{
    const bool is_time = import->profile->metrics[scale->metric].unit == UNIT_NANOSECONDS;
    Sample sample = {
        .start = time * NANOSECONDS_PER_MILLISECOND,
        .duration = is_time ? weight * scale->scale : 0,
        .amount = weight * scale->scale,
        .metric = (uint8_t)scale->metric,
        .counter = (uint8_t)(weight == 1 ? scale->counter : NO_COUNTER),
    };
    import_sample(import, stack, sample);
    if (sample.counter != scale->counter) {
        sample.metric = (uint8_t)scale->counter;
        sample.amount = weight;
        import_sample(import, stack, sample);
    }
}

/* Each process counts time from its own start. */
static double time_offset(const Scope *scope)
{
    double own = 0, outermost = 0;
    for (; scope; scope = scope->outer) {
        outermost = scope->start != 0 ? scope->start : outermost;
        own = own != 0 ? own : scope->start;
    }
    return own - outermost;
}

static void import_samples(Reader *reader, Scope *scope)
{
    Import *import = reader->import;
    const GeckoTable *samples = &scope->tables[SAMPLES];
    Scope *owner = owner_of(scope, STACKS);
    if (!owner->links.rows.count)
        link_stacks(reader, owner);
    const Scale scale = scale_of(import, scope);
    const double offset = time_offset(scope);
    double time = 0;
    for (size_t row = 0; row < samples->columns[GECKO_STACK].count; row++) {
        const double stamp = gecko_cell(samples, GECKO_TIME, row);
        const double delta = gecko_cell(samples, GECKO_TIME_DELTAS, row);
        time = !isnan(stamp) ? stamp : !isnan(delta) ? time + delta : time;
        const double index = gecko_cell(samples, GECKO_STACK, row);
        const double weight = gecko_cell(samples, GECKO_WEIGHT, row);
        const StackId stack = isnan(index) || index == -1
                                  ? ROOT
                                  : links_stack(import, &owner->links, row_of_number(index));
        if (stack != NONE)
            add_row(import, stack, &scale, offset + time, isnan(weight) ? 1 : weight);
    }
}

static void free_scope(Scope *scope)
{
    for (size_t table = 0; table < TABLES; table++)
        gecko_table_free(&scope->tables[table]);
    ARRAY_FREE(&scope->strings);
    links_free(&scope->links);
    free(scope);
}

static void read_firefox(Import *import)
{
    Reader reader = {.import = import};
    dict_intern(&reader.strings, text_of(""));
    read_scope(&reader, &import->json, new_scope(&reader, NULL), 0);
    for (size_t i = 0; i < reader.scopes.count && input_poll(import->input); i++) {
        Scope *scope = reader.scopes.at[i];
        const GeckoTable *samples = &scope->tables[SAMPLES];
        if (samples->is_usable && samples->columns[GECKO_STACK].count) {
            choose_thread(&reader, scope, i);
            import_samples(&reader, scope);
        }
    }
    ARRAY_EACH (scope, &reader.scopes)
        free_scope(*scope);
    ARRAY_FREE(&reader.scopes);
    dict_free(&reader.strings);
    scripts_free(&reader.scripts);
}

const Format firefox_format = {
    .id = "firefox",
    .description = "Firefox Profiler JSON, Gecko or processed; also from samply",
    .json_marks = {"meta.preprocessedProfileVersion", "meta.stackwalk", "profile.meta.stackwalk",
                   "threads.stackTable"},
    .read_json = read_firefox,
};
