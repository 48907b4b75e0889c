/* pprof's gzipped protobuf. A stack is written as its trace, with the addresses and the inlined
 * calls, or else with a location for each of the tree's frames. The base of a comparison becomes
 * negative samples, as `pprof -diff_base` saves them. */
#include "report/report.h"

#include "base/number.h"
#include "base/unicode.h"
#include "codec/pprof_schema.h"
#include "codec/protobuf.h"
#include "report/stack_list.h"

#include <math.h>

#define ZLIB_CONST
#include <zlib.h>

enum { BLOCK_SIZE = 64 << 10 };

typedef struct {
    FILE *out;
    const CallTree *tree;
    z_stream gzip;
    Buffer unpacked;
    Buffer message, inner; /* Being built. */
    Dict strings, mapped_files;
    StackWriter writer;
    Buffer trace; /* The ids of one trace's locations. */
    bool *is_location_used, *is_function_used;
    uint64_t next_location;
    Matrix remainders; /* What rounding has left of each function's values. */
} Export;

static void pack(Export *export, int flush)
{
    unsigned char packed[BLOCK_SIZE];
    export->gzip.next_in = (const Bytef *)export->unpacked.at;
    export->gzip.avail_in = (uInt) export->unpacked.count;
    do {
        export->gzip.next_out = packed;
        export->gzip.avail_out = sizeof packed;
        deflate(&export->gzip, flush);
        fwrite(packed, 1, sizeof packed - export->gzip.avail_out, export->out);
    } while (!export->gzip.avail_out);
    export->unpacked.count = 0;
}

/* Empties `message` into a field of `outer`. */
static void nest(Buffer *outer, uint32_t number, Buffer *message)
{
    protobuf_append_bytes(outer, number, buffer_text(message));
    message->count = 0;
}

static void emit(Export *export, uint32_t number)
{
    nest(&export->unpacked, number, &export->message);
    if (export->unpacked.count >= BLOCK_SIZE)
        pack(export, Z_NO_FLUSH);
}

static void append_string(Export *export, Buffer *message, uint32_t number, Text text)
{
    protobuf_append_integer(message, number, dict_intern(&export->strings, text));
}

static void append_label(Export *export, Text key, Text text)
{
    append_string(export, &export->inner, PPROF_LABEL_KEY, key);
    append_string(export, &export->inner, PPROF_LABEL_TEXT, text);
    nest(&export->message, PPROF_SAMPLE_LABEL, &export->inner);
}

/* A lone thread is left out, since it is only the name of the input file. */
static void append_labels(Export *export, LabelSetId set)
{
    const Profile *profile = export->tree->profile;
    const IdArray *varying = &export->tree->varying_keys;
    const bool has_threads = varying->count && varying->at[0] == KEY_THREAD;
    for (size_t i = 0; i < labels_size(&profile->labels, set); i++) {
        const Label label = labels_at(&profile->labels, set, i);
        if (label.key != KEY_THREAD || has_threads)
            append_label(export, profile_text(profile, label.key),
                         profile_text(profile, label.value));
    }
}

/* The period tells a comparison how much of a change is chance. pprof has room for only one, and
 * time has its count of samples to go by. */
static void write_period(Export *export, const Recording *recording)
{
    const Unit unit = recording->bytes_per_sample > 0 ? UNIT_BYTES : UNIT_NANOSECONDS;
    const double period = unit == UNIT_BYTES ? recording->bytes_per_sample : recording->interval;
    if (period <= 0)
        return;
    append_string(export, &export->message, PPROF_TYPE_NAME,
                  text_of(unit == UNIT_BYTES ? "space" : "cpu"));
    append_string(export, &export->message, PPROF_TYPE_UNIT, text_of(unit_name(unit)));
    emit(export, PPROF_PERIOD_TYPE);
    protobuf_append_integer(&export->unpacked, PPROF_PERIOD, (uint64_t)number_to_int64(period));
}

static void write_recording(Export *export)
{
    const double nanoseconds_per_second = 1e9;
    const Profile *profile = export->tree->profile;
    if (profile->recordings.count != 1)
        return;
    const Recording *recording = profile->recordings.at;
    protobuf_append_integer(&export->unpacked, PPROF_TIME_NANOS,
                            (uint64_t)number_to_int64(recording->date * nanoseconds_per_second));
    protobuf_append_integer(&export->unpacked, PPROF_DURATION_NANOS,
                            (uint64_t)number_to_int64(recording->duration));
    write_period(export, recording);
}

static void write_sample_types(Export *export, MetricId preferred)
{
    const Profile *profile = export->tree->profile;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!calltree_knows(export->tree, metric))
            continue;
        append_string(export, &export->message, PPROF_TYPE_NAME, metric_name(profile, metric));
        append_string(export, &export->message, PPROF_TYPE_UNIT,
                      text_of(unit_name(profile->metrics[metric].unit)));
        emit(export, PPROF_SAMPLE_TYPE);
    }
    append_string(export, &export->unpacked, PPROF_DEFAULT_SAMPLE_TYPE,
                  metric_name(profile, preferred));
}

/* Hiding frames leaves the rest of a trace as it was. These queries rearrange it. */
static bool follows_traces(const CallTree *tree)
{
    const Query *query = &tree->query;
    return !query_merges_functions(query) && !query_top_label(query) && !query->flatten_recursion &&
           !tree->inverted;
}

/* The profile's locations keep their ids, and those that stand for the tree's frames follow. */
static uint64_t first_row_location(const Profile *profile)
{
    return profile->locations.all.count;
}

static void spell_id(Buffer *into, const void *profile, FunctionId function, uint32_t number)
{
    (void)function;
    protobuf_append_varint(into, first_row_location(profile) + number);
}

/* Of a location and those that it was inlined into, the first that the query shows, if any. */
static LocationId first_visible(const CallTree *tree, LocationId id)
{
    const Location *all = tree->profile->locations.all.at;
    while (id != NO_LOCATION && !frame_is_visible(&tree->shape.frames, &all[id]))
        id = all[id].inlined_into;
    return id;
}

static Text spell_trace(Export *export, TraceId trace)
{
    const TraceFrames frames = locations_trace(&export->tree->profile->locations, trace);
    export->trace.count = 0;
    for (size_t i = 0; i < frames.stored.count; i++) {
        const LocationId id = trace_frame(frames, i);
        bool *is_used = &export->is_location_used[id];
        *is_used = *is_used || first_visible(export->tree, id) != NO_LOCATION;
        if (*is_used)
            protobuf_append_varint(&export->trace, id);
    }
    return buffer_text(&export->trace);
}

/* pprof has only integers. Carrying the fractions keeps each function's self value true. */
static int64_t round_for(Export *export, NodeId node, MetricId column, double weight)
{
    const FunctionId function = calltree_origin(export->tree, export->tree->nodes.function[node]);
    const double whole = fmax(round(weight + matrix_get(&export->remainders, function, column)), 0);
    matrix_add(&export->remainders, function, column, weight - whole);
    return number_to_int64(whole);
}

static void write_sample(Export *export, const Matrix *weights, const ListedStack *stack,
                         bool of_base)
{
    const Profile *profile = export->tree->profile;
    bool has_weight = false;
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!calltree_knows(export->tree, metric))
            continue;
        const MetricId column = of_base ? profile_base_column(profile, metric) : metric;
        const int64_t value =
            round_for(export, stack->node, column, matrix_get(weights, stack->row, column));
        protobuf_append_varint(&export->inner, (uint64_t)(of_base ? -value : value));
        has_weight |= value != 0;
    }
    if (!has_weight) {
        export->inner.count = 0;
        return;
    }
    protobuf_append_bytes(&export->message, PPROF_SAMPLE_LOCATIONS,
                          stack->trace != NO_TRACE
                              ? spell_trace(export, stack->trace)
                              : stack_writer_text(&export->writer, stack->node));
    nest(&export->message, PPROF_SAMPLE_VALUES, &export->inner);
    append_labels(export, stack->group);
    if (of_base)
        append_label(export, text_of("pprof::base"), text_of("true"));
    emit(export, PPROF_SAMPLE);
}

static void write_samples(Export *export)
{
    StackList list =
        stack_list_new(export->tree, follows_traces(export->tree) ? LIST_BY_TRACE : LIST_BY_LABELS);
    for (size_t i = 0; i < list.stacks.count && !ferror(export->out); i++) {
        write_sample(export, &list.weights, &list.stacks.at[i], false);
        if (export->tree->profile->has_base)
            write_sample(export, &list.weights, &list.stacks.at[i], true);
    }
    stack_list_free(&list);
}

/* The flag `has_functions` stops pprof from looking for the binary. */
static uint64_t write_mapping(Export *export, Text file)
{
    const uint32_t known = dict_count(&export->mapped_files);
    const uint64_t id = (uint64_t)dict_intern(&export->mapped_files, file) + 1;
    if (id > known) {
        protobuf_append_integer(&export->message, PPROF_ID, id);
        append_string(export, &export->message, PPROF_MAPPING_FILE, file);
        protobuf_append_integer(&export->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
        emit(export, PPROF_MAPPING);
    }
    return id;
}

/* Adds a line to the location that is being built. */
static void append_line(Export *export, FunctionId function, uint32_t number, uint32_t column)
{
    export->is_function_used[function] = true;
    protobuf_append_integer(&export->inner, PPROF_LINE_FUNCTION, (uint64_t)function + 1);
    if (number)
        protobuf_append_integer(&export->inner, PPROF_LINE_NUMBER, number);
    if (column)
        protobuf_append_integer(&export->inner, PPROF_LINE_COLUMN, column);
    nest(&export->message, PPROF_LOCATION_LINE, &export->inner);
}

/* pprof keeps the file with the function, so a line in another file would split the function. */
static uint32_t own_line(const Export *export, FunctionId function, StringId file, uint32_t line)
{
    return file == export->tree->symbols->functions.at[function].file ? line : 0;
}

static void start_location(Export *export, uint64_t id, Text mapped_file)
{
    const uint64_t mapping = write_mapping(export, mapped_file);
    protobuf_append_integer(&export->message, PPROF_ID, id);
    protobuf_append_integer(&export->message, PPROF_LOCATION_MAPPING, mapping);
}

static void write_traced_location(Export *export, LocationId id)
{
    const CallTree *tree = export->tree;
    const Location *all = tree->profile->locations.all.at;
    const Location *innermost = &all[first_visible(tree, id)];
    const bool has_address = innermost->address && innermost->binary;
    start_location(export, id,
                   has_address ? profile_text(tree->profile, innermost->binary)
                               : function_module(tree->symbols, innermost->function));
    if (has_address)
        protobuf_append_integer(&export->message, PPROF_LOCATION_ADDRESS, innermost->address);
    for (id = first_visible(tree, id); id != NO_LOCATION;
         id = first_visible(tree, all[id].inlined_into))
        append_line(export, all[id].function,
                    own_line(export, all[id].function, all[id].file, all[id].line), 0);
    emit(export, PPROF_LOCATION);
}

static void write_plain_location(Export *export, FunctionId function, uint32_t line,
                                 uint32_t column)
{
    start_location(export, export->next_location++,
                   function_module(export->tree->symbols, function));
    append_line(export, function, line, column);
    emit(export, PPROF_LOCATION);
}

static void write_row_location(Export *export, FunctionId row)
{
    const Function *place = &export->tree->symbols->functions.at[row];
    const FunctionId function = calltree_origin(export->tree, row);
    write_plain_location(export, function,
                         row != function ? own_line(export, function, place->file, place->line) : 0,
                         0);
}

/* Without a system name, pprof leaves the name as it is. */
static void write_function(Export *export, FunctionId function)
{
    const Symbols *symbols = export->tree->symbols;
    const Function *place = &symbols->functions.at[function];
    Buffer *message = &export->message;
    protobuf_append_integer(message, PPROF_ID, (uint64_t)function + 1);
    append_string(export, message, PPROF_FUNCTION_NAME, function_name(symbols, function));
    append_string(export, message, PPROF_FUNCTION_FILE, function_file(symbols, function));
    if (place->is_placed)
        protobuf_append_integer(message, PPROF_FUNCTION_START_LINE, place->line);
    emit(export, PPROF_FUNCTION);
    /* A location that no sample uses holds what pprof's function has no field for:
     * - The module, which need not be the binary, nor that of a caller that it was inlined into.
     * - The column, which tells closures on one line apart.
     * - A line that is only somewhere within the function. As a start line, that would split the
     *   function from itself in another run. */
    write_plain_location(export, function, place->line, place->column);
}

static void write_locations(Export *export)
{
    /* Readers take the first mapping for the program that ran. */
    const Profile *profile = export->tree->profile;
    write_mapping(export, profile_text(profile, profile->recordings.count
                                                    ? profile->recordings.at[0].command
                                                    : EMPTY_STRING));
    for (LocationId id = NO_LOCATION + 1; id < profile->locations.all.count; id++) {
        if (export->is_location_used[id])
            write_traced_location(export, id);
    }
    export->next_location = first_row_location(profile);
    ARRAY_EACH (row, &export->writer.functions)
        write_row_location(export, *row);
    for (FunctionId function = 0; function < symbols_count(export->tree->symbols); function++) {
        if (export->is_function_used[function])
            write_function(export, function);
    }
}

static void write_tree(FILE *out, const CallTree *tree, MetricId metric)
{
    enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
    Export export = {
        .out = out,
        .tree = tree,
        .writer = {.tree = tree,
                   .spell_frame = spell_id,
                   .context = tree->profile,
                   .leaf_first = !tree->inverted},
        .is_location_used = NEW(bool, tree->profile->locations.all.count),
        .is_function_used = NEW(bool, symbols_count(tree->symbols)),
    };
    if (deflateInit2(&export.gzip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fatal("out of memory");
    dict_intern(&export.strings, text_of(""));
    write_sample_types(&export, metric);
    write_samples(&export);
    write_locations(&export);
    write_recording(&export);
    ARRAY_EACH (string, &export.strings.texts) {
        unicode_append_valid(&export.message, *string);
        emit(&export, PPROF_STRING);
    }
    pack(&export, Z_FINISH);

    deflateEnd(&export.gzip);
    ARRAY_FREE(&export.unpacked);
    ARRAY_FREE(&export.message);
    ARRAY_FREE(&export.inner);
    ARRAY_FREE(&export.trace);
    free(export.is_location_used);
    free(export.is_function_used);
    dict_free(&export.strings);
    dict_free(&export.mapped_files);
    stack_writer_free(&export.writer);
    matrix_free(&export.remainders);
}

/* pprof merges lines into functions by itself, so it gets the tree by line wherever that is the
 * same tree in finer detail, unless the traces give every line already. */
void write_pprof(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    Query query = tree->query;
    CallTree *by_line = NULL;
    Error error = {0};
    const bool has_further_lines = follows_traces(tree) ? tree->profile->lines.lines.count > 0
                                                        : profile_has_lines(tree->profile);
    if (query.grouping == GROUP_BY_FUNCTION && !query.flatten_recursion && has_further_lines) {
        query.grouping = GROUP_BY_LINE;
        query.inverted = tree->inverted;
        by_line = calltree_new(tree->profile, &query, &error);
    }
    write_tree(out, by_line ? by_line : tree, metric);
    calltree_free(by_line);
    error_clear(&error);
}
