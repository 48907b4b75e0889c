#include "parsers/formats/perf/data/replay.h"

#include "base/number.h"
#include "parsers/formats/perf/data/advice.h"
#include "parsers/formats/perf/data/event_name.h"
#include "parsers/formats/perf/data/waits.h"
#include "parsers/formats/perf/perf_events.h"

#include <inttypes.h>

/* perf gives the off-CPU time that it has summed up a time past this. */
#define END_OF_TIME (UINT64_MAX << 32)

enum { RECORDS_PER_POLL = 1024 };

struct Replay {
    Import *import;
    const Metadata *metadata;
    Tasks tasks;
    Images images;
    Walker walker;
    Waits waits;
    PerfEvents events;
    IdArray metric_event; /* The PerfEventId of each event that has had a sample. */
    IntMap counter_index;
    ARRAY(uint64_t) counters; /* What each counter of a group last read. */

    bool has_started;
    size_t played_since_poll;
    uint64_t first_time, last_time;
    uint64_t lost_records, lost_samples, unreadable_samples;
};

Replay *replay_new(Import *import, const Metadata *metadata, FileTimes recorded)
{
    Replay *replay = NEW(Replay, 1);
    *replay = (Replay){
        .import = import,
        .metadata = metadata,
        .tasks.import = import,
        .images = {.import = import, .metadata = metadata, .recorded = recorded},
        .walker.images = &replay->images,
        .waits = {.tasks = &replay->tasks, .metadata = metadata},
        .events.import = import,
    };
    walker_start(&replay->walker);
    return replay;
}

void replay_free(Replay *replay)
{
    tasks_free(&replay->tasks);
    images_free(&replay->images);
    walker_free(&replay->walker);
    waits_free(&replay->waits);
    perf_events_free(&replay->events);
    ARRAY_FREE(&replay->metric_event);
    intmap_free(&replay->counter_index);
    ARRAY_FREE(&replay->counters);
    free(replay);
}

/* A live view shows these from the first sample on. */
static void describe_recording(Replay *replay)
{
    Import *import = replay->import;
    const Metadata *metadata = replay->metadata;
    Recording *recording = &import->recording;
    char *profiler = string_format("perf %.*s", TEXT_ARGS(metadata->perf_version));
    recording->profiler = import_string(import, text_trim(text_of(profiler)));
    free(profiler);
    recording->command = import_string(import, metadata->command);
    recording->host = import_string(import, metadata->host);
    const double date =
        metadata->wall_clock ? (double)metadata->wall_clock : replay->images.recorded.modified;
    recording->date = floor(date / NANOSECONDS_PER_SECOND);
}

/* By the first sample or switch, a pipe has announced its events. */
static void note_time(Replay *replay, uint64_t time)
{
    if (!replay->has_started) {
        replay->has_started = true;
        waits_choose_source(&replay->waits);
        describe_recording(replay);
    }
    if (time && time < END_OF_TIME) {
        replay->first_time = replay->first_time ? MIN(replay->first_time, time) : time;
        replay->last_time = MAX(replay->last_time, time);
    }
}

/* In nanoseconds, or 0 for an event that is sampled by its count. */
static double interval_of(const struct perf_event_attr *event)
{
    const bool is_clock =
        event->type == PERF_TYPE_SOFTWARE &&
        (event->config == PERF_COUNT_SW_CPU_CLOCK || event->config == PERF_COUNT_SW_TASK_CLOCK);
    if (event->freq && (is_clock || event->type == PERF_TYPE_HARDWARE))
        return share_of(NANOSECONDS_PER_SECOND, (double)event->sample_freq);
    return is_clock ? (double)event->sample_period : 0;
}

static void add_cost(Replay *replay, uint32_t event, uint64_t period, uint64_t time,
                     TracedStack place)
{
    ARRAY_EXTEND(&replay->metric_event, (size_t)event + 1, ARRAY_FILL_NONE);
    PerfEventId *id = &replay->metric_event.at[event];
    const DataEvent *described = &replay->metadata->events.at[event];
    if (*id == NONE) {
        Buffer name = {0};
        *id = perf_event(&replay->events, event_name(&name, described));
        ARRAY_FREE(&name);
        if (replay->import->recording.interval == 0)
            replay->import->recording.interval = interval_of(&described->attributes);
    }
    const PerfCost cost = {.event = *id,
                           .has_period = true,
                           .has_time = time != 0,
                           .period = (double)period,
                           .time = (double)time};
    perf_add(&replay->events, place, &cost);
}

/* With `{a,b}:S`, the leader's sample reads the running total of each counter in its group. */
static void add_counters(Replay *replay, const DataSample *sample, TracedStack place)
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
            add_cost(replay, id->value, total - before, sample->stamp.time, place);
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

/* A sample on its way through the walker's steps. */
typedef struct {
    DataSample sample;
    bool is_off_cpu;
    TaskId task;
    Walk walk;
} Pending;

static bool start_sample(Replay *replay, const DataRecord *record, Pending *pending)
{
    DataSample *sample = &pending->sample;
    if (!sample_parse(replay->metadata, record, sample)) {
        replay->unreadable_samples++;
        return false;
    }
    pending->is_off_cpu = waits_unpack_off_cpu(replay->metadata, sample);
    pending->task = tasks_find(&replay->tasks, sample->stamp.pid, sample->stamp.tid);
    walker_expect(&replay->walker, sample, tasks_mappings(&replay->tasks, pending->task));
    return true;
}

static void finish_sample(Replay *replay, const Pending *pending)
{
    const DataSample *sample = &pending->sample;
    const TaskId task = pending->task;
    note_time(replay, sample->stamp.time);
    const TracedStack place = walker_trace(&replay->walker, &pending->walk);
    if (pending->is_off_cpu) {
        add_off_cpu(replay, sample, task, place.trace);
        return;
    }
    replay->import->labels = tasks_labels(&replay->tasks, task, sample->stamp.cpu);
    replay->import->record_index = &replay->tasks.all.at[task].record_index;
    if (sample->counters.length)
        add_counters(replay, sample, place);
    else
        add_cost(replay, sample->stamp.event, sample->period, sample->stamp.time, place);
    replay->import->record_index = NULL;
    waits_sample(&replay->waits, sample, task, place.trace);
}

/* Plays a batch of the samples that the records start with, and returns how many that took. */
static size_t play_samples(Replay *replay, const DataRecord *records, size_t count)
{
    enum { BATCH = 32 };
    Pending batch[BATCH];
    Pending *end = batch;
    size_t taken = 0;
    for (; taken < MIN(count, BATCH) && records[taken].type == PERF_RECORD_SAMPLE; taken++)
        end += start_sample(replay, &records[taken], end);
    for (Pending *each = batch; each < end; each++)
        each->walk =
            walker_walk(&replay->walker, &each->sample, tasks_mappings(&replay->tasks, each->task));
    for (Pending *each = batch; each < end; each++)
        walker_expect_trace(&replay->walker, &each->walk);
    for (const Pending *each = batch; each < end; each++)
        finish_sample(replay, each);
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
        is_removed ? replay->walker.kernel_image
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
        note_time(replay, record_stamp(replay->metadata, record).time);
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
    Input *input = replay->import->input;
    for (size_t i = 0; i < count && !input_failed(input);) {
        if (records[i].type == PERF_RECORD_SAMPLE)
            i += play_samples(replay, records + i, count - i);
        else
            play_other(replay, &records[i++]);
    }
    replay->played_since_poll += count;
    if (replay->played_since_poll >= RECORDS_PER_POLL) {
        replay->played_since_poll = 0;
        input_poll(input);
    }
}

void replay_finish(Replay *replay)
{
    Import *import = replay->import;
    waits_finish(&replay->waits, replay->last_time);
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
    advise(&replay->walker);
}

bool replay_program_runs(const Replay *replay)
{
    const Metadata *metadata = replay->metadata;
    const TaskId task = intmap_get(&replay->tasks.of_tid, metadata->first_task);
    return metadata->first_task && !metadata->is_system_wide && metadata->events.count &&
           metadata->events.at[0].attributes.enable_on_exec && task != NONE &&
           !replay->tasks.all.at[task].has_exited;
}
