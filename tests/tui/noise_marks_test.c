#include "model/combine/compare.h"
#include "support/pty.h"
#include "support/screen.h"

#define LIBC "|/usr/lib/libc.so.6"

/* `busy` changes most, but by no more than its samples' error. */
static App *open_sampled_comparison(const char *options)
{
    Profile *after =
        sketch("x", "time samples",
               "main;busy=10400 1040\nmain;check;malloc" LIBC "=300 30\nmain;once=10 1");
    const Profile *before = sketch("x", "time samples", "main;busy=10000 1000\nmain;check=10 1");
    ck_assert(profile_compare(after, before, NULL));
    return screen_of(after, options);
}

TEST(top_has_the_cause_first_and_noise_last)
{
    App *app = open_sampled_comparison("");
    assert_cursor(app, "check");
    assert_contains(row_with(app, "check"), "+290 ns");
    press(app, "j");
    assert_cursor(app, "malloc");
    assert_contains(row_with(app, "malloc"), "new");
    assert_contains(row_with(app, "busy"), "+400 ns noise");
    assert_contains(row_with(app, "once"), "+10 ns noise");
    assert_shows(app, "+7.0% (noise)");
}

TEST(noise_is_grey_in_the_icicle_and_the_cause_is_named)
{
    App *app = open_sampled_comparison("--view flame");
    assert_hides(app, "+busy");
    ck_assert_int_eq(cell_at(app, "busy")->style.swatch, SWATCH_NEUTRAL);
    assert_shows(app, "cause: +290 ns check");
}

TEST(the_tree_sorts_noise_last_and_the_sandwich_opens_on_the_cause)
{
    App *app = open_sampled_comparison("--view tree");
    ck_assert_ptr_nonnull(strstr(strstr(screen_text(app), "check"), "busy"));
    assert_cursor(open_sampled_comparison("--view sandwich"), "check");
}

TEST(idle_time_is_the_last_change)
{
    scratch_file("old", "(idle) 9000\nserve 1000\nlog 500\n");
    scratch_file("new", "(idle) 8000\nserve 1900\nlog 200\n");
    assert_lacks(output_of("flametop --base $T/old $T/new --limit 2"), "(idle)");
}

TEST(sums_of_unequal_numbers_of_files_compare_by_share)
{
    scratch_file("old/1", "a 500\nb 500\n");
    scratch_file("old/2", "a 500\nb 500\n");
    scratch_file("new", "a 750\nb 250\n");
    const char *out = output_of("flametop --base $T/old $T/new");
    assert_contains(out, "+25.0pt");
    assert_lacks(out, "-250");
}

TEST(means_come_with_their_spread)
{
    scratch_file("runs/1", "a 900\nb 1100\n");
    scratch_file("runs/2", "a 1000\nb 1000\n");
    scratch_file("runs/3", "a 1100\nb 1500\n");
    const char *out = output_of("flametop --runs $T/runs");
    assert_contains(out, ", 3 runs");
    assert_contains(out, "samples 2200 +-16%");
    assert_contains(out, "1000   +-10%");
}

TEST(a_reread_profile_is_one_more_run_unless_it_is_the_same)
{
    scratch_file("old", "main;a 100\n");
    scratch_file("p", "main;a 100\n");
    Pty *pty = pty_start(120, "cd $T; exec flametop --base old p");
    pty_await(pty, "", "samples 100");
    pty_await(pty, "A", "counted already");
    scratch_file("p", "main;a 200\n");
    pty_await(pty, "A", "2 vs 1 runs");
    pty_await(pty, "A", "counted already");
    scratch_file("p", "main;a 600\n");
    pty_await(pty, "A", "samples 300");
    pty_await(pty, "B", "3 vs 3 runs");
    pty_await(pty, "R", "1 vs 3 runs");
    pty_await(pty, "", "samples 600");
    pty_quit(pty);
}

TEST(the_first_run_after_a_new_base_is_not_averaged_with_it)
{
    scratch_file("p", "main;a 100\n");
    Pty *pty = pty_start(120, "cd $T; exec flametop p");
    pty_await(pty, "", "samples 100");
    pty_await(pty, "B", "This is the base");
    scratch_file("p", "main;a 300\n");
    pty_await(pty, "A", "samples 300");
    scratch_file("p", "main;a 500\n");
    pty_await(pty, "A", "samples 400");
    pty_quit(pty);
}

TEST(another_run_ends_a_time_range)
{
    scratch_file("p", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":2e6}]");
    Pty *pty = pty_start(120, "cd $T; exec flametop p --range 0:1");
    pty_await(pty, "", "time 1.00 s");
    scratch_file("p", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":4e6}]");
    pty_await(pty, "A", "time 3.00 s");
    pty_quit(pty);
}
