#include "support/fixture.h"
#include "tui/widgets/grid.h"

static const char *drawn(void (*write)(Canvas *, Style, Text), int width, const char *text)
{
    Grid grid = {0};
    Canvas canvas = grid_reset(&grid, width, 1);
    write(&canvas, STYLE(PLAIN), text_of(text));
    Buffer row = {0};
    grid_row_text(&grid, 0, false, &row);
    grid_free(&grid);
    buffer_string(&row);
    return keep_string(row.at);
}

TEST(text_is_cut_between_characters_whatever_their_width)
{
    ck_assert_str_eq(drawn(canvas_write, 4, "abcde"), "abc…");
    ck_assert_str_eq(drawn(canvas_write, 5, "日本語"), "日本…");
    ck_assert_str_eq(drawn(canvas_write, 4, "日本語"), "日 …");
    ck_assert_str_eq(drawn(canvas_write, 2, "e\u0301e\u0301"), "e\u0301e\u0301");
}

TEST(a_path_keeps_its_end)
{
    ck_assert_str_eq(drawn(canvas_write_tail, 5, "src/a.c"), "…/a.c");
    ck_assert_str_eq(drawn(canvas_write_tail, 6, "日本語.c"), "…語.c");
}

TEST(control_characters_never_reach_a_cell)
{
    ck_assert_str_eq(drawn(canvas_write, 9, "a\033[2J\xc2\x9b\xff"), "a\ufffd[2J\ufffd\ufffd");
}
