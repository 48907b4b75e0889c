#include "parsers/formats/perf/data/trace_table.h"

static IdSlice frames_of(const Walker *walker, const Walk *walk)
{
    return (IdSlice){walker->frames.at + walk->start, walk->count};
}

static uint64_t fingerprint(const Walker *walker, const Walk *walk)
{
    const Text frames = ids_bytes(frames_of(walker, walk));
    const uint64_t of_codes = fingerprint_with(fingerprint_bytes(frames.at, frames.length),
                                               pair_key(walk->precise, walk->leaf.image));
    return fingerprint_with(of_codes, walk->leaf.offset);
}

/* Counts a sample of the walk's trace. NO_TRACE when that is unknown. */
static TraceId count_known(const TraceTable *table, const Walk *walk)
{
    Memo *known = memo_find(&table->known, walk->fingerprint);
    if (!known)
        return NO_TRACE;
    known->extra++;
    return known->id;
}

static TraceId announce(TraceTable *table, const Walker *walker, const Walk *walk)
{
    Buffer *messages = walker->images->messages;
    MESSAGE_SEND(messages, TraceMessage, MESSAGE_TRACE, walk->count, walk->precise);
    record_add_text(messages, ids_bytes(frames_of(walker, walk)));
    return memo_add(&table->known, (Memo){walk->fingerprint, table->known.count + 1, 1})->id;
}

/* In a long recording, each look-up of a trace or an address waits for memory. So the walks take
 * each step together, and a step starts fetching what the next one needs. */
void trace_table_find(TraceTable *table, Walker *walker)
{
    ARRAY_EACH (walk, &walker->walks) {
        walk->fingerprint = fingerprint(walker, walk);
        memo_expect(&table->known, walk->fingerprint);
    }
    table->unknown.count = 0;
    ARRAY_EACH (walk, &walker->walks) {
        walk->trace = count_known(table, walk);
        if (walk->trace == NO_TRACE) {
            ARRAY_PUSH(&table->unknown, walk);
            images_expect_code(walker->images, walk->leaf);
        }
    }
    ARRAY_EACH (walk, &table->unknown) {
        CodeId *leaf = &walker->frames.at[(*walk)->start];
        if (*leaf == NO_CODE)
            *leaf = images_code(walker->images, (*walk)->leaf).id;
    }
    ARRAY_EACH (walk, &table->unknown) {
        /* An earlier walk of this batch may have had the same frames. */
        const TraceId earlier = count_known(table, *walk);
        (*walk)->trace = earlier != NO_TRACE ? earlier : announce(table, walker, *walk);
    }
}

void trace_table_finish(TraceTable *table)
{
    const MemoTable *known = &table->known;
    ARRAY_EXTEND(&table->samples, (size_t)known->count + 1, 0);
    for (size_t slot = 0; known->count && slot <= known->mask; slot++)
        table->samples.at[known->slots[slot].id] = known->slots[slot].extra;
    memo_table_free(&table->known);
}

void trace_table_free(TraceTable *table)
{
    memo_table_free(&table->known);
    ARRAY_FREE(&table->unknown);
    ARRAY_FREE(&table->samples);
}
