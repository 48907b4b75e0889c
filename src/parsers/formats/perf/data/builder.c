#include "parsers/formats/perf/data/builder.h"

#include "base/number.h"
#include "parsers/formats/perf/data/event_name.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Thread {
    LabelSetId labels;
    HashIndex record_index; /* See Import. */
} Thread;

static void describe_recording(Import *import, const StartMessage *start)
{
    Recording *recording = &import->recording;
    char *profiler = string_format("perf %.*s", TEXT_ARGS(start->perf_version));
    recording->profiler = import_string(import, text_trim(text_of(profiler)));
    free(profiler);
    recording->command = import_string(import, start->command);
    recording->host = import_string(import, start->host);
    recording->date = floor(start->date / NANOSECONDS_PER_SECOND);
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

static void add_event(Builder *builder, const EventMessage *message)
{
    Buffer name = {0};
    ARRAY_EXTEND(&builder->event_ids, (size_t)message->event + 1, 0);
    builder->event_ids.at[message->event] =
        perf_event(&builder->events, event_name(&name, &message->description));
    ARRAY_FREE(&name);
    Recording *recording = &builder->import->recording;
    if (recording->interval == 0)
        recording->interval = interval_of(&message->description.attributes);
}

typedef char Digits[sizeof ":-2147483648"];

static Text decimal(Digits into, const char *prefix, uint32_t number)
{
    snprintf(into, sizeof(Digits), "%s%" PRId32, prefix, (int32_t)number);
    return text_of(into);
}

static void label_thread(Builder *builder, const TaskMessage *task)
{
    Digits stand_in, thread, process, processor;
    const PerfTask texts = {
        .command = task->command.length ? task->command
                   : task->tid          ? decimal(stand_in, ":", task->tid)
                                        : text_of("swapper"),
        .thread = decimal(thread, "", task->tid),
        .process = task->pid == NONE ? (Text){0} : decimal(process, "", task->pid),
        .cpu = task->cpu == NONE ? (Text){0} : decimal(processor, "", task->cpu),
    };
    /* Starting from another task's labels would leave a new set behind at each step. */
    builder->import->labels = NO_LABELS;
    ARRAY_EXTEND(&builder->threads, (size_t)task->task + 1, 0);
    builder->threads.at[task->task].labels = perf_label(builder->import, &texts);
}

static void add_cost(Builder *builder, const CostMessage *message)
{
    Import *import = builder->import;
    Thread *thread = &builder->threads.at[message->task];
    const TracedStack place = {import_stack_of_trace(import, message->trace), message->trace};
    const PerfCost cost = {.event = builder->event_ids.at[message->event],
                           .has_period = true,
                           .has_time = message->time != 0,
                           .period = (double)message->period,
                           .time = (double)message->time};
    import->labels = thread->labels;
    import->record_index = &thread->record_index;
    perf_add(&builder->events, place, &cost);
    import->record_index = NULL;
}

/* Takes all the costs that come in a row, so that their waits for memory overlap. */
static void add_costs(Builder *builder, Text *messages)
{
    enum { MOST = 128 };
    const CostMessage *costs = (const void *)messages->at;
    size_t count = 0;
    for (; count < MOST && message_is(*messages, MESSAGE_COST); count++) {
        const CostMessage *cost = RECORD_TAKE(messages, CostMessage);
        const Thread *thread = &builder->threads.at[cost->task];
        import_expect_record(builder->import, &thread->record_index, thread->labels, cost->trace);
    }
    for (size_t i = 0; i < count; i++)
        add_cost(builder, &costs[i]);
}

static void add_wait(Builder *builder, const WaitMessage *wait)
{
    Import *import = builder->import;
    import->labels = builder->threads.at[wait->task].labels;
    import_sample_traced(import, wait->trace,
                         perf_wait(import, wait->reason, (double)wait->start, (double)wait->end,
                                   (double)wait->amount));
}

static void take_message(Builder *builder, Text *messages)
{
    switch (message_kind(*messages)) {
    case MESSAGE_START:
        describe_recording(builder->import, RECORD_TAKE(messages, StartMessage));
        break;
    case MESSAGE_EVENT:
        add_event(builder, RECORD_TAKE(messages, EventMessage));
        break;
    case MESSAGE_TASK:
        label_thread(builder, RECORD_TAKE(messages, TaskMessage));
        break;
    case MESSAGE_EXIT:
        hash_free(&builder->threads.at[RECORD_TAKE(messages, ExitMessage)->task].record_index);
        break;
    case MESSAGE_BINARY:
        names_add_binary(&builder->names, RECORD_TAKE(messages, BinaryMessage));
        break;
    case MESSAGE_ADDRESS:
        names_add_addresses(&builder->names, messages);
        break;
    case MESSAGE_SYMBOL:
        names_add_symbol(&builder->names, RECORD_TAKE(messages, SymbolMessage));
        break;
    case MESSAGE_TRACE:
        names_add_traces(&builder->names, messages);
        break;
    case MESSAGE_COST:
        add_costs(builder, messages);
        break;
    case MESSAGE_WAIT:
        add_wait(builder, RECORD_TAKE(messages, WaitMessage));
        break;
    }
}

void builder_take(Builder *builder, Text messages)
{
    while (messages.length && input_poll_at(builder->import->input, ++builder->messages_taken))
        take_message(builder, &messages);
}

void builder_free(Builder *builder)
{
    names_free(&builder->names);
    perf_events_free(&builder->events);
    ARRAY_FREE(&builder->event_ids);
    ARRAY_EACH (thread, &builder->threads)
        hash_free(&thread->record_index);
    ARRAY_FREE(&builder->threads);
}
