/* Puts records in order of time. perf empties each CPU's buffer in turn, so a sample may come
 * before the mapping that explains it. It marks the end of each such round, and whatever is older
 * than the previous round's newest record can no longer be overtaken. So two rounds are all that is
 * held. */
#ifndef PARSERS_FORMATS_PERF_DATA_ORDER_H
#define PARSERS_FORMATS_PERF_DATA_ORDER_H

#include "base/heap.h"
#include "parsers/formats/perf/data/fields.h"

/* Records whose times rise, as one CPU's do: offsets in a round's bytes. */
typedef struct {
    size_t at, end;
} Run;

typedef struct {
    Buffer bytes;
    ARRAY(Run) runs;
    uint64_t latest_time, highest_time;
} Round;

/* Starts zeroed. */
typedef struct {
    Round previous, current;
    Heap heap; /* Of the runs that have a record due. */
    uint64_t first_time, due_until;
} Order;

/* Call these three only while nothing is due. The first copies the record. */
void order_add(Order *order, const DataRecord *record, uint64_t time);
/* Makes what can no longer be overtaken due. */
void order_end_round(Order *order);
/* Makes all that is held due. */
void order_flush(Order *order);
/* Gets up to `room` of the records that are due, and returns how many. They are valid until
 * another is added. */
size_t order_take(Order *order, DataRecord *records, size_t room);
void order_free(Order *order);

static inline bool order_has_due(const Order *order)
{
    return order->heap.count > 0;
}

#endif
