#include "parsers/core/foreign.h"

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
    {"PK\x03\x04", false,
     "this is a zip archive, not a profile; run: unzip -d DIR FILE && flametop DIR"},
};

static const char *find_advice(Text start, bool is_binary)
{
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
