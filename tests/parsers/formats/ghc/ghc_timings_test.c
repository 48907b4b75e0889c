#include "support/fixture.h"

TEST(a_directory_of_dumps_is_one_build)
{
    const Profile *profile = load_file("data/ghc-timings/search");
    ck_assert_str_eq(profile->format, "ghc-timings");
    ck_assert_double_eq(grand_total(profile, "time"), 2060831e3);
    ck_assert_double_eq(grand_total(profile, "alloc"), 2190923112);
    assert_contains(stacks_of(profile, "time"), "Model;Simplifier 649983000\n");
}

TEST(lines_are_found_in_a_build_log)
{
    const Profile *profile = load_file("data/ghc-timings/build.log");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "time"), 2188399e3);
    ck_assert_double_eq(total_of(profile, "Model", "alloc"), 1313062312);
}

TEST(a_prefix_names_the_package)
{
    const Profile *profile = load_text("oven   > configure\n"
                                       "oven   > Parser [A]: alloc=1 time=0.100\n"
                                       "12:00 [warn] glaze> Parser [A]: alloc=2 time=0.100\n"
                                       "glaze> systool:as: alloc=4 time=0.100\n"
                                       "glaze> WriteIface [dist/A.hi]: alloc=8 time=0.100\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "A;Parser 3\nWriteIface 8\nsystool:as 4\n");
    ck_assert_uint_eq(thread_count(profile), 2);
    ck_assert_str_eq(thread_name(profile, 1).at, "glaze");
}

static const char *const twins[] = {
    "Parser [A]: alloc=1 time=0.500\nFloat out(a, b) [A]: alloc=2 time=0.020\n",
    "[{\"phaseTime\":0.5,\"phaseAlloc\":1,\"phaseModule\":\"A\",\"phaseName\":\"Parser \"},{"
    "\"phaseName\":\"Float out(a, b) "
    "\",\"phaseModule\":\"A\",\"phaseAlloc\":2,\"phaseTime\":2e-2}]",
    "phaseName,phaseModule,phaseAlloc,phaseTime\nParser ,A,1,0.5\n\"Float out(a, b) \",A,2,2.0e-2",
    "phaseTime;phaseName;phaseModule;phaseAlloc\n0,5;Parser;A;1\n0,02;Float out(a, b);A;2\n",
};

TEST_EACH(every_form_of_a_report_reads_alike, COUNT_OF(twins))
{
    const Profile *profile = load_text(twins[_i]);
    ck_assert_str_eq(stacks_of(profile, "time"), "A;Float out(a, b) 20000\nA;Parser 500000\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(the_forms_of_one_report_count_once_but_another_build_counts)
{
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        scratch_file(keep_string(string_format("build/%zu", i)), twins[i]);
    scratch_file("build/other",
                 "Parser [A]: alloc=1 time=0.600\nFloat out(a, b) [A]: alloc=2 time=0.020\n");
    ck_assert_double_eq(grand_total(load_file(scratch_file("build", NULL)), "alloc"), 6);
}

TEST(a_cut_line_is_left_out)
{
    const Profile *profile = load_text("Parser [A]: alloc=1 time=0.500\nTidy [A]: alloc=2 time=1");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "alloc"), 1);
    ck_assert(!load_text("Parser [A]: alloc=1 time=0.500")->incomplete);
}

TEST(a_phase_without_its_costs_is_refused)
{
    assert_contains(refusal_of("[{\"phaseAlloc\": 1}]"), "test:1: a phase lacks");
}

TEST(a_phase_inside_another_counts_once)
{
    const Profile *profile = load_text("systool:cpp: alloc=3 time=0.100\n"
                                       "Chasing dependencies: alloc=10 time=1.000\n"
                                       "CorePrep [expr]: alloc=20 time=0.100\n"
                                       "GHC.StgToByteCode [Ghci1]: alloc=30 time=0.100\n"
                                       "systool:linker: alloc=5 time=0.100\n"
                                       "systool:as: alloc=7 time=0.100\n"
                                       "Renamer/typechecker [A]: alloc=100 time=1.000\n"
                                       "systool:linker: alloc=9 time=0.100\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"),
                     "A;Renamer/typechecker 45\nA;Renamer/typechecker;CorePrep 20\n"
                     "A;Renamer/typechecker;GHC.StgToByteCode 30\n"
                     "A;Renamer/typechecker;systool:linker 5\nChasing dependencies 7\n"
                     "Chasing dependencies;systool:cpp 3\nsystool:as 7\nsystool:linker 9\n");
    ck_assert_double_eq(grand_total(profile, "time"), 2.2e6);
}

TEST(a_splice_waits_for_a_typechecker_of_its_own_package)
{
    const Profile *profile = load_text("oven> CorePrep [expr]: alloc=20 time=0.100\n"
                                       "clay> Renamer/typechecker [B]: alloc=50 time=1.000\n"
                                       "oven> Renamer/typechecker [A]: alloc=30 time=1.000\n"
                                       "clay> Simplify [expr]: alloc=4 time=0.100\n");
    ck_assert_str_eq(label_totals_of(profile, "thread", "alloc"), "clay 54\noven 30\n");
}
