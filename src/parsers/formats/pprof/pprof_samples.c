#include "parsers/formats/pprof/pprof_samples.h"

static void read_rows(PprofWalk *walk, Text *ids, Text message)
{
    const PprofFile *file = walk->file;
    const uint32_t missing = (uint32_t)file->locations.messages.count;
    ARRAY_RESERVE(&walk->rows, walk->rows.count + ids->length);
    uint32_t *rows = walk->rows.at + walk->rows.count;
    Text rest = *ids;
    for (uint64_t id; protobuf_take_varint(&rest, &id);) {
        const uint32_t row = pprof_find(file, &file->locations, id, message);
        *rows++ = MIN(row, missing);
    }
    *ids = rest;
    walk->rows.count = (size_t)(rows - walk->rows.at);
}

/* A dropped frame ends the stack, unless all before it were dropped too. */
static IdSlice kept_locations(PprofWalk *walk)
{
    uint32_t *path = walk->rows.at; /* Each row is replaced by its LocationId. */
    size_t leaf = walk->rows.count;
    for (bool has_kept_any = false; leaf;) {
        const PprofLocation location = walk->locations[path[leaf - 1]];
        has_kept_any |= location.kept != NO_LOCATION;
        const LocationId id = has_kept_any ? location.kept : location.whole;
        if (id != NO_LOCATION)
            path[--leaf] = id;
        if (id != location.whole)
            break;
    }
    return walk->rows.count ? (IdSlice){path + leaf, walk->rows.count - leaf} : (IdSlice){0};
}

/* Traces are told apart here, since the builder's core has more to do. */
static void add_trace(PprofWalk *walk, PprofSample *sample, Buffer *records)
{
    const IdSlice locations = kept_locations(walk);
    const Text bytes = ids_bytes(locations);
    const uint64_t key = fingerprint_bytes(bytes.at, bytes.length);
    const Memo *trace = memo_find(&walk->traces, key);
    if (!trace) {
        trace = memo_add(&walk->traces, (Memo){.key = key, .id = walk->traces.count + 1});
        sample->depth = (uint32_t)locations.count;
        record_add_text(records, bytes);
    }
    sample->trace = trace->id - 1;
}

/* Returns how many it added. Like pprof, it passes over a label that has no value. */
static uint32_t add_labels(const PprofFile *file, Text sample, Buffer *records)
{
    uint32_t count = 0;
    for (ProtobufField field; pprof_take_field(file, &sample, &field);) {
        if (field.number != PPROF_SAMPLE_LABEL)
            continue;
        const PprofIntegers fields = pprof_integers(file, field.bytes);
        const PprofLabel label = {
            .key = pprof_string(file, fields.at[PPROF_LABEL_KEY], field.bytes),
            .text = pprof_string(file, fields.at[PPROF_LABEL_TEXT], field.bytes),
            .unit = pprof_string(file, fields.at[PPROF_LABEL_UNIT], field.bytes),
            .number = (int64_t)fields.at[PPROF_LABEL_NUMBER],
        };
        /* `pprof::base` marks the samples whose values are negated, which says the same. */
        if (label.key.length && (label.text.length || label.number || label.unit.length) &&
            !text_is(label.key, "pprof::base")) {
            *RECORD_ADD(records, PprofLabel) = label;
            count++;
        }
    }
    return count;
}

static void read_sample(PprofWalk *walk, Text message, Buffer *records)
{
    const PprofFile *file = walk->file;
    int64_t values[METRIC_LIMIT];
    size_t value_count = 0;
    bool has_weight = false;
    walk->rows.count = walk->labels.count = 0;
    Text rest = message;
    const char *field_start = rest.at;
    for (ProtobufField field; pprof_take_field(file, &rest, &field); field_start = rest.at) {
        if (field.number == PPROF_SAMPLE_LOCATIONS) {
            read_rows(walk, &field.bytes, message);
        } else if (field.number == PPROF_SAMPLE_VALUES) {
            for (uint64_t value; protobuf_take_varint(&field.bytes, &value);
                 has_weight |= value != 0)
                values[value_count++ % METRIC_LIMIT] = (int64_t)value;
        } else if (field.number == PPROF_SAMPLE_LABEL) {
            buffer_append(&walk->labels, text_between(field_start, rest.at));
        }
        if (field.number <= PPROF_SAMPLE_VALUES && field.bytes.length)
            pprof_fail(file, field.bytes, "a damaged number in a sample");
    }
    if (value_count != file->sample_types.count)
        pprof_fail(file, message, "a sample has %zu values for %zu sample types", value_count,
                   file->sample_types.count);
    if (!has_weight || input_failed(file->input))
        return;

    const size_t start = records->count;
    RECORD_ADD(records, PprofSample);
    const uint32_t new_set = dict_count(&walk->label_sets);
    PprofSample sample = {.label_set = dict_intern(&walk->label_sets, buffer_text(&walk->labels))};
    if (sample.label_set == new_set)
        sample.label_count = add_labels(file, message, records);
    record_add_text(records, (Text){(const char *)values, value_count * sizeof *values});
    add_trace(walk, &sample, records);
    memcpy(records->at + start, &sample, sizeof sample);
}

void pprof_produce_samples(void *state, Cursor *json, Buffer *records, size_t enough)
{
    PprofWalk *walk = state;
    const PprofList *samples = &walk->file->samples;
    while (walk->next_sample < samples->count && records->count < enough &&
           !input_failed(json->input))
        read_sample(walk, samples->at[walk->next_sample++], records);
}

void pprof_walk_free(PprofWalk *walk)
{
    ARRAY_FREE(&walk->rows);
    ARRAY_FREE(&walk->labels);
    dict_free(&walk->label_sets);
    memo_table_free(&walk->traces);
}
