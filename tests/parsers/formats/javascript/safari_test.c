#include "support/json_text.h"

#define TRACES                                                                                \
    "{'recording':{'sampleStackTraces':["                                                     \
    "{'timestamp':4,'stackFrames':[{'name':'b','url':'file:///a.js','line':2},{'name':''}]}," \
    "{'timestamp':9,'stackFrames':[{'name':''}]}]"

TEST(frames_are_leaf_first_and_weigh_their_duration)
{
    const Profile *profile = load_json(TRACES ",'sampleDurations':[0.5,0.25]}}");
    ck_assert_str_eq(profile->format, "safari");
    ck_assert_double_eq(grand_total(profile, "time"), 75e7);
    ck_assert_double_eq(total_of(profile, "b", "time"), 5e8);
    ck_assert_double_eq(total_of(profile, "(anonymous)", "samples"), 2);
    assert_place(profile, "b", "a.js", "/a.js", 2);
}

TEST(missing_durations_are_damage_unless_the_file_is_cut)
{
    assert_contains(refusal_of_json(TRACES ",'sampleDurations':[1]}}"),
                    "2 stacks, but 1 durations");
    const Profile *profile = load_json(TRACES);
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 2);
}

#define FRAME(name, line, executing)                \
    "{'name':'" name "','url':'a.js','line':" #line \
    ",'column':9,'expressionLocation':{'line':" #executing ",'column':2}}"

TEST(expressions_give_lines_to_callers_too)
{
    const Profile *profile = load_json(
        "{'recording':{'sampleStackTraces':["
        "{'stackFrames':[" FRAME("b", 7, 8) "," FRAME(
            "a", 1, 3) "]},"
                       "{'stackFrames':[" FRAME("a", 1, 2) "]}],'sampleDurations':[1,1]}}");
    ck_assert_str_eq(lines_of(profile, "a", "samples"), "2 1 1\n3 0 1\n");
}
