#include "support/shell.h"

/* A second of `warm` and then `work`, on a clock that starts at `origin` seconds. */
static void write_trace(const char *name, int origin, double work_seconds)
{
    scratch_file(name, keep_string(string_format(
                           "[{\"ph\":\"X\",\"name\":\"warm\",\"ts\":%d000000,\"dur\":1e6},"
                           "{\"ph\":\"X\",\"name\":\"work\",\"ts\":%d000000,\"dur\":%g}]",
                           origin, origin + 1, work_seconds * 1e6)));
}

TEST(a_range_counts_from_the_start_of_each_side)
{
    write_trace("old.json", 500, 2);
    write_trace("new.json", 70, 3);
    ck_assert_str_eq(
        output_of("flametop --base $T/old.json $T/new.json --range 1: --export folded"),
        "work 2000000000 3000000000\n");
    ck_assert_str_eq(
        output_of("flametop --base $T/old.json $T/new.json --range 0.5:3.5 --export folded | sort"),
        "warm 500000000 500000000\nwork 2000000000 2500000000\n");
}

TEST(a_time_may_have_a_unit)
{
    write_trace("new.json", 70, 300);
    ck_assert_str_eq(output_of("flametop $T/new.json --range 750ms:2m --export folded | sort"),
                     "warm 250000000\nwork 119000000000\n");
}

TEST(the_gate_judges_only_the_range)
{
    write_trace("old.json", 500, 2);
    write_trace("new.json", 70, 3);
    const char *gate = "flametop --base $T/old.json $T/new.json --fail-above 40";
    ck_assert_int_eq(shell(gate).status, 0);
    const Outcome ranged = shell(keep_string(string_format("%s --range 1:", gate)));
    ck_assert_int_eq(ranged.status, 3);
    assert_contains(ranged.err, "+50.0%");
}

TEST(the_gate_does_not_pass_a_slower_run_whose_end_the_range_cuts_off)
{
    write_trace("old.json", 500, 2);
    write_trace("new.json", 70, 3);
    const Outcome cut = shell("flametop --base $T/old.json $T/new.json --fail-above 5 --range 1:3");
    ck_assert_int_eq(cut.status, 1);
    assert_contains(cut.err, "leave the end open");
    ck_assert_int_eq(
        shell("flametop --base $T/old.json $T/old.json --fail-above 5 --range 1:2").status, 0);
}

TEST(a_base_without_times_takes_no_range)
{
    write_trace("new.json", 70, 3);
    output_of("flametop $T/new.json -o $T/old.pb.gz");
    const Outcome outcome = shell("flametop --base $T/old.pb.gz $T/new.json --range 1:");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "the base has no times");
}

static void write_heap(const char *name, int bytes_at_one_second)
{
    scratch_file(name, keep_string(string_format(
                           "JOB \"x\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
                           "BEGIN_SAMPLE 0\ncache\t9000\nEND_SAMPLE 0\n"
                           "BEGIN_SAMPLE 1\ncache\t%d\nEND_SAMPLE 1\n"
                           "BEGIN_SAMPLE 2\ncache\t8\nEND_SAMPLE 2\n",
                           bytes_at_one_second)));
}

TEST(a_range_of_two_heaps_takes_the_same_time_of_each)
{
    write_heap("old.hp", 100);
    write_heap("new.hp", 300);
    ck_assert_str_eq(output_of("flametop --base $T/old.hp $T/new.hp --range 1:2 --metric peak "
                               "--export folded"),
                     "cache 100 300\n");
}
