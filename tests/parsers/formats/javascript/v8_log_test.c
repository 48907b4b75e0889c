#include "support/json_text.h"

#define CODE                                         \
    "{'code':[{'name':'T start','type':'CPP'},null," \
    "{'name':'get size /my app/a.js:3:9','type':'JS','kind':'Opt'}]"

TEST(a_recording_has_the_ticks_of_nodes_report)
{
    const Profile *profile = load_file("data/v8-log/routes.v8log.json.gz");
    ck_assert_str_eq(profile->format, "v8-log");
    ck_assert_double_eq(grand_total(profile, "samples"), 313);
    ck_assert_double_eq(self_of(profile, "shortestPaths", "samples"), 192 + 2);
}

TEST(stacks_are_leaf_first_pairs)
{
    const Profile *profile =
        load_json(CODE ",'ticks':[{'tm':1,'s':[2,7,-1,99,0,0]},{'tm':2,'s':[-1,99,0,0]}]}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "start;[unknown] 1\nstart;get size 1\n");
    assert_place(profile, "get size", "a.js", "/my app/a.js", 3);
}

TEST(a_tick_in_missing_code_is_refused)
{
    assert_contains(refusal_of_json(CODE ",'ticks':[{'tm':1,'s':[3,0]}]}"), "does not define");
}

TEST(the_depth_limit_is_for_one_tick_not_for_all)
{
    enum { TICKS = 10001, FRAMES = 100 };
    Buffer text = {0};
    buffer_format(&text, "{\"code\":[{\"name\":\"f\",\"type\":\"CPP\"}],\"ticks\":[");
    for (int tick = 0; tick < TICKS; tick++) {
        buffer_format(&text, "{\"tm\":%d,\"vm\":0,\"s\":[0,0", tick);
        for (int frame = 1; frame < FRAMES; frame++)
            buffer_append(&text, text_of(",0,0"));
        buffer_append(&text, text_of(tick + 1 < TICKS ? "]}," : "]}]}"));
    }
    ck_assert_double_eq(grand_total(load_bytes(buffer_text(&text)), "samples"), TICKS);
    ARRAY_FREE(&text);
}

TEST(tiers_are_one_function_and_namesakes_are_two)
{
    const Profile *profile = load_json(
        "{'code':[{'name':'f /a.js:3:9','type':'JS','kind':'Unopt'},"
        "{'name':'f /a.js:3:9','type':'JS','kind':'Opt'},{'name':'f /a.js:8:9','type':'JS'}],"
        "'ticks':[{'tm':1,'s':[0,0]},{'tm':2,'s':[1,0]},{'tm':3,'s':[2,0]}]}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "JS:f /a.js:3:9 2\nJS:f /a.js:8:9 1\n");
}

TEST(a_tick_of_a_waiting_thread_is_idle)
{
    const Profile *profile =
        load_json(CODE ",'ticks':[{'tm':1,'vm':8,'s':[0,0]},{'tm':2,'vm':0,'s':[0,0]}]}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "start 1\nstart;(idle) 1\n");
    ck_assert(record_is_idle(profile, 0));
    ck_assert(!record_is_idle(profile, 1));
}
