/* All that the viewer knows. tui/app_draw.c draws it, and commands and dialogs change it. */
#ifndef TUI_STATE_H
#define TUI_STATE_H

#include "sources/console.h"
#include "tui/chrome.h"
#include "tui/history.h"
#include "tui/source/source_pane.h"
#include "tui/widgets/pager.h"
#include "tui/widgets/picker.h"

/* What needs the outside world, and is left for tui/run.c. */
typedef enum {
    REQUEST_NOTHING,
    REQUEST_QUIT,
    REQUEST_REDRAW,
    REQUEST_RELOAD,
    REQUEST_ADD_RUN,
    REQUEST_SET_BASE,
    REQUEST_STOP,
    REQUEST_FREEZE,
    REQUEST_REBUILD,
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
    MODE_PICK_LABELS,
    MODE_FILE_NAME,
    MODE_CONFIRM_OVERWRITE,
} Mode;

/* A profile that keeps changing; see tui/live.h. */
typedef struct {
    Console *console; /* Of the program that it comes from, or NULL. */
    bool records, is_running;
    bool is_frozen, shows_recent;
} Live;

typedef struct {
    Session session;
    void *states[VIEW_COUNT];
    History history;
    uint32_t trees_installed;
    bool opened_sandwich; /* With Enter in the view `opener`, to which Esc returns. */
    ViewId opener;
    const char *activity; /* A load's progress, or NULL. */
    bool can_cancel_load;
    Live live;
    /* Until the user chooses, each snapshot of a growing profile starts where it likes. */
    bool chose_function, chose_metric;

    Mode mode;
    Pager pager;
    Action page_action; /* What opened the pager. */
    Picker picker;
    Buffer file_name;
    FunctionId cursor_before_search;
    SourcePane source;
    bool shows_source, source_has_focus;

    Request request;
    Buffer request_text;
    size_t request_line;

    Grid grid;
    Chrome chrome;
} App;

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

/* Makes a view forget its cursor and zoom. */
void app_reset_view(App *app, ViewId view);

#endif
