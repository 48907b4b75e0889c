#include "parsers/formats/jfr/waits.h"

static const char *const reason_names[WAIT_REASON_COUNT] = {
    [WAIT_BLOCKED] = "blocked",
    [WAIT_MONITOR] = "monitor",
    [WAIT_NATIVE_LOCK] = "native lock",
    [WAIT_NOTIFY] = "object wait",
    [WAIT_PARK] = "park",
    [WAIT_SLEEP] = "sleep",
    [WAIT_SOCKET_READ] = "socket read",
    [WAIT_SOCKET_WRITE] = "socket write",
    [WAIT_FILE_READ] = "file read",
    [WAIT_FILE_WRITE] = "file write",
    [WAIT_FILE_SYNC] = "file sync",
    [WAIT_GC_PAUSE] = "GC pause",
};

typedef struct JfrWait {
    double start, duration;
    TraceId trace;
    LabelSetId labels;
    StringId thread;
    bool is_idle;
} Wait;

/* A thread that pauses with none of the program's code on its stack belongs to a pool, a timer or
 * the JVM itself. One that is kept from a lock, or from its data, is held up wherever it is. */
static bool is_idle(WaitClues clues, WaitReason reason)
{
    const bool is_pause = reason == WAIT_BLOCKED || reason == WAIT_NOTIFY || reason == WAIT_PARK ||
                          reason == WAIT_SLEEP;
    return is_pause && (clues.is_idle || !clues.has_own_code);
}

static Wait wait_of(JfrWaits *waits, TraceId trace, double start, double duration,
                    WaitReason reason)
{
    Import *import = waits->import;
    const LabelSetId labels =
        import_label(import, text_of("reason"), text_of(reason_names[reason]));
    return (Wait){
        .start = start,
        .duration = duration,
        .trace = trace,
        .labels = labels,
        .thread = labels_value(&import->profile->labels, labels, KEY_THREAD),
        .is_idle = is_idle(wait_stacks_read(&waits->stacks, import, trace), reason),
    };
}

/* Clocks that differ between processors can end a short wait before its start. */
void jfr_add_timed_wait(JfrWaits *waits, TraceId trace, double start, double duration,
                        WaitReason reason)
{
    if (duration > 0)
        ARRAY_PUSH(&waits->timed, wait_of(waits, trace, start, duration, reason));
}

void jfr_add_sampled_wait(JfrWaits *waits, TraceId trace, double start, double duration)
{
    const WaitReason reason = wait_stacks_read(&waits->stacks, waits->import, trace).reason;
    if (duration > 0)
        ARRAY_PUSH(&waits->sampled, wait_of(waits, trace, start, duration, reason));
}

static int by_thread_and_time(const void *left, const void *right, void *context)
{
    (void)context;
    const Wait *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->start, b->start);
}

/* A sample that was taken during a timed wait of its thread says nothing new. */
static void drop_repeats(JfrWaits *waits)
{
    ARRAY_SORT(&waits->timed, by_thread_and_time, NULL);
    ARRAY_SORT(&waits->sampled, by_thread_and_time, NULL);
    size_t begun = 0;
    size_t kept = 0;
    ARRAY_EACH (sample, &waits->sampled) {
        while (begun < waits->timed.count &&
               by_thread_and_time(&waits->timed.at[begun], sample, NULL) <= 0)
            begun++;
        const Wait *latest = begun ? &waits->timed.at[begun - 1] : NULL;
        if (!latest || latest->thread != sample->thread ||
            latest->start + latest->duration <= sample->start)
            waits->sampled.at[kept++] = *sample;
    }
    waits->sampled.count = kept;
}

static void add_metric(Import *import, const Wait *waits, size_t count, bool is_idle)
{
    MetricId metric = NONE;
    for (size_t i = 0; i < count && input_poll_at(import->input, i); i++) {
        const Wait *wait = &waits[i];
        if (wait->is_idle != is_idle)
            continue;
        if (metric == NONE)
            metric = import_metric(import, text_of(is_idle ? "idle" : "wait"), UNIT_NANOSECONDS);
        import->labels = wait->labels;
        import_sample_traced(import, wait->trace,
                             (Sample){.start = wait->start,
                                      .duration = wait->duration,
                                      .amount = wait->duration,
                                      .metric = (uint8_t)metric,
                                      .counter = NO_COUNTER,
                                      .measured = true});
    }
}

void jfr_waits_finish(JfrWaits *waits)
{
    if (waits->sampled.count && waits->timed.count)
        drop_repeats(waits);
    ARRAY_EACH (wait, &waits->sampled)
        ARRAY_PUSH(&waits->timed, *wait);
    ARRAY_FREE(&waits->sampled);
    add_metric(waits->import, waits->timed.at, waits->timed.count, false);
    add_metric(waits->import, waits->timed.at, waits->timed.count, true);
    ARRAY_FREE(&waits->timed);
    wait_stacks_free(&waits->stacks);
}
