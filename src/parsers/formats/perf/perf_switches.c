#include "parsers/formats/perf/perf_switches.h"

#include "base/number.h"
#include "parsers/formats/perf/perf_waits.h"

/* Zeroed for a thread that runs. */
typedef struct SwitchWait {
    double start, end;
    StackId stack;
    TraceId trace;
    LabelSetId labels;
    PerfWaitReason reason;
    bool may_be_exit; /* Then it does not count unless the thread runs again. */
} Wait;

/* NONE for the idle task, which has the id 0, and for a task that perf could not name. */
static uint32_t find_thread(PerfSwitches *switches, Text digits)
{
    uint64_t id;
    if (!number_take_unsigned(&digits, &id) || !id)
        return NONE;
    uint32_t *thread = intmap_slot(&switches->thread_of_id, id);
    if (*thread == NONE) {
        *thread = (uint32_t)switches->of_thread.count;
        ARRAY_PUSH(&switches->of_thread, (Wait){0});
    }
    return *thread;
}

static uint32_t thread_of(PerfSwitches *switches, const PerfHeader *header)
{
    const char *slash = text_find_char(header->ids, '/');
    if (!(header->fields & PERF_TIME))
        return NONE;
    return find_thread(switches,
                       slash ? text_between(slash + 1, text_end(header->ids)) : header->ids);
}

static void fall_asleep(PerfSwitches *switches, Wait *wait, double time)
{
    wait->start = time;
    wait->labels = switches->import->labels;
}

static void wake(PerfSwitches *switches, uint32_t thread, double time)
{
    if (thread == NONE)
        return;
    Wait *wait = &switches->of_thread.at[thread];
    wait->end = time;
    if (wait->start > 0 && time > wait->start && wait->reason != REASON_NO_WAIT)
        ARRAY_PUSH(&switches->ended, *wait);
    *wait = (Wait){0};
}

bool perf_is_switch_record(const PerfHeader *header)
{
    return text_starts(text_trim_start(header->details), "PERF_RECORD_SWITCH");
}

/* The records are exact, so what the tracepoint gave until now would count twice. */
static void prefer_records(PerfSwitches *switches)
{
    switches->has_records = true;
    switches->ended.count = 0;
    ARRAY_EACH (wait, &switches->of_thread)
        wait->start = 0;
}

/* `PERF_RECORD_SWITCH OUT preempt`, `PERF_RECORD_SWITCH_CPU_WIDE IN  prev pid/tid: 7/7` */
void perf_switches_record(PerfSwitches *switches, const PerfHeader *header)
{
    if (!switches->has_records)
        prefer_records(switches);
    switches->last_time = MAX(switches->last_time, header->time);
    const uint32_t thread = thread_of(switches, header);
    Text rest = header->details;
    const bool is_cpu_wide = text_ends(text_take_word(&rest), "_CPU_WIDE");
    const Text direction = text_take_word(&rest);
    if (text_is(direction, "IN"))
        wake(switches, thread, header->time);
    if (thread == NONE || !text_is(direction, "OUT"))
        return;
    Wait *wait = &switches->of_thread.at[thread];
    if (text_is(text_take_word(&rest), "preempt"))
        wait->reason = REASON_PREEMPTED;
    wait->may_be_exit = is_cpu_wide && wait->reason == REASON_BLOCKED;
    fall_asleep(switches, wait, header->time);
}

/* The letters are those of ps. */
static PerfWaitReason reason_of_state(Text state)
{
    switch (state.length ? *state.at : 0) {
    case 'R':
        return REASON_PREEMPTED;
    case 'S':
        return REASON_SLEEPING;
    case 'D':
        return REASON_UNINTERRUPTIBLE;
    case 'T':
    case 't':
        return REASON_STOPPED;
    default:
        return REASON_NO_WAIT;
    }
}

/* The kernel's layout is `... prev_state=S ==> next_comm=cc1 next_pid=7 next_prio=120`, and that of
 * libtraceevent's plugin is `make:6 [120] S ==> cc1:7 [120]`. */
static void read_tracepoint(PerfSwitches *switches, uint32_t thread, const PerfHeader *header)
{
    const Text details =
        header->frame.length ? text_between(header->details.at, header->frame.at) : header->details;
    const char *arrow = text_find(details, " ==> ");
    if (!arrow)
        return;
    Text before = text_between(details.at, arrow);
    Text state = text_take_last_word(&before);
    text_skip(&state, "prev_state=");
    if (thread != NONE)
        switches->of_thread.at[thread].reason = reason_of_state(state);
    if (switches->has_records)
        return;
    if (thread != NONE) {
        switches->unseen_wakings += switches->of_thread.at[thread].start > 0;
        fall_asleep(switches, &switches->of_thread.at[thread], header->time);
    }
    Text after = text_between(arrow, text_end(details));
    text_take_last_word(&after); /* The priority. */
    Text next = text_take_last_word(&after);
    const char *colon = text_find_last_char(next, ':');
    if (!text_skip(&next, "next_pid=") && colon)
        next = text_between(colon + 1, text_end(next));
    wake(switches, find_thread(switches, next), header->time);
}

static bool counts_switches(Text event)
{
    return text_starts(event, "context-switches") ||
           (text_skip(&event, "cs") && (!event.length || *event.at == '/' || *event.at == ':'));
}

void perf_switches_sample(PerfSwitches *switches, const PerfHeader *header)
{
    switches->last_time = MAX(switches->last_time, header->time);
    switches->wants_stack = false;
    const bool is_tracepoint = text_starts(header->event, PERF_SWITCH_EVENT);
    if (!is_tracepoint && !counts_switches(header->event))
        return;
    switches->sampled_thread = thread_of(switches, header);
    switches->wants_stack = switches->sampled_thread != NONE;
    if (is_tracepoint && header->fields & PERF_TIME)
        read_tracepoint(switches, switches->sampled_thread, header);
}

void perf_switches_stack(PerfSwitches *switches, StackId stack, TraceId trace)
{
    Wait *wait = &switches->of_thread.at[switches->sampled_thread];
    wait->stack = stack;
    wait->trace = trace;
    switches->wants_stack = false;
}

/* The stacks of the kernel's own threads start with `ret_from_fork` and `kthread`. */
static bool is_kernels(const Import *import, const Wait *wait)
{
    const Profile *profile = import->profile;
    for (StackId stack = wait->stack; stack != ROOT;
         stack = stack_parent(&profile->stacks, stack)) {
        const FunctionId function = stack_function(&profile->stacks, stack);
        if (text_is(function_name(profile->symbols, function), "kthread"))
            return true;
    }
    return false;
}

static void add_wait(Import *import, const Wait *wait)
{
    if (!perf_is_held_up(wait->reason) && is_kernels(import, wait))
        return;
    import->labels = wait->labels;
    import_label(import, text_of("cpu"), (Text){0});
    const Sample sample =
        perf_wait(import, wait->reason, wait->start, wait->end, wait->end - wait->start);
    if (wait->trace != NO_TRACE)
        import_sample_traced(import, wait->trace, sample);
    else
        import_sample(import, wait->stack, sample);
}

/* The tracepoint shows a thread wake only if it also recorded the task that ran before. Without -a
 * most wakings are missing, and the waits that are left would mislead. */
static bool has_all_switches(const PerfSwitches *switches)
{
    enum { SEEN_PER_UNSEEN = 10 };
    return switches->has_records ||
           switches->ended.count > switches->unseen_wakings * SEEN_PER_UNSEEN;
}

void perf_switches_finish(PerfSwitches *switches)
{
    if (has_all_switches(switches)) {
        for (uint32_t thread = 0; thread < switches->of_thread.count; thread++) {
            if (!switches->of_thread.at[thread].may_be_exit)
                wake(switches, thread, switches->last_time);
        }
        ARRAY_EACH (wait, &switches->ended)
            add_wait(switches->import, wait);
    }
    intmap_free(&switches->thread_of_id);
    ARRAY_FREE(&switches->of_thread);
    ARRAY_FREE(&switches->ended);
}
