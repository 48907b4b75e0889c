/* The application's state and screen. commands.c and dialogs.c act on it. */
#include "tui/app.h"

#include "model/combine/match.h"
#include "tui/commands.h"
#include "tui/dialogs.h"
#include "tui/summary.h"
#include "tui/widgets/details.h"

void app_init(App *app, const Settings *settings, Query *query)
{
    *app = (App){0};
    session_init(&app->session, settings, query);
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
    ARRAY_FREE(&app->history);
    ARRAY_FREE(&app->file_name);
    ARRAY_FREE(&app->request_text);
    grid_free(&app->grid);
}

/* What each function of the old tree is in the new one, for the caller to free. */
static FunctionId *find_successors(const CallTree *old, const CallTree *new)
{
    if (old->profile != new->profile) {
        Matcher *matcher = matcher_new(new->symbols, MATCH_VERSIONS);
        FunctionId *successors = matcher_match(matcher, old->symbols);
        matcher_free(matcher);
        return successors;
    }
    FunctionId *successors = ids_new(symbols_count(old->symbols));
    for (FunctionId id = 0; id < symbols_count(old->symbols); id++)
        successors[id] = id < old->profile_function_count
                             ? id
                             : symbols_find_same(new->symbols, old->symbols, id);
    return successors;
}

bool app_show(App *app, const Profile *profile, Error *error)
{
    Session *session = &app->session;
    const bool is_successor = session->profile && session->profile != profile;
    /* A base has no times: a range would remove it, and make everything look new. */
    if (is_successor && profile->has_base)
        history_remove(&app->history, session->query, FILTER_RANGE);
    CallTree *tree = calltree_new(profile, session->query, error);
    if (!tree)
        return false;
    if (is_successor)
        dialog_close(app);
    app->source.is_loaded = false;
    FunctionId *successors = session->tree ? find_successors(session->tree, tree) : NULL;
    const Renaming renaming = {successors, successors ? symbols_count(session->symbols) : 0};
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        views[view]->detach(app->states[view], renaming);
    session->selected = renamed(renaming, session->selected);
    free(successors);
    session_set_tree(session, tree);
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

bool app_start(App *app, Error *error)
{
    Session *session = &app->session;
    const Settings *settings = session->settings;
    if (!session_apply_settings(session, error))
        return false;
    if (session->profile->has_base && !settings->view_was_named)
        session->view = VIEW_TOP;
    app_mention_warnings(app);
    if (settings->select && session->selected == NONE)
        session_say(session, "No function matches --select.");
    return true;
}

void app_invert(App *app)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        views[view]->detach(app->states[view], (Renaming){0});
    app->session.tree->inverted = app->session.query->inverted;
}

Selection app_selection(App *app, bool with_stack)
{
    Selection selection = {.function = NONE};
    app_view(app)->describe(app_state(app), &app->session, &selection, with_stack);
    return selection;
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
    const bool has_timeline = session->profile->samples.count > 0;
    Hint now[8] = {0};
    Hint *next = now;
    canvas_fill(row, ' ', STYLE(BAND));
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
    if (app->history.count > 1)
        *next++ = (Hint){ACTION_UNDO, "undo"};
    if (app->shows_source)
        *next++ = (Hint){ACTION_EDIT, "edit"};
    if (session->profile->has_base) {
        *next++ = (Hint){ACTION_BY_SHARE, session->by_share ? "absolute" : "share"};
        *next++ = (Hint){ACTION_RELOAD, "reload"};
    }
    chrome_draw_hints(
        row, now, has_timeline || session->view != VIEW_TIMELINE ? app_view(app)->hints : elsewhere,
        always);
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

void app_handle(App *app, Event event)
{
    Session *session = &app->session;
    free(session->message);
    session->message = NULL;
    if (app->mode != MODE_VIEW)
        dialog_handle(app, event);
    else if (event.key == PRESS_CLICK)
        command_click(app, event.x, event.y);
    else if (event.key == PRESS_WHEEL_UP || event.key == PRESS_WHEEL_DOWN)
        command_wheel(app, event);
    else
        command_run(app, action_of(event.key));
    if (history_notice(&app->history, session->query))
        command_apply_query(app);
    app_draw(app, app->grid.width, app->grid.height);
}
