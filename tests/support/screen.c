#include "support/screen.h"

#include "base/unicode.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "model/combine/compare.h"

enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24, MOST_ARGUMENTS = 16 };

static void release_options(void *options)
{
    options_free(options);
    free(options);
}

static void release_app(void *app)
{
    app_free(app);
    free(app);
}

static Options *parse(const char *line)
{
    char *arguments[MOST_ARGUMENTS] = {0};
    int count = 0;
    char *words = keep(string_format("flametop %s", line), free);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        arguments[count++] = word;
    Options *options = keep(NEW(Options, 1), release_options);
    Error error = {0};
    ck_assert_msg(options_parse(options, count, arguments, &error) &&
                      inputs_settle(options, false, &error),
                  "%s", error.message);
    return options;
}

static App *open_app(const Profile *profile, Options *options)
{
    App *app = keep(NEW(App, 1), release_app);
    Error error = {0};
    app_init(app, &options->settings, &options->query);
    ck_assert_msg(app_show(app, profile, SAME_RUN, &error) && app_start(app, &error), "%s",
                  error.message);
    app_draw(app, USUAL_WIDTH, USUAL_HEIGHT);
    return app;
}

static Profile *load_all(const Paths *paths)
{
    Error error = {0};
    Profile *profile = load_joined(paths, NULL, JOIN_FILES, NULL, &error);
    ck_assert_msg(profile, "%s", error.message);
    return keep_profile(profile);
}

App *screen_run(const char *arguments)
{
    Options *options = parse(arguments);
    Profile *profile = load_all(&options->paths);
    if (options->base_paths.count)
        ck_assert(profile_compare(profile, load_all(&options->base_paths), &(Error){0}));
    return open_app(profile, options);
}

App *screen_of(const Profile *profile, const char *options)
{
    return open_app(profile, parse(options));
}

App *screen_of_example(const char *options)
{
    return screen_of(sketch("example", "time alloc",
                            "main|app;parse|app=10 0 @front\n"
                            "main|app;parse|app;scan|lexer=40 0 @front\n"
                            "main|app;parse|app;copy|libc=10 10 @front\n"
                            "main|app;render|app=5 5 @back\n"
                            "main|app;render|app;copy|libc=25 85 @back\n"
                            "main|app;log|app=10 0 @back\n"),
                     options);
}

void screen_reload(App *app, const Profile *profile)
{
    ck_assert(app_show(app, profile, NEW_RUN, &(Error){0}));
    app_draw(app, app->grid.width, app->grid.height);
}

static int take_key(Text *keys)
{
    for (int key = 1; keys->at[0] == '<' && key <= PRESS_END; key++) {
        char tag[sizeof(KeyName) + 2];
        snprintf(tag, sizeof tag, "<%s>", name_of_key(key).text);
        if (strlen(tag) > strlen("<x>") && text_skip(keys, tag))
            return key;
    }
    const int byte = (unsigned char)keys->at[0];
    *keys = text_after(*keys, 1);
    return byte;
}

void press(App *app, const char *keys)
{
    for (Text rest = text_of(keys); rest.length;)
        app_handle(app, (Event){.key = take_key(&rest)});
}

static const char *keep_buffer(Buffer *buffer)
{
    buffer_string(buffer);
    return keep_string(buffer->at);
}

const char *screen_row(const App *app, int y)
{
    Buffer row = {0};
    grid_row_text(&app->grid, y < 0 ? app->grid.height + y : y, true, &row);
    return keep_buffer(&row);
}

const char *screen_text(const App *app)
{
    Buffer text = {0};
    for (int y = 0; y < app->grid.height; y++) {
        grid_row_text(&app->grid, y, true, &text);
        ARRAY_PUSH(&text, '\n');
    }
    return keep_buffer(&text);
}

static Event place_of(const App *app, const char *text)
{
    for (int y = 0; y < app->grid.height; y++) {
        const char *row = screen_row(app, y);
        const char *found = strstr(row, text);
        if (found)
            return (Event){.x = (int)unicode_text_width(text_between(row, found)), .y = y};
    }
    ck_abort_msg("no \"%s\" in:\n%.3000s", text, screen_text(app));
    return (Event){0};
}

void point_at(App *app, int key, const char *text)
{
    Event event = place_of(app, text);
    event.key = key;
    app_handle(app, event);
}

const char *row_with(const App *app, const char *text)
{
    Buffer squeezed = {0};
    for (Text rest = text_of(screen_row(app, place_of(app, text).y)); rest.length;) {
        const Text word = text_take_word(&rest);
        buffer_format(&squeezed, "%s%.*s", squeezed.count ? " " : "", TEXT_ARGS(word));
    }
    return keep_buffer(&squeezed);
}

const Cell *cell_at(const App *app, const char *text)
{
    const Event place = place_of(app, text);
    return grid_cell(&app->grid, place.x, place.y);
}

const char *cursor_name(App *app)
{
    const FunctionId function = app_selection(app, false).function;
    return function == NONE ? "" : function_name(app->session.symbols, function).at;
}
