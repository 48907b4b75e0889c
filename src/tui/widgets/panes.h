/* Divides a view between the two metrics being compared. */
#ifndef TUI_WIDGETS_PANES_H
#define TUI_WIDGETS_PANES_H

#include "tui/widgets/icicle.h"

typedef enum { SPLIT_AS_FITS, SPLIT_SIDE_BY_SIDE } Split;

/* Fills in one pane, or two under their captions. Returns how many. */
int panes_split(const Session *session, Canvas canvas, Split split, int active, Canvas *panes);

/* "time 5.86 s" across a rule. */
void panes_caption(const Session *session, Canvas canvas, MetricId metric, bool is_active);

#endif
