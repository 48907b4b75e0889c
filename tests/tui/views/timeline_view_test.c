#include "model/combine/compare.h"
#include "support/screen.h"
#include "support/shell.h"

/* Over 40 ms from `origin` microseconds: read, then work around a pause, then write. */
static Profile *trace_from(int origin)
{
    static const struct {
        const char *name;
        int start, length, thread;
    } events[] = {{"main", 0, 40000, 1},   {"read", 0, 10000, 1},      {"work", 10000, 20000, 1},
                  {"blink", 20000, 10, 1}, {"write", 30000, 10000, 1}, {"help", 0, 8000, 2}};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        buffer_format(&text,
                      "%c{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,\"pid\":1,\"tid\":%d}",
                      i ? ',' : '[', events[i].name, origin + events[i].start, events[i].length,
                      events[i].thread);
    buffer_format(&text, "]");
    Profile *profile = load_text(buffer_string(&text));
    ARRAY_FREE(&text);
    return profile;
}

static App *open_trace(void)
{
    App *app = screen_of(trace_from(0), "--view timeline");
    press(app, "<Enter>");
    return app;
}

TEST(stacks_stand_in_order_of_time_for_the_busiest_thread)
{
    App *app = open_trace();
    assert_shows(app, "thread 1 of 2");
    assert_shows(app, ">read...............|work...................................|write....");
    press(app, "<Tab>");
    assert_shows(app, ">help...........\n");
}

TEST(arrows_step_through_time_and_zoom_reaches_the_shortest_call)
{
    App *app = open_trace();
    press(app, "jl");
    assert_cursor(app, "work");
    assert_shows(app, "for 20.0 ms");
    press(app, "/blink<Enter><Enter>");
    assert_shows(app, ">blink..........................................................");
    press(app, "<Esc>");
    assert_shows(app, "write");
}

TEST(plus_and_minus_zoom_and_capitals_pan)
{
    App *app = open_trace();
    press(app, "++");
    assert_hides(app, "work");
    press(app, "LLLLLLLLLLLLLL");
    assert_shows(app, "write");
    assert_hides(app, "work");
    press(app, "--");
    assert_shows(app, "read");
}

TEST(a_time_range_filters_every_other_view)
{
    App *app = open_trace();
    point_at(app, PRESS_CLICK, "work");
    press(app, "<Enter>=0");
    ck_assert_int_eq(cell_at(app, "|read")->style.role, ROLE_FADED);
    for (const char *view = "1234"; *view; view++) {
        press(app, (char[]){*view, '\0'});
        assert_shows(app, "[time 20.0 ms]");
        assert_hides(app, "write");
    }
    press(app, "u");
    assert_shows(app, "[time 48.0 ms]");
}

TEST(brackets_mark_the_ends_of_a_range)
{
    App *app = open_trace();
    point_at(app, PRESS_CLICK, "work");
    press(app, "[");
    assert_shows(app, "[time 30.0 ms]");
    press(app, "]");
    assert_shows(app, "10 ms to 20 ms");
    assert_shows(app, "[time 10.0 ms]");
}

TEST(a_range_keeps_its_place_in_a_run_with_another_clock)
{
    App *app = open_trace();
    point_at(app, PRESS_CLICK, "write");
    press(app, "[");
    screen_reload(app, trace_from(7000000));
    assert_shows(app, "[time 10.0 ms]");
}

static App *compared_after_keeping_write(bool base_keeps_times)
{
    App *app = open_trace();
    point_at(app, PRESS_CLICK, "write");
    press(app, "[");
    Profile *compared = trace_from(0);
    Profile *base = trace_from(5);
    profile_trim_to_base(base, base_keeps_times);
    ck_assert(profile_compare(compared, base, &(Error){0}));
    screen_reload(app, compared);
    return app;
}

TEST(a_comparison_has_a_range_only_if_its_base_kept_its_times)
{
    assert_shows(compared_after_keeping_write(true), "[time 10.0 ms 0%]");
    App *app = compared_after_keeping_write(false);
    press(app, "[");
    assert_shows(app, "start flametop with --range");
    assert_shows(app, "[time 48.0 ms 0%]");
}

TEST(m_flips_to_another_event_and_c_says_what_it_cannot_do)
{
    App *app = screen_run(
        "data/perf-script/two-events.txt --view timeline --metric page-faults/period=200/u");
    assert_hides(app, "collatz_steps");
    press(app, "c");
    assert_shows(app, "m flips between the two");
    press(app, "m");
    assert_shows(app, "collatz_steps");
}

TEST(a_profile_without_times_says_why_it_has_no_timeline)
{
    App *app = screen_of(load_text("a;b 1\n"), "");
    press(app, "[");
    assert_shows(app, "view 5");
    press(app, "5");
    assert_shows(app, "no timeline: this folded profile has only sums");
}

TEST(inverted_the_innermost_function_is_on_top)
{
    App *app = screen_run("--view timeline --invert data/perf-script/threads.txt");
    press(app, "<Enter>");
    assert_contains(screen_row(app, 6), "collatz_steps");
}

TEST(the_timeline_goes_to_a_thread_that_runs_the_selection)
{
    App *app = screen_run("--view timeline --select touch data/perf-script/threads.txt");
    assert_contains(cursor_name(app), "touch");
}

TEST(a_printed_timeline_shows_only_the_range)
{
    scratch_file("trace", "[{\"ph\":\"X\",\"name\":\"early\",\"ts\":0,\"dur\":1e6},"
                          "{\"ph\":\"X\",\"name\":\"late\",\"ts\":1e6,\"dur\":1e6}]");
    const char *text = output_of("flametop $T/trace --view timeline --range 1.2:");
    assert_contains(text, "late");
    assert_lacks(text, "early");
}
