/* Straight chains in Flame, Sandwich and Tree. */
#include "support/screen.h"
#include "tui/widgets/layout.h"

/* `start0` to `start29` lead to `left` and `right`, and `start7` has a slight side branch. */
static const Profile *started_up(void)
{
    Buffer stack = {0};
    Buffer text = {0};
    for (int depth = 0; depth < 30; depth++) {
        buffer_format(&stack, "start%d;", depth);
        if (depth == 7)
            buffer_format(&text, "%saside 20\n", buffer_string(&stack));
    }
    buffer_format(&text, "%sleft 600\n%sright 380\n", buffer_string(&stack), buffer_string(&stack));
    const Profile *profile = load_bytes(buffer_text(&text));
    ARRAY_FREE(&stack);
    ARRAY_FREE(&text);
    return profile;
}

/* `main`, then the frames this many times over, then `leaf`. */
static App *recursion(const char *frames, int repeats)
{
    Buffer text = {0};
    buffer_format(&text, "main;");
    for (int i = 0; i < repeats; i++)
        buffer_format(&text, "%s;", frames);
    buffer_format(&text, "leaf 1\n");
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    ARRAY_FREE(&text);
    return app;
}

TEST(a_chain_takes_one_row_only_when_the_tree_is_too_tall)
{
    App *app = screen_of(started_up(), "");
    assert_contains(screen_row(app, 2), ">start0 > 28 more > start29.");
    assert_contains(screen_row(app, 3), "|left.");
    assert_cursor(app, "start29");
    app_draw(app, 80, 60);
    assert_hides(app, "28 more");
}

TEST(enter_opens_a_chain_in_place_and_z_opens_all)
{
    App *app = screen_of(started_up(), "");
    press(app, "<Enter>j");
    assert_contains(screen_row(app, 3), ">start1.");
    screen_reload(app, started_up());
    assert_contains(screen_row(app, 3), ">start1.");
    press(app, "<Esc>");
    assert_shows(app, ">start0 > start1 > 27 more > start29");
    press(app, "z");
    assert_contains(screen_row(app, 3), ">start1.");
    press(app, "zj");
    assert_cursor(app, "left");
}

TEST_EACH(a_search_reaches_into_a_chain_and_its_side_branches, 2)
{
    App *app = screen_of(started_up(), _i ? "--view tree" : "");
    press(app, "/start12<Enter>");
    assert_cursor(app, "start12");
    assert_shows(app, _i ? "start0 >> start12 >> start29"
                         : "start0 > 11 more > start12 > 16 more > start29");
    press(app, "<Esc>/aside<Enter>");
    assert_cursor(app, "aside");
    assert_contains(row_with(app, "aside"), "2.0%");
}

TEST(recursion_shows_as_a_count)
{
    assert_shows(recursion("walk", 50), "main > walk x50 > leaf");
    assert_shows(recursion("even;odd", 40), "main > (even > odd) x40 > leaf");
    assert_shows(recursion("eval;eval;a;b;c", 9), "main > (eval > 4 more) x9 > leaf");
}

TEST(a_recursion_that_spends_its_cost_on_the_way_is_one_row_with_all_of_it)
{
    Buffer stack = {0};
    Buffer text = {0};
    for (int depth = 0; depth < 200; depth++) {
        buffer_format(&stack, "%sfact", depth ? ";" : "");
        buffer_format(&text, "%s 1\n", buffer_string(&stack));
    }
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    assert_contains(row_with(app, "fact x200"), "100%");
    press(app, "4");
    assert_contains(row_with(app, "fact x200"), "200 100% 200 100%");
    ARRAY_FREE(&stack);
    ARRAY_FREE(&text);
}

TEST(a_chain_must_be_straight_in_both_metrics_that_are_shown)
{
    Buffer stack = {0};
    for (int depth = 0; depth < 30; depth++)
        buffer_format(&stack, "f%d;", depth);
    const char *lines =
        keep_string(string_format("%send=100 50\nf0;f1;grow=1 50", buffer_string(&stack)));
    ARRAY_FREE(&stack);
    App *app = screen_of(sketch("folded", "time alloc", lines), "");
    assert_shows(app, "f0 > 29 more > end");
    press(app, "c");
    assert_contains(row_with(app, "|grow"), "50.0%");
}

TEST(the_sandwich_keeps_the_direct_caller_apart)
{
    App *app = screen_of(started_up(), "--view sandwich --select left");
    assert_contains(screen_row(app, 3), "|start28 < 27 more < start0.");
    assert_contains(screen_row(app, 4), "|start29.");
    press(app, "kk<Enter>k");
    assert_shows(app, ">start27.");
    assert_shows(app, "|left.");
}

TEST(in_the_tree_right_shows_the_children_and_enter_the_chain)
{
    App *app = screen_of(started_up(), "--view tree");
    assert_contains(row_with(app, "start0 > 28 more > start29"), "98.0%");
    press(app, "l");
    assert_cursor(app, "left");
    press(app, "hh");
    assert_hides(app, "left");
    press(app, "l");
    screen_reload(app, started_up());
    assert_shows(app, "left");
    press(app, "<Enter>jj");
    assert_cursor(app, "start2");
    press(app, "0");
    assert_shows(app, "28 more");
}

TEST_EACH(the_heaviest_path_ends_where_the_cost_divides, 2)
{
    App *app = screen_of(load_text("main;run;a;x 30\nmain;run;b 25\nmain;run;c 25\nmain;run;d 20\n"
                                   "main;run;a;x;y 1\nmain;other 9\n"),
                         _i ? "--view tree" : "");
    press(app, "*");
    assert_cursor(app, "run");
    press(app, "*");
    assert_cursor(app, "x");
}

TEST(narrow_frames_have_no_sums_and_no_stray_letters)
{
    Buffer text = {0};
    for (int i = 0; i < 20; i++)
        buffer_format(&text, "main;function%d;x 10\nmain;function%d;y 10\n", i, i);
    for (int i = 0; i < 100; i++)
        buffer_format(&text, "main;tiny%d 3\n", i);
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    assert_lacks(screen_row(app, 3), "f");
    assert_lacks(screen_row(app, 3), "+");
    assert_contains(screen_row(app, 3), " more");
    ARRAY_FREE(&text);
}

/* Random stacks in which most frames pass on nearly everything. */
static const Profile *random_chains(Random *random)
{
    Buffer stack = {0};
    Buffer text = {0};
    for (int line = 0; line < 30; line++) {
        const size_t frame_size = strlen("f0;");
        stack.count = frame_size * random_below(random, stack.count / frame_size + 1);
        for (uint32_t frames = random_below(random, 12); frames--;)
            buffer_format(&stack, "f%u;", random_below(random, 4));
        buffer_format(&text, "%send %u\n", buffer_string(&stack), 1U << random_below(random, 12));
    }
    const Profile *profile = load_bytes(buffer_text(&text));
    ARRAY_FREE(&stack);
    ARRAY_FREE(&text);
    return profile;
}

TEST_EACH(folding_moves_no_frame_sideways_and_hides_no_large_one, 40)
{
    Random random = random_seeded(_i);
    Outline *outline = outline_whole(tree_of(random_chains(&random), NULL), (Direction)(_i % 2));
    Folding folding = {0};
    const Folding no_folding = {0};
    folding_set_metrics(&folding, outline, 0, NONE);
    Layout folded = {0};
    Layout plain = {0};
    const int width = 20 + (int)random_below(&random, 200);
    layout_prepare(&folded, outline, &folding, 0, zoom_on(ROOT), width);
    layout_prepare(&plain, outline, &no_folding, 0, zoom_on(ROOT), width);
    ck_assert_uint_lt(layout_depth(&folded, UINT32_MAX), layout_depth(&plain, UINT32_MAX));
    for (uint32_t index = 1; index < folded.boxes.count; index++) {
        const Box *box = layout_box(&folded, index);
        const Box *same = layout_box(&plain, layout_find(&plain, box->frame));
        ck_assert(box->left == same->left && box->right == same->right);
    }
    for (uint32_t index = 1; index < plain.boxes.count; index++) {
        const FrameId frame = layout_box(&plain, index)->frame;
        const Box *box = layout_box(&folded, layout_find(&folded, frame));
        if (!chain_holds(outline, box_chain(box), frame))
            ck_assert_double_le(outline_width(outline, frame, 0),
                                0.05 * outline_width(outline, box->frame, 0));
    }
    layout_free(&folded);
    layout_free(&plain);
    outline_free(outline);
}
