#include "support/json_text.h"

#define WITH_FRAMES(profiles) \
    "{'profiles':[" profiles  \
    "],'shared':{'frames':[{'name':'a','file':'a.py','line':3},{'name':'b'}]}}"
#define EVENT(type, frame, at) "{'type':'" type "','frame':" #frame ",'at':" #at "}"

TEST(a_recording_of_py_spy_has_time_and_samples)
{
    const Profile *profile = load_file("data/speedscope/anagrams.speedscope.json");
    ck_assert_str_eq(profile->format, "speedscope");
    ck_assert_double_eq(grand_total(profile, "time"), 680e6);
    ck_assert_double_eq(self_of(profile, "merge", "samples"), 33);
}

TEST(each_profile_has_its_own_unit_and_thread)
{
    const Profile *profile = load_json(
        WITH_FRAMES("{'samples':[[0,1],[],[0]],'weights':[1,2,3],'unit':'microseconds','name':'t'},"
                    "{'samples':[[1]],'weights':[5],'unit':'nanoseconds','name':'t'},"
                    "{'samples':[[1]],'weights':[64],'unit':'bytes','name':'t'}"));
    ck_assert_str_eq(stacks_of(profile, "time"), "[no stack] 2000\na 3000\na;b 1000\nb 5\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "b 64\n");
    ck_assert_uint_eq(profile->metric_count, 2);
    ck_assert_uint_eq(thread_count(profile), 2);
    assert_place(profile, "a", "", "a.py", 3);
}

TEST(events_leave_gaps_out_and_an_open_frame_lasts_to_the_end)
{
    const Profile *profile = load_json(WITH_FRAMES(
        "{'events':[" EVENT("O", 0, 1) "," EVENT("O", 1, 2) "," EVENT("C", 1, 4) "," EVENT(
            "C", 0, 4) "," EVENT("O", 1, 10) "],'unit':'nanoseconds','endValue':15}"));
    ck_assert_str_eq(stacks_of(profile, "time"), "a 1\na;b 2\nb 5\n");
}

TEST(a_profile_may_name_its_metric)
{
    const Profile *profile = load_json(WITH_FRAMES(
        "{'metric':'calls','thread':'t','unit':'none','samples':[[0]],'weights':[2]},"
        "{'metric':'cycles','metricUnit':'cycles','thread':'t','samples':[[0]],'weights':[7]}"));
    ck_assert(is_own_count(&profile->metrics[metric_of(profile, "calls")]));
    ck_assert_int_eq(profile->metrics[metric_of(profile, "cycles")].unit, UNIT_CYCLES);
    ck_assert_uint_eq(thread_count(profile), 1);
}

static const struct {
    const char *text, *cause;
} damaged[] = {
    {WITH_FRAMES(""), "no samples"},
    {WITH_FRAMES("{'samples':[[2]],'weights':[1]}"), "does not define"},
    {WITH_FRAMES("{'samples':[[-1]],'weights':[1]}"), "does not define"},
    {WITH_FRAMES("{'samples':[[0],[0]],'weights':[1]}"), "2 samples, but 1 weights"},
    {WITH_FRAMES("{'samples':[[0]],'weights':[-1]}"), "negative"},
    {WITH_FRAMES("{'events':[" EVENT("O", 0, 1) "," EVENT("C", 1, 2) "]}"), "not on top"},
    {WITH_FRAMES("{'events':[" EVENT("O", 0, 2) "," EVENT("C", 0, 1) "]}"), "out of order"},
};

TEST_EACH(damage_is_refused, COUNT_OF(damaged))
{
    assert_contains(refusal_of_json(damaged[_i].text), damaged[_i].cause);
}
