#include "support/screen.h"

#include <math.h>

static int count_cells(const App *app, int y, Role role)
{
    int count = 0;
    for (int x = 0; x < app->grid.width; x++)
        count += grid_cell(&app->grid, x, y)->style.role == role;
    return count;
}

/* A ladder that is too tall for any screen and has no straight chain, with three heavy leaves. */
static const Profile *tall_profile(void)
{
    Buffer text = {0};
    Buffer stack = {0};
    for (int depth = 0; depth < 40; depth++) {
        buffer_format(&stack, "step%d;", depth);
        buffer_format(&text, "%sside%d %d\n", buffer_string(&stack), depth, 100 - depth);
    }
    for (int i = 1; i <= 3; i++)
        buffer_format(&text, "%sleaf%d %d\n", buffer_string(&stack), i, 400 - 50 * i);
    const Profile *profile = load_bytes(buffer_text(&text));
    ARRAY_FREE(&text);
    ARRAY_FREE(&stack);
    return profile;
}

TEST(a_tall_icicle_leaves_room_for_three_and_one_key_takes_it_back)
{
    App *app = screen_of(tall_profile(), "");
    assert_contains(row_with(app, "leaf1"), "8.5% 350");
    assert_contains(row_with(app, "leaf3"), "from step39");
    press(app, "Z");
    assert_hides(app, "heaviest by");
    press(app, "Z");
    assert_shows(app, "heaviest by self samples");
}

TEST(spare_rows_list_more_with_time_beside_allocation)
{
    App *app = screen_of_example("");
    assert_contains(row_with(app, "heaviest by"), "self time ");
    assert_contains(row_with(app, "heaviest by"), "self alloc ");
    assert_contains(row_with(app, "40.0% scan"), "95.0% copy");
    assert_contains(row_with(app, "35.0% copy"), " 5.0% render");
}

TEST(tab_and_enter_show_the_callers_and_escape_returns_step_by_step)
{
    App *app = screen_of_example("");
    press(app, "<Tab>");
    assert_cursor(app, "scan");
    press(app, "l<Enter>");
    assert_shows(app, "[3 Sandwich]");
    assert_cursor(app, "copy");
    press(app, "<Esc>");
    assert_shows(app, "Enter callers");
    assert_cursor(app, "copy");
    press(app, "<Esc>");
    assert_cursor(app, "main");
    press(app, "<Tab>j*");
    assert_shows(app, ">copy");
    assert_shows(app, "time 25 ns");
}

TEST(the_list_follows_filters_metrics_clicks_and_reloads)
{
    App *app =
        screen_of(sketch("folded", "time alloc", "parse;scan=40 0\nparse=5 0\ncopy=30 9"), "");
    press(app, "<Tab>x");
    assert_cursor(app, "parse");
    press(app, "m");
    assert_cursor(app, "copy");
    press(app, "<Esc>u");
    point_at(app, PRESS_CLICK, " scan");
    assert_cursor(app, "scan");
    screen_reload(app, sketch("folded", "time alloc", "new=90 1\nparse;scan=9 1"));
    assert_cursor(app, "scan");
}

TEST(the_chosen_function_lights_up_in_frames_in_blocks_and_below_the_last_row)
{
    Buffer text = {0};
    buffer_format(&text, "main;wide;copy 200\nmain;wide 100\nmain;other 180\n");
    for (int i = 0; i < 100; i++)
        buffer_format(&text, "main;f%d;deep;copy 1\nmain;f%d 1\n", i, i);
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    ARRAY_FREE(&text);
    press(app, "<Tab>");
    ck_assert_int_eq(cell_at(app, "|copy")->style.role, ROLE_CHOSEN);
    ck_assert_int_eq(cell_at(app, "|other")->style.role, ROLE_FADED);
    /* 100 of 680 samples are in the blocks. */
    ck_assert_int_eq(count_cells(app, 3, ROLE_CHOSEN), lround(80.0 * 100 / 680));

    app = screen_of(tall_profile(), "");
    press(app, "<Tab>");
    const int last_row = (int)(cell_at(app, "- heaviest") - app->grid.cells.at) / 80 - 1;
    ck_assert_int_ge(count_cells(app, last_row, ROLE_CHOSEN), 6);
    ck_assert_int_eq(count_cells(app, last_row - 1, ROLE_CHOSEN), 0);
}

TEST(idle_time_is_mentioned_but_takes_no_row)
{
    Profile *profile = load_text("sleep 90\nmain;work 10\n");
    profile->symbols->functions.at[symbols_named(profile->symbols, text_of("sleep"))].is_idle =
        true;
    App *app = screen_of(profile, "");
    assert_shows(app, "(90.0% is idle)");
    press(app, "<Tab>G");
    assert_cursor(app, "work");
    press(app, "g");
    assert_cursor(app, "work");
}

TEST(so_is_the_cost_of_stacks_that_are_hidden_entirely)
{
    App *app = screen_of(load_text("lib;lib2 70\nmain;work 30\n"), "--hide lib");
    assert_shows(app, "(70.0% is hidden)");
    press(app, "<Tab>");
    assert_cursor(app, "work");
}

TEST(allocation_stands_beside_time_whichever_metric_is_second)
{
    App *app =
        screen_of(sketch("folded", "time other alloc", "main;work=5 1 7"), "--against other");
    assert_contains(row_with(app, "heaviest by"), "self other ");
    press(app, "c");
    assert_contains(row_with(app, "heaviest by"), "self alloc ");
}

TEST_EACH(a_scattered_function_lights_as_many_cells_as_it_is_wide, 10)
{
    Random random = random_seeded(_i);
    Buffer text = {0};
    uint32_t lit = 0;
    uint32_t whole = 0;
    for (int i = 0; i < 20; i++) {
        const uint32_t own = 20 + random_below(&random, 20);
        const uint32_t copied = 3 + random_below(&random, 6);
        buffer_format(&text, "f%d %u\nf%d;g%d;copy %u\n", i, own, i, i, copied);
        lit += copied;
        whole += own + copied;
    }
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    ARRAY_FREE(&text);
    press(app, "<Tab>");
    assert_cursor(app, "copy");
    ck_assert_int_eq(count_cells(app, 3, ROLE_CHOSEN), lround(80.0 * lit / whole));
}

TEST(inverting_shows_the_heaviest_unless_the_selection_is_among_them)
{
    App *app = screen_of(load_text("main;parse;scan 600\nmain;parse 1\nmain;copy 399\n"), "");
    press(app, "ji");
    assert_cursor(app, "scan");
    assert_shows(app, "|copy");
    press(app, "lii");
    assert_cursor(app, "copy");
}
