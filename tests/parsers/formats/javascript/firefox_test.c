#include "support/json_text.h"

#define GECKO_THREAD                                                                             \
    "{'name':'GeckoMain','tid':7,'samples':{'data':[[0,1],[1,2],[2,2],[3]],'schema':{'time':0,'" \
    "stack':1}},"                                                                                \
    "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1],[1,2]]},"              \
    "'frameTable':{'schema':{'location':0,'line':2},'data':[[0],[1,false,9],[2]]},"              \
    "'stringTable':['main (in libxul.so) + 12','Reflow (sync)','draw (file:///a/b.js:4:2)[3]']}"

TEST(gecko_rows_follow_their_schema)
{
    const Profile *profile = load_json("{'threads':[" GECKO_THREAD "],'meta':{'interval':2}}");
    ck_assert_str_eq(profile->format, "firefox");
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     "[no stack] 1\nmain;Reflow (sync) 1\nmain;Reflow (sync);draw 2\n");
    ck_assert_double_eq(grand_total(profile, "time"), 8e6);
    ck_assert_str_eq(thread_name(profile, 0).at, "GeckoMain 7");
    assert_place(profile, "main", "libxul.so", "", 0);
    assert_place(profile, "draw", "b.js", "/a/b.js", 4);
}

TEST(a_child_process_has_its_own_clock_and_may_be_a_string)
{
    json_t *child =
        json_string(requoted("{'meta':{'startTime':105},'threads':[" GECKO_THREAD "]}"));
    const char *quoted = keep_string(json_dumps(child, JSON_ENCODE_ANY));
    json_decref(child);
    const Profile *profile = load_json(keep_string(string_format(
        "{'profile':{'meta':{'stackwalk':1,'interval':1,'startTime':100},'processes':[%s]}}",
        quoted)));
    ck_assert_double_eq(grand_total(profile, "time"), 4e6);
    ck_assert_double_eq(profile->samples.at[0].start, 5e6);
}

#define PROCESSED(stack_table, samples)                                                           \
    "{'meta':{'interval':1,'preprocessedProfileVersion':49},'threads':[{'samples':{" samples "}," \
    "'stackTable':{'frame':[0,1]," stack_table "},'frameTable':{'func':[1,0]},"                   \
    "'funcTable':{'name':[0,1],'resource':[-1,0],'fileName':[3,null],'lineNumber':[8,null]},"     \
    "'resourceTable':{'name':[2]},'stringArray':['b','a','app','b.rs']}]}"

TEST(a_processed_row_may_stand_for_many_samples)
{
    const Profile *profile =
        load_json(PROCESSED("'prefix':[null,0]", "'stack':[1,0],'time':[0,1],'weight':[1,5]"));
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 5\na;b 1\n");
    ck_assert_double_eq(grand_total(profile, "time"), 6e6);
    assert_place(profile, "a", "app", "", 0);
    assert_place(profile, "b", "b.rs", "b.rs", 8);
}

TEST(weights_may_be_milliseconds_or_bytes)
{
    ck_assert_str_eq(
        stacks_of(load_json(PROCESSED("'prefix':[null,0]",
                                      "'stack':[0],'weight':[2.5],'weightType':'tracing-ms'")),
                  "time"),
        "a 2500000\n");
    ck_assert_str_eq(
        stacks_of(load_json(PROCESSED("'prefix':[null,0]",
                                      "'stack':[0],'weight':[64],'weightType':'bytes'")),
                  "alloc"),
        "a 64\n");
}

TEST(recent_versions_share_their_tables)
{
    const Profile *profile = load_json(
        "{'meta':{'interval':1,'preprocessedProfileVersion':75},"
        "'threads':[{'samples':{'stack':[1,1],'timeDeltas':[3,4]}},{'samples':{'stack':[0]}}],"
        "'shared':{'stringArray':['a','b','b.c'],'stackTable':{'frame':[0,1],'prefixOffset':[0,1]},"
        "'frameTable':{'func':[0,1]},'sources':{'filename':[2]},"
        "'funcTable':{'name':[0,1],'flags':[0,24],'source':[0,0],'lineNumber':[0,6]}}}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 1\na;b 2\n");
    ck_assert_double_eq(profile->samples.at[1].start, 7e6);
    ck_assert_uint_eq(thread_count(profile), 2);
    assert_place(profile, "a", "", "", 0);
    assert_place(profile, "b", "b.c", "b.c", 6);
}

TEST(broken_references_are_refused)
{
    assert_contains(refusal_of_json(PROCESSED("'prefix':[1,0]", "'stack':[1]")), "circle");
    assert_contains(refusal_of_json(PROCESSED("'prefix':[null,0]", "'stack':[2]")),
                    "does not define");
}
