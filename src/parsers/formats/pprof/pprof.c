/* pprof's profile.proto. A sample lists locations, a location lists the lines that were inlined
 * at its address, and both are leaf first. Negative values, as in Go's delta profiles and the
 * output of `pprof -diff_base`, open as the base of a comparison. */
#include "parsers/formats/pprof/pprof_go.h"
#include "parsers/formats/pprof/pprof_samples.h"

/* One of a sample's values. */
typedef struct {
    MetricId metric;
    double scale;
} Column;

typedef struct {
    Import *import;
    PprofFile file;
    Column columns[METRIC_LIMIT];
    LabelSetId no_labels;
    IdArray label_sets; /* By PprofSample.label_set. */
    IdArray traces;     /* By PprofSample.trace. */
    bool has_base;
} Reader;

static Text type_text(const PprofFile *file, size_t type, uint32_t field)
{
    const Text message = file->sample_types.at[type];
    const uint64_t index = pprof_integers(file, message).at[field];
    if (index >= file->strings.count)
        input_refuse(file->input, "this pprof profile is incomplete: it ends before its names");
    return pprof_string(file, index, message);
}

static void add_column(Reader *reader, size_t type)
{
    Column *column = &reader->columns[type];
    const Unit unit = pprof_unit(type_text(&reader->file, type, PPROF_TYPE_UNIT), &column->scale);
    const Text given = type_text(&reader->file, type, PPROF_TYPE_NAME);
    Buffer name = {0};
    buffer_set(&name, given.length ? given : text_of(unit_name(unit)));
    while (import_has_metric(reader->import, buffer_text(&name)))
        buffer_format(&name, ":%zu", type + 1);
    const Text unique = buffer_text(&name);
    column->metric = import_foreign_metric(reader->import, unique, unit);
    ARRAY_FREE(&name);
}

/* Like pprof, this takes the last type unless the file names its default. */
static void read_sample_types(Reader *reader)
{
    const PprofFile *file = &reader->file;
    const size_t count = file->sample_types.count;
    if (!count || count > METRIC_LIMIT) {
        input_refuse(file->input, "this pprof profile has %zu sample types, not 1 to %d", count,
                     METRIC_LIMIT);
        return;
    }
    const uint64_t named = file->integers.at[PPROF_DEFAULT_SAMPLE_TYPE];
    size_t preferred = count - 1;
    for (size_t type = count; named && type--;) {
        const Text name = type_text(file, type, PPROF_TYPE_NAME);
        if (text_equals(name, pprof_string(file, named, (Text){0})))
            preferred = type;
    }
    add_column(reader, preferred);
    import_prefer_metric(reader->import, reader->columns[preferred].metric);
    for (size_t type = 0; type < count; type++) {
        if (type != preferred)
            add_column(reader, type);
    }
}

static void read_recording(Import *import, const PprofFile *file)
{
    Recording *recording = &import->recording;
    const uint64_t *fields = file->integers.at;
    recording->date = (double)(int64_t)fields[PPROF_TIME_NANOS] / NANOSECONDS_PER_SECOND;
    recording->duration = (double)MAX((int64_t)fields[PPROF_DURATION_NANOS], 0);
    double scale;
    const Text period_unit = pprof_string_field(file, file->period_type, PPROF_TYPE_UNIT);
    const Unit unit = pprof_unit(period_unit, &scale);
    const double period = (double)MAX((int64_t)fields[PPROF_PERIOD], 0) * scale;
    recording->interval = unit == UNIT_NANOSECONDS ? period : 0;
    recording->bytes_per_sample = unit == UNIT_BYTES && period > 1 ? period : 0;
    /* The first mapping is the main program's. */
    if (file->mappings.messages.count)
        recording->command = import_string(
            import, pprof_string_field(file, file->mappings.messages.at[0], PPROF_MAPPING_FILE));
}

/* The parts of a record (pprof_samples.h). */
typedef struct {
    const PprofSample *head;
    const PprofLabel *labels;
    const int64_t *values;
    IdSlice locations;
} SampleParts;

static SampleParts take_sample(const Reader *reader, Text *records)
{
    SampleParts sample = {.head = RECORD_TAKE(records, PprofSample)};
    sample.labels = record_take(records, sample.head->label_count * sizeof *sample.labels);
    sample.values = record_take(records, reader->file.sample_types.count * sizeof *sample.values);
    sample.locations = (IdSlice){record_take(records, sample.head->depth * sizeof(LocationId)),
                                 sample.head->depth};
    return sample;
}

static void add_sample(Reader *reader, const SampleParts *sample)
{
    Import *import = reader->import;
    if (sample->head->label_set == reader->label_sets.count) {
        import->labels = reader->no_labels;
        ARRAY_PUSH(&reader->label_sets,
                   pprof_import_labels(import, sample->labels, sample->head->label_count));
    }
    import->labels = reader->label_sets.at[sample->head->label_set];
    if (sample->head->trace == reader->traces.count)
        ARRAY_PUSH(&reader->traces, import_new_trace(import, sample->locations));
    const TraceId trace = reader->traces.at[sample->head->trace];
    double values[METRIC_LIMIT];
    for (size_t type = 0; type < reader->file.sample_types.count; type++) {
        const Column column = reader->columns[type];
        const double value = (double)sample->values[type] * column.scale;
        values[column.metric] = value > 0 && import_check_weight(import, value) ? value : 0;
        if (value < 0) {
            reader->has_base = true;
            import_add_traced(import, trace, import_base_metric(import, column.metric), -value);
        }
    }
    import_add_all_traced(import, trace, values);
}

static void read_samples(Reader *reader)
{
    PprofLocation *locations = pprof_read_locations(&reader->file, reader->import);
    PprofWalk walk = {.file = &reader->file, .locations = locations};
    Relay *relay = relay_start(reader->import, pprof_produce_samples, &walk);
    size_t turns = 0;
    for (Text records;
         relay_next(relay, &records) && input_poll_at(reader->import->input, turns++);) {
        while (records.length) {
            const SampleParts sample = take_sample(reader, &records);
            add_sample(reader, &sample);
        }
    }
    relay_stop(relay);
    pprof_walk_free(&walk);
    free(locations);
}

static void read_pprof(Import *import)
{
    Reader reader = {.import = import, .no_labels = import->labels};
    PprofFile *file = &reader.file;
    pprof_file_read(file, import->input);
    if (file->cut_short)
        import_incomplete(import, "it ends early, so functions may lack their names");
    if (!input_failed(import->input))
        read_sample_types(&reader);
    if (!input_failed(import->input) && !pprof_repeats_go_heap(file, import)) {
        import_variant(import, pprof_go_contention_kind(file));
        read_recording(import, file);
        read_samples(&reader);
    }
    if (reader.has_base)
        import_warn(import, "it holds differences: what shrank is shown as the base");
    pprof_file_free(file);
    ARRAY_FREE(&reader.label_sets);
    ARRAY_FREE(&reader.traces);
}

const Format pprof_format = {
    .id = "pprof",
    .description = "pprof's protobuf, from Go and others: CPU, heap, mutex and any sample type",
    .probe_binary = pprof_probe,
    .read = read_pprof,
};
