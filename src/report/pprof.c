/* pprof's gzipped protobuf, with a location for each line or function, and a mapping for each
 * module. The base of a comparison becomes negative samples, as `pprof -diff_base` saves them. */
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
    Dict strings, modules;
    StackWriter writer;
    uint64_t location_count;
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

static void spell_id(Buffer *into, const void *context, FunctionId function, uint32_t number)
{
    (void)context;
    (void)function;
    protobuf_append_varint(into, (uint64_t)number + 1);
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
                          stack_writer_text(&export->writer, stack->node));
    nest(&export->message, PPROF_SAMPLE_VALUES, &export->inner);
    append_labels(export, stack->group);
    if (of_base)
        append_label(export, text_of("pprof::base"), text_of("true"));
    emit(export, PPROF_SAMPLE);
}

static void write_samples(Export *export)
{
    StackList list = stack_list_new(export->tree, LIST_BY_LABELS);
    for (size_t i = 0; i < list.stacks.count && !ferror(export->out); i++) {
        write_sample(export, &list.weights, &list.stacks.at[i], false);
        if (export->tree->profile->has_base)
            write_sample(export, &list.weights, &list.stacks.at[i], true);
    }
    stack_list_free(&list);
}

/* The flag `has_functions` stops pprof from looking for the binary. */
static uint64_t write_mapping(Export *export, Text module)
{
    const uint32_t known = dict_count(&export->modules);
    const uint64_t id = (uint64_t)dict_intern(&export->modules, module) + 1;
    if (id > known) {
        protobuf_append_integer(&export->message, PPROF_ID, id);
        append_string(export, &export->message, PPROF_MAPPING_FILE, module);
        protobuf_append_integer(&export->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
        emit(export, PPROF_MAPPING);
    }
    return id;
}

/* pprof keeps the file with the function, so a line in another file would split the function. */
static void write_location(Export *export, FunctionId row, uint64_t id)
{
    const Symbols *symbols = export->tree->symbols;
    const FunctionId function = calltree_origin(export->tree, row);
    const uint64_t mapping = write_mapping(export, function_module(symbols, function));
    Buffer *message = &export->message;
    protobuf_append_integer(message, PPROF_ID, id);
    protobuf_append_integer(message, PPROF_LOCATION_MAPPING, mapping);
    protobuf_append_integer(&export->inner, PPROF_LINE_FUNCTION, (uint64_t)function + 1);
    if (row != function && symbols->functions.at[row].file == symbols->functions.at[function].file)
        protobuf_append_integer(&export->inner, PPROF_LINE_NUMBER, function_line(symbols, row));
    nest(message, PPROF_LOCATION_LINE, &export->inner);
    emit(export, PPROF_LOCATION);
}

/* A start line becomes part of a function's identity, so a line that is only somewhere within it
 * would split it from itself in another run. It goes into a location that no sample uses. */
static void write_known_line(Export *export, FunctionId function)
{
    const Text module = function_module(export->tree->symbols, function);
    const uint64_t mapping = write_mapping(export, module);
    protobuf_append_integer(&export->message, PPROF_ID, ++export->location_count);
    protobuf_append_integer(&export->message, PPROF_LOCATION_MAPPING, mapping);
    protobuf_append_integer(&export->inner, PPROF_LINE_FUNCTION, (uint64_t)function + 1);
    protobuf_append_integer(&export->inner, PPROF_LINE_NUMBER,
                            function_line(export->tree->symbols, function));
    nest(&export->message, PPROF_LOCATION_LINE, &export->inner);
    emit(export, PPROF_LOCATION);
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
    if (!place->is_placed && place->line)
        write_known_line(export, function);
}

static void write_locations(Export *export)
{
    /* Readers take the first mapping for the program that ran. */
    const Profile *profile = export->tree->profile;
    write_mapping(export, profile_text(profile, profile->recordings.count
                                                    ? profile->recordings.at[0].command
                                                    : EMPTY_STRING));
    const IdArray *rows = &export->writer.functions;
    export->location_count = rows->count;
    bool *is_written = NEW(bool, symbols_count(export->tree->symbols));
    for (size_t i = 0; i < rows->count; i++) {
        const FunctionId function = calltree_origin(export->tree, rows->at[i]);
        write_location(export, rows->at[i], i + 1);
        if (!is_written[function])
            write_function(export, function);
        is_written[function] = true;
    }
    free(is_written);
}

static void write_tree(FILE *out, const CallTree *tree, MetricId metric)
{
    enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
    Export export = {
        .out = out,
        .tree = tree,
        .writer = {.tree = tree, .spell_frame = spell_id, .leaf_first = !tree->inverted},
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
    dict_free(&export.strings);
    dict_free(&export.modules);
    stack_writer_free(&export.writer);
    matrix_free(&export.remainders);
}

/* pprof merges lines into functions by itself, so it gets the tree by line wherever that is the
 * same tree in finer detail. */
void write_pprof(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    Query query = tree->query;
    CallTree *by_line = NULL;
    Error error = {0};
    if (query.grouping == GROUP_BY_FUNCTION && !query.flatten_recursion &&
        profile_has_lines(tree->profile)) {
        query.grouping = GROUP_BY_LINE;
        query.inverted = tree->inverted;
        by_line = calltree_new(tree->profile, &query, &error);
    }
    write_tree(out, by_line ? by_line : tree, metric);
    calltree_free(by_line);
    error_clear(&error);
}
