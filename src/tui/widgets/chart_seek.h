/* Takes a chart's cursor to the selected function or to the matches of a search. */
#ifndef TUI_WIDGETS_CHART_SEEK_H
#define TUI_WIDGETS_CHART_SEEK_H

#include "tui/widgets/chart.h"

typedef enum {
    SEEK_HERE,     /* The cursor stays if it is on what is sought. */
    SEEK_IN_LANE,  /* The next stretch of this thread, and round again. */
    SEEK_NEXT_LANE /* The next thread that has one. */
} Seek;

/* Both go to another thread when this one has nothing that is sought. `step` is 1 or -1. */
void chart_seek_selection(Chart *chart, const Session *session);
void chart_seek_match(Chart *chart, const Session *session, Seek seek, int step);

/* For each stack, the first row that matches the session's search, or NONE. */
const uint32_t *chart_match_rows(Chart *chart, const Session *session);

#endif
