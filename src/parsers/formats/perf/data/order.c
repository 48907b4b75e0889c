#include "parsers/formats/perf/data/order.h"

#include "parsers/input/record.h"

/* What precedes a record's body in a round's bytes. */
typedef struct {
    uint64_t time;
    uint32_t length;
    uint16_t type, misc;
} Held;

void order_add(Order *order, const DataRecord *record, uint64_t time)
{
    Round *round = &order->current;
    if (!order->first_time)
        order->first_time = time;
    if (!round->runs.count || time < round->latest_time)
        ARRAY_PUSH(&round->runs, (Run){.at = round->bytes.count});
    *RECORD_ADD(&round->bytes, Held) =
        (Held){time, (uint32_t)record->body.length, (uint16_t)record->type, record->misc};
    record_add_text(&round->bytes, record->body);
    ARRAY_LAST(&round->runs).end = round->bytes.count;
    round->latest_time = time;
    round->highest_time = MAX(round->highest_time, time);
}

/* Runs are numbered through both rounds, so that records of equal time keep the file's order. */
ALWAYS_INLINE Run *run_of(const Order *order, uint32_t index, const Held **head)
{
    const size_t earlier = order->previous.runs.count;
    const Round *round = index < earlier ? &order->previous : &order->current;
    Run *run = &round->runs.at[index < earlier ? index : index - earlier];
    *head = (const void *)(round->bytes.at + run->at);
    return run;
}

static bool is_due(const Order *order, const Run *run, const Held *head)
{
    return run->at < run->end && head->time <= order->due_until;
}

/* The heap yields the heaviest. Times count from the first record, to fit a double's precision. */
static double weight_of(const Order *order, const Held *head)
{
    const uint64_t first = order->first_time;
    return head->time < first ? (double)(first - head->time) : -(double)(head->time - first);
}

/* The current round becomes the previous one, whose records have all been taken. */
static void start_round(Order *order)
{
    Round emptied = order->previous;
    emptied.bytes.count = emptied.runs.count = emptied.highest_time = 0;
    order->previous = order->current;
    order->current = emptied;
}

static void make_due(Order *order, uint64_t time)
{
    order->due_until = time;
    for (uint32_t index = 0; index < order->previous.runs.count + order->current.runs.count;
         index++) {
        const Held *head;
        const Run *run = run_of(order, index, &head);
        if (is_due(order, run, head))
            heap_push(&order->heap, weight_of(order, head), index);
    }
    if (!order_has_due(order))
        start_round(order);
}

void order_end_round(Order *order)
{
    make_due(order, order->previous.highest_time);
}

void order_flush(Order *order)
{
    make_due(order, MAX(order->previous.highest_time, order->current.highest_time));
}

size_t order_take(Order *order, DataRecord *records, size_t room)
{
    size_t count = 0;
    while (count < room && order->heap.count) {
        const Held *held;
        Run *run = run_of(order, order->heap.at[0].id, &held);
        records[count++] =
            (DataRecord){held->type, held->misc, {(const char *)(held + 1), held->length}};
        const size_t size = sizeof *held + record_padded(held->length);
        const Held *next = (const void *)((const char *)held + size);
        run->at += size;
        if (is_due(order, run, next))
            heap_lighten_top(&order->heap, weight_of(order, next));
        else
            heap_pop(&order->heap);
    }
    if (count && !order_has_due(order))
        start_round(order);
    return count;
}

void order_free(Order *order)
{
    ARRAY_FREE(&order->previous.bytes);
    ARRAY_FREE(&order->previous.runs);
    ARRAY_FREE(&order->current.bytes);
    ARRAY_FREE(&order->current.runs);
    ARRAY_FREE(&order->heap);
}
