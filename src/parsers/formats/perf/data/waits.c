#include "parsers/formats/perf/data/waits.h"

#define OFF_CPU_EVENT "offcpu-time"

/* Zeroed for a thread that runs. */
typedef struct Sleep {
    uint64_t since;
    TraceId trace;
    PerfWaitReason reason;
} Sleep;

void waits_choose_source(Waits *waits)
{
    const Metadata *metadata = waits->metadata;
    waits->source = WAITS_UNKNOWN;
    ARRAY_EACH (event, &metadata->events) {
        const WaitSource source = text_is(event->name, OFF_CPU_EVENT) ? WAITS_FROM_OFF_CPU
                                  : event->attributes.context_switch  ? WAITS_FROM_SWITCHES
                                  : text_starts(event->name, PERF_SWITCH_EVENT) &&
                                          metadata->is_system_wide && !event->attributes.freq &&
                                          event->attributes.sample_period == 1
                                      ? WAITS_FROM_TRACEPOINT
                                      : WAITS_UNKNOWN;
        waits->source = MAX(waits->source, source);
    }
}

static Sleep *sleep_of(Waits *waits, TaskId task)
{
    ARRAY_EXTEND(&waits->of_task, (size_t)task + 1, 0);
    return &waits->of_task.at[task];
}

static void add_wait(Waits *waits, TaskId task, const Sleep *sleep, uint64_t end, uint64_t amount)
{
    tasks_announce(waits->tasks, task, NONE);
    MESSAGE_SEND(waits->tasks->messages, WaitMessage, MESSAGE_WAIT, sleep->reason, task,
                 sleep->trace, sleep->since, end, amount);
}

static void fall_asleep(Waits *waits, TaskId id, uint64_t time)
{
    Sleep *sleep = sleep_of(waits, id);
    const Task *task = &waits->tasks->all.at[id];
    const bool is_kernels =
        waits->metadata->is_system_wide && !tasks_mappings(waits->tasks, id)->count;
    if (!task->tid || task->tid == NONE || task->has_exited ||
        (is_kernels && !perf_is_held_up(sleep->reason)))
        sleep->reason = REASON_NO_WAIT;
    sleep->since = time;
}

static void wake(Waits *waits, TaskId task, uint64_t time)
{
    Sleep *sleep = sleep_of(waits, task);
    if (sleep->since && time > sleep->since && sleep->reason != REASON_NO_WAIT)
        add_wait(waits, task, sleep, time, time - sleep->since);
    *sleep = (Sleep){0};
}

void waits_switch(Waits *waits, const DataRecord *record)
{
    if (waits->source != WAITS_FROM_SWITCHES)
        return;
    const Stamp stamp = record_stamp(waits->metadata, record);
    const TaskId task = tasks_find(waits->tasks, stamp.pid, stamp.tid);
    if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT)) {
        wake(waits, task, stamp.time);
        return;
    }
    if (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
        sleep_of(waits, task)->reason = REASON_PREEMPTED;
    fall_asleep(waits, task, stamp.time);
}

static uint64_t field_of(const DataSample *sample, TraceField field)
{
    Fields fields = {.rest = text_after(sample->raw, field.offset)};
    return field.size == sizeof(uint64_t) ? take_u64(&fields) : take_u32(&fields);
}

/* The bits are those of the letters S, D, T and t in ps; the next four are for dead and idle tasks.
 */
static PerfWaitReason reason_of_state(uint64_t state)
{
    enum { SLEEPING = 0x1, UNINTERRUPTIBLE = 0x2, STOPPED = 0xc, NOT_WAITING = 0xf0 };
    return state & SLEEPING          ? REASON_SLEEPING
           : state & UNINTERRUPTIBLE ? REASON_UNINTERRUPTIBLE
           : state & STOPPED         ? REASON_STOPPED
           : state & NOT_WAITING     ? REASON_NO_WAIT
                                     : REASON_PREEMPTED;
}

void waits_sample(Waits *waits, const DataSample *sample, TaskId task, TraceId trace)
{
    if (waits->source != WAITS_FROM_SWITCHES && waits->source != WAITS_FROM_TRACEPOINT)
        return;
    const Metadata *metadata = waits->metadata;
    const bool is_tracepoint =
        text_starts(metadata->events.at[sample->stamp.event].name, PERF_SWITCH_EVENT);
    Sleep *sleep = sleep_of(waits, task);
    if (is_tracepoint || (sample->attributes->type == PERF_TYPE_SOFTWARE &&
                          sample->attributes->config == PERF_COUNT_SW_CONTEXT_SWITCHES))
        sleep->trace = trace;
    else if (sample->cpu_mode == PERF_RECORD_MISC_USER) /* It runs, so its waking was lost. */
        *sleep = (Sleep){0};
    if (!is_tracepoint || !metadata->switch_state.size || !metadata->switch_next.size)
        return;
    sleep->reason = reason_of_state(field_of(sample, metadata->switch_state));
    if (waits->source == WAITS_FROM_TRACEPOINT) {
        const uint32_t next = (uint32_t)field_of(sample, metadata->switch_next);
        fall_asleep(waits, task, sample->stamp.time);
        wake(waits, tasks_find(waits->tasks, NONE, next), sample->stamp.time);
    }
}

void waits_finish(Waits *waits, uint64_t time)
{
    for (TaskId task = 0; task < waits->of_task.count; task++) {
        if (!waits->tasks->all.at[task].has_exited)
            wake(waits, task, time);
    }
}

void waits_free(Waits *waits)
{
    ARRAY_FREE(&waits->of_task);
}

bool waits_unpack_off_cpu(const Waits *waits, DataSample *sample)
{
    if (waits->source != WAITS_FROM_OFF_CPU ||
        !text_is(waits->metadata->events.at[sample->stamp.event].name, OFF_CPU_EVENT))
        return false;
    if (sample->raw.length) {
        Fields fields = {.rest = sample->raw};
        sample->stamp.pid = take_u32(&fields);
        sample->stamp.tid = take_u32(&fields);
        sample->period = take_u64(&fields);
        const uint64_t depth = take_u64(&fields);
        sample->chain = take_array(&fields, depth, sizeof(uint64_t));
        sample->registers = (Text){0};
    }
    return true;
}

void waits_add_off_cpu(Waits *waits, TaskId task, TraceId trace, uint64_t start, uint64_t end,
                       uint64_t amount)
{
    add_wait(waits, task, &(Sleep){start, trace, REASON_BLOCKED}, end, amount);
}
