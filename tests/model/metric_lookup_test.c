#include "model/metric_lookup.h"
#include "support/sketch.h"

static const struct {
    const char *metrics, *wanted;
    MetricId found;
} lookups[] = {
    {"page-faults cpu-clock/freq=999/", "cpu-clock", 1},
    {"cycles:P samples", "cycles:u", 0},
    {"cpu/cycles,period=1000/ppp", "cpu-cycles", 0},
    {"cpu_atom/cycles/P cpu_core/cycles/P", "cpu_core/cycles:u/", 1},
    {"cycles:u cycles", "cycles", 1},
    {"cycles:u cycles:k", "cycles", 0},
    {"cycles:u cycles:P", "cycles", NONE},
    {"cycles:k", "cycles:u", NONE},
    {"cpu/event=0x3c/", "cpu/event=0xc0/", NONE},
    {"sched:sched_switch", "sched", NONE},
    {"time:folded", "time", NONE},
};

TEST_EACH(an_event_is_found_however_perf_spelt_it, COUNT_OF(lookups))
{
    ck_assert_uint_eq(
        metric_lookup(sketch("x", lookups[_i].metrics, "f=1"), text_of(lookups[_i].wanted)),
        lookups[_i].found);
}
