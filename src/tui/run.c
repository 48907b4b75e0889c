/* The main thread sleeps until there is a key or news of a load, and acts on each as one step of
 * the App. tui/updates.c follows the loads, and tui/busy.c minds the terminal during a slow step.
 */
#include "tui/run.h"

#include "base/clock.h"
#include "tui/editor.h"
#include "tui/terminal/terminal.h"
#include "tui/updates.h"

/* Under a flood of keys, the screen still moves this often. */
enum { FRAME_MILLISECONDS = 30 };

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
    case REQUEST_ADD_RUN:
    case REQUEST_SET_BASE:
    case REQUEST_STOP:
    case REQUEST_FREEZE:
    case REQUEST_REBUILD:
        updates_request(viewer, request);
        break;
    }
    viewer->needs_drawing = true;
}

static void handle(Viewer *viewer, Event event)
{
    App *app = &viewer->app;
    if (event.key == PRESS_ESCAPE && app->mode == MODE_VIEW && updates_can_cancel(viewer)) {
        updates_cancel(viewer);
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
           (updates_can_cancel(viewer) && !viewer->load.is_announced);
}

/* Keys cannot go ahead, but they may end the wait. */
static void look_for_interrupt(Viewer *viewer)
{
    const bool is_queued = viewer->app.request != REQUEST_NOTHING;
    const Waiting waiting = {.can_cancel = is_queued, .blind_count = is_queued ? 0 : SIZE_MAX};
    if (viewer->app.live.is_running && !viewer->profile &&
        typeahead_remove(&viewer->keys, ACTION_STOP))
        console_stop(viewer->app.live.console);
    const Interrupt interrupt = typeahead_interrupt(&viewer->keys, waiting);
    viewer->has_quit |= interrupt == INTERRUPT_QUIT && (is_queued || !viewer->profile);
    if (interrupt == INTERRUPT_CANCEL) {
        typeahead_clear(&viewer->keys);
        viewer->app.request = REQUEST_NOTHING;
        updates_cancel(viewer);
    }
}

static int milliseconds_to_sleep(Viewer *viewer)
{
    if (viewer->profile && !must_keys_wait(viewer) &&
        (typeahead_count(&viewer->keys) || session_work_ahead(&viewer->app.session)))
        return 0;
    return clock_timeout(updates_due(viewer));
}

/* Sleeps once, then acts on all the keys that are there before anything is shown, so that a held
 * key never runs ahead of the screen. */
static void serve_keys(Viewer *viewer)
{
    int milliseconds = milliseconds_to_sleep(viewer);
    for (int64_t show_at = NEVER; !viewer->has_quit && clock_milliseconds() < show_at;) {
        Event event;
        if (!must_keys_wait(viewer) && typeahead_take(&viewer->keys, &event)) {
            viewer_draw(viewer);
            handle(viewer, event);
        } else {
            const Wake wake = terminal_wait(updates_fd(viewer), milliseconds, &event);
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

RunResult run_viewer(const Settings *settings, Query *query, PrintSize print, const Loader *loader,
                     Error *error)
{
    Viewer viewer = {.loader = loader, .result = RUN_DONE, .error = error};
    app_init(&viewer.app, settings, query);
    updates_start(&viewer);
    viewer.app.session.print = print;
    busy_start(&viewer.busy, &viewer.keys);
    while (!viewer.has_quit) {
        if (terminal_is_open()) {
            viewer_show(&viewer);
            serve_keys(&viewer);
        }
        if (!viewer.has_quit)
            updates_follow(&viewer);
        if (!viewer.has_quit && !viewer.load.job)
            serve_request(&viewer);
    }
    terminal_close();
    for (size_t i = 0; viewer.profile && i < viewer.profile->warnings.count; i++)
        error_print(viewer.profile->warnings.at[i]);
    if (!updates_stop(&viewer)) {
        if (error->message)
            fatal(error->message);
        busy_quit();
    }
    busy_stop(&viewer.busy);
    app_free(&viewer.app);
    ARRAY_FREE(&viewer.keys.events);
    profile_free(viewer.profile);
    profile_free(viewer.base);
    return viewer.result;
}
