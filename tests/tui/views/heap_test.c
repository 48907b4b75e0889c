#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "support/heaps.h"
#include "support/screen.h"
#include "support/shell.h"

#define GATEWAY "data/heaptrack/gateway.heaptrack.zst"

/* `a` gains 10 KiB a second until it is freed at 20 s, `b` has 1 MiB for the second after 2 s, and
 * `c` always has 20 KiB. */
static const Profile *leak(double kib_a_second)
{
    Censuses censuses = {0};
    for (uint32_t second = 0; second + 1 < CENSUS_COUNT; second++) {
        censuses.bytes[second][0] = second <= 20 ? second * kib_a_second * 1024 : 0;
        censuses.bytes[second][1] = second == 2 ? 1 << 20 : 0;
        censuses.bytes[second][2] = 20 << 10;
    }
    return load_text(hp_of(&censuses));
}

TEST(a_heap_opens_at_the_top_of_what_grows)
{
    App *app = screen_of(leak(10), "");
    assert_shows(app, "[6 Heap]");
    assert_shows(app, "220 KiB at 20.0 s");
    assert_shows(app, "highest 1.04 MiB at 2.0 s");
    assert_contains(row_with(app, "growing"), "200 KiB 200 KiB +200 KiB growing a");
    assert_cursor(app, "a");
}

TEST(what_is_freed_before_a_leak_begins_only_grew_and_comes_after_it)
{
    Censuses censuses = {0};
    for (uint32_t second = 0; second + 1 < CENSUS_COUNT; second++) {
        censuses.bytes[second][0] = second <= 10 ? second << 16 : 0;
        censuses.bytes[second][1] = second > 10 ? (second - 10) << 14 : 0;
    }
    App *app = screen_of(load_text(hp_of(&censuses)), "");
    assert_cursor(app, "b");
    assert_contains(row_with(app, "growing"), "growing b");
    assert_contains(row_with(app, "grew"), "+640 KiB grew a");
}

TEST(a_profile_with_time_opens_as_ever_and_one_without_a_heap_says_so)
{
    assert_shows(screen_run("data/ghc-eventlog/heap.eventlog.gz"), "[1 Flame]");
    App *app = screen_of_example("");
    press(app, "6hjB[<Enter>");
    assert_shows(app, "no heap over time");
    assert_contains(shell("flametop --view heap --print data/folded/*").err, "no heap over time");
}

TEST(the_cursor_visits_every_snapshot_and_stops_at_the_ends)
{
    App *app = screen_of(leak(10), "");
    for (int second = 19; second >= -1; second--) {
        press(app, "h");
        assert_shows(app, keep_string(string_format("B at %d.0 s -", MAX(second, 0))));
    }
    press(app, "j*");
    assert_shows(app, "- 1.04 MiB at 2.0 s");
    press(app, "++llllllllllllllllllllllll");
    assert_shows(app, " at 23.00 s -");
}

TEST(a_moment_sets_the_other_views_until_it_is_undone)
{
    App *app = screen_of(leak(10), "");
    press(app, "hh<Enter>");
    assert_shows(app, "[1 Flame]");
    assert_shows(app, "time at 18.0 s");
    assert_shows(app, "[live 200 KiB]");
    assert_hides(app, "removed");
    press(app, "u");
    assert_shows(app, "peak 1.04 MiB");
}

TEST(a_range_has_its_own_mean_and_peak)
{
    App *app = screen_of(leak(10), "");
    press(app, "]hhhh[");
    assert_shows(app, "time 16.0 s to 20.0 s");
    assert_contains(screen_row(app, 0), "peak 220 KiB");
    assert_contains(screen_row(app, 0), "[live 195 KiB]");
}

TEST(two_moments_are_compared_in_the_table_and_as_stacks)
{
    App *app = screen_of(leak(10), "");
    press(app, "j*Bll");
    assert_shows(app, "-0.98 MiB since 2.0 s");
    assert_contains(row_with(app, "growing"), "+20.0 KiB growing a");
    assert_shows(app, "-1.00 MiB");
    press(app, "<Enter>");
    assert_shows(app, "2.0 s to 4.0 s, only what grew");
    assert_shows(app, "[live 20.0 KiB]");
}

TEST(filters_reshape_the_bands)
{
    App *app = screen_of(leak(10), "");
    press(app, "x");
    assert_contains(row_with(app, "growing"), "growing main");
    press(app, "d");
    assert_shows(app, "That would leave nothing");
    press(app, "ugd");
    assert_hides(app, "growing");
}

TEST(a_click_moves_the_cursor_in_time)
{
    App *app = screen_of(leak(10), "");
    point_at(app, PRESS_CLICK, "////");
    assert_shows(app, "- 1.04 MiB at 2.0 s");
}

TEST(a_base_is_drawn_as_a_line_and_each_peak_is_compared)
{
    Profile *fixed = keep_profile(profile_copy(leak(1)));
    ck_assert(profile_compare(fixed, leak(10), NULL));
    App *app = screen_of(fixed, "--view heap");
    assert_shows(app, "dashes: the base");
    assert_contains(row_with(app, "growing"), "20.0 KiB -180 KiB +20.0 KiB growing a");
}

TEST(the_reports_say_what_grows)
{
    assert_contains(shell("flametop --print " GATEWAY).out, "\ngrowing: open_session +1.5");
    assert_contains(shell("flametop --print --view heap " GATEWAY).out, "growing  open_session");
    assert_contains(shell("flametop --json " GATEWAY).out,
                    "\"growing\": [{\"name\": \"open_session\"");
}

TEST(what_massif_cannot_name_comes_last)
{
    App *app = screen_of(
        load_text("desc: (none)\ncmd: app\ntime_unit: i\n"
                  "snapshot=0\ntime=0\nmem_heap_B=9000\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_"
                  "tree=empty\n"
                  "snapshot=1\ntime=10\nmem_heap_B=9000\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_"
                  "tree=peak\n"
                  "n2: 9000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
                  " n0: 8000 0x1: load (a.c:3)\n n0: 1000 0x2: keep (a.c:9)\n"),
        "");
    assert_shows(app, "[no detail]");
    assert_cursor(app, "load");
}

TEST(a_range_of_massif_is_in_its_own_clock)
{
    const char *text =
        shell("flametop --print --view heap --range 0:2500000 data/massif/orders.massif").out;
    assert_contains(text, "time 0 to 2500000 instructions");
    assert_contains(text, "M instr");
}

TEST_EACH(any_keys_work_at_any_size, 12)
{
    static const char keys[] = "hhlljk+-0HL*[]=B6666uuxdfbTmo\n\x1b";
    Random random = random_seeded(_i);
    const Censuses censuses = random_censuses(&random);
    App *app = screen_of(load_text(hp_of(&censuses)), "");
    for (int i = 0; i < 150; i++) {
        app_draw(app, 1 + (int)random_below(&random, 100), 1 + (int)random_below(&random, 30));
        app_handle(app, (Event){.key = keys[random_below(&random, sizeof keys - 1)]});
    }
    app_draw(app, 80, 24);
    press(app, "6");
    assert_shows(app, "held by");
}

TEST(the_view_is_written_as_text_and_stays_as_it_was)
{
    App *app = screen_of(leak(10), "");
    press(app, "hhBhj");
    const char *before = screen_text(app);
    const char *path = scratch_file("view.txt", NULL);
    press(app, keep_string(string_format("w%s<Enter><Ctrl-L>", path)));
    assert_contains(file_bytes(path).at, "-10.0 KiB since 18.0 s");
    ck_assert_str_eq(screen_text(app), before);
}

TEST(a_range_leaves_out_the_metrics_that_have_no_times)
{
    App *app = screen_run("--metric leaked --view heap " GATEWAY);
    assert_shows(app, "[leaked");
    press(app, "]2");
    for (int turn = 0; turn < 5; turn++) {
        assert_hides(app, "leaked");
        press(app, "m");
    }
    press(app, "uM");
    assert_shows(app, "leaked");

    assert_lacks(output_of("flametop --range 0: --view top --width 200 " GATEWAY), "leaked");
    const char *report = output_of("flametop --range 0: --json " GATEWAY);
    assert_contains(report, "\"total\": {\"alloc\": ");
    assert_lacks(report, "leaked");
    const char *exported =
        output_of("flametop --range 0: --export pprof " GATEWAY " | flametop --json");
    assert_contains(exported, "\"alloc\"");
    assert_lacks(exported, "leaked");
    assert_contains(shell("flametop --range 0: --metric leaked " GATEWAY).err, "has no times");
}
