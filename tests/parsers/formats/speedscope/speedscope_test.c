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

static const Profile *exported_by(const char *exporter, const char *frames)
{
    return load_json(
        keep_string(string_format("{'profiles':[{'samples':[[0],[1],[0,2]],'weights':[1,2,4]}],"
                                  "'shared':{'frames':[%s]},'exporter':'%s'}",
                                  frames, exporter)));
}

#define TWO_LINES(column)                           \
    "{'name':'f','file':'a','line':3,'col':" column \
    "},{'name':'f','file':'a','line':9,'col':" column "},{'name':'g'}"

TEST(what_a_line_means_depends_on_the_exporter)
{
    const Profile *executing = exported_by("py-spy@0.4.0", TWO_LINES("null"));
    ck_assert_str_eq(stacks_of(executing, "samples"), "f 3\nf;g 4\n");
    ck_assert_str_eq(lines_of(executing, "f", "samples"), "3 1 5\n9 2 2\n");
    ck_assert_str_eq(stacks_of(exported_by("pyinstrument", TWO_LINES("null")), "samples"),
                     "f (a:3:0) 1\nf (a:3:0);g 4\nf (a:9:0) 2\n");
    ck_assert_str_eq(stacks_of(exported_by("speedscope@1.20", TWO_LINES("5")), "samples"),
                     "f (a:3:5) 1\nf (a:3:5);g 4\nf (a:9:5) 2\n");
}

TEST(an_export_keeps_places_and_idleness)
{
    const Profile *profile =
        exported_by("other", "{'name':'f','file':'a','line':3,'col':1},{'name':'f','file':'a','"
                             "line':3,'col':9},{'name':'g','idle':true}");
    const Profile *copy = load_bytes(written(write_speedscope, tree_of(profile, NULL), 0));
    ck_assert_str_eq(stacks_of(copy, "samples"), "f (a:3:1) 1\nf (a:3:1);g 4\nf (a:3:9) 2\n");
    ck_assert(copy->symbols->functions.at[function_of(copy, "g")].is_idle);
}

TEST(a_dotnet_threads_state_is_a_label_and_no_function)
{
    const Profile *profile =
        exported_by("Microsoft.Diagnostics.Tracing.TraceEvent@3",
                    "{'name':'f'},{'name':'g'},{'name':'UNMANAGED_CODE_TIME'}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "f 5\ng 2\n");
    assert_contains(label_totals_of(profile, "state", "samples"), "unmanaged 4\n");
}
