/* How a view keeps in step with the session's selection. The cursor goes to a function that was
 * selected elsewhere, but only once: after that, it is free to rest on a gap or a block. */
#ifndef TUI_VIEWS_FOLLOWER_H
#define TUI_VIEWS_FOLLOWER_H

#include "tui/session.h"

/* Starts zeroed, and is zeroed again to make the view go to the selection anew. */
typedef struct {
    bool has_seen;
    FunctionId seen; /* The selection as the view last knew it. */
} Follower;

/* True when a function has been selected since the view last looked. */
static inline bool follower_notice(Follower *follower, const Session *session)
{
    const bool is_new = !follower->has_seen || follower->seen != session->selected;
    *follower = (Follower){true, session->selected};
    return is_new && session->selected != NONE;
}

/* Selects the function that the view's own cursor moved to, unless that is NONE. */
static inline void follower_select(Follower *follower, Session *session, FunctionId function)
{
    if (function == NONE)
        return;
    session->selected = function;
    *follower = (Follower){true, function};
}

#endif
