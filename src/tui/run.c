#include "tui/run.h"

#include "base/clock.h"
#include "model/combine/compare.h"
#include "model/combine/merge.h"
#include "tui/app.h"
#include "tui/loading.h"
#include "tui/terminal/terminal.h"

#include <poll.h>

enum {
    /* A load that is over by then never shows its progress, and one that fails never a screen. */
    QUIET_MILLISECONDS = 150,
    PROGRESS_MILLISECONDS = 100,
    KEY_CHECK_MILLISECONDS = 10,
    /* Showing a growing profile may take this part of the time. */
    REFRESH_MILLISECONDS = 250,
    TIME_PER_REFRESH = 10,
    /* Under a flood of keys, the screen still moves this often. */
    FRAME_MILLISECONDS = 30,
};

typedef struct {
    App app;
    const Loader *loader;
    Profile *profile, *base;
    Error *error;
    bool has_quit;
    int64_t shown_at;

    /* While loading. */
    const Progress *progress;
    bool may_show_partial;
    char activity[64];
    int64_t started_at, checked_at, refresh_at;
    uint64_t bytes_drawn, bytes_shown;
    Grid loading_screen;
} Viewer;

static bool has_view(const Viewer *viewer)
{
    return viewer->app.session.tree != NULL;
}

static void redraw(Viewer *viewer)
{
    int width;
    int height;
    terminal_size(&width, &height);
    if (has_view(viewer))
        app_draw(&viewer->app, width, height);
    else
        loading_draw(grid_reset(&viewer->loading_screen, width, height), viewer->progress);
}

static void show(Viewer *viewer)
{
    terminal_show(has_view(viewer) ? &viewer->app.grid : &viewer->loading_screen);
    viewer->shown_at = clock_milliseconds();
}

/* The shell splits the user's own variable, as git has it; the path is only ever an argument, and
 * being absolute it cannot pass for an option. */
static void edit(App *app)
{
    const char *visual = getenv("VISUAL");
    const char *editor = visual && *visual ? visual : getenv("EDITOR");
    char *script = string_format("%s \"$@\"", editor && *editor ? editor : "vi");
    char *line = string_format("+%zu", app->request_line);
    buffer_string(&app->request_text);
    char *const arguments[] = {(char[]){"/bin/sh"},
                               (char[]){"-c"},
                               script,
                               (char[]){"editor"},
                               line,
                               app->request_text.at,
                               NULL};
    const int status = terminal_run(arguments);
    if (status)
        session_say(&app->session, "The editor failed with status %d; set VISUAL or EDITOR.",
                    status);
    app->source.is_loaded = false;
    free(script);
    free(line);
}

/* Serves what can be served at any time, and leaves the requests that load. */
static void handle(Viewer *viewer, Event event)
{
    App *app = &viewer->app;
    if (!has_view(viewer)) {
        viewer->has_quit |= action_of(event.key) == ACTION_QUIT;
        return;
    }
    app_handle(app, event);
    const Request request = app->request;
    if (request == REQUEST_NOTHING ||
        (!viewer->progress && (request == REQUEST_RELOAD || request == REQUEST_SET_BASE)))
        return;
    app->request = REQUEST_NOTHING;
    if (request == REQUEST_QUIT) {
        viewer->has_quit = true;
    } else if (request == REQUEST_REDRAW) {
        terminal_repaint();
    } else if (request == REQUEST_EDIT) {
        edit(app);
    } else if (request == REQUEST_COPY) {
        terminal_copy(buffer_text(&app->request_text));
        session_say(&app->session, "Sent to the terminal's clipboard; w writes to a file instead.");
    } else {
        session_say(&app->session, "Still loading.");
    }
    redraw(viewer);
}

/* Waits once, then takes every event that is there before showing the result: held keys are
 * coalesced. True when `fd` became readable. */
static bool serve(Viewer *viewer, int fd, int milliseconds)
{
    bool has_changed = false;
    Event event;
    Wake wake;
    while ((wake = terminal_wait(fd, has_changed ? 0 : milliseconds, &event)) == WAKE_EVENT ||
           wake == WAKE_RESIZE) {
        if (wake == WAKE_EVENT)
            handle(viewer, event);
        else
            redraw(viewer);
        if (viewer->has_quit || viewer->app.request != REQUEST_NOTHING)
            return false;
        if (!has_changed)
            viewer->shown_at = clock_milliseconds();
        has_changed = true;
        if (clock_milliseconds() - viewer->shown_at > FRAME_MILLISECONDS)
            break;
    }
    viewer->has_quit |= wake == WAKE_HANGUP;
    if (has_changed && !viewer->has_quit)
        show(viewer);
    return wake == WAKE_DATA;
}

/* Shows the profile so far. The model can be read between any two steps of an importer, but what
 * is drawn has a value for each metric, so a new metric cannot wait. */
static void refresh_partial(Viewer *viewer, int64_t now)
{
    const Profile *partial = viewer->progress->partial;
    Session *session = &viewer->app.session;
    if (!viewer->may_show_partial || !partial || !partial->records.count) {
        viewer->bytes_shown = viewer->progress->bytes_read;
        return;
    }
    const bool has_grown = viewer->bytes_shown != viewer->progress->bytes_read;
    const bool is_due = !has_view(viewer) || (has_grown && now >= viewer->refresh_at);
    if (!is_due && session->tree->column_count == profile_column_count(partial))
        return;
    Error error = {0};
    if (app_show(&viewer->app, partial, &error))
        session_apply_settings(session, &error);
    else
        viewer->has_quit = !error_set(viewer->error, "%s", error.message);
    error_clear(&error);
    redraw(viewer);
    viewer->bytes_shown = viewer->progress->bytes_read;
    viewer->shown_at = 0;
    viewer->refresh_at =
        now + MAX((clock_milliseconds() - now) * TIME_PER_REFRESH, REFRESH_MILLISECONDS);
    viewer->bytes_drawn = UINT64_MAX;
}

static void refresh_progress(Viewer *viewer, int64_t now)
{
    const Progress *progress = viewer->progress;
    const uint64_t bytes = progress->bytes_read + progress->file_index;
    if (bytes == viewer->bytes_drawn || now - viewer->shown_at < PROGRESS_MILLISECONDS)
        return;
    viewer->bytes_drawn = bytes;
    loading_describe(viewer->activity, sizeof viewer->activity, progress);
    redraw(viewer);
    show(viewer);
}

/* True once the screen is up. Until then, waits for the input but no longer than the quiet time. */
static bool open_when_slow(Viewer *viewer)
{
    const Progress *progress = viewer->progress;
    while (!terminal_is_open() && !viewer->has_quit) {
        const int64_t left = viewer->started_at + QUIET_MILLISECONDS - clock_milliseconds();
        if (left <= 0 && (progress->bytes_read || progress->wait_for < 0 || !terminal_is_taken())) {
            viewer->has_quit = !terminal_open(viewer->error);
            break;
        }
        struct pollfd input = {.fd = progress->wait_for, .events = POLLIN};
        if (input.fd < 0 || poll(&input, 1, left > 0 ? (int)left : QUIET_MILLISECONDS) > 0)
            return false;
    }
    return !viewer->has_quit;
}

static bool poll_ui(void *context, const Progress *progress)
{
    Viewer *viewer = context;
    viewer->progress = progress;
    /* Keys typed after a quick reload are meant for what it brings. */
    const bool is_quiet =
        progress->wait_for < 0 && clock_milliseconds() < viewer->started_at + QUIET_MILLISECONDS;
    if (is_quiet || !open_when_slow(viewer))
        return !viewer->has_quit;
    for (bool may_read = false; !may_read && !viewer->has_quit;) {
        const int64_t now = clock_milliseconds();
        const bool waits = progress->wait_for >= 0;
        if (!waits && now - viewer->checked_at < KEY_CHECK_MILLISECONDS)
            break;
        viewer->checked_at = now;
        /* A file is soon read; a snapshot of it would only slow that down. */
        if (!progress->size || has_view(viewer) ||
            now - viewer->started_at > (int64_t)REFRESH_MILLISECONDS * TIME_PER_REFRESH)
            refresh_partial(viewer, now);
        refresh_progress(viewer, now);
        const bool is_behind = viewer->bytes_drawn != progress->bytes_read + progress->file_index ||
                               (has_view(viewer) && viewer->bytes_shown != progress->bytes_read);
        may_read = serve(viewer, progress->wait_for,
                         !waits      ? 0
                         : is_behind ? PROGRESS_MILLISECONDS
                                     : -1) ||
                   !waits;
    }
    return !viewer->has_quit;
}

static Profile *load(Viewer *viewer, Profile *(*loader)(void *, const Watcher *, Error *),
                     Error *error)
{
    viewer->started_at = clock_milliseconds();
    viewer->bytes_drawn = UINT64_MAX;
    viewer->app.activity = viewer->activity;
    Profile *profile = loader(viewer->loader->context, &(Watcher){poll_ui, viewer}, error);
    viewer->progress = NULL;
    viewer->app.activity = NULL;
    viewer->may_show_partial = false;
    return profile;
}

/* Takes over the profile, compares it with the base if there is one, and shows it. */
static bool adopt(Viewer *viewer, Profile *profile, const Profile *base, Error *error)
{
    if (!profile || (base && !profile_compare(profile, base, error)) ||
        !app_show(&viewer->app, profile, error)) {
        profile_free(profile);
        return false;
    }
    profile_free(viewer->profile);
    viewer->profile = profile;
    return true;
}

static void reload(Viewer *viewer, Error *error)
{
    if (!viewer->loader->can_reload) {
        error_set(error, "a pipe cannot be read again");
    } else if (adopt(viewer, load(viewer, viewer->loader->load, error), viewer->base, error)) {
        session_say(&viewer->app.session, "Reloaded.");
        app_mention_warnings(&viewer->app);
    }
}

static void set_base(Viewer *viewer, Error *error)
{
    Profile *copies[2];
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        copies[i] = profile_copy(viewer->profile);
    if (!adopt(viewer, copies[0], copies[1], error)) {
        profile_free(copies[1]);
        return;
    }
    profile_free(viewer->base);
    viewer->base = copies[1];
    viewer->app.session.base_title = "base";
    session_say(&viewer->app.session,
                "This is the base now. Run the profiler again, then R reloads.");
}

static void serve_loads(Viewer *viewer)
{
    App *app = &viewer->app;
    const Request request = app->request;
    app->request = REQUEST_NOTHING;
    Error error = {0};
    (request == REQUEST_RELOAD ? reload : set_base)(viewer, &error);
    if (error.message)
        session_say(&app->session, "Kept what was loaded: %s", error.message);
    error_clear(&error);
}

static RunResult start(Viewer *viewer)
{
    const Loader *loader = viewer->loader;
    Error failure = {0};
    if (loader->load_base)
        viewer->base = load(viewer, loader->load_base, &failure);
    viewer->may_show_partial = !loader->load_base;
    if (!failure.message)
        adopt(viewer, load(viewer, loader->load, &failure), viewer->base, &failure);
    if (failure.message && !viewer->has_quit)
        error_set(viewer->error, "%s", failure.message);
    error_clear(&failure);
    if (!viewer->profile || viewer->has_quit)
        return viewer->error->message ? RUN_FAILED : RUN_DONE;
    if (!app_start(&viewer->app, viewer->error))
        return RUN_MISUSED;
    return terminal_is_open() || terminal_open(viewer->error) ? RUN_DONE : RUN_FAILED;
}

RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error)
{
    Viewer viewer = {.loader = loader, .error = error};
    app_init(&viewer.app, settings, query);
    viewer.app.session.print = print;
    const RunResult result = start(&viewer);
    while (result == RUN_DONE && !viewer.has_quit) {
        redraw(&viewer);
        show(&viewer);
        while (!viewer.has_quit && viewer.app.request == REQUEST_NOTHING)
            serve(&viewer, -1, session_work_ahead(&viewer.app.session) ? 0 : -1);
        if (!viewer.has_quit)
            serve_loads(&viewer);
    }
    terminal_close();
    for (size_t i = 0; viewer.profile && i < viewer.profile->warnings.count; i++)
        error_print(viewer.profile->warnings.at[i]);
    app_free(&viewer.app);
    grid_free(&viewer.loading_screen);
    profile_free(viewer.profile);
    profile_free(viewer.base);
    return result;
}
