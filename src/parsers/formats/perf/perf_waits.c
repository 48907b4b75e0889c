#include "parsers/formats/perf/perf_waits.h"

Sample perf_wait(Import *import, PerfWaitReason reason, double start, double end, double amount)
{
    static const char *const names[REASON_NO_WAIT] = {"blocked", "preempted", "sleeping",
                                                      "uninterruptible", "stopped"};
    const MetricId metric = import_metric(import, text_of("wait"), UNIT_NANOSECONDS);
    import_label(import, text_of("reason"), text_of(names[reason]));
    return (Sample){.start = start,
                    .duration = end - start,
                    .amount = amount,
                    .metric = (uint8_t)metric,
                    .counter = NO_COUNTER,
                    .measured = true};
}
