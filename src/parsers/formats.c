#include "parsers/core/format.h"

/* In order of precedence. Each row is a file in this directory. */
#define FORMATS(ROW)                   \
    /* Binary */                       \
    ROW(perf_data)                     \
    ROW(jfr)                           \
    ROW(ghc_eventlog)                  \
    ROW(pstats)                        \
    ROW(pprof)                         \
    ROW(pprof_legacy)                  \
    /* JSON */                         \
    ROW(ghc_json)                      \
    ROW(dhat)                          \
    ROW(speedscope)                    \
    ROW(firefox)                       \
    ROW(safari)                        \
    ROW(stackprof)                     \
    ROW(pyinstrument)                  \
    ROW(v8_log)                        \
    ROW(v8_heapprofile)                \
    ROW(v8_cpuprofile)                 \
    ROW(trace_event)                   \
    ROW(chrome_timeline)               \
    /* Text with a header */           \
    ROW(ghc_prof)                      \
    ROW(ghc_hp)                        \
    ROW(gprof)                         \
    ROW(instruments)                   \
    ROW(callgrind)                     \
    ROW(xctrace)                       \
    ROW(sample)                        \
    ROW(vtune)                         \
    ROW(pmcstat)                       \
    ROW(massif)                        \
    ROW(heaptrack)                     \
    ROW(ghc_timings)                   \
    ROW(ninja_log)                     \
    ROW(memray)                        \
    ROW(flame_html)                    \
    ROW(flame_svg)                     \
    ROW(go_stacks)                     \
    ROW(jstack)                        \
    /* Text known only by its shape */ \
    ROW(perf_script)                   \
    ROW(bpftrace)                      \
    ROW(dtrace)                        \
    ROW(folded)

#define DECLARE(name) extern const Format name##_format;
#define ADDRESS(name) &name##_format,

FORMATS(DECLARE)

const Format *const formats[] = {FORMATS(ADDRESS) NULL};

const Format *format_find(const char *id)
{
    const Format *const *format = formats;
    while (*format && strcmp((*format)->id, id) != 0)
        format++;
    return *format;
}
