#include "support/fixture.h"

#include "model/combine/merge.h"

#define BYTES(literal) ((Text){literal, sizeof(literal) - 1})

TEST(figures_are_those_of_pstats)
{
    const Profile *profile = load_file("data/pstats/anagrams.pstats");
    ck_assert_str_eq(profile->format, "pstats");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "calls"), 9948031);
    ck_assert_double_eq_tol(grand_total(profile, "time"), 2465e6, 0.5e6);
    ck_assert_double_eq_tol(self_of(profile, "merge", "time"), 1226e6, 0.5e6);
    ck_assert_double_eq_tol(total_of(profile, "merge_sort", "time"), 1795e6, 0.5e6);
    ck_assert_double_eq(self_of(profile, "merge_sort", "calls"), 299999);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "merge")), 23);
    assert_contains(stacks_of(profile, "time"), ";main;merge_sort;merge 1226");
}

/* Python 2's encoding, and the `profile` module's bare counts: f at line 1 calls f at line 9. */
TEST(namesakes_stay_apart_in_an_old_file)
{
    const Profile *profile = load_bytes(BYTES("{(\3\0\0\0t\4\0\0\0m.pyi\1\0\0\0t\1\0\0\0f"
                                              "(\5\0\0\0i\1\0\0\0i\1\0\0\0f\0011f\0013{0"
                                              "(\3\0\0\0R\0\0\0\0i\11\0\0\0R\1\0\0\0"
                                              "(\5\0\0\0i\1\0\0\0l\2\0\0\0\1\0\1\0f\0012f\0012"
                                              "{(\3\0\0\0R\0\0\0\0i\1\0\0\0R\1\0\0\0i\7\0\0\0"
                                              "00"));
    ck_assert_str_eq(stacks_of(profile, "time"),
                     "f (m.py:1:0) 1000000000\nf (m.py:1:0);f (m.py:9:0) 2000000000\n");
    ck_assert_str_eq(stacks_of(profile, "calls"),
                     "f (m.py:1:0) 1\nf (m.py:1:0);f (m.py:9:0) 32769\n");
    ck_assert_double_eq(matrix_get(&profile->graph.edge_costs, 0, metric_of(profile, "time")), 2e9);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_file_that_is_cut_short_opens_with_its_whole_entries)
{
    const Text bytes = file_bytes("data/pstats/anagrams.pstats");
    ck_assert(load_bytes(text_first(bytes, bytes.length / 2))->incomplete);
}

TEST(a_reference_to_nothing_is_refused)
{
    assert_contains(refusal_of_bytes(BYTES("{)\3z\1mr\11\0\0\0z\1f")), "a reference");
}

#define ENTRY(line) ")\3z\1mi" line "\0\0\0z\1f)\5i\1\0\0\0i" line "\0\0\0f\0011f\0011{0"

TEST(namesakes_sum_by_line_in_whatever_order_they_come)
{
    const Text runs[] = {BYTES("{" ENTRY("\1") ENTRY("\2") ENTRY("\4") "0"),
                         BYTES("{" ENTRY("\4") ENTRY("\1") ENTRY("\2") "0")};
    Profile *sum = load_bytes(runs[0]);
    Merger *merger = merger_new(sum);
    ck_assert(merger_add(merger, load_bytes(runs[1]), &(Error){0}));
    merger_free(merger);
    ck_assert_str_eq(stacks_of(sum, "calls"), "f (m:1:0) 2\nf (m:2:0) 4\nf (m:4:0) 8\n");
}

#define INT(byte) "i" byte "\0\0\0"
#define KEY(line, name) ")\3z\1m" INT(line) "z\1" name

/* f calls g from its lines 2 and 3; g runs at its lines 7 and 8. A sample is a second. */
TEST(a_sampled_file_has_running_lines_and_no_calls)
{
    /* clang-format off */
    const Profile *profile = load_bytes(BYTES(
        "{" KEY("\7", "g") ")\5" INT("\3") INT("\3") INT("\3") INT("\3")
            "{" KEY("\2", "f") INT("\1") KEY("\3", "f") INT("\2") "0"
        KEY("\10", "g") ")\5" INT("\4") INT("\4") INT("\4") INT("\4") "{" KEY("\3", "f") INT("\4") "0"
        KEY("\2", "f") ")\5" INT("\1") INT("\2") INT("\1") INT("\2") "{0"
        KEY("\3", "f") ")\5" INT("\0") INT("\6") INT("\0") INT("\6") "{0"
        ")\1z\13__sampled__T0"));
    /* clang-format on */
    ck_assert_str_eq(stacks_of(profile, "time"), "f 1000000000\nf;g 7000000000\n");
    ck_assert_str_eq(lines_of(profile, "f", "time"), "2 1000000000 2000000000\n3 0 6000000000\n");
    ck_assert_uint_eq(profile->metric_count, 1);
    ck_assert_double_eq(profile->recordings.at[0].interval, 1e9);
}

/* `python -m profile` names its first entry by the script's code, to whose strings others refer. */
TEST(a_code_object_stands_for_its_name)
{
    /* clang-format off */
    const Profile *profile = load_bytes(BYTES(
        "{)\3z\7profile" INT("\0") "c" "11112222333344445555" "s\1\0\0\0?"
            ")\3N>\1\0\0\0T:NN\xfa\1h" ")\0)\0s\0\0\0\0" "z\1m" "z\3topz\1q" "6666" "NN"
        ")\5" INT("\1") INT("\1") INT("\0") INT("\0") "{0"
        ")\3z\1m" INT("\4") "r\0\0\0\0" ")\5" INT("\2") INT("\2") INT("\0") INT("\0") "{00"));
    /* clang-format on */
    ck_assert_str_eq(stacks_of(profile, "calls"), "h 2\ntop 1\n");
}
