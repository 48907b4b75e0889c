#include "support/fixture.h"

TEST(only_the_latest_entry_of_an_output_counts)
{
    const Profile *profile = load_file("data/ninja-log/rebuilt.ninja_log");
    ck_assert_double_eq(grand_total(profile, "time"), 1079e6);
    ck_assert_double_eq(self_of(profile, "rotate.o", "time"), 371e6);
    ck_assert_double_eq(self_of(profile, "area.o", "time"), 82e6);
}

TEST(a_command_with_two_outputs_counts_once)
{
    const Profile *profile =
        load_text("# ninja log v7\n0\t5\t1\tgen/a b.c\tf1\n0\t5\t1\tgen/a.h\tf1\n"
                  "0\t5\t1\tb.o\tf2\n5\t6\t1\tapp\tf3\n");
    ck_assert_str_eq(stacks_of(profile, "time"), "app 1000000\nb.o 5000000\ngen/a b.c 5000000\n");
    ck_assert_uint_eq(thread_count(profile), 2);
}

TEST(cut_and_damaged_entries_are_reported)
{
    ck_assert(load_text("# ninja log v5\n0\t5\t1\ta.o\tf1\n5\t9\t1\tb")->incomplete);
    ck_assert_str_eq(refusal_of("# ninja log v5\n7\t5\t1\ta.o\tf1\n"),
                     "test:2: a command ends before it starts");
}
