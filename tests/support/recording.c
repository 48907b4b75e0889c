#include "support/recording.h"

#include "parsers/formats/perf/data/metadata.h"

#include <stdio.h>

enum { BUILD_IDS = 2, EVENT_NAMES = 12 };

static void put_u64(Buffer *into, uint64_t value)
{
    BUFFER_APPEND_VALUE(into, value);
}

static void put_u32(Buffer *into, uint32_t value)
{
    BUFFER_APPEND_VALUE(into, value);
}

static void put_if(Buffer *into, uint64_t is_there, uint64_t value)
{
    if (is_there)
        put_u64(into, value);
}

static void pad(Buffer *into)
{
    const size_t length = (into->count + 7) / 8 * 8;
    ARRAY_EXTEND(into, length, 0);
}

static void put_name(Buffer *into, const char *name)
{
    buffer_append(into, (Text){name, strlen(name) + 1});
}

static void put_string(Buffer *into, const char *string)
{
    put_u32(into, (uint32_t)strlen(string) + 1);
    put_name(into, string);
}

/* Frees the body. */
static void put_record(Buffer *into, uint32_t type, unsigned misc, Buffer *body)
{
    pad(body);
    const struct perf_event_header header = {type, (uint16_t)misc,
                                             (uint16_t)(sizeof header + body->count)};
    BUFFER_APPEND_VALUE(into, header);
    buffer_append(into, buffer_text(body));
    ARRAY_FREE(body);
}

static void release(void *object)
{
    Tape *tape = object;
    ARRAY_FREE(&tape->records);
    for (size_t i = 0; i < TAPE_FEATURES; i++)
        ARRAY_FREE(&tape->features[i]);
    free(tape);
}

Tape *tape_new(void)
{
    Tape *tape = keep(NEW(Tape, 1), release);
    *tape = (Tape){.pid = 7, .tid = 7, .time = 1000};
    tape_event(tape, "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    return tape;
}

struct perf_event_attr *tape_event(Tape *tape, const char *name, uint32_t type, uint64_t config)
{
    struct perf_event_attr *event = &tape->events[tape->event_count];
    tape->names[tape->event_count++] = name;
    *event = (struct perf_event_attr){.type = type,
                                      .size = sizeof *event,
                                      .config = config,
                                      .sample_period = 1,
                                      .sample_type = USUAL_LAYOUT,
                                      .sample_id_all = 1,
                                      .exclude_guest = 1};
    return event;
}

static void put_stamp(Buffer *into, Tape *tape, uint64_t layout)
{
    put_if(into, layout & PERF_SAMPLE_TID, pair_key(tape->tid, tape->pid));
    put_if(into, layout & PERF_SAMPLE_TIME, tape->time++);
    put_if(into, layout & PERF_SAMPLE_ADDR, 0xdada);
    put_if(into, layout & PERF_SAMPLE_ID, FIRST_EVENT_ID + tape->event);
    put_if(into, layout & PERF_SAMPLE_STREAM_ID, 0xdada);
    put_if(into, layout & PERF_SAMPLE_CPU, tape->cpu);
}

static void finish_record(Tape *tape, uint32_t type, unsigned misc, Buffer *body)
{
    const uint64_t layout = tape->events[tape->event].sample_type;
    pad(body);
    if (type < RECORD_FIRST_OF_PERF) {
        put_stamp(body, tape, layout & ~(uint64_t)PERF_SAMPLE_ADDR);
        put_if(body, layout & PERF_SAMPLE_IDENTIFIER, FIRST_EVENT_ID + tape->event);
    }
    put_record(&tape->records, type, misc, body);
}

void tape_record(Tape *tape, uint32_t type, unsigned misc, Text body)
{
    Buffer copy = {0};
    buffer_append(&copy, body);
    finish_record(tape, type, misc, &copy);
}

void tape_command(Tape *tape, const char *name)
{
    Buffer body = {0};
    put_u64(&body, pair_key(tape->tid, tape->pid));
    put_name(&body, name);
    finish_record(tape, PERF_RECORD_COMM, 0, &body);
}

static unsigned mode_of_path(const char *path)
{
    return text_starts(text_of(path), "[kernel") || strstr(path, ".ko") ? PERF_RECORD_MISC_KERNEL
                                                                        : PERF_RECORD_MISC_USER;
}

void tape_map(Tape *tape, const char *path, uint64_t start, uint64_t length, uint64_t offset,
              uint64_t inode)
{
    Buffer body = {0};
    buffer_append(&body, WORDS(pair_key(tape->tid, tape->pid), start, length, offset));
    if (inode)
        buffer_append(&body, WORDS(0, inode, 0, 0));
    put_name(&body, path);
    finish_record(tape, inode ? PERF_RECORD_MMAP2 : PERF_RECORD_MMAP, mode_of_path(path), &body);
}

void tape_fork(Tape *tape, uint32_t pid, uint32_t tid)
{
    tape_record(tape, PERF_RECORD_FORK, 0,
                WORDS(pair_key(tape->pid, pid), pair_key(tape->tid, tid), tape->time));
    tape->pid = pid;
    tape->tid = tid;
}

void tape_exit(Tape *tape)
{
    tape_record(tape, PERF_RECORD_EXIT, 0, WORDS(tape->pid, tape->tid, tape->time));
}

void tape_round(Tape *tape)
{
    tape_record(tape, RECORD_FINISHED_ROUND, 0, (Text){0});
}

static void put_counted(Buffer *into, uint64_t count, Text items)
{
    put_u64(into, count);
    buffer_append(into, items);
}

void tape_sample(Tape *tape, TapeSample sample)
{
    const struct perf_event_attr *event = &tape->events[tape->event];
    const uint64_t layout = event->sample_type;
    Buffer body = {0};
    put_if(&body, layout & PERF_SAMPLE_IDENTIFIER, FIRST_EVENT_ID + tape->event);
    put_if(&body, layout & PERF_SAMPLE_IP,
           sample.address ? sample.address : word_at(sample.chain, 1));
    put_stamp(&body, tape, layout);
    put_if(&body, layout & PERF_SAMPLE_PERIOD, sample.period);
    if (layout & PERF_SAMPLE_READ)
        buffer_append(&body, sample.counters);
    if (layout & PERF_SAMPLE_CALLCHAIN)
        put_counted(&body, sample.chain.length / 8, sample.chain);
    if (layout & PERF_SAMPLE_RAW) {
        put_u32(&body, (uint32_t)((sample.raw.length + 3) / 8 * 8 + 4));
        buffer_append(&body, sample.raw);
        pad(&body);
    }
    if (layout & PERF_SAMPLE_BRANCH_STACK) {
        put_u64(&body, sample.branches.length / 24);
        put_if(&body, event->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX, 0xdada);
        buffer_append(&body, sample.branches);
    }
    if (layout & PERF_SAMPLE_REGS_USER)
        put_counted(&body, sample.registers.length ? PERF_SAMPLE_REGS_ABI_64 : 0, sample.registers);
    if (layout & PERF_SAMPLE_STACK_USER) {
        put_counted(&body, sample.stack.length, sample.stack);
        put_if(&body, sample.stack.length, sample.stack.length);
    }
    put_if(&body, layout & PERF_SAMPLE_WEIGHT, 0xdada);
    const bool in_kernel = word_at(sample.chain, 0) == (uint64_t)PERF_CONTEXT_KERNEL;
    put_record(&tape->records, PERF_RECORD_SAMPLE,
               in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, &body);
}

void tape_tick(Tape *tape, uint64_t address)
{
    tape_sample(tape, (TapeSample){.period = 1, .chain = USER_CHAIN(address)});
}

void tape_string_feature(Tape *tape, unsigned feature, const char *string)
{
    put_string(&tape->features[feature], string);
}

void tape_build_id(Tape *tape, const char *path, Text build_id)
{
    enum { LONGEST = 20, STATES_ITS_SIZE = 1 << 15 };
    Buffer body = {0};
    put_u32(&body, NONE);
    buffer_append(&body, build_id);
    ARRAY_EXTEND(&body, sizeof(pid_t) + LONGEST, 0);
    put_u32(&body, (uint32_t)build_id.length);
    put_name(&body, path);
    put_record(&tape->features[BUILD_IDS], 0, mode_of_path(path) | STATES_ITS_SIZE, &body);
}

static Text kept(Buffer buffer)
{
    return (Text){keep(buffer.at, free), buffer.count};
}

static Text feature_of(const Tape *tape, unsigned feature)
{
    if (feature != EVENT_NAMES || !tape->names[0])
        return buffer_text(&tape->features[feature]);
    Buffer names = {0};
    put_u32(&names, tape->event_count);
    put_u32(&names, sizeof tape->events[0]);
    for (uint32_t i = 0; i < tape->event_count; i++) {
        BUFFER_APPEND_VALUE(&names, tape->events[i]);
        put_u32(&names, 1);
        put_string(&names, tape->names[i]);
        put_u64(&names, FIRST_EVENT_ID + i);
    }
    return kept(names);
}

Text tape_as_file(const Tape *tape)
{
    FileHeader header = {.size = sizeof header,
                         .attribute_size = sizeof tape->events[0] + sizeof(Section)};
    memcpy(header.magic, "PERFILE2", sizeof header.magic);
    Buffer file = {0};
    ARRAY_EXTEND(&file, sizeof header, 0);
    for (uint32_t i = 0; i < tape->event_count; i++)
        put_u64(&file, FIRST_EVENT_ID + i);
    header.attributes = (Section){file.count, tape->event_count * header.attribute_size};
    for (uint32_t i = 0; i < tape->event_count; i++) {
        BUFFER_APPEND_VALUE(&file, tape->events[i]);
        buffer_append(&file, WORDS(sizeof header + 8ULL * i, 8));
    }
    header.data = (Section){file.count, tape->records.count};
    buffer_append(&file, buffer_text(&tape->records));

    for (unsigned i = 0; i < TAPE_FEATURES; i++)
        header.features[0] |= (uint64_t)(feature_of(tape, i).length > 0) << i;
    uint64_t offset =
        file.count + sizeof(Section) * (size_t)__builtin_popcountll(header.features[0]);
    for (unsigned i = 0; i < TAPE_FEATURES; i++) {
        const size_t length = feature_of(tape, i).length;
        if (length)
            buffer_append(&file, WORDS(offset, length));
        offset += length;
    }
    for (unsigned i = 0; i < TAPE_FEATURES; i++)
        buffer_append(&file, feature_of(tape, i));
    memcpy(file.at, &header, sizeof header);
    return kept(file);
}

Text tape_as_pipe(const Tape *tape)
{
    Buffer pipe = {0}, body = {0};
    buffer_append(&pipe, text_of("PERFILE2"));
    put_u64(&pipe, PIPE_HEADER_SIZE);
    for (uint32_t i = 0; i < tape->event_count; i++) {
        BUFFER_APPEND_VALUE(&body, tape->events[i]);
        put_u64(&body, FIRST_EVENT_ID + i);
        put_record(&pipe, RECORD_ATTRIBUTES, 0, &body);
    }
    for (unsigned i = 0; i < TAPE_FEATURES; i++) {
        if (feature_of(tape, i).length) {
            put_counted(&body, i, feature_of(tape, i));
            put_record(&pipe, RECORD_FEATURE, 0, &body);
        }
    }
    buffer_append(&pipe, buffer_text(&tape->records));
    return kept(pipe);
}

const char *scratch_bytes(const char *name, Text bytes)
{
    const char *path = scratch_file(name, NULL);
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(bytes.at, 1, bytes.length, file) == bytes.length && fclose(file) == 0);
    return path;
}

Profile *tape_load(const Tape *tape)
{
    return load_file(scratch_bytes("perf.data", tape_as_file(tape)));
}
