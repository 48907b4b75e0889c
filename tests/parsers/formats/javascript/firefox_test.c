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
    ck_assert_double_eq(sample_at(profile, 0).start, 5e6);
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
    ck_assert_double_eq(sample_at(profile, 1).start, 7e6);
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

/* `wait` and `work` are both called by `main`. */
#define THREAD(name, samples, frames)                                                          \
    "{" name ",'samples':{" samples "},'stackTable':{'frame':[0,1,2],'prefix':[null,0,0]},"    \
    "'frameTable':{'func':[0,1,2]" frames "},'funcTable':{'name':[0,1,2],'fileName':[3,3,3]}," \
    "'stringArray':['main','wait','work','a.rs']}"

static const Profile *load_threads(const char *meta, const char *threads)
{
    return load_json(keep_string(
        string_format("{'meta':{'interval':1,'stackwalk':1%s},'threads':[%s]}", meta, threads)));
}

static bool is_idle(const Profile *profile, const char *name)
{
    return profile->symbols->functions.at[function_of(profile, name)].is_idle;
}

TEST(frames_give_lines_and_inlined_calls)
{
    const Profile *profile = load_threads(
        "", THREAD("'name':'t'", "'stack':[0,1,2,2]", ",'line':[4,20,30],'inlineDepth':[0,0,1]"));
    ck_assert_str_eq(lines_of(profile, "main", "samples"), "4 1 4\n");
    ck_assert_str_eq(lines_of(profile, "work", "samples"), "30 2 2\n");
    ARRAY_EACH (location, &profile->locations.all) {
        if (location->line)
            ck_assert_int_eq(location->inlined_into != NO_LOCATION, location->line == 30);
    }
}

TEST_EACH(a_placeholder_for_the_interval_is_measured, 2)
{
    const Profile *profile = load_threads(
        _i ? ",'product':'Ruby/Vernier'" : ",'presymbolicated':true",
        THREAD("'name':'t'", "'stack':[1,2,1,2],'time':[50,51,51.25,900],'weight':[4,1,2,1]", ""));
    ck_assert_str_eq(stacks_of(profile, "time"), "main;wait 1500000\nmain;work 500000\n");
    ck_assert_double_eq(profile->recordings.at[0].interval, 250e3);
}

TEST(the_difference_in_a_comparison_is_left_out)
{
    const Profile *profile = load_threads(
        "", THREAD("'name':'t','pid':'1','processName':'old'", "'stack':[1]",
                   "") "," THREAD("'name':'t','pid':'2','processName':'new'", "'stack':[2,2]",
                                  "") "," THREAD("'name':'Diff between 1 and 2'",
                                                 "'stack':[1,2,2],'weight':[-1,1,1]", ""));
    ck_assert_str_eq(label_totals_of(profile, "command", "samples"), "new 2\nold 1\n");
    ck_assert_str_eq(label_totals_of(profile, "process", "samples"), "1 1\n2 2\n");
}

TEST(a_function_is_idle_by_its_category_or_by_using_no_cpu)
{
    const Profile *profile = load_threads(
        ",'categories':[{'name':'Other'},{'name':'Idle'}]",
        THREAD("'name':'t'", "'stack':[1,2],'threadCPUDelta':[0,0]", ",'category':[1,null,0]"));
    ck_assert(is_idle(profile, "wait") && !is_idle(profile, "work") && !is_idle(profile, "main"));
    profile =
        load_threads("", THREAD("'name':'t'", "'stack':[1,2,2],'threadCPUDelta':[0,0,900]", ""));
    ck_assert(is_idle(profile, "wait") && !is_idle(profile, "work"));
}

TEST(addresses_are_explained_and_markers_are_counted)
{
    const Profile *profile = load_threads(
        "", "{'samples':{'stack':[0]},'stackTable':{'frame':[0]},'frameTable':{'func':[0]},"
            "'funcTable':{'name':[0]},'stringArray':['0x1a2b'],'markers':{'length':3}}");
    assert_contains(warnings_of(profile), "saved without symbols");
    ck_assert_str_eq(profile_text(profile, profile->recordings.at[0].unread_events).at,
                     "markers (3)");
    ck_assert_str_eq(warnings_of(load_threads("", THREAD("'name':'t'", "'stack':[1]", ""))), "");
}

TEST(nulls_in_a_column_keep_the_later_cells_in_their_rows)
{
    const Profile *profile = load_json(PROCESSED(
        "'prefix':[null,0]", "'stack':[null,1,0,0,null,null],'weight':[null,null,4,null,2,null]"));
    ck_assert_str_eq(stacks_of(profile, "samples"), "[no stack] 4\na 5\na;b 1\n");
}
