#include "support/json_text.h"

#define NODES                                                                                \
    "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[7]},"                \
    "{'id':7,'callFrame':{'functionName':'a','url':'file:///my%20app/a.js','lineNumber':0}," \
    "'hitCount':2,'children':[3],'positionTicks':[{'line':4,'ticks':2}]},"                   \
    "{'id':3,'hitCount':1,'callFrame':{'functionName':'b','url':'/node_modules/@x/y/z.js'}}]"

TEST(a_recorded_profile_has_its_samples)
{
    const Profile *profile = load_file("data/v8-cpuprofile/routes.cpuprofile");
    ck_assert_str_eq(profile->format, "v8-cpuprofile");
    ck_assert_double_eq(grand_total(profile, "samples"), 283);
    ck_assert_double_eq(self_of(profile, "shortestPaths", "samples"), 205);
    ck_assert_double_eq_tol(grand_total(profile, "time"), 302257e3, 2e6);
}

TEST(each_worker_is_a_thread)
{
    const Profile *profile = load_file("data/v8-cpuprofile/workers");
    ck_assert_uint_eq(thread_count(profile), 5);
    ck_assert_double_eq(self_of(profile, "countPrimes", "samples"), 23 + 24 + 861 + 11);
}

TEST(a_sample_lasts_until_the_next_in_time)
{
    const Profile *profile = load_json(
        "{'samples':[7,7,3],'timeDeltas':[500,30,-20],'startTime':0,'endTime':531," NODES "}");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 11000\na;b 20000\n");
    assert_place(profile, "a", "a.js", "/my app/a.js", 1);
    assert_place(profile, "b", "@x/y", "/node_modules/@x/y/z.js", 0);
    ck_assert_str_eq(lines_of(profile, "a", "time"), "4 11000 11000\n");
}

TEST(a_clock_since_1970_loses_nothing)
{
    const Profile *profile = load_json("{" NODES ",'samples':[7,3],'timeDeltas':[1,1],"
                                       "'startTime':1798776865073168,'endTime':1798776865073173}");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 1000\na;b 3000\n");
}

TEST(without_samples_the_hit_counts_share_the_run)
{
    const Profile *profile = load_json("{" NODES ",'startTime':10,'endTime':13}");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 2000\na;b 1000\n");
}

TEST(the_old_layout_nests_its_nodes)
{
    const Profile *profile =
        load_json("{'head':{'functionName':'(root)','hitCount':0,'children':[{'id':2,'url':'a.js',"
                  "'functionName':'a','lineNumber':5}],'id':1},'startTime':1,'endTime':1.5,"
                  "'samples':[2,2],'timestamps':[1100000,1200000]}");
    ck_assert_str_eq(stacks_of(profile, "time"), "a 400000000\n");
    assert_place(profile, "a", "a.js", "a.js", 5);
}

TEST(a_file_cut_before_its_times_keeps_its_counts)
{
    const Profile *profile = load_json("{" NODES ",'samples':[7,");
    ck_assert(profile->incomplete);
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 2\na;b 1\n");
}

TEST(broken_references_are_refused)
{
    assert_contains(refusal_of_json("{" NODES ",'samples':[9],'timeDeltas':[1]}"),
                    "does not define");
    assert_contains(refusal_of_json("{" NODES ",'samples':[7,7],'timeDeltas':[1]}"),
                    "times for only 1");
    assert_contains(refusal_of_json("{'nodes':[{'id':1,'callFrame':{},'hitCount':1,'children':[2]},"
                                    "{'id':2,'callFrame':{},'children':[1]}]}"),
                    "circle");
    assert_contains(refusal_of_json("{'nodes':[{'id':1,'callFrame':{},'children':[2,3]},"
                                    "{'id':2,'children':[3]},{'id':3}]}"),
                    "two parents");
}

TEST(a_built_in_is_not_its_namesake_in_a_script_without_a_url)
{
    const Profile *profile =
        load_json("{'nodes':[{'id':1,'callFrame':{'functionName':'(root)','scriptId':'0'},'"
                  "children':[2,3,4]},"
                  "{'id':2,'callFrame':{'functionName':'join','scriptId':'0','url':''}},"
                  "{'id':3,'callFrame':{'functionName':'join','scriptId':'81','url':''}},"
                  "{'id':4,'callFrame':{'scriptId':0,'functionName':'map'}}],"
                  "'samples':[2,3,3,4],'timeDeltas':[1,1,1,1]}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "join 1\njoin 2\nmap 1\n");
    assert_place(profile, "map", "[native]", "", 0);
}

#define NODE(id, name, line, column, rest)                                                  \
    "{'id':" #id ",'callFrame':{'functionName':'" name "','url':'a.js','lineNumber':" #line \
    ",'columnNumber':" #column "}," rest "}"

TEST(the_place_of_definition_tells_functions_apart)
{
    const Profile *profile = load_json("{'nodes':[" NODE(1, "run", 2, 5, "'hitCount':1") "," NODE(
        2, "run", '14', 5,
        "'hitCount':2") "," NODE(3, "", 0, 7,
                                 "'hitCount':3") "," NODE(4, "", 0, 30,
                                                          "'hitCount':4") "," NODE(5, "run", 2, 5,
                                                                                   "'hitCount':"
                                                                                   "4") "]}");
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     "JS: a.js:1:31 4\nJS: a.js:1:8 3\nJS:run a.js:15:6 2\nJS:run a.js:3:6 5\n");
}

TEST(the_lines_of_a_node_follow_a_filter_on_its_callers)
{
    const Profile *profile = load_json("{'nodes':[" NODE(1, "a", 0, 1, "'children':[3]") "," NODE(
        2, "b", 1, 1, "'children':[4]") "," NODE(3, "c", 2, 1,
                                                 "'hitCount':2,'positionTicks':[{'line':4,'ticks':"
                                                 "2}]") "," NODE(4, "c", 2, 1,
                                                                 "'hitCount':6,'positionTicks':[{'"
                                                                 "line':5,'ticks':6}]") "]}");
    Query query = {0};
    query_add_pattern(&query, FILTER_DROP, "^b$", PATTERN_STRICT, NULL);
    const char *lines = lines_of_tree(tree_of(profile, &query), "c", "samples");
    query_free(&query);
    assert_contains(lines, "4 2 2\n");
    assert_lacks(lines, "5 1");
}

TEST_EACH(the_inspectors_reply_may_wrap_the_profile, 2)
{
    const Profile *profile =
        load_json(_i ? "{'id':3,'result':{'profile':{" NODES "}}}" : "{'profile':{" NODES "}}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 2\na;b 1\n");
}
