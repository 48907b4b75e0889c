#include "model/combine/compare.h"
#include "support/screen.h"

static App *open_comparison(void)
{
    Profile *after = sketch("x", "steps", "main;grows=60\nmain;steady=20\nmain;fresh=20");
    const Profile *before = sketch("x", "steps", "main;grows=20\nmain;steady=20\nmain;vanishes=10");
    ck_assert(profile_compare(after, before, &(Error){0}));
    return screen_of(after, "");
}

TEST(the_table_opens_on_the_largest_changes_and_marks_new_and_gone)
{
    App *app = open_comparison();
    assert_shows(app, "[steps 100 x2.0]");
    assert_cursor(app, "grows");
    assert_contains(row_with(app, "grows"), "20 60 +40 x3.0");
    assert_contains(row_with(app, "fresh"), "0 20 +20 new");
    assert_contains(row_with(app, "vanishes"), "10 0 -10 gone");
}

TEST(percent_switches_to_the_change_in_share)
{
    App *app = open_comparison();
    press(app, "%");
    assert_contains(row_with(app, "steady"), "40.0% 20.0% -20.0pt");
    press(app, "1");
    assert_shows(app, "|-steady");
    press(app, "%");
    assert_shows(app, "|steady");
}

TEST(frames_show_their_change_in_colour_and_with_a_sign)
{
    App *app = open_comparison();
    press(app, "G1g");
    ck_assert_int_eq(cell_at(app, "|+grows")->style.swatch, palette_change(20, 60));
    ck_assert_int_eq(cell_at(app, "|steady")->style.swatch, SWATCH_NEUTRAL);
    ck_assert_int_eq(cell_at(app, "|-van")->style.swatch, palette_change(10, 0));
    press(app, "3");
    assert_shows(app, "|+grows");
}

TEST(vanished_code_can_be_reached)
{
    App *app = open_comparison();
    press(app, "1gjlll");
    assert_cursor(app, "vanishes");
    assert_shows(app, "steps 10 -> 0 gone");
    press(app, "3k");
    assert_cursor(app, "main");
}

TEST(a_thread_that_only_the_base_has_is_listed_with_its_own_figures)
{
    App *app = screen_run("--base data/v8-cpuprofile/workers data/v8-cpuprofile/routes.cpuprofile");
    press(app, "t");
    assert_contains(row_with(app, "thread-3"), "only in the base");
}

TEST(threads_of_two_runs_share_a_row_though_their_ids_differ)
{
    App *app = screen_run("--base data/perf-script/before.txt.gz data/perf-script/after.txt.gz");
    press(app, "1Tg");
    assert_cursor(app, "orders 4440");
    assert_shows(app, "612 ms -> 1.34 s");
}

TEST(a_header_in_another_build_directory_is_the_same_header)
{
    static const char trace[] = "[{\"ph\":\"X\",\"ts\":0,\"dur\":%d,\"name\":\"Source\","
                                "\"args\":{\"detail\":\"/ci/%d/app/x.h\"}}]";
    const char *before = scratch_file("before", keep_string(string_format(trace, 1, 1)));
    const char *after = scratch_file("after", keep_string(string_format(trace, 3, 2)));
    App *app = screen_run(keep_string(string_format("--base %s %s", before, after)));
    assert_contains(row_with(app, "x.h"), "x3.0");
    assert_hides(app, "gone");
}
