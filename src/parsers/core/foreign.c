#include "parsers/core/foreign.h"

#include "base/number.h"

static const struct {
    const char *magic;
    bool needs_binary; /* In a text, this magic could be the start of a name. */
    const char *advice;
} known[] = {
    {"gmon", true,
     "this is gprof's raw data (gmon.out), not a report; "
     "run: gprof PROGRAM gmon.out | flametop"},
    {"v8-version,", false,
     "this is a raw V8 log; "
     "run: node --prof-process --preprocess isolate*.log | flametop"},
    {"\177ELF", false,
     "this is a program (an ELF binary), not a profile; "
     "record one: perf record -g PROGRAM && flametop perf.data"},
    {"JOB \"", false,
     "this is a GHC heap census (.hp), which has no stacks; "
     "run the program with +RTS -pj, or with +RTS -p -hc -l for an eventlog"},
    {"{\"snapshot\":{\"meta\":", false,
     "this is a V8 heap snapshot (.heapsnapshot), a graph of objects and not of calls; "
     "to see which code allocates, run: node --heap-prof app.js && flametop *.heapprofile"},
    {"\xdc\xdfJSLB", false,
     "this is a Firefox Profiler file in binary form (.jslb); "
     "have samply write JSON: samply record --save-only -o profile.json.gz PROGRAM"},
    {"PK\x03\x04", false,
     "this is a zip archive, not a profile; run: unzip -d DIR FILE && flametop DIR"},
};

/* memray packs its captures with LZ4, which leaves the first bytes readable after its own header.
 */
static bool is_memray_capture(Text start, bool is_binary)
{
    enum { LZ4_HEADER_ROOM = 32 };
    return text_starts(start, "\x04\x22\x4d\x18")
               ? text_find(text_first(start, LZ4_HEADER_ROOM), "memray") != NULL
               : is_binary && text_starts(start, "memray");
}

/* `go 1.22 trace` */
static bool is_go_trace(Text start)
{
    uint64_t version;
    return text_skip(&start, "go 1.") && number_take_unsigned(&start, &version) &&
           text_starts(start, " trace");
}

static const char *find_advice(Text start, bool is_binary)
{
    if (is_memray_capture(start, is_binary))
        return "this is memray's raw capture; "
               "run: memray transform csv -o heap.csv FILE && flametop heap.csv";
    if (is_go_trace(start))
        return "this is a Go execution trace; run: go tool trace -pprof=sync FILE | flametop "
               "(or -pprof=net, syscall or sched, for other kinds of waiting)";
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (text_starts(start, known[i].magic) && (is_binary || !known[i].needs_binary))
            return known[i].advice;
    }
    return NULL;
}

bool foreign_is_known(Text start)
{
    return find_advice(start, false) != NULL;
}

const char *foreign_describe(Text start, bool is_binary)
{
    const char *advice = find_advice(start, is_binary);
    if (advice)
        return advice;
    while (start.length && (is_blank(*start.at) || *start.at == '\n'))
        start = text_after(start, 1);
    if (!start.length)
        return "the input is empty; did the profiler finish? "
               "To record a profile: perf record -g PROGRAM && flametop perf.data";
    if (is_binary)
        return "this is binary data of an unknown kind, not a profile; "
               "flametop --list-formats shows what can be read";
    return "this is not a profile in a known format; flametop --list-formats shows what can be "
           "read";
}
