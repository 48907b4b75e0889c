/* The App's part in a profile that keeps changing: its keys, the program's output, and the last few
 * seconds. */
#ifndef TUI_LIVE_H
#define TUI_LIVE_H

#include "tui/state.h"

enum { RECENT_SECONDS = 5, MOST_LIVE_HINTS = 4 };

/* False for an action that is not about this. */
bool live_act(App *app, Action action);
/* Adds the keys that matter now, and returns the end of the list. */
Hint *live_add_hints(const App *app, Hint *next);

bool live_shows_output(const App *app);
/* Brings the page of the program's output up to date, if it is open. */
void live_follow_output(App *app);
/* The tree for the session's query, of the last few seconds alone if that is what is shown. */
CallTree *live_tree(const App *app, const Profile *profile, Error *error);
/* Saves the last recording as a perf.data. */
bool live_save_recording(const App *app, const char *path, Error *error);

#endif
