#include "parsers/core/foreign.h"

static const struct {
    const char *magic, *advice;
} known[] = {
    {"gmon", "this is gprof's raw data (gmon.out), not a report; "
             "run: gprof PROGRAM gmon.out | flametop"},
    {"v8-version,", "this is a raw V8 log; "
                    "run: node --prof-process --preprocess isolate*.log | flametop"},
    {"\177ELF", "this is a program (an ELF binary), not a profile; "
                "record one: perf record -g PROGRAM && flametop perf.data"},
    {"JOB \"", "this is a GHC heap census (.hp), which has no stacks; "
               "run the program with +RTS -pj, or with +RTS -p -hc -l for an eventlog"},
    {"\xfd\x37zXZ", "this is xz data, not a profile as it stands; run: xz -dc FILE | flametop"},
    {"BZh", "this is bzip2 data, not a profile as it stands; run: bzip2 -dc FILE | flametop"},
    {"PK\x03\x04", "this is a zip archive, not a profile; run: unzip -p FILE | flametop"},
};

const char *foreign_describe(Text start, bool is_binary)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (text_starts(start, known[i].magic))
            return known[i].advice;
    }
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
