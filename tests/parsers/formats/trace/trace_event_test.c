#include "support/json_text.h"

#define X(name, ts, dur) "{'ph':'X','name':'" name "','ts':" #ts ",'dur':" #dur "}"
#define B(name, ts) "{'ph':'B','name':'" name "','ts':" #ts "}"
#define E(name, ts) "{'ph':'E','name':'" name "','ts':" #ts "}"
#define INCLUDE(phase, ts, rest) \
    "{'ph':'" phase "','cat':'Source','name':'Source','ts':" #ts rest "}"
#define HEADER(start, end) INCLUDE("b", start, ",'args':{'detail':'h'}") "," INCLUDE("e", end, "")

TEST(a_directory_sums_a_build_without_clangs_summaries)
{
    const Profile *profile = load_file("data/trace-event/geometry");
    ck_assert_str_eq(profile->format, "trace-event");
    ck_assert_uint_eq(thread_count(profile), 4);
    ck_assert_double_eq(total_of(profile, "ExecuteCompiler", "time"), 969279e3);
    assert_lacks(stacks_of(profile, "time"), "Total ");
    assert_lacks(warnings_of(profile), "events");
}

static const struct {
    const char *events, *stacks, *warning;
} cases[] = {
    /* Of two that start together, the longer is the parent. */
    {X("b", 0, 3) "," X("a", 0, 10) "," X("c", 20, 1), "a 7000\na;b 3000\nc 1000\n", NULL},
    /* Of two with one interval, the parent is written when the file's other parents are. */
    {X("c", 1, 1) "," X("b", 0, 3) "," X("a", 0, 3), "a;b 2000\na;b;c 1000\n", NULL},
    {X("a", 0, 3) "," X("b", 0, 3) "," X("c", 1, 1), "a;b 2000\na;b;c 1000\n", NULL},
    {B("b", 1) "," E("b", 2) "," B("a", 0) "," E("", 4), "a 3000\na;b 1000\n", NULL},
    {B("a", 0) "," B("b", 2) "," E("a", 2) "," E("b", 3), "a 2000\nb 1000\n", NULL},
    {X("a", 1798776865073168, 2.001) "," X("b", 1798776865073169, 1), "a 1001\na;b 1000\n", NULL},
    /* Rounding makes neither a sibling a child, nor a child a sibling. */
    {X("a", 0, 10) "," X("b", 9, 10), "a 9000\nb 10000\n", NULL},
    {X("a", 0, 10) "," X("b", 1, 10), "a 1000\na;b 9000\n", NULL},
    {X("a", 0, 10) "," X("b", 6, 20), "a 6000\nb 20000\n", "overlap"},
    /* A header lasts from its start to its end, and a declaration that overlaps it gives way. */
    {X("a", 0, 40) "," HEADER(10, 50), "Source h 40000\na 10000\n", NULL},
    {HEADER(0, 20) "," X("a", 10, 40), "Source h 10000\nSource h;a 10000\n", NULL},
    /* What PyTorch, Bazel and dotnet-trace add is no time of its own. */
    {X("a", 0, 2) ",{'ph':'X','cat':'Trace','name':'all','pid':'Spans','ts':0,'dur':9}", "a 2000\n",
     NULL},
    {X("a", 0, 2) ",{'ph':'X','cat':'critical path component','name':'a','tid':1,'ts':0,'dur':2}",
     "a 2000\n", NULL},
    {X("a", 0, 2) ",{'ph':'B','cat':'sampleEvent','name':'CPU_TIME','ts':0},{'ph':'E','cat':'"
                  "sampleEvent','name':'CPU_TIME','ts':2}",
     "a 2000\n", NULL},
    {"{'ph':'X','name':'bind','ts':0,'dur':2,'args':{'pos':1,'path':'/a.ts'}}", "bind /a.ts 2000\n",
     NULL},
    {B("a", 0) "," X("b", 1, 2), "a 1000\na;b 2000\n", "never end"},
    {E("z", 0) "," X("a", 1, 2), "a 2000\n", "without having begun"},
    {"{'ph':'X','name':'a','pid':'GPU','tid':'stream 7','ts':'5','tdur':2,'args':{'detail':[]}}",
     "a 2000\n", NULL},
    {INCLUDE("b", 0, ",'args':{'detail':'b.h'}") "," INCLUDE("e", 1, "") "," INCLUDE(
         "b", 0, ",'args':{'detail':'a.h'}") "," INCLUDE("e", 3,
                                                         "") ","
                                                             "{'ph':'b','name':'Timeout','ts':0},{'"
                                                             "ph':'e','name':'Timeout','ts':9}",
     "Source a.h 2000\nSource a.h;Source b.h 1000\n", NULL},
};

TEST_EACH(events_nest_by_their_times, COUNT_OF(cases))
{
    const Profile *profile = load_json(keep_string(string_format("[%s]", cases[_i].events)));
    ck_assert_str_eq(stacks_of(profile, "time"), cases[_i].stacks);
    if (cases[_i].warning)
        assert_contains(warnings_of(profile), cases[_i].warning);
    else
        ck_assert_str_eq(warnings_of(profile), "");
}

TEST(an_open_array_is_legal_but_half_an_event_is_not)
{
    ck_assert(!load_json("[" X("a", 0, 1))->incomplete);
    ck_assert(!load_json("[" X("a", 0, 1) ",\n")->incomplete);
    ck_assert(!load_json("[" X("a", 0, 1) ",\n]")->incomplete);
    ck_assert(load_json("{'traceEvents':[" X("a", 0, 1))->incomplete);
    const Profile *cut = load_json("[" X("a", 0, 1) ",{'ph':'X','ts':5,'dur':1");
    ck_assert(cut->incomplete);
    ck_assert_str_eq(stacks_of(cut, "time"), "a 1000\n");
}

TEST(frames_and_threads_are_named)
{
    const Profile *profile =
        load_json("[{'args':{'detail':'_Z4areai'},'ph':'X','name':'OptFunction','pid':1,'tid':2,'"
                  "ts':0,'dur':1},"
                  "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'main'}},"
                  "{'ph':'M','name':'process_name','pid':1,'args':{'name':'clang'}}]");
    assert_place(profile, "OptFunction area(int)", "OptFunction", "", 0);
    ck_assert_str_eq(thread_name(profile, 0).at, "clang main 1/2");
}

TEST(bad_times_are_refused)
{
    ck_assert_str_eq(refusal_of_json("[\n" X("a", 0, -5) "]"), "test:2: the value -5 is negative");
    assert_contains(refusal_of_json("[" X("a", 1e999, 5) "]"), "out of range");
}

TEST(a_trace_may_hold_samples_instead)
{
    const Profile *profile = load_json(
        "{'traceEvents':[],'samples':[{'ts':'0','tid':1,'sf':2},{'ts':'3','tid':1,'sf':1},"
        "{'ts':'4','tid':1,'sf':1}],'stackFrames':{'2':{'name':'b','parent':1},'1':{'name':'a'}}}");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 1000\na;b 3000\n");
}

/* Each span lies strictly inside its parent, so the tree follows from the times alone. */
TEST_EACH(the_order_of_events_changes_nothing, 10)
{
    enum { SPANS = 600, NAMES = 4 };
    Random random = random_seeded(_i);
    struct {
        uint32_t start, end, name;
    } spans[SPANS], swapped;
    uint32_t open[SPANS], depth = 0, now = 0;
    for (uint32_t count = 0; count < SPANS || depth; now += 1 + random_below(&random, 3)) {
        if (count < SPANS && (!depth || random_below(&random, 2))) {
            spans[count].start = now;
            spans[count].name = 'a' + random_below(&random, NAMES);
            open[depth++] = count++;
        } else {
            spans[open[--depth]].end = now;
        }
    }
    const char *stacks[2];
    for (size_t round = 0; round < COUNT_OF(stacks); round++) {
        Buffer text = {0};
        for (size_t i = 0; i < SPANS; i++)
            buffer_format(&text, "%c{'ph':'X','name':'%c','ts':%u,'dur':%u}", i ? ',' : '[',
                          spans[i].name, spans[i].start, spans[i].end - spans[i].start);
        stacks[round] = stacks_of(load_json(buffer_string(&text)), "time");
        ARRAY_FREE(&text);
        for (size_t i = 1; i < SPANS; i++) {
            const size_t other = random_below(&random, i + 1);
            swapped = spans[i];
            spans[i] = spans[other];
            spans[other] = swapped;
        }
    }
    ck_assert(strcmp(stacks[0], stacks[1]) == 0);
}

TEST(a_symbol_is_demangled_without_what_is_left_of_a_longer_one)
{
    const Profile *profile =
        load_json("[{'ph':'X','name':'OptFunction','ts':0,'dur':1,'args':{'detail':'_Z1fiii'}},"
                  "{'ph':'X','name':'OptFunction','ts':1,'dur':1,'args':{'detail':'_Z1gi'}}]");
    ck_assert_str_eq(stacks_of(profile, "time"),
                     "OptFunction f(int, int, int) 1000\nOptFunction g(int) 1000\n");
}

TEST(each_event_counts_once_however_its_time_is_divided)
{
    const Profile *profile = load_json("[" X("a", 0, 9) "," X("b", 2, 2) "," X("c", 2, 2) "," X(
        "b", 6, 0) "," B("b", 10) "," E("b", 11) "]");
    ck_assert(is_own_count(&profile->metrics[metric_of(profile, "calls")]));
    ck_assert_double_eq(self_of(profile, "a", "calls"), 1);
    ck_assert_double_eq(self_of(profile, "b", "calls"), 3);
    ck_assert_double_eq(self_of(profile, "c", "calls"), 1);
}

#define SPIED(name, file, line, start, end)                                                \
    "{'ph':'B','cat':'py-spy','name':'" name "','ts':" #start ",'args':{'filename':'" file \
    "','line':" #line "}},"                                                                \
    "{'ph':'E','cat':'py-spy','name':'" name "','ts':" #end "},"

TEST(py_spy_gives_files_and_executing_lines_but_no_calls)
{
    const Profile *profile = load_json("[" SPIED("main", "m.py", 4, 0, 3) SPIED(
        "f", "a.py", 1, 0, 1) SPIED("f", "b.py", 1, 1, 3) SPIED("main", "m.py", 5, 3, 7) "]");
    ck_assert_str_eq(stacks_of(profile, "time"),
                     "main 4000\nmain;f (a.py) 1000\nmain;f (b.py) 2000\n");
    ck_assert_str_eq(lines_of(profile, "main", "time"), "4 0 3000\n5 4000 4000\n");
    ck_assert_uint_eq(profile->metric_count, 1);
}

TEST(a_hermes_frame_is_one_function_at_all_its_lines)
{
    const Profile *profile =
        load_json("{'traceEvents':[],'samples':[{'ts':0,'sf':1},{'ts':3,'sf':2}],'stackFrames':{"
                  "'1':{'name':'f(a.js:5:1)','funcLine':'4','funcColumn':'2'},'2':{'name':'f(a.js:"
                  "6:1)','funcLine':'4','funcColumn':'2'}}}");
    ck_assert_str_eq(lines_of(profile, "f", "samples"), "5 1 1\n6 1 1\n");
}

TEST(several_processes_are_labelled_and_other_events_are_counted)
{
    const Profile *profile =
        load_json("[{'ph':'M','name':'process_name','pid':7,'args':{'name':'cc'}},"
                  "{'ph':'X','name':'a','pid':7,'ts':0,'dur':1},{'ph':'X','name':'a','pid':8,'ts':"
                  "0,'dur':2},{'ph':'C','ts':1}]");
    ck_assert_str_eq(label_totals_of(profile, "process", "time"), "7 1000\n8 2000\n");
    assert_contains(label_totals_of(profile, "command", "time"), "cc 1000\n");
    ck_assert_str_eq(profile_text(profile, profile->recordings.at[0].unread_events).at,
                     "counters (1)");
}
