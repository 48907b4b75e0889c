#include "tui/live.h"

#include <math.h>

static void fill_output_page(App *app)
{
    enum { MOST_LINES = 2000 };
    Pager *pager = &app->pager;
    const Ending ending = console_ending(app->live.console);
    Buffer text = {0};
    buffer_format(&text, "Output of %s%s%s", app->session.settings->title, *ending.text ? ": " : "",
                  ending.text);
    pager_heading(pager, buffer_string(&text));
    console_read(app->live.console, &text);
    Text rest = buffer_text(&text);
    const size_t count = text_count_char(rest, '\n');
    if (count > MOST_LINES)
        pager_line(pager, "", text_of("(Earlier output was dropped.)"));
    for (size_t index = 0; index < count; index++) {
        const Text line = text_take_until(&rest, '\n');
        if (count - index <= MOST_LINES)
            pager_line(pager, "", line.length ? line : text_of(" "));
    }
    if (!count)
        pager_line(pager, "", text_of("(None.)"));
    ARRAY_FREE(&text);
    pager->scroller.cursor = SIZE_MAX;
    app->mode = MODE_PAGER;
}

bool live_shows_output(const App *app)
{
    return app->mode == MODE_PAGER && app->page_action == ACTION_OUTPUT;
}

/* The page follows the end of the output, and stands still while the user reads further up. */
void live_follow_output(App *app)
{
    const Scroller *scroller = &app->pager.scroller;
    if (live_shows_output(app) && scroller_end(scroller) >= scroller->count) {
        pager_close(&app->pager);
        fill_output_page(app);
    }
}

static bool has_recent_time(const Profile *profile)
{
    return profile->samples.count && !profile->has_base;
}

static void toggle_recent(App *app)
{
    const Profile *profile = app->session.profile;
    if (!app->live.shows_recent && !has_recent_time(profile)) {
        session_say(&app->session, "%s has no times, so it has no last %d seconds.",
                    profile->has_base ? "A comparison" : "This profile", RECENT_SECONDS);
        return;
    }
    app->live.shows_recent = !app->live.shows_recent;
    app->request = REQUEST_REBUILD;
}

bool live_act(App *app, Action action)
{
    const Live *live = &app->live;
    Session *session = &app->session;
    if (action == ACTION_RECENT && (session->is_live || live->shows_recent)) {
        toggle_recent(app);
    } else if (action == ACTION_FREEZE && session->is_live) {
        app->request = REQUEST_FREEZE;
    } else if (action == ACTION_OUTPUT && live->console) {
        fill_output_page(app);
    } else if (action == ACTION_STOP && live->is_running) {
        app->request = REQUEST_STOP;
    } else if (action == ACTION_FREEZE || action == ACTION_RECENT) {
        session_say(session, "This key works while a profile is changing, as with --record.");
    } else if (action == ACTION_OUTPUT || action == ACTION_STOP) {
        session_say(session, "No program is running.");
    } else {
        return false;
    }
    return true;
}

Hint *live_add_hints(const App *app, Hint *next)
{
    const Live *live = &app->live;
    const Session *session = &app->session;
    if (session->is_live)
        *next++ = (Hint){ACTION_FREEZE, live->is_frozen ? "resume" : "freeze"};
    if ((session->is_live || live->shows_recent) && has_recent_time(session->profile))
        *next++ = (Hint){ACTION_RECENT, live->shows_recent ? "all" : "recent"};
    if (live->records)
        *next++ = (Hint){ACTION_OUTPUT, "output"};
    if (live->is_running)
        *next++ = (Hint){ACTION_STOP, "stop"};
    else if (live->console && !session->profile->has_base)
        *next++ = (Hint){ACTION_RELOAD, "again"};
    return next;
}

CallTree *live_tree(const App *app, const Profile *profile, Error *error)
{
    if (!app->live.shows_recent || !has_recent_time(profile))
        return calltree_new(profile, app->session.query, error);
    const double nanoseconds = RECENT_SECONDS * 1e9;
    double end = -INFINITY;
    SAMPLES_EACH (sample, &profile->samples)
        end = fmax(end, sample->start + sample->duration);
    /* The range moves with each update, so it stays out of the history of filters. */
    Query recent = query_copy(app->session.query);
    char *caption = string_format("the last %d s", RECENT_SECONDS);
    query_add_range(&recent, fmax(end - nanoseconds - profile_start(profile), 0), INFINITY,
                    caption);
    CallTree *tree = calltree_new(profile, &recent, error);
    query_free(&recent);
    free(caption);
    return tree;
}

bool live_save_recording(const App *app, const char *path, Error *error)
{
    if (app->live.is_running)
        return error_set(error, "The recording is still running; K stops it.");
    return console_save_recording(app->live.console, path, error);
}
