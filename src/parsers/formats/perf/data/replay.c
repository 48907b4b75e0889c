#include "parsers/formats/perf/data/replay.h"

#include "parsers/formats/perf/data/advice.h"
#include "parsers/formats/perf/data/waits.h"

#include <inttypes.h>

/* perf gives the off-CPU time that it has summed up a time past this. */
#define END_OF_TIME (UINT64_MAX << 32)

struct Replay {
    Buffer *messages;
    const Metadata *metadata;
    Tasks tasks;
    Images images;
    Walker walker;
    TraceTable traces;
    Waits waits;
    ARRAY(bool) is_announced; /* By event. */
    IntMap counter_index;
    ARRAY(uint64_t) counters; /* What each counter of a group last read. */

    bool has_started;
    uint64_t first_time, last_time;
    uint64_t lost_records, lost_samples, unreadable_samples;
};

Replay *replay_new(Buffer *messages, const Metadata *metadata, FileTimes recorded)
{
    Replay *replay = NEW(Replay, 1);
    *replay = (Replay){
        .messages = messages,
        .metadata = metadata,
        .tasks.messages = messages,
        .images = {.messages = messages, .metadata = metadata, .recorded = recorded},
        .walker.images = &replay->images,
        .waits = {.tasks = &replay->tasks, .metadata = metadata},
    };
    images_start(&replay->images);
    return replay;
}

void replay_free(Replay *replay)
{
    tasks_free(&replay->tasks);
    images_free(&replay->images);
    walker_free(&replay->walker);
    trace_table_free(&replay->traces);
    waits_free(&replay->waits);
    ARRAY_FREE(&replay->is_announced);
    intmap_free(&replay->counter_index);
    ARRAY_FREE(&replay->counters);
    free(replay);
}

/* A live view shows these from the first sample on. */
static void announce_start(const Replay *replay)
{
    const Metadata *metadata = replay->metadata;
    const double date =
        metadata->wall_clock ? (double)metadata->wall_clock : replay->images.recorded.modified;
    MESSAGE_SEND(replay->messages, StartMessage, MESSAGE_START, metadata->perf_version,
                 metadata->command, metadata->host, date);
}

/* By the first sample or switch, a pipe has announced its events. */
ALWAYS_INLINE void note_time(Replay *replay, uint64_t time)
{
    if (!replay->has_started) {
        replay->has_started = true;
        waits_choose_source(&replay->waits);
        announce_start(replay);
    }
    if (time && time < END_OF_TIME) {
        replay->first_time = replay->first_time ? MIN(replay->first_time, time) : time;
        replay->last_time = MAX(replay->last_time, time);
    }
}

ALWAYS_INLINE void add_cost(Replay *replay, CostMessage cost)
{
    ARRAY_EXTEND(&replay->is_announced, (size_t)cost.event + 1, false);
    if (!replay->is_announced.at[cost.event]) {
        replay->is_announced.at[cost.event] = true;
        MESSAGE_SEND(replay->messages, EventMessage, MESSAGE_EVENT, cost.event,
                     replay->metadata->events.at[cost.event]);
    }
    *RECORD_ADD(replay->messages, CostMessage) = cost;
}

/* With `{a,b}:S`, the leader's sample reads the running total of each counter in its group. */
static void add_counters(Replay *replay, const DataSample *sample, TaskId task, TraceId trace)
{
    for (Text rest = sample->counters; rest.length; rest = text_after(rest, sample->counter_size)) {
        const IntMapEntry *id =
            intmap_find(&replay->metadata->event_of_id, word_at(rest, sample->counter_id_word));
        if (!id)
            continue;
        /* An inherited counter has the same id in every thread, but counts for each apart. */
        const uint32_t owner = sample->attributes->inherit ? sample->stamp.tid : 0;
        uint32_t *index = intmap_slot(&replay->counter_index, pair_key(owner, (uint32_t)id->key));
        if (*index == NONE) {
            *index = (uint32_t)replay->counters.count;
            ARRAY_PUSH(&replay->counters, 0);
        }
        const uint64_t total = word_at(rest, 0), before = replay->counters.at[*index];
        replay->counters.at[*index] = total;
        if (total > before)
            add_cost(replay, (CostMessage){MESSAGE_COST, id->value, task, trace, total - before,
                                           sample->stamp.time});
    }
}

static void add_off_cpu(Replay *replay, const DataSample *sample, TaskId task, TraceId trace)
{
    const uint64_t time = sample->stamp.time;
    const bool is_sum = !time || time >= END_OF_TIME;
    waits_add_off_cpu(&replay->waits, task, trace,
                      is_sum ? replay->first_time : time - MIN(time, sample->period),
                      is_sum ? replay->last_time : time, sample->period);
}

/* A sample that waits for its trace. */
typedef struct {
    DataSample sample;
    bool is_off_cpu;
    TaskId task;
} Pending;

static bool start_sample(Replay *replay, const DataRecord *record, Pending *pending)
{
    DataSample *sample = &pending->sample;
    if (!sample_parse(replay->metadata, record, sample)) {
        replay->unreadable_samples++;
        return false;
    }
    note_time(replay, sample->stamp.time);
    pending->is_off_cpu = waits_unpack_off_cpu(&replay->waits, sample);
    pending->task = tasks_find(&replay->tasks, sample->stamp.pid, sample->stamp.tid);
    walker_walk(&replay->walker, sample, tasks_mappings(&replay->tasks, pending->task));
    return true;
}

static void finish_sample(Replay *replay, const Pending *pending, TraceId trace)
{
    const DataSample *sample = &pending->sample;
    const TaskId task = pending->task;
    if (pending->is_off_cpu) {
        add_off_cpu(replay, sample, task, trace);
        return;
    }
    tasks_announce(&replay->tasks, task, sample->stamp.cpu);
    if (sample->counters.length)
        add_counters(replay, sample, task, trace);
    else
        add_cost(replay, (CostMessage){MESSAGE_COST, sample->stamp.event, task, trace,
                                       sample->period, sample->stamp.time});
    waits_sample(&replay->waits, sample, task, trace);
}

/* Plays a batch of the samples that the records start with, and returns how many that took. */
static size_t play_samples(Replay *replay, const DataRecord *records, size_t count)
{
    Pending batch[REPLAY_BATCH];
    Pending *end = batch;
    size_t taken = 0;
    walker_start_batch(&replay->walker);
    for (; taken < MIN(count, REPLAY_BATCH) && records[taken].type == PERF_RECORD_SAMPLE; taken++)
        end += start_sample(replay, &records[taken], end);
    trace_table_find(&replay->traces, &replay->walker);
    for (size_t i = 0; i < replay->walker.walks.count; i++)
        finish_sample(replay, &batch[i], replay->walker.walks.at[i].trace);
    return taken;
}

static TaskId take_task(Replay *replay, Fields *fields)
{
    const uint32_t pid = take_u32(fields);
    return tasks_find(&replay->tasks, pid, take_u32(fields));
}

static void play_mapping(Replay *replay, const DataRecord *record)
{
    const unsigned mode = record_cpu_mode(record);
    if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
        return;
    const Mapping mapping = images_map(&replay->images, record);
    if (mode == PERF_RECORD_MISC_KERNEL) {
        mappings_add(&replay->walker.kernel, mapping);
    } else {
        const TaskId task = take_task(replay, &(Fields){.rest = record->body});
        mappings_add(tasks_mappings(&replay->tasks, task), mapping);
    }
}

/* Code that the kernel made while it ran: BPF programs and trampolines. */
static void play_kernel_symbol(Replay *replay, Fields fields)
{
    const uint64_t start = take_u64(&fields);
    const uint32_t length = take_u32(&fields);
    const bool is_removed = take_u32(&fields) >> 16 & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
    char *name = text_copy(before_nul(fields.rest));
    const ImageId image =
        is_removed ? replay->images.kernel_image
                   : images_add(&replay->images, IMAGE_BPF, &(BinaryClues){.path = name});
    mappings_add(&replay->walker.kernel, (Mapping){start, start + length, start, image});
    free(name);
}

static void play_fork_or_exit(Replay *replay, const DataRecord *record)
{
    Fields fields = {.rest = record->body};
    const uint32_t pid = take_u32(&fields), parent_pid = take_u32(&fields);
    const uint32_t tid = take_u32(&fields), parent_tid = take_u32(&fields);
    if (record->type == PERF_RECORD_EXIT) {
        tasks_exit(&replay->tasks, tasks_find(&replay->tasks, pid, tid));
        return;
    }
    /* perf makes up a fork for each task that was there before it, and marks it so. */
    tasks_fork(&replay->tasks, tasks_find(&replay->tasks, parent_pid, parent_tid), pid, tid,
               !(record->misc & PERF_RECORD_MISC_FORK_EXEC));
}

static void play_other(Replay *replay, const DataRecord *record)
{
    enum { DROPPED_BY_FILTER = 1 << 15 };
    Fields fields = {.rest = record->body};
    switch (record->type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        play_mapping(replay, record);
        break;
    case PERF_RECORD_KSYMBOL:
        play_kernel_symbol(replay, fields);
        break;
    case PERF_RECORD_COMM: {
        const TaskId task = take_task(replay, &fields);
        tasks_rename(&replay->tasks, task, before_nul(fields.rest));
        break;
    }
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        play_fork_or_exit(replay, record);
        break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        note_time(replay, record_time(replay->metadata, record));
        waits_switch(&replay->waits, record);
        break;
    case PERF_RECORD_LOST:
        replay->lost_records += word_at(record->body, 1);
        break;
    case PERF_RECORD_LOST_SAMPLES:
        replay->lost_samples += record->misc & DROPPED_BY_FILTER ? 0 : word_at(record->body, 0);
        break;
    default:
        break;
    }
}

void replay_records(Replay *replay, const DataRecord *records, size_t count)
{
    for (size_t i = 0; i < count;) {
        if (records[i].type == PERF_RECORD_SAMPLE)
            i += play_samples(replay, records + i, count - i);
        else
            play_other(replay, &records[i++]);
    }
}

void replay_finish(Replay *replay)
{
    waits_finish(&replay->waits, replay->last_time);
    trace_table_finish(&replay->traces);
}

void replay_report(const Replay *replay, const Names *names)
{
    Import *import = names->import;
    import->recording.duration = (double)(replay->last_time - replay->first_time);
    /* Since 6.1, perf ends by stating again, for each event, what the kernel had reported lost. */
    const uint64_t lost = MAX(replay->lost_records, replay->lost_samples);
    import->recording.lost_samples = (double)lost;
    if (lost)
        import_warn(import,
                    "perf lost %" PRIu64 " of %" PRIu64
                    " samples; record with a lower -F or a larger -m",
                    lost, lost + replay->walker.sample_count);
    if (replay->unreadable_samples) {
        import_unread_events(import, text_of("damaged samples"), replay->unreadable_samples);
        import_incomplete(import, "some of its samples are damaged, and were left out");
    }
    advise(&replay->walker, &replay->traces, names);
}

bool replay_program_runs(const Replay *replay)
{
    const Metadata *metadata = replay->metadata;
    const TaskId task = intmap_get(&replay->tasks.of_tid, metadata->first_task);
    return metadata->first_task && !metadata->is_system_wide && metadata->events.count &&
           metadata->events.at[0].attributes.enable_on_exec && task != NONE &&
           !replay->tasks.all.at[task].has_exited;
}

size_t replay_binary_count(const Replay *replay)
{
    return replay->images.binaries.count;
}
