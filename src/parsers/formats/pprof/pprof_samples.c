#include "parsers/formats/pprof/pprof_samples.h"

/* A location of the previous sample, and the stack that it ends. */
typedef struct PprofLevel {
    uint32_t location, depth;
    FunctionId function; /* NONE for the empty stack. */
} Level;

/* Appends a location's frames. False when it meets a dropped one, which ends the stack unless all
 * before it were dropped too. */
static inline bool enter(const PprofFrames *frames, Level *level, Buffer *records)
{
    const PprofLocation location = frames->locations.at[level->location];
    const bool *is_dropped = frames->is_dropped;
    for (uint32_t i = location.frame_count; i--; level->depth++) {
        const FunctionId function = frames->functions.at[location.first_frame + i];
        if (level->depth > DEPTH_LIMIT || (is_dropped && is_dropped[function] &&
                                           level->function != NONE && !is_dropped[level->function]))
            return false;
        BUFFER_APPEND_VALUE(records, function);
        level->function = function;
    }
    return true;
}

/* Appends the frames that the previous sample did not have. */
static PprofSample follow_path(PprofWalk *walk, Buffer *records)
{
    const IdArray path = walk->path;
    ARRAY_RESERVE(&walk->levels, path.count);
    Level *levels = walk->levels.at;
    size_t count = 0;
    for (const size_t most = MIN(path.count, walk->levels.count);
         count < most && levels[count].location == path.at[path.count - 1 - count];)
        count++;
    Level level = count ? levels[count - 1] : (Level){.function = NONE};
    const uint32_t shared = level.depth;
    for (; count < path.count; count++) {
        level.location = path.at[path.count - 1 - count];
        if (!enter(walk->frames, &level, records))
            break;
        levels[count] = level;
    }
    walk->levels.count = count;
    const bool is_whole = count && count == path.count;
    return (PprofSample){.shared = shared,
                         .added = level.depth - shared,
                         .line = is_whole ? walk->frames->locations.at[path.at[0]].line : 0};
}

static void read_label(const PprofFile *file, Text message, Text *thread)
{
    const PprofIntegers label = pprof_integers(file, message);
    Text key = pprof_string(file, label.at[PPROF_LABEL_KEY], message);
    if (text_skip(&key, "thread") && (!key.length || text_is(text_after(key, 1), "name")))
        *thread = pprof_string(file, label.at[PPROF_LABEL_TEXT], message);
}

static void read_path(PprofWalk *walk, Text *ids, Text message)
{
    const PprofFile *file = walk->file;
    const uint32_t missing = (uint32_t)file->locations.messages.count;
    ARRAY_RESERVE(&walk->path, walk->path.count + ids->length);
    uint32_t *rows = walk->path.at + walk->path.count;
    Text rest = *ids;
    for (uint64_t id; protobuf_take_varint(&rest, &id);) {
        const uint32_t row = pprof_find(file, &file->locations, id, message);
        *rows++ = MIN(row, missing);
    }
    *ids = rest;
    walk->path.count = (size_t)(rows - walk->path.at);
}

static void read_sample(PprofWalk *walk, Text message, Buffer *records)
{
    const PprofFile *file = walk->file;
    int64_t values[METRIC_LIMIT];
    size_t value_count = 0;
    bool has_weight = false;
    Text thread = {0};
    walk->path.count = 0;
    Text rest = message;
    for (ProtobufField field; pprof_take_field(file, &rest, &field);) {
        if (field.number == PPROF_SAMPLE_LOCATIONS) {
            read_path(walk, &field.bytes, message);
        } else if (field.number == PPROF_SAMPLE_VALUES) {
            for (uint64_t value; protobuf_take_varint(&field.bytes, &value);
                 has_weight |= value != 0)
                values[value_count++ % METRIC_LIMIT] = (int64_t)value;
        } else if (field.number == PPROF_SAMPLE_LABEL) {
            read_label(file, field.bytes, &thread);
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
    record_add_text(records, (Text){(const char *)values, value_count * sizeof *values});
    PprofSample sample = follow_path(walk, records);
    sample.thread = thread;
    record_pad(records);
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
    ARRAY_FREE(&walk->path);
    ARRAY_FREE(&walk->levels);
}
