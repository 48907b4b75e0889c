/* The jobs that the manual walks through, with its very keys, at 80x24. */
#include "support/screen.h"

TEST(find_the_haskell_function_that_allocates_most_and_its_guilty_caller)
{
    App *app = screen_run("data/ghc-json/demo.prof.json");
    press(app, "2m");
    assert_contains(row_with(app, ">"), "16.8 GiB 83.3%");
    assert_cursor(app, "Buffer.append");
    press(app, "<Enter>");
    assert_contains(row_with(app, "Report.escapeHtml"), "92.2%");
}

TEST(find_what_regressed_between_two_perf_runs)
{
    App *app = screen_run("--base data/perf-script/before.txt.gz data/perf-script/after.txt.gz");
    assert_shows(app, "after.txt.gz vs before.txt.gz");
    assert_cursor(app, "shop::Catalog::find");
    assert_contains(row_with(app, "Catalog::find"), "79.2 ms 760 ms +681 ms x9.6");
    assert_contains(row_with(app, "fraud_score"), "new");
    assert_contains(row_with(app, "legacy_checksum"), "gone");
    press(app, "<Enter>");
    assert_shows(app, "|+shop::price");
}

TEST(find_the_slowest_module_and_phase_of_a_ghc_build)
{
    App *app = screen_run("data/ghc-timings/search");
    assert_cursor(app, "Model");
    assert_shows(app, "time 1.30 s 62.8%");
    press(app, "<Down>");
    assert_cursor(app, "Simplifier");
    assert_shows(app, "time 650 ms");
}

TEST(find_the_costliest_header_of_a_clang_build)
{
    App *app = screen_run("data/trace-event/geometry");
    press(app, "2");
    assert_contains(row_with(app, ">"), "68.8% 333 ms 2");
    assert_cursor(app, "Source ./sine_table.h");
    press(app, "s/^Source<Enter>");
    assert_contains(screen_row(app, 4), "sine_table.h");
    assert_contains(row_with(app, screen_row(app, 5)), "102 ms");
}

TEST(tell_churn_from_retention_in_a_go_heap)
{
    App *app = screen_run("data/pprof/heap.pb.gz");
    press(app, "2c");
    assert_contains(row_with(app, "main.renderResponse"), "0 0% 752 MiB 91.9%");
    assert_contains(screen_row(app, 4), "+91.9% main.renderResponse");
    assert_contains(screen_row(app, 5), "-92.0% main.remember");
}

TEST(find_the_one_busy_worker_of_a_node_program)
{
    App *app = screen_run("data/v8-cpuprofile/workers");
    press(app, "t");
    assert_contains(row_with(app, ">"), "70.5%");
    press(app, "<Enter>2");
    assert_contains(screen_row(app, 2), "thread-3.cpuprofile");
    assert_cursor(app, "countPrimes");
}
