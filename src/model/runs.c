/* An entry is two varints: how far its record lies from the one before, and its value in steps.
 * A value that is no whole number of steps has 0 there, and follows as a float. */
#include "model/runs.h"

#include "base/hash.h"
#include "codec/protobuf.h"

#include <math.h>

typedef struct {
    PackedRun run;
    Buffer bytes;
    uint32_t latest_record;
} Packer;

static void append_entry(Packer *packer, RunEntry entry)
{
    const uint32_t latest = packer->latest_record;
    const bool goes_back = entry.record < latest;
    const uint64_t distance = goes_back ? latest - entry.record : entry.record - latest;
    packer->latest_record = entry.record;
    protobuf_append_varint(&packer->bytes, distance << 1 | goes_back);
    const double steps = entry.value / packer->run.step;
    const bool is_whole = steps == floor(steps) && steps <= UINT32_MAX;
    protobuf_append_varint(&packer->bytes, is_whole ? (uint64_t)steps : 0);
    if (!is_whole) {
        const float value = (float)entry.value;
        BUFFER_APPEND_VALUE(&packer->bytes, value);
    }
}

static void finish(Packer *packer, PackedRuns *runs)
{
    buffer_string(&packer->bytes);
    packer->run.packed = dict_keep(&runs->bytes, buffer_text(&packer->bytes));
    ARRAY_PUSH(&runs->all, packer->run);
    ARRAY_FREE(&packer->bytes);
}

bool run_take_entry(const PackedRun *run, Text *rest, RunEntry *entry)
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

void runs_add(PackedRuns *runs, const Matrix *weights, MetricId column)
{
    Packer packer = {.run = {.column = column, .step = INFINITY}};
    PackedRun *run = &packer.run;
    for (size_t record = 0; record < weights->rows; record++) {
        if (matrix_get(weights, record, column) > 0)
            run->step = fmin(run->step, matrix_get(weights, record, column));
    }
    for (uint32_t record = 0; record < weights->rows; record++) {
        const double value = matrix_get(weights, record, column);
        if (value > 0)
            append_entry(&packer, (RunEntry){record, value});
    }
    finish(&packer, runs);
}

void runs_add_moved(PackedRuns *runs, const PackedRun *run, MetricId column,
                    const uint32_t *records)
{
    Packer packer = {.run = {.column = column, .step = run->step}};
    Text rest = run->packed;
    for (RunEntry entry = {0}; run_take_entry(run, &rest, &entry);)
        append_entry(&packer, (RunEntry){records[entry.record], entry.value});
    finish(&packer, runs);
}

uint32_t runs_count(const PackedRuns *runs, MetricId column)
{
    uint32_t count = 0;
    ARRAY_EACH (run, &runs->all)
        count += run->column == column;
    return count;
}

void runs_free(PackedRuns *runs)
{
    ARRAY_FREE(&runs->all);
    dict_free(&runs->bytes);
}
