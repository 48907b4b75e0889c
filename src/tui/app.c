#include "tui/app.h"

#include "base/cancel.h"
#include "tui/checkpoint.h"
#include "tui/commands.h"
#include "tui/dialogs.h"
#include "tui/live.h"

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
