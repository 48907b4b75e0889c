/* The selected function's source or machine code beside the view, with the cost of each line. */
#ifndef TUI_SOURCE_SOURCE_PANE_H
#define TUI_SOURCE_SOURCE_PANE_H

#include "tui/session.h"
#include "tui/source/listing.h"
#include "tui/widgets/scroller.h"

#include <stdio.h>

/* A call that Enter followed, for Esc to come back to. */
typedef struct {
    FunctionId caller;
    size_t row;
} FollowedCall;

/* Starts zeroed. */
typedef struct {
    bool is_loaded; /* Clear it when the tree changes, or the kind of code. */
    bool shows_machine_code;
    FunctionId followed; /* The view's selection. */
    FunctionId function; /* What is listed: the same, unless calls were followed. */
    MetricId metric;
    ARRAY(FollowedCall) calls;

    SourceFiles files;
    Listing listing;
    double heaviest;
    Scroller scroller;
} SourcePane;

/* Moves to the function's hottest line, or else its first. `function` may be NONE. */
void source_pane_follow(SourcePane *pane, const Session *session, FunctionId function);
void source_pane_draw(SourcePane *pane, const Session *session, Canvas canvas, bool has_focus);
/* False for an action that means nothing here. */
bool source_pane_act(SourcePane *pane, Session *session, Action action);
void source_pane_free(SourcePane *pane);

/* The file and line under the cursor. NULL, with the cause, when that file is not here. */
const char *source_pane_place(const SourcePane *pane, size_t *line, Error *error);

/* Writes the source of the selected function, or else of the heaviest. */
void source_print(Session *session, FILE *out);

#endif
