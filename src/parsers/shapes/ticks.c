#include "parsers/shapes/ticks.h"

#include "base/sort.h"

void ticks_add(Ticks *ticks, double time, uint32_t row)
{
    ARRAY_PUSH(ticks, (Tick){.time = time, .row = row, .order = (uint32_t)ticks->count});
}

static inline int compare_ticks(const void *left, const void *right, void *context)
{
    (void)context;
    const Tick *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

void ticks_import(Import *import, Ticks *ticks, Links *links, double end)
{
    const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    const MetricId samples = import_sample_count(import);
    ARRAY_SORT_NEARLY_SORTED(ticks, compare_ticks);
    ARRAY_EACH (tick, ticks) {
        const double next = tick == &ARRAY_LAST(ticks) ? fmax(end, tick->time) : tick[1].time;
        tick->duration = next - tick->time;
        links_add_sample(import, links, tick->row,
                         (Sample){.start = tick->time,
                                  .duration = tick->duration,
                                  .amount = tick->duration,
                                  .metric = (uint8_t)time,
                                  .counter = (uint8_t)samples});
    }
}
