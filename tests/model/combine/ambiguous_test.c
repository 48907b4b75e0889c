#include "model/combine/compare.h"
#include "model/combine/means.h"
#include "model/contract.h"
#include "model/stats/sampling.h"
#include "support/shell.h"
#include "support/sketch.h"

typedef struct {
    const char *old, *new, *expected;
} Case;

static const Case closures[] = {
    /* A closure was added before the other two. */
    {"m.f.func1=1\nm.f.func2=8", "m.f.func1=4\nm.f.func2=1\nm.f.func3=8", "m.f.func* 9 13\n"},
    {"m.f.func1=1\nm.f.func2=8", "m.f.func2||a.go|7:0=1\nm.f.func3||a.go|9:0=8", "m.f.func* 9 9\n"},
    {"A.lambda$sha256$0=8", "A.lambda$sha256$0=4\nA.lambda$sha256$1=8\nA.lambda$sha1$2=2",
     "A.lambda$sha1$2 0 2\nA.lambda$sha256$* 8 12\n"},
    {"f::{lambda()#1}=8", "f::{lambda()#1}=4\nf::{lambda()#2}=8", "f::{lambda()#*} 8 12\n"},
    /* A base that was joined in an earlier comparison. */
    {"m.f.func*=9", "m.f.func1=4\nm.f.func2=8", "m.f.func* 9 12\n"},
    /* Nothing suggests new numbers, the lines tell, or there is nothing to mistake them for. */
    {"m.f.func1=1\nm.f.func2=8", "m.f.func1=4\nm.f.func2=8", "m.f.func1 1 4\nm.f.func2 8 8\n"},
    {"m.f||a.go|5:0;m.f.func1||a.go|9:0=8",
     "m.f||a.go|5:0;m.f.func1||a.go|6:0=4\nm.f||a.go|5:0;m.f.func2||a.go|9:0=8",
     "m.f;m.f.func1 0 4\nm.f;m.f.func2 8 8\n"},
    {"g=1", "m.f.func1=4\nm.f.func2=8", "g 1 0\nm.f.func1 0 4\nm.f.func2 0 8\n"},
};

TEST_EACH(closures_are_joined_only_if_they_may_have_been_renumbered, COUNT_OF(closures))
{
    Profile *profile = sketch("x", "time", closures[_i].new);
    ck_assert(profile_compare(profile, sketch("x", "time", closures[_i].old), &(Error){0}));
    ck_assert_str_eq(stacks_of(profile, "time"), closures[_i].expected);
}

#define BOTH "a;step (a.py) 10\nb;step (b.py) 1\n"

static const Case namesakes[] = {
    {"a;step 10\n", BOTH, "a;step 10 10\nb;step 0 1\n"},
    {BOTH, "a;step 10\n", "a;step 10 10\nb;step 1 0\n"},
    /* The input tells them apart, so the one without a place is a third. */
    {BOTH "step 5\n", BOTH, "a;step (a.py) 10 10\nb;step (b.py) 1 1\nstep 5 0\n"},
};

TEST_EACH(a_bare_name_is_compared_with_all_its_namesakes, COUNT_OF(namesakes))
{
    Profile *profile = load_text(namesakes[_i].new);
    ck_assert(profile_compare(profile, load_text(namesakes[_i].old), &(Error){0}));
    const char *stacks = stacks_of(profile, "samples");
    ck_assert_str_eq(stacks, namesakes[_i].expected);
}

/* With enough siblings, stacks are found by a hash of their function's id, which joining changes.
 */
TEST_EACH(the_base_finds_its_stacks_after_namesakes_are_joined, 2)
{
    const char *const siblings = "m;c 1\nm;d 1\nm;e 1\nm;f 1\nm;g 1\nm;h 1\nm;i 1\n";
    const char *joined = _i ? "a;step (a.py) 10\na;step (b.py) 1\n" : BOTH;
    Profile *profile = load_text(keep_string(string_format("%s%s", joined, siblings)));
    const Profile *base = load_text(keep_string(string_format("a;step 10\n%s", siblings)));
    ck_assert(profile_compare(profile, base, &(Error){0}));
    ck_assert_uint_eq(profile->stacks.all.count, profile->before_base.stacks);
    assert_contains(stacks_of(profile, "samples"), _i ? "a;step 10 11\n" : "a;step 10 10\n");
}

/* The newer side has neither `a` nor `m;step`, so the joined stacks are all added. */
TEST(stacks_of_a_base_that_joining_makes_alike_become_one)
{
    Profile *profile = load_text("step 1\nm 1\n");
    const Profile *base = load_text("a;step (a.py);x;y 1\nm;step (a.py);x 2\nz 4\n"
                                    "a;step (b.py);x;y 8\nm;step (b.py);x 16\n");
    ck_assert(profile_compare(profile, base, &(Error){0}));
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     "a;step;x;y 9 0\nm 0 1\nm;step;x 18 0\nstep 0 1\nz 4 0\n");
    ck_assert_uint_eq(profile->stacks.all.count - profile->before_base.stacks, 7);
}

/* With places, the two functions called `step` are told apart. */
static const char *random_steps(int seed, bool has_places)
{
    Random random = random_seeded(seed);
    const char *const frames[] = {"step (a.py)", "step (b.py)", "c (c.py:1)", "c (c.py:2)", "d",
                                  "e",           "f",           "g",          "h"};
    Buffer text = {0};
    for (int line = 0; line < 200; line++) {
        for (uint32_t depth = 1 + random_below(&random, 4); depth--;) {
            const uint32_t frame = random_below(&random, COUNT_OF(frames));
            buffer_format(&text, "%s%s", frame < 2 && !has_places ? "step" : frames[frame],
                          depth ? ";" : " 1\n");
        }
    }
    buffer_string(&text);
    return keep(text.at, free);
}

TEST_EACH(joining_gives_the_stacks_of_a_profile_that_never_told_them_apart, 20)
{
    const Profile *base = load_text(random_steps(_i + 1, false));
    Profile *joined = load_text(random_steps(_i, true));
    Profile *expected = load_text(random_steps(_i, false));
    ck_assert(profile_compare(joined, base, NULL) && profile_compare(expected, base, NULL));
    profile_assert_contract(joined);
    ck_assert_uint_eq(joined->stacks.all.count, expected->stacks.all.count);
    ck_assert_str_eq(stacks_of(joined, "samples"), stacks_of(expected, "samples"));
}

TEST(a_run_is_known_again_after_its_functions_were_joined)
{
    const char *const text = "main;step (a.py) 10\nmain;step (b.py) 30\n";
    Profile *shown = load_text(text);
    ck_assert(profile_compare(shown, load_text("main;step 20\n"), NULL));
    Error error = {0};
    ck_assert_ptr_null(profile_with_run(shown, load_text(text), &error));
    assert_contains(error.message, "counted already");
    error_clear(&error);
}

TEST(joining_leaves_the_size_of_one_sample_as_it_was)
{
    Profile *profile = load_text("f;step (a.py) 1000000\nf;step (b.py) 1000000\n"
                                 "g;step (a.py) 1000000\ng;step (b.py) 1000000\nh 14000000\n");
    ck_assert(profile_compare(profile, load_text("f;step 1000000\nh 9000000\n"), NULL));
    ck_assert_double_eq(sample_cost(profile, 0), 1000000);
}

TEST(joining_leaves_the_base_as_it_was)
{
    const Profile *base = load_text(BOTH);
    const char *before = stacks_of(base, "samples");
    ck_assert(profile_compare(load_text("a;step 10\n"), base, &(Error){0}));
    ck_assert_str_eq(stacks_of(base, "samples"), before);
}

TEST_EACH(joined_functions_of_a_call_graph_add_up, 2)
{
#define GRAPH "# callgrind format\nevents: Ir\n"
    Profile *several = load_text(GRAPH "fn=main\n1 1\ncfn=m.f.func1\ncalls=1 1\n1 4\n"
                                       "cfn=m.f.func2\ncalls=1 1\n1 8\n"
                                       "fn=m.f.func1\n0 4\nfn=m.f.func2\n0 8\n");
    Profile *one =
        load_text(GRAPH "fn=main\n1 1\ncfn=m.f.func1\ncalls=1 1\n1 5\nfn=m.f.func1\n0 5\n");
    Profile *profile = _i ? several : one;
    ck_assert(profile_compare(profile, _i ? one : several, &(Error){0}));
    const MetricId metric = profile_default_metric(profile);
    const Cost *costs =
        table_costs(table_of(tree_of(profile, NULL)), function_of(profile, "m.f.func*"));
    ck_assert_double_eq(costs[metric].total, _i ? 12 : 5);
    ck_assert_double_eq(costs[profile_base_column(profile, metric)].total, _i ? 5 : 12);
}

TEST(a_name_with_a_module_is_joined_only_within_it)
{
    Profile *base = sketch("x", "time", "step|app=9");
    symbols_mark_ambiguous(base->symbols);
    Profile *profile =
        sketch("y", "time", "step|app|src/a.c=8\nstep|app|src/b/b.c=1\nstep|lib|c.c=4");
    ck_assert(profile_compare(profile, base, &(Error){0}));
    ck_assert_uint_eq(symbols_count(profile->symbols), 2);
    ck_assert_str_eq(function_file(profile->symbols, 0).at, "src/*.c");
    ck_assert_str_eq(stacks_of(profile, "time"), "step 0 4\nstep 9 9\n");
}

TEST_EACH(a_namesake_in_only_some_runs_makes_nothing_new, 2)
{
    scratch_file(_i ? "old/1" : "old/2", "a;step 100\nrender 100\n");
    scratch_file(_i ? "old/2" : "old/1", "a;step (a.c:2) 100\nb;step (b.c:3) 2\nrender 100\n");
    scratch_file("new/1", "a;step (a.c:2) 100\nb;step (b.c:3) 1\nrender 200\n");
    scratch_file("new/2", "a;step (a.c:2) 100\nb;step (b.c:3) 1\nrender 202\n");
    ck_assert_str_eq(output_of("flametop --runs $T/old --export folded | sort"),
                     "a;step 100\nb;step 1\nrender 100\n");
    assert_contains(shell("flametop --runs --base $T/old $T/new --fail-above 5 --json").out,
                    "\"grew\": [\"render\"]");
}

TEST(the_jvms_class_for_a_lambda_is_not_blamed)
{
    scratch_file("old", "S.main;S$$Lambda$8.run;S.lambda$main$0 300\n");
    scratch_file("new", "S.main;S$$Lambda$8.run;S.lambda$main$0 200\n"
                        "S.main;S$$Lambda$9.run;S.lambda$main$1 300\n");
    const char *out = shell("flametop --base $T/old $T/new --fail-above 5 --json").out;
    assert_contains(out, "\"grew\": [\"S.lambda$main$*\"]");
    assert_contains(out, "S$$Lambda$*.run");
    assert_lacks(output_of("flametop $T/new --own-code --export folded"), "$$Lambda");
}
