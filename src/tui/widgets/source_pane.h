/* The selected function's source beside the view, with cost by line where the profile has it. */
#ifndef TUI_WIDGETS_SOURCE_PANE_H
#define TUI_WIDGETS_SOURCE_PANE_H

#include "base/intmap.h"
#include "tui/session.h"
#include "tui/widgets/scroller.h"

/* Starts zeroed. */
typedef struct {
    bool is_loaded; /* Clear it when ids change their meaning. */
    FunctionId function;
    MetricId metric;
    StringId file;

    char *path; /* NULL when the file was not found. */
    Buffer text;
    ARRAY(Text) lines;
    IntMap place_of_line;
    ARRAY(double) selves; /* By the values of `place_of_line`. */
    double hottest;
    Scroller scroller;
} SourcePane;

/* Moves to the function's hottest line, or else its first. `function` may be NONE. */
void source_pane_follow(SourcePane *pane, const Session *session, FunctionId function);
void source_pane_draw(SourcePane *pane, const Session *session, Canvas canvas, bool has_focus);
void source_pane_free(SourcePane *pane);

/* Why there is no source to show, for the caller to free. */
char *source_pane_why_missing(const SourcePane *pane, const Session *session);

#endif
