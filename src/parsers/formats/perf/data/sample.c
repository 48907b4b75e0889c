#include "parsers/formats/perf/data/sample.h"

/* What may come before a sample's id, and after the id at the end of another record. */
#define BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define IN_TRAILER \
    (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_ID | PERF_SAMPLE_IDENTIFIER)

/* Of Linux 6.8, so newer than some systems' headers. */
#define BRANCHES_HAVE_COUNTERS (1U << 19)

static size_t bit_count(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

/* The id is at the same place for all events. perf's own records have the id 0. */
static uint32_t event_of(const Metadata *metadata, const DataRecord *record)
{
    if (metadata->events.count <= 1)
        return metadata->events.count ? 0 : NONE;
    const uint64_t layout = metadata->events.at[0].attributes.sample_type;
    if (!(layout & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return 0;
    const uint64_t others = layout & PERF_SAMPLE_IDENTIFIER ? 0 : layout;
    const size_t last = record->body.length / sizeof(uint64_t) - 1;
    const uint64_t id = word_at(record->body, record->type == PERF_RECORD_SAMPLE
                                                  ? bit_count(others & BEFORE_ID)
                                                  : last - bit_count(others & AFTER_ID));
    return id ? intmap_get(&metadata->event_of_id, id) : 0;
}

ALWAYS_INLINE uint64_t take_if(Fields *fields, uint64_t is_there, uint64_t otherwise)
{
    return is_there ? take_u64(fields) : otherwise;
}

/* A sample starts with these fields, and another record ends with some of them. */
ALWAYS_INLINE uint64_t take_stamp(Fields *fields, uint64_t layout, Stamp *stamp)
{
    take_if(fields, layout & PERF_SAMPLE_IDENTIFIER, 0);
    const uint64_t address = take_if(fields, layout & PERF_SAMPLE_IP, 0);
    if (layout & PERF_SAMPLE_TID) {
        stamp->pid = take_u32(fields);
        stamp->tid = take_u32(fields);
    }
    stamp->time = take_if(fields, layout & PERF_SAMPLE_TIME, 0);
    take_if(fields, layout & PERF_SAMPLE_ADDR, 0);
    take_if(fields, layout & PERF_SAMPLE_ID, 0);
    take_if(fields, layout & PERF_SAMPLE_STREAM_ID, 0);
    if (layout & PERF_SAMPLE_CPU) {
        stamp->cpu = take_u32(fields);
        take_u32(fields);
    }
    return address;
}

Stamp record_stamp(const Metadata *metadata, const DataRecord *record)
{
    Stamp stamp = {event_of(metadata, record), NONE, NONE, NONE, 0};
    if (stamp.event == NONE)
        return stamp;
    const struct perf_event_attr *attributes = &metadata->events.at[stamp.event].attributes;
    const uint64_t layout = attributes->sample_type;
    if (record->type == PERF_RECORD_SAMPLE) {
        take_stamp(&(Fields){.rest = record->body}, layout, &stamp);
    } else if (attributes->sample_id_all) {
        const size_t start =
            record->body.length - bit_count(layout & IN_TRAILER) * sizeof(uint64_t);
        take_stamp(&(Fields){.rest = text_after(record->body, start)},
                   layout & IN_TRAILER & ~(uint64_t)PERF_SAMPLE_IDENTIFIER, &stamp);
    }
    return stamp;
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

static void take_user_state(Fields *fields, const struct perf_event_attr *attributes,
                            DataSample *sample)
{
    sample->registers_abi = take_if(fields, attributes->sample_type & PERF_SAMPLE_REGS_USER, 0);
    if (sample->registers_abi)
        sample->registers =
            take_array(fields, bit_count(attributes->sample_regs_user), sizeof(uint64_t));
    const uint64_t room = take_if(fields, attributes->sample_type & PERF_SAMPLE_STACK_USER, 0);
    const Text stack = take_bytes(fields, room);
    sample->stack = text_first(stack, take_if(fields, room, 0));
}

bool sample_parse(const Metadata *metadata, const DataRecord *record, DataSample *sample)
{
    *sample = (DataSample){.stamp = {event_of(metadata, record), NONE, NONE, NONE, 0},
                           .cpu_mode = record_cpu_mode(record)};
    if (sample->stamp.event == NONE)
        return false;
    const struct perf_event_attr *attributes = &metadata->events.at[sample->stamp.event].attributes;
    const uint64_t layout = attributes->sample_type;
    Fields fields = {.rest = record->body};
    sample->attributes = attributes;
    sample->address = take_stamp(&fields, layout, &sample->stamp);
    sample->period = take_if(&fields, layout & PERF_SAMPLE_PERIOD, attributes->sample_period);
    if (layout & PERF_SAMPLE_READ)
        take_counters(&fields, attributes->read_format, sample);
    const uint64_t depth = take_if(&fields, layout & PERF_SAMPLE_CALLCHAIN, 0);
    sample->chain = take_array(&fields, depth, sizeof(uint64_t));
    if (layout & PERF_SAMPLE_RAW) {
        const uint32_t size = take_u32(&fields);
        sample->raw = take_bytes(&fields, size);
    }
    if (layout & PERF_SAMPLE_BRANCH_STACK)
        take_branches(&fields, attributes->branch_sample_type, sample);
    take_user_state(&fields, attributes, sample);
    return !fields.ran_out;
}
