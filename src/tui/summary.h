/* Words for the state of a session, shared by the screen's top lines and printed views. */
#ifndef TUI_SUMMARY_H
#define TUI_SUMMARY_H

#include "tui/session.h"

/* "after.txt", or "after.txt vs before.txt". */
void summary_title(Buffer *into, const Session *session);
/* "perf-data + heaptrack". */
void summary_formats(Buffer *into, const Profile *profile);
/* "time 5.86 s", or in a comparison "time 5.86 s +12.0%". */
void summary_metric(Buffer *into, const Session *session, MetricId metric);
/* "focus parse, hide malloc, inverted". Nothing for a query that changes nothing. */
void summary_query(Buffer *into, const Session *session);
/* "63.0% removed". Nothing when the query selects nothing. */
void summary_removed(Buffer *into, const Session *session);
/* "3 matches, 26.7% of time", or "no match". */
void summary_search(Buffer *into, Session *session);
/* The sites of a heap that grow steadily; nothing when none does. */
void summary_growth(Buffer *into, const Session *session);

#endif
