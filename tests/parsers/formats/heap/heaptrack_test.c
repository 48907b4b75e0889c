#include "support/heaps.h"

/* Kinds 0 and 1: 16 bytes for `a` through operator new, and 100 for `b`, inlined in main. */
#define PRELUDE                                                                                   \
    "v 10400 3\nX ./app 1\ns 3 app\ns 4 main\ns 1 a\ns 1 b\ns 1b operator new(unsigned long)\n"   \
    "i 10 1 2\ni 20 1 3\ni 30 1 4 0 7 2 0 9\ni 40 1 5\nt 1 0\nt 2 1\nt 4 2\nt 3 0\na 10 3\na 64 " \
    "4\n"
#define END "# strings: 5\n# ips: 4\n"

TEST(a_recording_has_the_figures_of_heaptrack_print)
{
    const Profile *profile = load_file("data/heaptrack/orders.heaptrack.zst");
    ck_assert_double_eq(grand_total(profile, "allocations"), 9103);
    ck_assert_double_eq_tol(grand_total(profile, "peak"), 829150, 5);
    ck_assert_double_eq_tol(grand_total(profile, "leaked"), 720900, 5);
    ck_assert_double_eq(self_of(profile, "shop::print_receipt(unsigned long)", "allocations"), 700);
    ck_assert_double_eq_tol(self_of(profile, "shop::print_receipt(unsigned long)", "peak"), 715780,
                            5);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(the_peak_is_what_was_live_at_the_highest_point)
{
    const Profile *profile = load_text(PRELUDE "+ 0\n+ 0\n- 0\nc a\n+ 1\n- 1\n+ 0\n+ 0\n" END);
    ck_assert_str_eq(stacks_of(profile, "peak"), "main;a 16\nmain;b 100\n");
    ck_assert_str_eq(stacks_of(profile, "leaked"), "main;a 48\n");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "main;a 64\nmain;b 100\n");
    ck_assert_str_eq(stacks_of(profile, "allocations"), "main;a 4\nmain;b 1\n");
    ck_assert(!profile->incomplete);
}

static const char *const early_ends[] = {"", "c 0\n", "c 3\n"};

/* Four changes make five equal parts of the run. `a` holds its block for three, and `b` for one. */
TEST_EACH(a_run_that_ends_before_the_first_timer_has_live_bytes, COUNT_OF(early_ends))
{
    const Profile *profile =
        load_text(keep_string(string_format(PRELUDE "+ 0\n+ 1\n- 1\n- 0\n%s" END, early_ends[_i])));
    ck_assert_str_eq(stacks_of(profile, "live"), "main;a 10\nmain;b 20\n");
    ck_assert_str_eq(stacks_of(profile, "peak"), "main;a 16\nmain;b 100\n");
}

TEST(many_early_changes_make_few_moments_and_keep_their_peak)
{
    enum { BLOCKS = 50000 };
    Buffer text = {0};
    buffer_set(&text, text_of(PRELUDE));
    for (int i = 0; i < 2 * BLOCKS; i++)
        buffer_append(&text, text_of(i < BLOCKS ? "+ 1\n" : "- 1\n"));
    buffer_append(&text, text_of("c 9\n" END));
    const Profile *profile = load_text(buffer_string(&text));
    ARRAY_FREE(&text);
    ck_assert_double_eq(grand_total(profile, "peak"), BLOCKS * 100);
    ck_assert_double_eq_tol(grand_total(profile, "live"), BLOCKS * 50, BLOCKS);
    ck_assert_uint_lt(profile->heaps.at[0].moments.count, 2000);
}

TEST(a_file_without_its_last_lines_is_incomplete)
{
    const Profile *profile = load_text(PRELUDE "+ 0\n+ 1");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "alloc"), 16);
}

TEST(damage_is_refused_with_its_line)
{
    assert_contains(refusal_of(PRELUDE "t 1 5\n"), "test:18: 5 refers to nothing");
    assert_contains(refusal_of(PRELUDE "a zz\n"), "test:18: this 'a' line is damaged");
    assert_contains(refusal_of(PRELUDE "- 0\n"), "test:18: memory is freed that was not");
}

/* `grow` is seen first in a header, and then in its own file, where `add` is inlined into it. */
TEST(every_frame_has_its_line_and_a_header_does_not_split_a_function)
{
    const Profile *profile = load_text(
        "v 10400 3\nX ./app 1\ns 3 app\ns 4 main\ns 4 grow\ns 3 add\ns 5 app.c\ns 6 list.h\n"
        "i 10 1 2 5 14\ni 20 1 3 6 7\ni 30 1 4 6 3 3 5 9\n"
        "t 1 0\nt 2 1\nt 3 1\na 10 2\na 20 3\n+ 0\n+ 1\nc 19\n" END);
    ck_assert_str_eq(stacks_of(profile, "alloc"), "main;grow 16\nmain;grow;add 32\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "grow")).at, "app.c");
    ck_assert_str_eq(lines_of(profile, "main", "alloc"), "20 0 48\n");
    assert_contains(lines_of(profile, "grow", "peak"), "9 0 32\n");
    assert_contains(lines_of(profile, "grow", "peak"), "list.h:7 16 16\n");
    ck_assert_uint_ne(ARRAY_LAST(&profile->locations.all).inlined_into, NO_LOCATION);

    const Recording recording = profile->recordings.at[0];
    ck_assert_str_eq(profile_text(profile, recording.command).at, "./app 1");
    ck_assert_str_eq(profile_text(profile, recording.profiler).at, "heaptrack 1.4.0");
    ck_assert_double_eq(recording.duration, 25e6);
}

TEST(static_functions_of_one_name_in_two_files_are_two)
{
    const Profile *profile =
        load_text("v 10400 3\nX ./app\ns 3 app\ns 4 grow\ns 3 a.c\ns 3 b.c\ni 10 1 2 3 5\n"
                  "i 20 1 2 4 5\nt 1 0\nt 2 0\na 10 1\na 20 2\n+ 0\n+ 1\n" END);
    ck_assert_str_eq(stacks_of(profile, "alloc"), "grow (a.c:5) 16\ngrow (b.c:5) 32\n");
}

TEST(a_stack_far_deeper_than_heaptrack_records_is_refused)
{
    Buffer text = {0};
    buffer_set(&text, text_of(PRELUDE));
    for (unsigned caller = 4; caller < 2000; caller++)
        buffer_format(&text, "t 1 %x\n", caller);
    buffer_format(&text, "a 10 %x\n", 2000U);
    assert_contains(refusal_of(buffer_string(&text)), "deeper than the limit of 1024");
    ARRAY_FREE(&text);
}

TEST(a_spike_between_time_stamps_is_a_peak_but_no_part_of_the_mean)
{
    const Profile *profile =
        load_text("v 10400 3\nX kiln\ns 1 f\ns 1 g\ni 10 0 1\ni 20 0 2\n"
                  "t 1 0\nt 2 0\na 10 1\na 100 2\n"
                  "+ 0\n+ 1\n+ 1\n- 1\n- 1\nc 3e8\n+ 0\n+ 1\n- 1\nc 7d0\nc bb8\n"
                  "# strings: 2\n");
    ck_assert_str_eq(stacks_of(profile, "peak"), "f 16\ng 512\n");
    const CallTree *later = tree_of_range(profile, 1, 3, false);
    ck_assert_str_eq(stacks_of_tree(later, metric_of(profile, "peak")), "f 32\ng 256\n");
    ck_assert_str_eq(stacks_of_tree(later, metric_of(profile, "live")), "f 24\n");
}

/* Kind n has n bytes. Most lines take a short cut, which must leave other spellings alone. */
TEST_EACH(a_kind_is_found_however_its_number_is_spelled, 8)
{
    enum { KINDS = 5000 };
    Random random = random_seeded(_i);
    Buffer text = {0};
    buffer_append(&text, text_of("v 10400 3\nX kiln\ns 1 f\ni 10 0 1\nt 1 0\n"));
    for (unsigned kind = 0; kind < KINDS; kind++)
        buffer_format(&text, "a %x 1\n", kind);
    double bytes = 0;
    for (int i = 0; i < 200; i++) {
        const unsigned kind = random_below(&random, KINDS);
        const int width = (int)random_below(&random, 10);
        buffer_format(&text, i % 7 ? "+ %0*x\n" : "+ %0*X \n", width, kind);
        bytes += kind;
    }
    ck_assert_double_eq(grand_total(load_text(buffer_string(&text)), "alloc"), bytes);
    buffer_append(&text, text_of("+ g\n"));
    assert_contains(refusal_of(buffer_string(&text)), "test:5206: this '+' line is damaged");
    ARRAY_FREE(&text);
}
