/* An entry is two varints: how far its record lies from the one before, and its value in steps.
 * A value that is no whole number of steps has 0 there, and follows as a float. */
#include "model/runs.h"

#include "base/hash.h"
#include "codec/protobuf.h"

#include <math.h>

typedef struct {
    uint32_t record;
    double value;
} Entry;

static void append_entry(PackedRun *run, uint32_t previous_record, Entry entry)
{
    const bool goes_back = entry.record < previous_record;
    const uint64_t distance =
        goes_back ? previous_record - entry.record : entry.record - previous_record;
    protobuf_append_varint(&run->packed, distance << 1 | goes_back);
    const double steps = entry.value / run->step;
    const bool is_whole = steps == floor(steps) && steps <= UINT32_MAX;
    protobuf_append_varint(&run->packed, is_whole ? (uint64_t)steps : 0);
    if (!is_whole) {
        const float value = (float)entry.value;
        BUFFER_APPEND_VALUE(&run->packed, value);
    }
}

/* `entry` holds the one before, and starts zeroed. False at the end. */
static bool take_entry(const PackedRun *run, Text *rest, Entry *entry)
{
    uint64_t move;
    uint64_t steps;
    if (!protobuf_take_varint(rest, &move) || !protobuf_take_varint(rest, &steps))
        return false;
    const uint32_t distance = (uint32_t)(move >> 1);
    entry->record = move & 1 ? entry->record - distance : entry->record + distance;
    entry->value = (double)steps * run->step;
    if (!steps) {
        float value;
        memcpy(&value, rest->at, sizeof value);
        *rest = text_after(*rest, sizeof value);
        entry->value = value;
    }
    return true;
}

PackedRun run_of_column(const Matrix *weights, MetricId column)
{
    PackedRun run = {.column = column, .step = INFINITY};
    for (size_t record = 0; record < weights->rows; record++) {
        if (matrix_get(weights, record, column) > 0)
            run.step = fmin(run.step, matrix_get(weights, record, column));
    }
    for (uint32_t record = 0, previous = 0; record < weights->rows; record++) {
        const double value = matrix_get(weights, record, column);
        if (value <= 0)
            continue;
        append_entry(&run, previous, (Entry){record, value});
        run.digest = hash_integer(pair_key(run.digest, hash_bytes(&value, sizeof value)));
        previous = record;
    }
    return run;
}

PackedRun run_moved(const PackedRun *run, MetricId column, const uint32_t *records)
{
    PackedRun moved = {.column = column, .digest = run->digest, .step = run->step};
    ARRAY_RESERVE(&moved.packed, run->packed.count);
    Text rest = buffer_text(&run->packed);
    uint32_t previous = 0;
    for (Entry entry = {0}; take_entry(run, &rest, &entry);) {
        append_entry(&moved, previous, (Entry){records[entry.record], entry.value});
        previous = records[entry.record];
    }
    return moved;
}

void run_unpack(const PackedRun *run, double *values)
{
    Text rest = buffer_text(&run->packed);
    for (Entry entry = {0}; take_entry(run, &rest, &entry);)
        values[entry.record] += entry.value;
}

uint32_t runs_count(const PackedRuns *runs, MetricId column)
{
    uint32_t count = 0;
    ARRAY_EACH (run, runs)
        count += run->column == column;
    return count;
}

void runs_free(PackedRuns *runs)
{
    ARRAY_EACH (run, runs)
        ARRAY_FREE(&run->packed);
    ARRAY_FREE(runs);
}
