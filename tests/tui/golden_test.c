/* Whole screens, compared with the files in tests/tui/golden. `make update-golden` rewrites them.
 *
 * A file holds the screen's text, then its colours with a letter for each cell, then what each
 * letter looks like on a terminal with 256 colours. A blank is the terminal's own look. */
#include "support/screen.h"
#include "tui/terminal/theme.h"

enum { WIDTH = 80, HEIGHT = 18 };

#define DEMO "data/ghc-json/demo.prof.json"
#define COMPARISON "--base data/perf-script/before.txt.gz data/perf-script/after.txt.gz"
#define THREADS "data/perf-script/threads.txt"

static const struct {
    const char *name, *arguments, *keys;
} screens[] = {
    {"flame", DEMO, "jj"},
    {"flame-search", DEMO, "/escape<Enter>"},
    {"flame-comparison", COMPARISON, "1"},
    {"top", DEMO, "2j"},
    {"top-two-metrics", DEMO, "2c"},
    {"top-comparison", COMPARISON, ""},
    {"sandwich", "--select escapeHtml " DEMO, "3"},
    {"sandwich-call-graph", "data/callgrind/calc.callgrind", "3k"},
    {"tree", DEMO, "4*"},
    {"tree-inverted", DEMO, "4i<Enter>"},
    {"timeline-lanes", THREADS, "5j"},
    {"timeline", THREADS, "5<Enter>"},
    {"timeline-range", "data/ghc-eventlog/time.eventlog", "5++=0"},
    {"timeline-allocations", "data/heaptrack/orders.heaptrack.zst", "5"},
    {"heap", "data/heaptrack/gateway.heaptrack.zst", ""},
    {"heap-two-moments", "data/ghc-hp/stacks.hp", "hhhBlll"},
};

static void append_colour(Buffer *into, const char *part, int colour)
{
    if (colour != COLOUR_DEFAULT)
        buffer_format(into, " %s %d", part, colour);
}

static Text describe_look(Buffer *into, Look look)
{
    buffer_set(into, text_of(""));
    append_colour(into, "ink", look.ink);
    append_colour(into, "paper", look.paper);
    buffer_format(into, "%s%s%s%s", look.attributes & LOOK_BOLD ? " bold" : "",
                  look.attributes & LOOK_DIM ? " dim" : "",
                  look.attributes & LOOK_REVERSE ? " reverse" : "",
                  look.attributes & LOOK_UNDERLINE ? " underline" : "");
    return buffer_text(into);
}

static void end_line(Buffer *into)
{
    while (ARRAY_LAST(into) == ' ')
        into->count--;
    ARRAY_PUSH(into, '\n');
}

static void append_colours(Buffer *into, const Grid *grid)
{
    static const char letters[] = " abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    Dict looks = {0};
    Buffer description = {0};
    dict_intern(&looks, text_of(""));
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0; x < grid->width; x++) {
            const Look look = theme_look(grid_cell(grid, x, y)->style, COLOURS_256);
            const uint32_t id = dict_intern(&looks, describe_look(&description, look));
            if (id >= strlen(letters))
                ck_abort_msg("the screen has more looks than there are letters");
            ARRAY_PUSH(into, letters[id]);
        }
        end_line(into);
    }
    end_line(into);
    for (uint32_t id = 1; id < dict_count(&looks); id++)
        buffer_format(into, "%c:%s\n", letters[id], dict_text(&looks, id).at);
    ARRAY_FREE(&description);
    dict_free(&looks);
}

static void assert_same_lines(const char *path, Text expected, Text actual)
{
    for (int number = 1; expected.length || actual.length; number++) {
        const Text wanted = text_take_until(&expected, '\n');
        const Text found = text_take_until(&actual, '\n');
        ck_assert_msg(text_equals(wanted, found),
                      "%s:%d differs; if that is meant, run make update-golden\n-%.*s\n+%.*s", path,
                      number, TEXT_ARGS(wanted), TEXT_ARGS(found));
    }
}

TEST_EACH(the_screen_is_as_recorded, COUNT_OF(screens))
{
    App *app = screen_run(screens[_i].arguments);
    app_draw(app, WIDTH, HEIGHT);
    press(app, screens[_i].keys);
    Buffer screen = {0};
    buffer_format(&screen, "$ flametop %s\nkeys: %s", screens[_i].arguments, screens[_i].keys);
    end_line(&screen);
    end_line(&screen);
    for (int y = 0; y < HEIGHT; y++) {
        grid_row_text(&app->grid, y, false, &screen);
        end_line(&screen);
    }
    end_line(&screen);
    append_colours(&screen, &app->grid);
    const char *actual = buffer_string(&screen);
    keep_string(screen.at);

    const char *path = keep_string(string_format("tests/tui/golden/%s.txt", screens[_i].name));
    if (getenv("UPDATE_GOLDEN")) {
        FILE *file = fopen(path, "we");
        ck_assert(file && fputs(actual, file) >= 0 && fclose(file) == 0);
    }
    assert_same_lines(path, file_bytes(path), text_of(actual));
}
