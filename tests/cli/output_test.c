#include "support/shell.h"

static const char *const onto_inputs[] = {
    "flametop $T/in/a -o $T/in/a",
    "flametop $T/in -o $T/in/../in/a",
    "flametop --base $T/in/a $T/b -o $T/in/a",
    "flametop --base $T/in $T/b -o $T/in/a",
    "flametop $T/b $T/in/a -o $T/in/a",
    "flametop -o $T/in/a < $T/in/a",
    "ln -s $T/in/a $T/link && flametop $T/in/a --json -o $T/link",
    "ln $T/in/a $T/link && flametop $T/link --export svg -o $T/in/a",
};

TEST_EACH(an_input_is_never_replaced, COUNT_OF(onto_inputs))
{
    const char *input = scratch_file("in/a", "main;a 1\n");
    scratch_file("b", "main;b 1\n");
    const Outcome outcome = shell(onto_inputs[_i]);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "never replaces");
    ck_assert_str_eq(file_bytes(input).at, "main;a 1\n");
}

TEST(a_failed_write_leaves_the_old_file_and_nothing_else)
{
    scratch_file("out", "old\n");
    const Outcome outcome = shell("ulimit -f 4; flametop data/ghc-json/* --json -o $T/out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "out: File too large");
    ck_assert_int_eq(shell("flametop data/folded --view timeline -o $T/out").status, 1);
    ck_assert_str_eq(output_of("ls -A $T; cat $T/out"), "out\nold\n");
}

TEST(a_replaced_file_keeps_its_mode_and_its_links)
{
    scratch_file("out", "old\n");
    ck_assert_str_eq(output_of("cd $T; chmod 640 out; ln -s out link; echo 'a;b 1' | "
                               "flametop --export folded -o link; stat -c %a out; cat out"),
                     "640\na;b 1\n");
}

TEST(standard_output_by_another_name_is_added_to)
{
    ck_assert_str_eq(
        output_of("echo old; echo 'a;b 1' | flametop --export folded -o /dev/stdout; echo end"),
        "old\na;b 1\nend\n");
}

static const char *const onto_full_disks[] = {
    "flametop data/folded -o /dev/full", "flametop data/folded --json > /dev/full",
    "flametop data/folded --export pprof > /dev/full", "flametop --help > /dev/full"};

TEST_EACH(a_full_disk_is_a_failure, COUNT_OF(onto_full_disks))
{
    const Outcome outcome = shell(onto_full_disks[_i]);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "No space left on device");
}

TEST(a_reader_that_leaves_early_is_no_failure)
{
    const Outcome outcome =
        shell("seq -f 'main;f%g 1' 20000 | { flametop --json; echo $? >&2; } | head -c 1");
    ck_assert_str_eq(outcome.err, "0\n");
}

TEST(text_is_not_written_under_the_name_of_another_format)
{
    const Outcome outcome = shell("flametop data/folded -o $T/x.html");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "writes no .html files; end the name in .folded, ");
    ck_assert_str_eq(output_of("ls $T"), "");
    assert_contains(shell("flametop data/folded -o $T/x.SVG; cat $T/x.SVG").out, "<svg");
}
