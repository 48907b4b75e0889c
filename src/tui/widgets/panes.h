/* Divides a view between the two metrics being compared. */
#ifndef TUI_WIDGETS_PANES_H
#define TUI_WIDGETS_PANES_H

#include "tui/widgets/icicle.h"

typedef enum { SPLIT_STACKED, SPLIT_SIDE_BY_SIDE } Split;

/* The better split for a view of this size. */
Split panes_best_split(Canvas canvas);
/* Fills in one pane, or two with a row left above each for its caption. Returns how many. */
int panes_divide(const Session *session, Canvas canvas, Split split, Canvas *panes);
/* The same, and draws the captions. */
int panes_split(const Session *session, Canvas canvas, Split split, int active, Canvas *panes);

/* "time 5.86 s" across a rule. */
void panes_caption(const Session *session, Canvas canvas, MetricId metric, bool is_active);

#endif
