/* The main thread sleeps until there is a key or news of a load, and acts on each as one step of
 * the App. Loads run in tui/load_job.c, and tui/busy.c minds the terminal during a slow step. */
#include "tui/run.h"

#include "base/clock.h"
#include "tui/app.h"
#include "tui/busy.h"
#include "tui/editor.h"
#include "tui/loading.h"
#include "tui/terminal/terminal.h"

#include <poll.h>

enum {
    /* Snapshots come at most this often, and take at most a tenth of the time. */
    SNAPSHOT_MILLISECONDS = 250,
    TIME_PER_SNAPSHOT = 10,
    /* Under a flood of keys, the screen still moves this often. */
    FRAME_MILLISECONDS = 30,
    /* On quitting, a load has this long to stop the programs that it started. */
    GRACE_MILLISECONDS = 50,
};

#define NEVER INT64_MAX

typedef struct {
    LoadJob *job; /* NULL when none runs. */
    LoadKind kind;
    bool is_cancelled;
    /* A load that ends before it is announced shows no progress, and one that fails no screen. */
    bool is_announced;
    int64_t progress_at, snapshot_at; /* When to ask next. */
    LoadStatus status;
    char activity[64];
} Load;

typedef struct {
    App app;
    const Loader *loader;
    Profile *profile, *base;
    Load load;

    Busy busy;
    Typeahead keys;
    Grid shown;
    bool needs_drawing, needs_showing;

    bool has_quit;
    RunResult result;
    Error *error;
} Viewer;

static void fail(Viewer *viewer, RunResult result)
{
    viewer->result = result;
    viewer->has_quit = true;
}

static void open_terminal(Viewer *viewer)
{
    if (!terminal_is_open() && !terminal_open(viewer->error))
        fail(viewer, RUN_FAILED);
}

static void draw_if_needed(Viewer *viewer)
{
    App *app = &viewer->app;
    int width;
    int height;
    terminal_size(&width, &height);
    if (!viewer->needs_drawing && width == app->grid.width && height == app->grid.height)
        return;
    viewer->needs_drawing = false;
    viewer->needs_showing = true;
    if (!viewer->profile) {
        loading_draw(grid_reset(&app->grid, width, height), &viewer->load.status);
        return;
    }
    busy_begin(&viewer->busy, (Waiting){.mode = app->mode});
    app_draw(app, width, height);
    busy_end(&viewer->busy);
}

static void show(Viewer *viewer)
{
    draw_if_needed(viewer);
    if (!viewer->needs_showing)
        return;
    viewer->needs_showing = false;
    const Grid *grid = &viewer->app.grid;
    terminal_show(grid);
    viewer->shown.width = grid->width;
    viewer->shown.height = grid->height;
    ARRAY_COPY(&viewer->shown.cells, &grid->cells);
}

static void start_load(Viewer *viewer, LoadKind kind)
{
    const Loader *loader = viewer->loader;
    const int64_t due = kind == LOAD_FIRST && loader->reads_terminal
                            ? NEVER
                            : clock_milliseconds() + PROGRESS_MILLISECONDS;
    viewer->load = (Load){
        .job = load_job_start(loader, kind, kind == LOAD_AS_BASE ? viewer->profile : viewer->base),
        .kind = kind,
        .progress_at = due,
        .snapshot_at = kind == LOAD_FIRST && !loader->load_base ? due : NEVER,
        .status.is_comparing = kind == LOAD_AS_BASE,
    };
}

static bool can_cancel_load(const Viewer *viewer)
{
    return viewer->load.job && viewer->load.kind != LOAD_FIRST && !viewer->load.is_cancelled;
}

static void update_activity(Viewer *viewer)
{
    Load *load = &viewer->load;
    const bool is_shown = load->job && load->is_announced && !load->is_cancelled;
    loading_describe(load->activity, sizeof load->activity, &load->status);
    const bool is_queued = viewer->app.request != REQUEST_NOTHING;
    viewer->app.activity = is_shown ? load->activity : is_queued ? "waiting" : NULL;
    viewer->app.can_cancel_load = is_queued || (is_shown && can_cancel_load(viewer));
    viewer->needs_drawing = true;
}

/* The job keeps its place until it has ended, so that what it reads is not freed beneath it. */
static void cancel_load(Viewer *viewer)
{
    load_job_cancel(viewer->load.job);
    viewer->load.is_cancelled = true;
    viewer->load.progress_at = NEVER;
    session_say(&viewer->app.session, "Cancelled.");
    update_activity(viewer);
}

/* Shows the profile of the news in place of the old one. What it keeps leaves the news. */
static bool adopt(Viewer *viewer, LoadNews *news)
{
    App *app = &viewer->app;
    const bool is_first = viewer->load.kind == LOAD_FIRST;
    busy_begin(&viewer->busy, (Waiting){.mode = app->mode, .can_cancel = !is_first});
    const bool is_shown =
        news->profile && app_show(app, news->profile, is_first ? SAME_RUN : NEW_RUN, &news->error);
    if (is_shown) {
        profile_free(viewer->profile);
        viewer->profile = news->profile;
        news->profile = NULL;
    }
    if (is_shown && news->base) {
        profile_free(viewer->base);
        viewer->base = news->base;
        news->base = NULL;
    }
    if (is_shown && is_first && news->has_ended && !app_start(app, viewer->error))
        fail(viewer, RUN_MISUSED);
    if (is_shown && !news->has_ended) {
        /* A metric that is asked for may be yet to come. */
        session_apply_settings(&app->session, &news->error);
        error_clear(&news->error);
    }
    busy_end(&viewer->busy);
    return is_shown;
}

static void take_first_profile(Viewer *viewer, LoadNews *news)
{
    const int64_t start = clock_milliseconds();
    if (!adopt(viewer, news)) {
        error_set(viewer->error, "%s", news->error.message);
        fail(viewer, RUN_FAILED);
    }
    if (!viewer->has_quit)
        open_terminal(viewer);
    if (viewer->has_quit)
        return;
    draw_if_needed(viewer);
    const int64_t now = clock_milliseconds();
    const int64_t cost = news->copy_milliseconds + now - start;
    viewer->load.snapshot_at = now + MAX(cost * TIME_PER_SNAPSHOT, SNAPSHOT_MILLISECONDS);
}

static void take_later_profile(Viewer *viewer, LoadNews *news)
{
    Session *session = &viewer->app.session;
    if (!adopt(viewer, news)) {
        session_say(session, "Kept what was loaded: %s", news->error.message);
    } else if (viewer->load.kind == LOAD_AS_BASE) {
        session->base_title = "base";
        session_say(session, "This is the base now. Run the profiler again, then R reloads.");
    } else {
        session_say(session, "Reloaded.");
        app_mention_warnings(&viewer->app);
    }
}

static void take_news(Viewer *viewer)
{
    Load *load = &viewer->load;
    LoadNews news = load_job_take_news(load->job, &load->status);
    if (news.has_ended)
        load->job = NULL;
    if (news.has_progress && load->progress_at == NEVER && !load->is_cancelled &&
        load->is_announced)
        load->progress_at = clock_milliseconds() + PROGRESS_MILLISECONDS;
    update_activity(viewer);
    if (!load->is_cancelled && (news.profile || news.has_ended))
        (load->kind == LOAD_FIRST ? take_first_profile : take_later_profile)(viewer, &news);
    load_news_free(&news);
}

static void ask_for_news(Viewer *viewer)
{
    Load *load = &viewer->load;
    const int64_t now = clock_milliseconds();
    if (now >= load->snapshot_at) {
        load_job_ask(load->job, ASK_SNAPSHOT);
        load->snapshot_at = NEVER;
    }
    if (now < load->progress_at)
        return;
    load_job_ask(load->job, ASK_PROGRESS);
    /* Before it writes anything, sudo in the same pipeline may be asking for a password. */
    if (!terminal_is_open() && !load->status.bytes_read && terminal_is_taken()) {
        load->progress_at = now + PROGRESS_MILLISECONDS;
        return;
    }
    load->progress_at = NEVER;
    if (!load->is_announced) {
        load->is_announced = true;
        open_terminal(viewer);
        update_activity(viewer);
    }
}

/* `R` and `B` stay requested while another of them runs. A first load may never end. */
static void request_load(Viewer *viewer, Request request)
{
    Session *session = &viewer->app.session;
    if (request == REQUEST_RELOAD && !viewer->loader->can_reload)
        session_say(session, "Kept what was loaded: a pipe cannot be read again");
    else if (!viewer->load.job)
        start_load(viewer, request == REQUEST_RELOAD ? LOAD_AGAIN : LOAD_AS_BASE);
    else if (viewer->load.kind == LOAD_FIRST)
        session_say(session, "Still loading.");
    else
        viewer->app.request = request;
    update_activity(viewer);
}

static void serve_request(Viewer *viewer)
{
    App *app = &viewer->app;
    const Request request = app->request;
    app->request = REQUEST_NOTHING;
    switch (request) {
    case REQUEST_NOTHING:
        return;
    case REQUEST_QUIT:
        viewer->has_quit = true;
        break;
    case REQUEST_REDRAW:
        terminal_repaint();
        break;
    case REQUEST_EDIT:
        editor_run(app);
        break;
    case REQUEST_COPY:
        terminal_copy(buffer_text(&app->request_text));
        session_say(&app->session, "Sent to the terminal's clipboard; w writes to a file instead.");
        break;
    case REQUEST_RELOAD:
    case REQUEST_SET_BASE:
        request_load(viewer, request);
        break;
    }
    viewer->needs_drawing = true;
}

static void handle(Viewer *viewer, Event event)
{
    App *app = &viewer->app;
    if (event.key == PRESS_ESCAPE && app->mode == MODE_VIEW && can_cancel_load(viewer)) {
        cancel_load(viewer);
        return;
    }
    busy_begin(&viewer->busy, (Waiting){.mode = app->mode, .key = event.key, .can_cancel = true});
    app_handle(app, event);
    busy_end(&viewer->busy);
    viewer->needs_showing = true;
    serve_request(viewer);
}

/* Keys that follow a quick reload are meant for what it brings. After that, they act on what is
 * on screen. */
static bool must_keys_wait(const Viewer *viewer)
{
    return !viewer->profile || viewer->app.request != REQUEST_NOTHING ||
           (can_cancel_load(viewer) && !viewer->load.is_announced);
}

/* Keys cannot go ahead, but they may end the wait. */
static void look_for_interrupt(Viewer *viewer)
{
    const bool is_queued = viewer->app.request != REQUEST_NOTHING;
    const Waiting waiting = {.can_cancel = is_queued, .blind_count = is_queued ? 0 : SIZE_MAX};
    const Interrupt interrupt = typeahead_interrupt(&viewer->keys, waiting);
    viewer->has_quit |= interrupt == INTERRUPT_QUIT && (is_queued || !viewer->profile);
    if (interrupt == INTERRUPT_CANCEL) {
        typeahead_clear(&viewer->keys);
        viewer->app.request = REQUEST_NOTHING;
        cancel_load(viewer);
    }
}

static int milliseconds_to_sleep(Viewer *viewer)
{
    const Load *load = &viewer->load;
    if (viewer->profile && !must_keys_wait(viewer) &&
        (typeahead_count(&viewer->keys) || session_work_ahead(&viewer->app.session)))
        return 0;
    const int64_t due = load->job ? MIN(load->progress_at, load->snapshot_at) : NEVER;
    return due == NEVER ? -1 : (int)MAX(due - clock_milliseconds(), 0);
}

/* Sleeps once, then acts on all the keys that are there before anything is shown, so that a held
 * key never runs ahead of the screen. */
static void serve_keys(Viewer *viewer)
{
    int milliseconds = milliseconds_to_sleep(viewer);
    for (int64_t show_at = NEVER; !viewer->has_quit && clock_milliseconds() < show_at;) {
        Event event;
        if (!must_keys_wait(viewer) && typeahead_take(&viewer->keys, &event)) {
            draw_if_needed(viewer);
            handle(viewer, event);
        } else {
            const int news_fd = viewer->load.job ? load_job_fd(viewer->load.job) : -1;
            const Wake wake = terminal_wait(news_fd, milliseconds, &event);
            viewer->has_quit |= wake == WAKE_HANGUP;
            viewer->needs_showing |= wake == WAKE_RESIZE;
            if (wake != WAKE_EVENT)
                break;
            typeahead_add(&viewer->keys, event);
        }
        milliseconds = 0;
        show_at = MIN(show_at, clock_milliseconds() + FRAME_MILLISECONDS);
    }
    if (must_keys_wait(viewer))
        look_for_interrupt(viewer);
}

static bool has_news(const Load *load, int milliseconds)
{
    struct pollfd news = {.fd = load_job_fd(load->job), .events = POLLIN};
    return poll(&news, 1, milliseconds) > 0;
}

static void follow_load(Viewer *viewer)
{
    if (has_news(&viewer->load, terminal_is_open() ? 0 : milliseconds_to_sleep(viewer)))
        take_news(viewer);
    if (viewer->has_quit)
        return;
    if (viewer->load.job)
        ask_for_news(viewer);
    else
        serve_request(viewer);
}

/* False when the job goes on, and so still needs what it was given. */
static bool stop_load(Load *load)
{
    if (load->job)
        load_job_cancel(load->job);
    while (load->job && has_news(load, GRACE_MILLISECONDS)) {
        LoadNews news = load_job_take_news(load->job, &load->status);
        load->job = news.has_ended ? NULL : load->job;
        load_news_free(&news);
    }
    return !load->job;
}

RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error)
{
    Viewer viewer = {.loader = loader, .result = RUN_DONE, .error = error};
    start_load(&viewer, LOAD_FIRST);
    app_init(&viewer.app, settings, query);
    viewer.app.session.print = print;
    busy_start(&viewer.busy, &viewer.keys, &viewer.shown);
    while (!viewer.has_quit) {
        if (terminal_is_open()) {
            show(&viewer);
            serve_keys(&viewer);
        }
        if (viewer.load.job && !viewer.has_quit)
            follow_load(&viewer);
    }
    terminal_close();
    for (size_t i = 0; viewer.profile && i < viewer.profile->warnings.count; i++)
        error_print(viewer.profile->warnings.at[i]);
    if (!stop_load(&viewer.load)) {
        if (error->message)
            fatal(error->message);
        busy_quit();
    }
    busy_stop(&viewer.busy);
    app_free(&viewer.app);
    ARRAY_FREE(&viewer.keys.events);
    grid_free(&viewer.shown);
    profile_free(viewer.profile);
    profile_free(viewer.base);
    return viewer.result;
}
