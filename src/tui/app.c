#include "tui/app.h"

#include "base/cancel.h"
#include "tui/checkpoint.h"
#include "tui/commands.h"
#include "tui/dialogs.h"
#include "tui/live.h"
#include "tui/summary.h"
#include "tui/widgets/details.h"

void app_init(App *app, const Settings *settings, Query *query)
{
    *app = (App){0};
    session_init(&app->session, settings, query);
    app->shows_source = app->source_has_focus = settings->code != CODE_NONE;
    app->source.shows_machine_code = settings->code == CODE_MACHINE;
    history_start(&app->history, query);
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        app->states[view] = memory_zeroed(1, views[view]->state_size);
}

void app_free(App *app)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        views[view]->release(app->states[view]);
        free(app->states[view]);
    }
    dialog_close(app);
    session_free(&app->session);
    source_pane_free(&app->source);
    history_free(&app->history);
    ARRAY_FREE(&app->file_name);
    ARRAY_FREE(&app->request_text);
    grid_free(&app->grid);
}

/* What was heaviest in the first moments of a load may end up too narrow to be drawn. */
static void forget_defaults(App *app)
{
    Session *session = &app->session;
    if (!app->chose_function) {
        app_reset_view(app, VIEW_FLAME);
        session->selected = NONE;
    }
    if (!app->chose_metric && !session->settings->metric)
        session->metric = NONE;
}

/* A page about the cursor needs the view to have found its place in the new tree. */
static void refresh_page(App *app)
{
    const Scroller scroller = app->pager.scroller;
    dialog_close(app);
    app_draw(app, app->grid.width, app->grid.height);
    command_run(app, app->page_action);
    if (app->mode == MODE_PAGER)
        app->pager.scroller = scroller;
}

bool app_show(App *app, const Profile *profile, Succession succession, Error *error)
{
    Session *session = &app->session;
    if (session->tree && succession == NEW_RUN)
        rebuild_carry_filters(app, profile);
    CallTree *tree = rebuild_tree(app, profile, error);
    if (!tree) {
        history_revert(&app->history, session->query);
        return false;
    }
    history_commit(&app->history, session->query);
    if (succession == SAME_RUN)
        forget_defaults(app);
    rebuild_install(app, tree, succession);
    if (app->mode == MODE_PAGER && !live_shows_output(app))
        refresh_page(app);
    else
        dialog_refresh(app);
    return true;
}

void app_mention_warnings(App *app)
{
    const Profile *profile = app->session.profile;
    if (app->session.tree->nodes.count == 1)
        session_say(&app->session, "The filters leave nothing; u undoes them.");
    else if (profile->warnings.count)
        session_say(&app->session, "%s", ARRAY_LAST(&profile->warnings));
}

/* A profile of bytes alone, unless the user has asked for something else. */
static bool opens_on_heap(const App *app)
{
    const Session *session = &app->session;
    const Settings *settings = session->settings;
    return profile_heap(session->profile, NONE) &&
           session_unit(session, session->metric) == UNIT_BYTES && session->view == VIEW_FLAME &&
           !settings->view_was_named && !settings->metric && !settings->against &&
           !app->chose_function && !app->chose_metric;
}

bool app_start(App *app, Error *error)
{
    Session *session = &app->session;
    const Settings *settings = session->settings;
    if (!session_apply_settings(session, error))
        return false;
    if (session->profile->has_base && !settings->view_was_named)
        session->view = VIEW_TOP;
    else if (opens_on_heap(app))
        session->view = VIEW_HEAP;
    app_mention_warnings(app);
    if (settings->select && session->selected == NONE)
        session_say(session, "No function matches --select.");
    return true;
}

static Canvas take_source_pane(Canvas *body)
{
    enum { WIDE_ENOUGH = 150 };
    if (body->width < WIDE_ENOUGH)
        return canvas_take_bottom(body, body->height / 2);
    const Canvas pane = canvas_take_right(body, body->width * 2 / 5);
    canvas_fill(canvas_take_right(body, 1), GLYPH_DIVIDER, STYLE(DIM));
    return pane;
}

static void draw_view(App *app, Canvas body)
{
    Session *session = &app->session;
    const Canvas details =
        canvas_take_bottom(&body, details_height(session, body.width, body.grid->height));
    const Canvas source = app->shows_source ? take_source_pane(&body) : (Canvas){0};
    app_view(app)->draw(app_state(app), session, body);
    const Selection selection = app_selection(app, false);
    details_draw(session, &selection, details);
    if (app->shows_source) {
        source_pane_follow(&app->source, session, selection.function);
        source_pane_draw(&app->source, session, source, app->source_has_focus);
    }
}

static void draw_hints(App *app, Canvas row)
{
    static const Hint always[] = {
        {ACTION_HELP, "help"}, {ACTION_QUIT, "quit"}, {ACTION_NONE, NULL}};
    Session *session = &app->session;
    static const Hint elsewhere[] = {
        {ACTION_FLAME, "flame"}, {ACTION_TOP, "top"}, {ACTION_NONE, NULL}};
    const bool is_empty = (session->view == VIEW_TIMELINE && !session->profile->samples.count) ||
                          (session->view == VIEW_HEAP && !profile_heap(session->profile, NONE));
    Hint now[8 + MOST_LIVE_HINTS] = {0};
    Hint *next = now;
    canvas_fill(row, ' ', STYLE(BAND));
    if (app->can_cancel_load)
        *next++ = (Hint){ACTION_BACK, "cancel"};
    if (session->search.matched) {
        Buffer summary = {0};
        summary_search(&summary, session);
        Text text = buffer_text(&session->search.text);
        text = take_columns(&text, row.width / 5);
        canvas_print(&row, STYLE(CHOSEN), " /%.*s: %s ", TEXT_ARGS(text), buffer_string(&summary));
        ARRAY_FREE(&summary);
        *next++ = (Hint){ACTION_NEXT_MATCH, "next"};
        *next++ = (Hint){ACTION_FOCUS_MATCHES, "focus all"};
    }
    next = live_add_hints(app, next);
    if (history_can_undo(&app->history))
        *next++ = (Hint){ACTION_UNDO, "undo"};
    if (app->shows_source)
        *next++ = (Hint){ACTION_EDIT, "edit"};
    if (session->profile->has_base) {
        *next++ = (Hint){ACTION_BY_SHARE, session->by_share ? "absolute" : "share"};
        *next++ = (Hint){ACTION_RELOAD, "reload"};
    }
    const View *view = app_view(app);
    const Hint *usual = view->current_hints ? view->current_hints(app_state(app)) : view->hints;
    chrome_draw_hints(row, now, !is_empty ? usual : elsewhere, always);
}

void app_draw(App *app, int width, int height)
{
    Session *session = &app->session;
    const Canvas whole = grid_reset(&app->grid, width, height);
    Canvas screen = whole;
    const bool needs_bottom_line = height > 1 || app->mode != MODE_VIEW;
    Canvas bottom_line = canvas_take_bottom(&screen, needs_bottom_line);
    chrome_draw_top(&app->chrome, session, app->activity, &screen);
    draw_view(app, screen);
    if (app->mode != MODE_VIEW) {
        dialog_draw(app, screen, bottom_line);
    } else if (session->message) {
        chrome_draw_message(whole, text_of(session->message));
    } else {
        draw_hints(app, bottom_line);
    }
}

static void dispatch(App *app, Event event)
{
    if (app->mode != MODE_VIEW) {
        const Action passed_on = dialog_handle(app, event);
        if (passed_on != ACTION_NONE)
            command_run(app, passed_on);
    } else if (event.key == PRESS_CLICK) {
        command_click(app, event.x, event.y);
    } else if (event.key == PRESS_WHEEL_UP || event.key == PRESS_WHEEL_DOWN) {
        command_wheel(app, event);
    } else {
        command_run(app, action_of(event.key));
        if (app->mode == MODE_PAGER)
            app->page_action = action_of(event.key);
    }
}

/* Shows what an event did to the query. False, with the old tree in place, when it cannot. An undo
 * may lead to an empty tree, since the filters of the command line can leave one. */
static bool follow_query(App *app, bool may_be_empty, Error *error)
{
    Session *session = &app->session;
    if (!history_needs_tree(&app->history, session->query)) {
        rebuild_follow_inversion(app);
        return true;
    }
    CallTree *tree = rebuild_tree(app, session->profile, error);
    if (tree && tree->nodes.count == 1 && !may_be_empty) {
        calltree_free(tree);
        return error_set(error, "That would leave nothing to show.");
    }
    if (tree)
        rebuild_install(app, tree, SAME_RUN);
    return tree != NULL;
}

void app_handle(App *app, Event event)
{
    Session *session = &app->session;
    free(session->message);
    session->message = NULL;
    Checkpoint before = checkpoint_take(app);
    dispatch(app, event);
    history_notice(&app->history, session->query);

    Error error = {0};
    const bool was_undo = app->history.revisions.count < app->history.committed.count;
    if (follow_query(app, was_undo, &error) && !cancel_requested())
        app_draw(app, app->grid.width, app->grid.height);
    if (error.message || cancel_requested()) {
        cancel_watch(NULL);
        if (checkpoint_restore(&before, app) || error.message)
            session_say(session, "%s", error.message ? error.message : "Cancelled.");
        app_draw(app, app->grid.width, app->grid.height);
    }
    history_commit(&app->history, session->query);
    app->chose_function |= session->selected != NONE;
    app->chose_metric |= session->metric != before.metric;
    checkpoint_free(&before);
    error_clear(&error);
}
