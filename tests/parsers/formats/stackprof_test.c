#include "support/json_text.h"

#define RUN(mode, rest)                                                                     \
    "{'mode':'" mode "','interval':10,'samples':3,'gc_samples':0" rest ",'frames':{"        \
    "'5':{'name':'a','file':'a.rb','line':1,'samples':1,'total_samples':3,'edges':{'6':2}," \
    "'lines':{'2':[1,1],'3':[2,0]}},"                                                       \
    "'6':{'name':'b','line':null,'samples':2,'total_samples':2,'lines':{'8':[2,2]}}}}"
#define RAW ",'raw':[2,5,6,2,1,5,1],'raw_timestamp_deltas':[1,2,40]"

static const struct {
    const char *path, *function;
    double samples, self;
} recordings[] = {
    {"data/stackprof/queens-cpu.json", "Object#safe?", 108, 27},
    {"data/stackprof/queens-wall.json", "Object#safe?", 82, 16},
    {"data/stackprof/queens-object.json.gz", "Enumerable#none?", 1475, 607},
};

TEST_EACH(recordings_have_the_counts_of_stackprofs_report, COUNT_OF(recordings))
{
    const Profile *profile = load_file(recordings[_i].path);
    ck_assert_str_eq(profile->format, "stackprof");
    ck_assert_double_eq(grand_total(profile, "samples"), recordings[_i].samples);
    ck_assert_double_eq(self_of(profile, recordings[_i].function, "samples"), recordings[_i].self);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(only_wall_mode_weighs_by_the_deltas)
{
    ck_assert_str_eq(stacks_of(load_json(RUN("wall", RAW)), "time"), "a 40000\na;b 3000\n");
    ck_assert_str_eq(stacks_of(load_json(RUN("cpu", RAW)), "time"), "a 10000\na;b 20000\n");
    ck_assert_uint_eq(load_json(RUN("object", RAW))->metric_count, 1);
}

TEST(without_raw_stacks_the_tree_is_inferred)
{
    const Profile *profile = load_json(RUN("cpu", ""));
    ck_assert(profile->estimated_tree);
    ck_assert_str_eq(stacks_of(profile, "time"), "a 10000\na;b 20000\n");
    ck_assert_str_eq(lines_of(profile, "b", "samples"), "8 2 2\n");
    ck_assert_str_eq(lines_of(profile, "a", "samples"), "2 1 1\n3 0 2\n");
}

TEST(claimed_sizes_are_checked)
{
    assert_contains(refusal_of_json(RUN("cpu", ",'raw':[1e15,5,1]")), "past its end");
    assert_contains(refusal_of_json(RUN("cpu", ",'raw':[1,4,1]")), "does not define");
    assert_contains(warnings_of(load_json(RUN("cpu", ",'raw':[1,5,1e14]"))), "own total is 3");
}

TEST(raw_lines_are_exact_in_time)
{
    const Profile *profile =
        load_json(RUN("wall", RAW ",'raw_lines':[2,3,8,2,1,2,1],'missed_samples':4"));
    ck_assert_str_eq(lines_of(profile, "a", "time"), "2 40000 40000\n3 0 3000\n");
    ck_assert_double_eq(profile->recordings.at[0].lost_samples, 4);
}
