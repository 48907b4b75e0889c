#include "support/screen.h"
#include "tui/widgets/columns.h"

static const char *const samples[] = {
    "data/pprof/heap.pb.gz", "data/ghc-prof/demo-detailed.prof", "data/trace-event/geometry",
    "data/jfr/ledger.jfr", "data/perf-script/after.txt.gz --base data/perf-script/before.txt.gz"};

TEST_EACH(names_get_half_the_screen_and_a_quarter_of_a_printed_line, COUNT_OF(samples))
{
    Session *session = &screen_run(samples[_i])->session;
    Columns columns = {0};
    for (int width = 60; width <= 200; width++) {
        columns_plan(&columns, session, width);
        ck_assert_int_le(columns.names_x, width / 2);
        session->print.width = width;
        columns_plan(&columns, session, UNLIMITED_WIDTH);
        ck_assert_int_le(columns.names_x, width - width / 4);
    }
    columns_free(&columns);
}

TEST(samples_go_before_any_other_column)
{
    App *app = screen_of(sketch("x", "time samples alloc", "a=10 1 5\nb=30 3 5"), "--view top");
    assert_contains(row_with(app, "-"), "alloc");
    ck_assert_int_lt(cell_at(app, "alloc -") - cell_at(app, "time -"), 40);
    assert_hides(app, "samples -");
    app_draw(app, 240, 24);
    assert_shows(app, "samples -");
}

TEST(bars_follow_the_sorted_column)
{
    App *app = screen_of(sketch("x", "time", "main;work=10"), "--view top");
    assert_lacks(row_with(app, " main"), "#");
    press(app, "s");
    assert_contains(row_with(app, " main"), "#");
}

TEST(an_event_shows_its_count_and_mean)
{
    App *app = screen_of(load_text("[{\"ph\":\"X\",\"name\":\"parse\",\"ts\":0,\"dur\":20},"
                                   "{\"ph\":\"X\",\"name\":\"parse\",\"ts\":20,\"dur\":50},"
                                   "{\"ph\":\"X\",\"name\":\"link\",\"ts\":70,\"dur\":60}]"),
                         "--view top");
    assert_contains(row_with(app, " parse"), "35.0 us 2");
    assert_shows(app, "calls 2, 35.0 us each");
    press(app, "ss");
    assert_cursor(app, "link");
}
