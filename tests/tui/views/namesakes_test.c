#include "support/screen.h"

/* Two methods called `run` in one file, and two anonymous functions on one line. */
static Profile *namesakes(void)
{
    static const struct {
        bool anonymous;
        uint32_t line, column;
    } places[] = {{false, 12, 3}, {false, 40, 3}, {true, 1, 120}, {true, 1, 455}};
    Profile *profile = sketch("x", "time", "a||app.js=1\nb||app.js=1\nc||app.js=1\nd||app.js=1");
    for (FunctionId id = 0; id < COUNT_OF(places); id++) {
        Function function = profile->symbols->functions.at[id];
        function.name =
            symbols_string(profile->symbols, text_of(places[id].anonymous ? "(anonymous)" : "run"));
        function.anonymous = places[id].anonymous;
        function.is_placed = true;
        function.line = places[id].line;
        function.column = places[id].column;
        symbols_refine(profile->symbols, id, function);
        samples_add(
            &profile->samples,
            &(Sample){
                .start = id, .duration = 1, .amount = 1, .record = id, .counter = NO_COUNTER});
    }
    return profile;
}

TEST_EACH(functions_of_one_name_show_their_places_in_every_view, 4)
{
    App *app = screen_of(namesakes(), "");
    press(app, (const char *[]){"1", "2", "4", "5"}[_i]);
    assert_shows(app, "app.js:12");
    assert_shows(app, "app.js:40");
    assert_shows(app, "app.js:1:120");
    assert_shows(app, "app.js:1:455");
}

TEST(a_narrow_frame_keeps_the_position_that_sets_it_apart)
{
    App *app = screen_of(namesakes(), "");
    app_draw(app, 32, 24);
    assert_shows(app, ":1:120");
    assert_shows(app, ":1:455");
    assert_shows(app, "run:12");
    assert_shows(app, "run:40");
}

TEST(the_line_of_a_function_is_shown_even_if_it_is_the_only_one)
{
    Profile *profile = sketch("x", "time", "search|||68=1");
    profile->symbols->functions.at[0].is_line = true;
    assert_shows(screen_of(profile, ""), "search :68");
}

TEST(an_inlined_function_is_marked_until_it_is_merged)
{
    const Profile *profile =
        sketch("x", "time", "main#1;^hash#2=3\nmain#1;^copy#3=2\nmain#2;copy#3=1");
    App *app = screen_of(profile, "");
    assert_shows(app, ":hash");
    assert_shows(app, "|copy");
    press(app, "2");
    assert_shows(app, "hash  (inlined)");
    press(app, "/copy<Enter>");
    assert_shows(app, "(inlined in places)");
    assert_hides(screen_of(profile, "--no-inline --view top"), "(inlined");
}

TEST(a_short_method_keeps_the_start_of_its_class)
{
    App *app = screen_of(
        load_text("v8::InliningPhase::Run 1\nv8::TypedLoweringPhase::Run 1\nrest 4\n"), "");
    assert_contains(screen_row(app, 2), "|InliningP~Run|");
    assert_contains(screen_row(app, 2), "|TypedLow~Run");
}
