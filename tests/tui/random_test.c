/* Random keys, clicks, sizes and reloads. The sanitizers judge most of it. */
#include "base/unicode.h"
#include "model/combine/compare.h"
#include "support/screen.h"

enum { STEPS = 250, SEEDS = 36 };

static const struct {
    const char *path, *base;
} samples[] = {
    {"data/ghc-json/demo.prof.json", NULL},
    {"data/ghc-prof/zero-ticks.prof", NULL},
    {"data/perf-script/after.txt.gz", "data/perf-script/before.txt.gz"},
    {"data/perf-script/threads.txt", NULL},
    {"data/perf-script/two-events.txt", NULL},
    {"data/gprof/full.txt", NULL},
    {"data/gprof/graph.txt", "data/gprof/full.txt"},
    {"data/callgrind/calc-detailed.callgrind.gz", NULL},
    {"data/v8-cpuprofile/workers", NULL},
    {"data/trace-event/geometry", NULL},
    {"data/pprof/heap.pb.gz", NULL},
    {"data/stackprof/queens-cpu.json", NULL},
    {"data/stackprof/queens-wall.json", "data/stackprof/queens-wall.json"},
};

static const char awkward_names[] = "日本語の関数;e\u0301\u0301te\u0301;\033[2J\a=5 1\n"
                                    "日本語の関数;\xff\xfe|\033]0;x|/dev/zero|9=0 7 @\r\n"
                                    "\u0301;|m|数.c|3;\u202e=1 0\n";

static Profile *profile_for(size_t kind, Random *random)
{
    if (kind == COUNT_OF(samples))
        return random_below(random, 2) ? random_sketch(random)
                                       : sketch("folded", "time alloc", awkward_names);
    Profile *profile = load_file(samples[kind].path);
    if (samples[kind].base)
        ck_assert(profile_compare(profile, load_file(samples[kind].base), &(Error){0}));
    return profile;
}

static void resize(App *app, Random *random)
{
    static const size_t largest[][2] = {{4, 4}, {20, 12}, {100, 30}, {100, 30}, {500, 200}};
    const size_t *size = largest[random_below(random, COUNT_OF(largest))];
    const int width = 1 + (int)random_below(random, size[0]);
    app_draw(app, width, 1 + (int)random_below(random, size[1]));
}

static int random_key(const App *app, Random *random)
{
    static const int in_dialogs[] = {'a', 'e', '.', '(', 0xe6, PRESS_ENTER, PRESS_ENTER, PRESS_TAB};
    /* Nothing may be written. */
    if (app->mode == MODE_FILE_NAME)
        return PRESS_ESCAPE;
    if (app->mode != MODE_VIEW && random_below(random, 2))
        return in_dialogs[random_below(random, COUNT_OF(in_dialogs))];
    if (!random_below(random, 8))
        return PRESS_CLICK;
    const Action last = random_below(random, 2) ? ACTION_HEAVIEST_PATH : ACTION_COUNT - 1;
    const int *keys = bindings[1 + random_below(random, last)].keys;
    const int key = keys[random_below(random, KEYS_PER_ACTION)];
    return key ? key : keys[0];
}

/* Every character is safe to send, and takes the cells that it was given. */
static bool is_sound(const Grid *grid)
{
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, width; x < grid->width; x += width) {
            const uint32_t character = grid_cell(grid, x, y)->character;
            width = unicode_width(character);
            if (character < ' ' || (character >= 0x7f && character < 0xa0) || !width ||
                x + width > grid->width || (width == 2 && grid_cell(grid, x + 1, y)->character))
                return false;
        }
    }
    return true;
}

TEST_EACH(no_input_breaks_the_screen_and_undo_restores_the_whole, SEEDS)
{
    Random random = random_seeded(_i);
    const size_t kind = (size_t)_i % (COUNT_OF(samples) + 1);
    const Profile *versions[] = {profile_for(kind, &random), profile_for(kind, &random)};
    App *app = screen_of(versions[0], "--source-path data/programs");
    for (int step = 0; step < STEPS; step++) {
        if (!random_below(&random, 15))
            resize(app, &random);
        Event event = {.key = random_key(app, &random)};
        event.x = (int)random_below(&random, (size_t)app->grid.width + 1);
        event.y = (int)random_below(&random, (size_t)app->grid.height + 1);
        app_handle(app, event);
        if (app->request == REQUEST_RELOAD)
            screen_reload(app, versions[app->session.profile == versions[0]]);
        app->request = REQUEST_NOTHING;
        if (!is_sound(&app->grid))
            ck_abort_msg("step %d:\n%.2000s", step, screen_text(app));
    }
    press(app, "<Esc>");
    while (history_can_undo(&app->history))
        press(app, "u");
    const Session *session = &app->session;
    ck_assert(session->tree->plain && !session->query->filters.count);
    ck_assert_double_eq(session_total(session, session->metric),
                        calltree_total(tree_of(session->profile, NULL), ROOT, session->metric));
}
