#include "parsers/shapes/snapshots.h"

#include <assert.h>

Series *snapshots_start(Import *import)
{
    Profile *profile = import->profile;
    assert(!profile->heaps.count);
    Series series = {.is_loading = true, .stated_peak = NONE};
    series.peak = import_metric_of_kind(import, text_of("peak"), UNIT_BYTES, METRIC_LEVEL);
    series.live = import_metric_of_kind(import, text_of("live"), UNIT_BYTES, METRIC_LEVEL);
    ARRAY_PUSH(&profile->heaps, series);
    return profile->heaps.at;
}

RecordId snapshots_record(Import *import, StackId stack)
{
    return import_sample_record(import, stack, NO_TRACE, 0, 0, 0);
}

RecordId snapshots_traced_record(Import *import, TraceId trace)
{
    const StackId stack = import_stack_of_trace(import, trace);
    return import_sample_record(import, stack, trace, 0, 0, 0);
}

void snapshots_finish(Import *import, Series *series, double end)
{
    Profile *profile = import->profile;
    series->end = fmax(series->end, end);
    series->has_samples = profile->samples.count > 0;
    series->is_loading = false;
    series_weigh_all(series, profile->records.count, &profile->weights);
}
