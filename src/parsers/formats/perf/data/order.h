/* Puts records in order of time. perf empties each CPU's buffer in turn, so a sample may come
 * before the mapping that explains it. It marks the end of each such round, and whatever is older
 * than the previous round's newest record can no longer be overtaken. So two rounds are all that is
 * held. */
#ifndef PARSERS_FORMATS_PERF_DATA_ORDER_H
#define PARSERS_FORMATS_PERF_DATA_ORDER_H

#include "base/heap.h"
#include "parsers/formats/perf/data/fields.h"

enum { ORDER_BATCH = 32 };

/* Gets up to ORDER_BATCH records. */
typedef void Deliver(void *context, const DataRecord *records, size_t count);

/* Records whose times rise, as one CPU's do: offsets in a round's bytes. */
typedef struct {
    size_t at, end;
} Run;

typedef struct {
    Buffer bytes;
    ARRAY(Run) runs;
    uint64_t latest_time, highest_time;
} Round;

/* Starts zeroed, but for the first two. */
typedef struct {
    Deliver *deliver;
    void *context;
    Round previous, current;
    Heap heap;
} Order;

/* Copies the record. */
void order_add(Order *order, const DataRecord *record, uint64_t time);
void order_end_round(Order *order);
/* Delivers all that is held. */
void order_flush(Order *order);
void order_free(Order *order);

#endif
