#include "parsers/formats/jfr/native_memory.h"

/* At one moment a free comes first, as when realloc() keeps a block in its place. */
static int by_address_and_time(const void *left, const void *right, void *context)
{
    (void)context;
    const NativeCall *a = left, *b = right;
    if (a->address != b->address)
        return ORDER(a->address, b->address);
    return a->ticks != b->ticks ? ORDER(a->ticks, b->ticks) : ORDER(a->size, b->size);
}

static void add_leaks(NativeCalls *calls, Import *import)
{
    const MetricId metric = import_metric(import, text_of("native_leaked"), UNIT_BYTES);
    ARRAY_SORT(calls, by_address_and_time, NULL);
    ARRAY_EACH (call, calls) {
        const bool is_last = call == &ARRAY_LAST(calls) || call[1].address != call->address;
        if (!is_last || call->size == 0)
            continue;
        import->labels = call->labels;
        import_sample_traced(import, call->trace,
                             (Sample){.start = call->time,
                                      .amount = call->size,
                                      .metric = (uint8_t)metric,
                                      .counter = NO_COUNTER});
    }
}

void native_memory_finish(NativeCalls *calls, Import *import)
{
    bool has_frees = false;
    ARRAY_EACH (call, calls)
        has_frees |= call->size == 0;
    if (has_frees)
        add_leaks(calls, import);
    ARRAY_FREE(calls);
}
