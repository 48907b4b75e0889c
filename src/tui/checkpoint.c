#include "tui/checkpoint.h"

#include "tui/dialogs.h"
#include "tui/rebuild.h"

Checkpoint checkpoint_take(const App *app)
{
    const Session *session = &app->session;
    Checkpoint checkpoint = {
        .trees_installed = app->trees_installed,
        .mode = app->mode,
        .view = session->view,
        .metric = session->metric,
        .other = session->other,
        .selected = session->selected,
        .shows_other = session->shows_other,
        .by_name = session->by_name,
        .by_share = session->by_share,
        .unfolds = session->unfolds,
        .hides_heaviest = session->hides_heaviest,
        .shows_source = app->shows_source,
        .opened_sandwich = app->opened_sandwich,
    };
    ARRAY_COPY(&checkpoint.search, &session->search.text);
    return checkpoint;
}

static bool has_changed(const Checkpoint *checkpoint, const App *app)
{
    const Session *session = &app->session;
    return app->mode != MODE_VIEW || session->view != checkpoint->view ||
           session->metric != checkpoint->metric || session->other != checkpoint->other ||
           session->shows_other != checkpoint->shows_other ||
           session->by_name != checkpoint->by_name || session->by_share != checkpoint->by_share ||
           session->unfolds != checkpoint->unfolds ||
           session->hides_heaviest != checkpoint->hides_heaviest ||
           app->shows_source != checkpoint->shows_source ||
           session->query->inverted != ARRAY_LAST(&app->history.committed).inverted ||
           history_needs_tree(&app->history, session->query);
}

/* Once the new tree is in place the old one is gone, and must be built again. */
static void restore_tree(const Checkpoint *checkpoint, App *app)
{
    history_revert(&app->history, app->session.query);
    if (app->trees_installed != checkpoint->trees_installed) {
        Error error = {0};
        CallTree *tree = rebuild_tree(app, app->session.profile, &error);
        if (tree)
            rebuild_install(app, tree, SAME_RUN);
        error_clear(&error);
    }
    rebuild_follow_inversion(app);
}

bool checkpoint_restore(const Checkpoint *checkpoint, App *app)
{
    if (!has_changed(checkpoint, app))
        return false;
    Session *session = &app->session;
    restore_tree(checkpoint, app);
    session_set_metric(session, checkpoint->metric);
    session->other = checkpoint->other;
    session->shows_other = checkpoint->shows_other;
    session->view = checkpoint->view;
    session->selected = checkpoint->selected;
    session->by_name = checkpoint->by_name;
    session->by_share = checkpoint->by_share;
    session->unfolds = checkpoint->unfolds;
    session->hides_heaviest = checkpoint->hides_heaviest;
    app->shows_source = checkpoint->shows_source;
    app->opened_sandwich = checkpoint->opened_sandwich;
    dialog_cancel(app);
    if (checkpoint->mode != MODE_SEARCH &&
        !text_equals(buffer_text(&checkpoint->search), buffer_text(&session->search.text))) {
        ARRAY_COPY(&session->search.text, &checkpoint->search);
        session_search(session);
    }
    return true;
}

void checkpoint_free(Checkpoint *checkpoint)
{
    ARRAY_FREE(&checkpoint->search);
}
