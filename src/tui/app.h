/* The viewer without a terminal: events go in, and a grid of cells comes out. What needs the
 * outside world is left as a request for tui/run.c. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "tui/chrome.h"
#include "tui/history.h"
#include "tui/widgets/pager.h"
#include "tui/widgets/picker.h"
#include "tui/widgets/source_pane.h"

typedef enum {
    REQUEST_NOTHING,
    REQUEST_QUIT,
    REQUEST_REDRAW,
    REQUEST_RELOAD,
    REQUEST_SET_BASE,
    REQUEST_COPY, /* Of `request_text`. */
    REQUEST_EDIT, /* Of the path in `request_text`, at `request_line`. */
} Request;

/* What takes the keys. */
typedef enum {
    MODE_VIEW,
    MODE_SEARCH,
    MODE_PAGER,
    MODE_PICK_METRIC,
    MODE_PICK_OTHER,
    MODE_PICK_THREADS,
    MODE_FILE_NAME,
    MODE_CONFIRM_OVERWRITE,
} Mode;

typedef struct {
    Session session;
    void *states[VIEW_COUNT];
    History history;
    bool came_from_top;   /* Enter in Top opened the sandwich, so Esc returns. */
    const char *activity; /* A load's progress, or NULL. */

    Mode mode;
    Pager pager;
    Picker picker;
    Buffer file_name;
    FunctionId selected_before_search, cursor_before_search;
    SourcePane source;
    bool shows_source, source_has_focus;

    Request request;
    Buffer request_text;
    size_t request_line;

    Grid grid;
    Chrome chrome;
} App;

void app_init(App *app, const Settings *settings, Query *query);
void app_free(App *app);

/* Shows a profile that the caller keeps: the first, the same one grown, or a successor to one
 * that must still be alive. False, with nothing changed, when the query cannot be applied. */
bool app_show(App *app, const Profile *profile, Error *error);

/* Acts on the command line once the whole profile is shown. False when it asks for a metric that
 * is not there. */
bool app_start(App *app, Error *error);
/* Says the profile's last warning, if it has any. */
void app_mention_warnings(App *app);

/* Shows that the query was inverted, or no longer is, which takes no new tree. */
void app_invert(App *app);

/* Both leave the screen in app->grid. */
void app_draw(App *app, int width, int height);
void app_handle(App *app, Event event);

static inline const View *app_view(const App *app)
{
    return views[app->session.view];
}

static inline void *app_state(const App *app)
{
    return app->states[app->session.view];
}

/* What the current view's cursor is on. */
Selection app_selection(App *app, bool with_stack);

#endif
