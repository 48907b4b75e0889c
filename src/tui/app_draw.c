/* The whole screen: the chrome, the current view with its details and source, and any dialog. */
#include "tui/app.h"

#include "tui/dialogs.h"
#include "tui/live.h"
#include "tui/summary.h"
#include "tui/widgets/details.h"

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
    static const Hint elsewhere[] = {
        {ACTION_FLAME, "flame"}, {ACTION_TOP, "top"}, {ACTION_NONE, NULL}};
    Session *session = &app->session;
    enum { MOST_OWN_HINTS = 7 };
    Hint now[MOST_OWN_HINTS + MOST_LIVE_HINTS + 1] = {0};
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
    chrome_draw_hints(row, now, view_is_empty(session, session->view) ? elsewhere : usual, always);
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
