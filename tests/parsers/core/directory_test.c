#include "support/shell.h"

/* Each changes a directory of two runs, of 3 and 4 samples. */
static const struct {
    const char *change;
    double total;
    bool is_incomplete;
} changes[] = {
    {"gzip -k a.folded", 7, false},
    {"cp a.folded a.folded.bak", 7, false},
    {"cp a.folded c.folded", 10, false},
    {"echo 'main;a 5' | gzip > a.folded.gz", 12, false},
    {"flametop . -o all.folded", 7, false},
    {"flametop . --focus a --export folded > part", 7, false},
    {"for i in 1 2 3; do flametop . -o $i.pb.gz; done", 7, false},
    {"flametop . -o all.folded; rm a.folded b.folded", 7, false},
    {"flametop . -o c.folded; touch -d 2020-01-01 c.folded", 14, false},
    {"echo 'main;c 1' > ../c; flametop ../c -o c.folded", 8, false},
    {"mkdir ../more; echo 'main;c 1' > ../more/c; ln -s ../more link", 8, false},
    {"echo 'main;c 1' > ../c; ln -s .. up; ln -s . here", 7, false},
    {"touch .gitkeep notes.txt; echo hello > README", 7, false},
    {"touch c.folded", 7, true},
    {"printf 'main;pa' > c.folded", 7, true},
    {"gzip < a.folded | head -c 12 > c.folded.gz", 7, true},
    {"ln -s missing c.folded", 7, true},
    {"mv a.folded 1.txt; mv b.folded 2.txt; echo Killed > 3.txt", 7, true},
    {"mv a.folded a.txt; mv b.folded b.txt; echo Hello > notes.txt", 7, false},
    {"mv a.folded a.txt; mv b.folded b.txt; touch c.txt", 7, true},
};

TEST_EACH(each_profile_counts_once_and_none_goes_missing_in_silence, COUNT_OF(changes))
{
    scratch_file("runs/a.folded", "main;a 3\n");
    scratch_file("runs/b.folded", "main;b 4\n");
    const char *command = keep_string(string_format("cd $T/runs; %s", changes[_i].change));
    ck_assert_int_eq(shell(command).status, 0);
    const Profile *sum = load_file(scratch_file("runs", NULL));
    ck_assert_msg(grand_total(sum, "samples") == changes[_i].total &&
                      sum->incomplete == changes[_i].is_incomplete,
                  "after %s: %s", command, warnings_of(sum));
}

TEST(the_file_being_written_is_no_empty_profile)
{
    scratch_file("a.folded", "main;a 3\n");
    assert_lacks(shell("flametop $T --export folded > $T/all.folded").err, "incomplete");
}

TEST(a_packed_copy_or_an_export_counts_once_when_all_are_named)
{
    scratch_file("a.folded", "main;a 3\n");
    ck_assert_str_eq(shell("gzip -k $T/a.folded; flametop $T/a.folded -o $T/0.folded; "
                           "flametop $T/* --export folded")
                         .out,
                     "main;a 3\n");
}

TEST(a_merged_file_keeps_the_name_of_its_only_thread)
{
    scratch_file("a", "server 10 1.0: 1 cycles:\n\t1 serve (/bin/app)\n\n");
    scratch_file("b", "client 11 1.0: 2 cycles:\n\t1 ask (/bin/app)\n\n");
    ck_assert_str_eq(shell("flametop $T --thread server --export folded").out, "serve 1\n");
    ck_assert_str_eq(shell("flametop $T --thread ^b --export folded").out, "ask 2\n");
    ck_assert_str_eq(label_totals_of(load_file(scratch_file("", NULL)), "file", "cycles"),
                     "a 1\nb 2\n");
}

TEST(a_heading_names_each_format)
{
    assert_contains(shell("flametop data/perf-script/before.txt.gz data/heaptrack/*").out,
                    "(perf-script + heaptrack)");
}
