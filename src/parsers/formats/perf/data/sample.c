#include "parsers/formats/perf/data/sample.h"

#define AFTER_CHAIN \
    (PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/* Of Linux 6.8, so newer than some systems' headers. */
#define BRANCHES_HAVE_COUNTERS (1U << 19)

static size_t bit_count(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

ALWAYS_INLINE const FixedWords *places_in(const DataEvent *event, const DataRecord *record)
{
    return record->type == PERF_RECORD_SAMPLE ? &event->head : &event->trailer;
}

/* The body from its first fixed word on; empty when it is too short for its trailer. */
ALWAYS_INLINE Text fixed_words(const DataEvent *event, const DataRecord *record)
{
    if (record->type == PERF_RECORD_SAMPLE)
        return record->body;
    return text_after(record->body, record->body.length - event->trailer.count * sizeof(uint64_t));
}

/* The id is at the same place for all events. perf's own records have the id 0. */
ALWAYS_INLINE uint32_t event_of(const Metadata *metadata, const DataRecord *record)
{
    if (metadata->events.count <= 1)
        return metadata->events.count ? 0 : NONE;
    const DataEvent *first = metadata->events.at;
    const uint64_t id = word_at(fixed_words(first, record), places_in(first, record)->id);
    return id ? intmap_get(&metadata->event_of_id, id) : 0;
}

ALWAYS_INLINE uint64_t take_if(Fields *fields, uint64_t is_there, uint64_t otherwise)
{
    return is_there ? take_u64(fields) : otherwise;
}

ALWAYS_INLINE Stamp stamp_of(uint32_t event, Text words, const FixedWords *places)
{
    uint32_t task[2] = {NONE, NONE}, cpu = NONE;
    word_copy(task, sizeof task, words, places->task);
    word_copy(&cpu, sizeof cpu, words, places->cpu);
    return (Stamp){event, task[0], task[1], cpu, word_at(words, places->time)};
}

Stamp record_stamp(const Metadata *metadata, const DataRecord *record)
{
    const uint32_t index = event_of(metadata, record);
    if (index == NONE)
        return (Stamp){NONE, NONE, NONE, NONE, 0};
    const DataEvent *event = &metadata->events.at[index];
    return stamp_of(index, fixed_words(event, record), places_in(event, record));
}

uint64_t record_time(const Metadata *metadata, const DataRecord *record)
{
    const uint32_t index = event_of(metadata, record);
    if (index == NONE)
        return 0;
    const DataEvent *event = &metadata->events.at[index];
    return word_at(fixed_words(event, record), places_in(event, record)->time);
}

/* A lone counter has the times between its value and its id; a group has them once, in front. */
static void take_counters(Fields *fields, uint64_t format, DataSample *sample)
{
    const size_t times =
        bit_count(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    const bool is_group = format & PERF_FORMAT_GROUP;
    const uint64_t count = take_if(fields, is_group, 1);
    take_array(fields, is_group ? times : 0, sizeof(uint64_t));
    sample->counter_id_word = is_group ? 1 : 1 + times;
    sample->counter_size =
        (sample->counter_id_word + bit_count(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST))) *
        sizeof(uint64_t);
    const Text counters = take_array(fields, count, sample->counter_size);
    if (format & PERF_FORMAT_ID)
        sample->counters = counters;
}

static void take_branches(Fields *fields, uint64_t kind, DataSample *sample)
{
    const uint64_t count = take_u64(fields);
    take_if(fields, kind & PERF_SAMPLE_BRANCH_HW_INDEX, 0);
    sample->branches = take_array(fields, count, WORDS_PER_BRANCH * sizeof(uint64_t));
    take_array(fields, kind & BRANCHES_HAVE_COUNTERS ? count : 0, sizeof(uint64_t));
}

static bool take_rest(Fields fields, const struct perf_event_attr *attributes, DataSample *sample)
{
    const uint64_t layout = attributes->sample_type;
    if (layout & PERF_SAMPLE_RAW) {
        const uint32_t size = take_u32(&fields);
        sample->raw = take_bytes(&fields, size);
    }
    if (layout & PERF_SAMPLE_BRANCH_STACK)
        take_branches(&fields, attributes->branch_sample_type, sample);
    sample->registers_abi = take_if(&fields, layout & PERF_SAMPLE_REGS_USER, 0);
    if (sample->registers_abi)
        sample->registers =
            take_array(&fields, bit_count(attributes->sample_regs_user), sizeof(uint64_t));
    const uint64_t room = take_if(&fields, layout & PERF_SAMPLE_STACK_USER, 0);
    const Text stack = take_bytes(&fields, room);
    sample->stack = text_first(stack, take_if(&fields, room, 0));
    return !fields.ran_out;
}

bool sample_parse(const Metadata *metadata, const DataRecord *record, DataSample *sample)
{
    const uint32_t index = event_of(metadata, record);
    if (index == NONE)
        return false;
    const DataEvent *event = &metadata->events.at[index];
    const struct perf_event_attr *attributes = &event->attributes;
    const uint64_t layout = attributes->sample_type;
    Fields fields = {.rest = record->body};
    const Text words = take_array(&fields, event->head.count, sizeof(uint64_t));
    sample->stamp = stamp_of(index, words, &event->head);
    sample->attributes = attributes;
    sample->cpu_mode = record_cpu_mode(record);
    sample->address = word_at(words, event->head.address);
    sample->period = attributes->sample_period;
    word_copy(&sample->period, sizeof sample->period, words, event->head.period);
    sample->counters = sample->raw = sample->branches = sample->registers = (Text){0};
    if (layout & PERF_SAMPLE_READ)
        take_counters(&fields, attributes->read_format, sample);
    const uint64_t depth = take_if(&fields, layout & PERF_SAMPLE_CALLCHAIN, 0);
    sample->chain = take_array(&fields, depth, sizeof(uint64_t));
    return layout & AFTER_CHAIN ? take_rest(fields, attributes, sample) : !fields.ran_out;
}
