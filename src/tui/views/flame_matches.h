/* The order in which Flame visits the frames that match a search: heaviest first. */
#ifndef TUI_VIEWS_FLAME_MATCHES_H
#define TUI_VIEWS_FLAME_MATCHES_H

#include "tui/session.h"

/* The matching frame after or before `current`, and round again; or ROOT. */
NodeId next_matching_node(Session *session, NodeId current, int step);

#endif
