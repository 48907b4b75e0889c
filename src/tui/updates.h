/* Keeps the viewer's profile up to date: starts loads, for a key, a changed file or an interval,
 * and shows their progress, their snapshots and their results. */
#ifndef TUI_UPDATES_H
#define TUI_UPDATES_H

#include "tui/viewer.h"

/* Starts the first load. */
void updates_start(Viewer *viewer);
/* False when a load goes on, and so still needs what it was given. */
bool updates_stop(Viewer *viewer);

/* updates_follow() has work when this descriptor, if it is not -1, is readable, and at this time.
 */
int updates_fd(const Viewer *viewer);
int64_t updates_due(const Viewer *viewer);
/* Until the terminal is open, it also does the waiting. */
void updates_follow(Viewer *viewer);

/* Serves a request about the profile. One that must wait for a load to end stays with the App. */
void updates_request(Viewer *viewer, Request request);

/* True when Esc belongs to a load. */
bool updates_can_cancel(const Viewer *viewer);
void updates_cancel(Viewer *viewer);

#endif
