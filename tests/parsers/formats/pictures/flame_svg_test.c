#include "support/fixture.h"

TEST(boxes_in_any_order_make_stacks_in_the_unit_of_the_picture)
{
    const Profile *profile = load_file("data/written/flame-svg/kiln.svg");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_str_eq(profile_text(profile, profile->title).at, "Off-CPU time of kiln");
    ck_assert_str_eq(stacks_of(profile, "time"),
                     "main 100000000\nmain;Queue<Pot>::wait 300000000\n"
                     "main;load_glazes 100000000\nmain;load_glazes;read 1500000000\n");
}

TEST(the_lines_of_py_spy_do_not_split_a_function)
{
    const Profile *profile = load_file("data/flame-svg/anagrams.svg");
    ck_assert_double_eq(grand_total(profile, "samples"), 91);
    assert_contains(lines_of(profile, "merge_sort", "samples"), "40 ");
}

static const char *box(const char *tooltip, double left, int top, double width)
{
    return keep_string(string_format(
        "<g><title>%s</title><rect x=\"%g\" y=\"%d\" width=\"%g\" height=\"15\"/></g>\n", tooltip,
        left, top, width));
}

#define PICTURE(...) picture((const char *const[]){__VA_ARGS__, NULL})

static const char *picture(const char *const *parts)
{
    Buffer text = {0};
    buffer_set(&text, text_of("<svg width=\"100\">\n"));
    for (; *parts; parts++)
        buffer_append(&text, text_of(*parts));
    buffer_append(&text, text_of("</svg>\n"));
    buffer_string(&text);
    return keep_string(text.at);
}

TEST_EACH(the_root_decides_which_way_a_single_stack_runs, 2)
{
    const int step = _i ? 16 : -16;
    const Profile *profile = load_text(PICTURE(box("b (4 samples, 100.00%)", 0, 2 * step, 100),
                                               box("a (4 samples, 100.00%)", 0, step, 100),
                                               box("all (4 samples, 100%)", 0, 0, 100)));
    ck_assert_str_eq(stacks_of(profile, "samples"), "a;b 4\n");
}

TEST(boxes_without_width_go_where_there_is_room)
{
    const Profile *profile = load_text(
        PICTURE(box("all (9,000 samples, 100%)", 0, 0, 100), box("a (1 samples, 0.01%)", 0, 16, 0),
                box("b (8,999 samples, 99.99%)", 0, 16, 100), box("c (1 samples, 0.01%)", 0, 32, 0),
                box("c (1 samples, 0.01%)", 0, 32, 0)));
    ck_assert_str_eq(stacks_of(profile, "samples"), "a;c 1\nb 8998\nb;c 1\n");
}

TEST(rounded_children_never_exceed_the_total)
{
    const Profile *profile =
        load_text(PICTURE(box("all (3 ticks, 100%)", 0, 0, 100), box("a (2 ticks, 50%)", 0, 16, 50),
                          box("b (2 ticks, 50%)", 50, 16, 50)));
    ck_assert_str_eq(stacks_of(profile, "ticks"), "a 1.5\nb 1.5\n");
}

TEST(old_tooltips_odd_names_and_links_are_read)
{
    const Profile *profile =
        load_text(PICTURE("<rect x=\"0\" y=\"50\" width=\"100\" height=\"15\" "
                          "onmouseover=\"s('all samples (10 samples, 100%)')\" />\n",
                          box("f(a & b) (in x) (6 samples, 60.00%; +1.00%)", 0, 34, 60),
                          "<a href=\"x\"><title>no figures</title>"
                          "<rect x=\"60\" y=\"34\" width=\"40\" height=\"15\"/></a>"));
    ck_assert_str_eq(stacks_of(profile, "samples"), "f(a & b) (in x) 6\nno figures 4\n");
    assert_contains(warnings_of(profile), "only its widths were read");
}

TEST(a_box_that_stands_on_nothing_is_reported)
{
    const Profile *profile = load_text(PICTURE(box("all (4 samples, 100%)", 0, 0, 100),
                                               box("a (2 samples, 50%)", 0, 16, 50),
                                               box("b (2 samples, 50%)", 50, 32, 50)));
    ck_assert_str_eq(stacks_of(profile, "samples"), "[no stack] 2\na 2\n");
    assert_contains(warnings_of(profile), "no box to stand on");
}

TEST_EACH(an_export_reads_back_whether_inverted_or_not, 20)
{
    Random random = random_seeded(_i);
    /* With small counts, no box is too narrow to draw. */
    Buffer folded = {0};
    for (Text rest = text_of(random_folded(&random)), line; text_take_line(&rest, &line);) {
        const Text stack = text_take_word(&line);
        buffer_format(&folded, "%.*s %u\n", TEXT_ARGS(stack), 1 + random_below(&random, 9));
    }
    const Profile *profile = load_bytes(buffer_text(&folded));
    ARRAY_FREE(&folded);
    const Query query = {.inverted = _i % 2};
    const Profile *again = load_bytes(written(write_svg, tree_of(profile, &query), 0));
    ck_assert_str_eq(again->format, "flame-svg");
    ck_assert_str_eq(stacks_of(again, "samples"), stacks_of(profile, "samples"));
}

TEST(an_export_keeps_more_digits_than_its_tooltips_show)
{
    const Profile *profile = load_text("a;b 12345678\na;c 7654321\n");
    const Profile *again = load_bytes(written(write_svg, tree_of(profile, NULL), 0));
    ck_assert_str_eq(stacks_of(again, "samples"), "a;b 12345678\na;c 7654321\n");
}

TEST(an_export_of_flametop_1_is_measured_by_its_widths)
{
    const Profile *profile =
        load_text(PICTURE(box("all\nwall time 2.00 s", 0, 0, 999),
                          box("f\nsrc/f.c:7\nwall time 1.00 s (50.0%), self 1.00 s", 0, 16, 499),
                          box("+3 too narrow to draw", 500, 16, 499)));
    ck_assert_str_eq(stacks_of(profile, "wall time"), "[no stack] 1000000000\nf 1000000000\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "f")).at, "src/f.c");
}

TEST(the_export_of_a_comparison_is_refused)
{
    const Text svg = written(write_svg, tree_of(load_text("a;b 1 2\na;c 3 1\n"), NULL), 0);
    assert_contains(refusal_of_bytes(svg), "shows a comparison");
}

TEST(pictures_do_not_win_a_directory)
{
    const char *svg = file_bytes("data/written/flame-svg/kiln.svg").at;
    scratch_file("one.svg", svg);
    scratch_file("two.svg", svg);
    scratch_file("logo.svg", "<svg width=\"1\"></svg>\n");
    const Profile *pictures = load_file(scratch_file("", NULL));
    ck_assert_str_eq(pictures->format, "flame-svg");
    ck_assert(!pictures->incomplete);
    scratch_file("run.folded", "a;b 3\n");
    const Profile *profile = load_file(scratch_file("", NULL));
    ck_assert_uint_eq(profile->metric_count, 1);
    ck_assert_str_eq(stacks_of(profile, "samples"), "a;b 3\n");
}
