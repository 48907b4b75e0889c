#include "tui/updates.h"

#include "base/clock.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/terminal/terminal.h"

#include <inttypes.h>
#include <poll.h>

enum {
    /* Snapshots come at most this often, and take at most a tenth of the time. */
    SNAPSHOT_MILLISECONDS = 250,
    TIME_PER_SNAPSHOT = 10,
    /* A recording shares the machine with its program, so it soon settles for fewer. */
    TICK_MILLISECONDS = 1000,
    TIME_PER_RECORDED_SNAPSHOT = 40,
    /* A build or a profiler may write several files in a row. */
    SETTLE_MILLISECONDS = 200,
    /* On quitting, a load has this long to end, or to stop the programs that it started. */
    GRACE_MILLISECONDS = 50,
    PROGRAM_GRACE_MILLISECONDS = 2000,
};

static bool runs_program(const Viewer *viewer)
{
    const Load *load = &viewer->load;
    return load->job && load->kind != LOAD_AS_BASE && viewer->loader->source->console;
}

static bool is_recording(const Viewer *viewer)
{
    return runs_program(viewer) && source_records(viewer->loader->source);
}

bool updates_can_cancel(const Viewer *viewer)
{
    const Load *load = &viewer->load;
    return load->job && load->kind != LOAD_FIRST && !load->is_cancelled && !load->is_automatic &&
           !is_recording(viewer);
}

/* A few words for the corner of the screen, or none. */
static void describe_activity(Viewer *viewer, char *into, size_t size)
{
    const Load *load = &viewer->load;
    const Source *source = viewer->loader->source;
    const bool is_shown = load->job && load->is_announced && !load->is_cancelled;
    if (viewer->app.live.is_frozen)
        snprintf(into, size, "frozen");
    else if (is_shown && runs_program(viewer))
        snprintf(into, size, "%s %" PRId64 " s", is_recording(viewer) ? "recording" : "running",
                 (clock_milliseconds() - load->started_at) / TICK_MILLISECONDS);
    else if (is_shown)
        loading_describe(into, size, &load->status);
    else if (viewer->app.request != REQUEST_NOTHING)
        snprintf(into, size, "waiting");
    else if (source_repeats(source) && viewer->failure)
        strftime(into, size, "stale: %T", localtime_r(&viewer->read_at, &(struct tm){0}));
    else if (source_repeats(source))
        strftime(into, size, "read %T", localtime_r(&viewer->read_at, &(struct tm){0}));
    else
        snprintf(into, size, "%s",
                 source_records(source) ? console_ending(source->console).text : "");
}

static void update_activity(Viewer *viewer)
{
    App *app = &viewer->app;
    const Load *load = &viewer->load;
    const bool is_streaming = load->job && load->has_shown_snapshot && !load->status.size;
    describe_activity(viewer, viewer->activity, sizeof viewer->activity);
    app->activity = *viewer->activity ? viewer->activity : NULL;
    app->can_cancel_load =
        app->request != REQUEST_NOTHING || (load->is_announced && updates_can_cancel(viewer));
    app->live.is_running = runs_program(viewer) && !load->is_automatic;
    app->session.is_live =
        is_streaming || is_recording(viewer) || source_repeats(viewer->loader->source);
    viewer->needs_drawing = true;
}

static void start_load(Viewer *viewer, LoadKind kind, bool is_automatic)
{
    const Loader *loader = viewer->loader;
    const Source *source = loader->source;
    const int64_t now = clock_milliseconds();
    const bool is_silent = is_automatic || (kind == LOAD_FIRST && loader->reads_terminal);
    const int64_t due = is_silent ? NEVER : now + PROGRESS_MILLISECONDS;
    /* Any other reload may yet fail, and must then leave the last good profile. */
    const bool grows = kind == LOAD_FIRST ? !loader->load_base || source->console
                                          : kind == LOAD_AGAIN && source_records(source);
    if (source->console && kind != LOAD_AS_BASE)
        console_begin_run(source->console);
    viewer->load = (Load){
        .job = kind == LOAD_AS_RUN
                   ? load_job_start_run(loader, viewer->profile, viewer->base)
                   : load_job_start(loader, kind,
                                    kind == LOAD_AS_BASE ? viewer->profile : viewer->base),
        .kind = kind,
        .is_automatic = is_automatic,
        .started_at = now,
        .progress_at = due,
        .snapshot_at = grows ? due : NEVER,
        .status.is_comparing = kind == LOAD_AS_BASE,
    };
    if (source->name)
        snprintf(viewer->load.status.name, sizeof viewer->load.status.name, "%s%s", source->name,
                 source_records(source) ? ": no samples yet" : "");
    if (kind != LOAD_AS_BASE)
        viewer->reload_at = source->every > 0 ? clock_after(source->every) : NEVER;
    update_activity(viewer);
}

void updates_start(Viewer *viewer)
{
    const Source *source = viewer->loader->source;
    viewer->app.live = (Live){.console = source->console, .records = source_records(source)};
    start_load(viewer, LOAD_FIRST, false);
}

/* The job keeps its place until it has ended, so that what it reads is not freed beneath it. */
static void cancel_load(Load *load)
{
    load_job_cancel(load->job);
    load->is_cancelled = true;
    load->progress_at = NEVER;
}

void updates_cancel(Viewer *viewer)
{
    if (updates_can_cancel(viewer))
        cancel_load(&viewer->load);
    session_say(&viewer->app.session, "Cancelled.");
    update_activity(viewer);
}

/* Shows the profile of the news in place of the old one. What it keeps leaves the news. */
static bool adopt(Viewer *viewer, LoadNews *news)
{
    App *app = &viewer->app;
    const Load *load = &viewer->load;
    if (!news->profile)
        return false;
    const bool is_first = load->kind == LOAD_FIRST;
    /* A comparison numbers the base's functions after the profile's, so their ids keep moving. */
    const bool keeps_ids = (is_first || load->has_shown_snapshot) && !news->profile->has_base;
    busy_begin(&viewer->busy,
               (Waiting){.mode = app->mode, .can_cancel = !is_first && !app->session.is_live});
    const bool is_shown =
        app_show(app, news->profile, keeps_ids ? SAME_RUN : NEW_RUN, &news->error);
    if (is_shown) {
        profile_free(viewer->profile);
        viewer->profile = news->profile;
        news->profile = NULL;
        viewer->is_own_base = load->kind == LOAD_AS_BASE;
    }
    if (is_shown && news->base) {
        profile_free(viewer->base);
        viewer->base = news->base;
        news->base = NULL;
    }
    if (is_shown && is_first && news->has_ended && !app_start(app, viewer->error))
        viewer_fail(viewer, RUN_MISUSED);
    if (is_shown && !news->has_ended) {
        /* A metric that is asked for may be yet to come. */
        session_apply_settings(&app->session, &news->error);
        error_clear(&news->error);
    }
    busy_end(&viewer->busy);
    return is_shown;
}

static void schedule_snapshot(Viewer *viewer, int64_t cost)
{
    Load *load = &viewer->load;
    const int64_t now = clock_milliseconds();
    const int64_t pause = is_recording(viewer)
                              ? MAX(cost * TIME_PER_RECORDED_SNAPSHOT, TICK_MILLISECONDS)
                              : cost * TIME_PER_SNAPSHOT;
    /* The picture changes most while it is young. */
    const int64_t longest = is_recording(viewer) ? (now - load->started_at) / 2 : pause;
    load->snapshot_at = now + MAX(MIN(pause, longest), SNAPSHOT_MILLISECONDS);
    load->has_shown_snapshot = true;
}

/* Takes back the message about the last automatic load, and with a cause says a new one. */
static void set_failure(Viewer *viewer, const char *cause)
{
    Session *session = &viewer->app.session;
    char *failure = cause ? string_format("Kept what was loaded: %s", cause) : NULL;
    const bool is_old_news = failure && viewer->failure && viewer->load.is_automatic &&
                             strcmp(failure, viewer->failure) == 0;
    if (failure && !is_old_news) {
        session_say(session, "%s", failure);
    } else if (!failure && viewer->failure && session->message &&
               strcmp(session->message, viewer->failure) == 0) {
        free(session->message);
        session->message = NULL;
    }
    free(viewer->failure);
    viewer->failure = failure;
}

static void report_result(Viewer *viewer)
{
    const Load *load = &viewer->load;
    Session *session = &viewer->app.session;
    if (load->kind == LOAD_AS_BASE) {
        session->base_title = "base";
        session_say(session, viewer->loader->source->console
                                 ? "This is the base now. Change the program, then R runs it again."
                                 : "This is the base now. Run the profiler again, then R reloads.");
        return;
    }
    viewer->read_at = time(NULL);
    set_failure(viewer, NULL);
    if (load->kind != LOAD_FIRST && !load->is_automatic) {
        session_say(session,
                    load->kind == LOAD_AS_RUN ? "Added a run; figures are means." : "Reloaded.");
        app_mention_warnings(&viewer->app);
    }
    if (viewer->app.live.records && !load->is_automatic) {
        const bool has_warning = session->profile->warnings.count && session->message;
        session_say(session, "%s. %s", console_ending(viewer->app.live.console).sentence,
                    has_warning ? session->message : "B makes this the base, and R records again.");
    }
}

static void take_profile(Viewer *viewer, LoadNews *news)
{
    const int64_t start = clock_milliseconds();
    const Loader *loader = viewer->loader;
    const bool is_shown = adopt(viewer, news);
    /* What a program had sent before it failed is worth keeping, and R can run it again. */
    const bool is_fatal = viewer->load.kind == LOAD_FIRST &&
                          !(viewer->profile && loader->source->console && !loader->load_base);
    if (!is_shown && is_fatal) {
        error_set(viewer->error, "%s", news->error.message);
        viewer_fail(viewer, RUN_FAILED);
    } else if (!is_shown) {
        set_failure(viewer, news->error.message);
    } else if (news->has_ended) {
        report_result(viewer);
    }
    if (!viewer->has_quit)
        viewer_open_terminal(viewer);
    if (viewer->has_quit || news->has_ended)
        return;
    viewer_draw(viewer);
    schedule_snapshot(viewer, news->copy_milliseconds + clock_milliseconds() - start);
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
        take_profile(viewer, &news);
    live_follow_output(&viewer->app);
    update_activity(viewer);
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
    if (runs_program(viewer)) {
        /* A program's progress is its time and its output, which the job need not be asked for. */
        load->progress_at = now + TICK_MILLISECONDS - (now - load->started_at) % TICK_MILLISECONDS;
        live_follow_output(&viewer->app);
    } else {
        load_job_ask(load->job, ASK_PROGRESS);
        /* Before it writes anything, sudo in the same pipeline may be asking for a password. */
        const bool must_wait =
            !terminal_is_open() && !load->status.bytes_read && terminal_is_taken();
        load->progress_at = must_wait ? now + PROGRESS_MILLISECONDS : NEVER;
        if (must_wait || load->is_announced)
            return;
    }
    load->is_announced = true;
    viewer_open_terminal(viewer);
    update_activity(viewer);
}

static void reload_if_due(Viewer *viewer)
{
    Watch *changes = viewer->loader->source->changes;
    const WatchNews news = changes ? watch_take_news(changes) : WATCH_UNCHANGED;
    if (news != WATCH_UNCHANGED)
        viewer->reload_at =
            news == WATCH_WRITING ? NEVER : clock_milliseconds() + SETTLE_MILLISECONDS;
    if (clock_milliseconds() >= viewer->reload_at && viewer->app.request == REQUEST_NOTHING)
        start_load(viewer, LOAD_AGAIN, true);
}

/* A frozen viewer leaves all news where it is. */
int updates_fd(const Viewer *viewer)
{
    const Watch *changes = viewer->loader->source->changes;
    if (viewer->app.live.is_frozen)
        return -1;
    return viewer->load.job ? load_job_fd(viewer->load.job) : changes ? watch_fd(changes) : -1;
}

int64_t updates_due(const Viewer *viewer)
{
    const Load *load = &viewer->load;
    if (viewer->app.live.is_frozen)
        return NEVER;
    return load->job ? MIN(load->progress_at, load->snapshot_at) : viewer->reload_at;
}

static bool has_news(const Load *load, int milliseconds)
{
    struct pollfd news = {.fd = load_job_fd(load->job), .events = POLLIN};
    return poll(&news, 1, milliseconds) > 0;
}

void updates_follow(Viewer *viewer)
{
    Load *load = &viewer->load;
    if (viewer->app.live.is_frozen)
        return;
    if (!load->job)
        reload_if_due(viewer);
    else if (has_news(load, terminal_is_open() ? 0 : clock_timeout(updates_due(viewer))))
        take_news(viewer);
    if (load->job && !viewer->has_quit)
        ask_for_news(viewer);
}

static void request_load(Viewer *viewer, Request request)
{
    App *app = &viewer->app;
    Load *load = &viewer->load;
    if (request != REQUEST_SET_BASE && !viewer->loader->can_reload) {
        session_say(&app->session, "Kept what was loaded: a pipe cannot be read again");
    } else if (!load->job && request == REQUEST_ADD_RUN) {
        /* The base's runs must not count on both sides. */
        start_load(viewer, viewer->is_own_base ? LOAD_AGAIN : LOAD_AS_RUN, false);
    } else if (!load->job) {
        start_load(viewer, request == REQUEST_RELOAD ? LOAD_AGAIN : LOAD_AS_BASE, false);
    } else if (load->kind == LOAD_FIRST && !runs_program(viewer)) {
        session_say(&app->session, "Still loading.");
    } else {
        app->request = request;
        if (load->is_automatic) {
            cancel_load(load);
            viewer->reload_at = clock_milliseconds();
        } else if (is_recording(viewer) || load->kind == LOAD_FIRST) {
            console_stop(app->live.console);
        }
    }
}

static void rebuild(Viewer *viewer)
{
    App *app = &viewer->app;
    Error error = {0};
    busy_begin(&viewer->busy, (Waiting){.mode = app->mode});
    if (!app_show(app, viewer->profile, SAME_RUN, &error))
        session_say(&app->session, "%s", error.message);
    busy_end(&viewer->busy);
    error_clear(&error);
}

void updates_request(Viewer *viewer, Request request)
{
    Live *live = &viewer->app.live;
    if (request == REQUEST_REBUILD)
        rebuild(viewer);
    else
        live->is_frozen = request == REQUEST_FREEZE && !live->is_frozen;
    if (request == REQUEST_STOP)
        console_stop(live->console);
    else if (request != REQUEST_REBUILD && request != REQUEST_FREEZE)
        request_load(viewer, request);
    update_activity(viewer);
}

bool updates_stop(Viewer *viewer)
{
    Load *load = &viewer->load;
    const int grace = runs_program(viewer) ? PROGRAM_GRACE_MILLISECONDS : GRACE_MILLISECONDS;
    free(viewer->failure);
    if (load->job)
        load_job_cancel(load->job);
    while (load->job && has_news(load, grace)) {
        LoadNews news = load_job_take_news(load->job, &load->status);
        load->job = news.has_ended ? NULL : load->job;
        load_news_free(&news);
    }
    return !load->job;
}
