#include "support/json_text.h"

static const char timeline[] =
    "[{'ph':'X','name':'RunTask','pid':1,'tid':1,'ts':0,'dur':99},"
    "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'main'}},"
    "{'ph':'P','name':'Profile','pid':1,'tid':1,'id':'0x1','args':{'data':{'startTime':5}}},"
    "{'args':{'data':{'cpuProfile':{'nodes':[{'id':1,'callFrame':{'functionName':'a'}}],"
    "'samples':[1]},'timeDeltas':[7]}},'ph':'P','name':'ProfileChunk','pid':1,'tid':9,'id':'0x1'},"
    "{'ph':'P','name':'ProfileChunk','pid':2,'tid':9,'id':'0x1','args':{'data':{'cpuProfile':{"
    "'nodes':[{'id':1,'callFrame':{'functionName':'c'}}],'samples':[1,1]},'timeDeltas':[1,8]}}},"
    "{'ph':'P','name':'ProfileChunk','pid':1,'tid':9,'id':'0x1','args':{'data':{'cpuProfile':{"
    "'nodes':[{'id':2,'parent':1,'callFrame':{'functionName':'b'}}],'samples':[2,1]},"
    "'timeDeltas':[2,4]}}}]";

TEST(chunks_join_by_process_and_id_and_only_they_count)
{
    const Profile *profile = load_json(timeline);
    ck_assert_str_eq(profile->format, "chrome-timeline");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 2000\na;b 4000\nc 8000\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "main 1/1");
}

TEST(asking_for_trace_event_shows_the_events_instead)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Input *input = input_from_text(&origin, text_of(requoted(timeline)));
    const Profile *profile = keep_profile(load_input(input, format_find("trace-event")));
    ck_assert_str_eq(profile->format, "trace-event");
    ck_assert_str_eq(stacks_of(profile, "time"), "RunTask 99000\n");
}

TEST(old_versions_hold_a_whole_profile_in_one_event)
{
    const Profile *profile = load_json(
        "[{'ph':'I','name':'CpuProfile','pid':1,'args':{'data':{'cpuProfile':{'nodes':[{'id':1,"
        "'callFrame':{'functionName':'a'}}],'samples':[1,1],'timeDeltas':[1,8]}}}}]");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 8000\n");
}

#define START(id, time, source)                                                                  \
    "{'ph':'P','name':'Profile','pid':1,'tid':1,'id':" #id ",'args':{'data':{'startTime':" #time \
    ",'source':'" source "'}}},"
#define CHUNK(id, name, rest)                                                                    \
    "{'ph':'P','name':'ProfileChunk','pid':1,'tid':9,'ts':50,'id':" #id                          \
    ",'args':{'data':{'cpuProfile':{'nodes':[{'id':2," rest "'callFrame':{'functionName':'" name \
    "'}}],'samples':[2,2]},'timeDeltas':[0,10],'lines':[7,8]}}},"

TEST(of_two_profilers_at_once_only_one_counts)
{
    const Profile *profile =
        load_json("[" START(1, 0, "SelfProfiling") START(2, 1, "Internal") START(3, 20, "Inspector")
                      CHUNK(1, "same", "") CHUNK(2, "a", "") CHUNK(3, "later", "") "]");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 10000\nlater 10000\n");
    ck_assert_str_eq(lines_of(profile, "a", "samples"), "7 1 1\n8 1 1\n");
}

TEST(a_profile_that_lost_its_start_has_unknown_callers)
{
    const Profile *profile = load_json("[" CHUNK(1, "a", "'parent':1,") "]");
    ck_assert_str_eq(stacks_of(profile, "samples"), "[unknown];a 2\n");
    assert_contains(refusal_of_json("[" START(1, 0, "") CHUNK(1, "a", "'parent':1,") "]"),
                    "does not define");
}
