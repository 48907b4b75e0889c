/* Replaces the tree that the views show, and keeps the user's place in it. */
#ifndef TUI_REBUILD_H
#define TUI_REBUILD_H

#include "tui/state.h"

/* How a profile relates to the one that is shown. */
typedef enum {
    SAME_RUN, /* It is that one, or a later snapshot of the same load. */
    NEW_RUN,  /* Its functions may have moved. */
} Succession;

/* Adapts the filters that keys made to a new run of the program. */
void rebuild_carry_filters(App *app, const Profile *into);

/* The tree for the session's query. NULL when a pattern is too slow, or on being cancelled. */
CallTree *rebuild_tree(const App *app, const Profile *profile, Error *error);
/* Takes over a tree, and frees the one that was shown, whose profile must still be alive. */
void rebuild_install(App *app, CallTree *tree, Succession succession);

/* Turns the views over if the query asks for it, which takes no new tree. */
void rebuild_follow_inversion(App *app);

#endif
