/* Makes changes to a query undoable. A change is noticed after the fact, so anything may edit the
 * query: by adding one filter, or by switching how it reshapes. */
#ifndef TUI_HISTORY_H
#define TUI_HISTORY_H

#include "model/query/query.h"

typedef struct {
    size_t filter_count;
    Grouping grouping;
    bool flatten_recursion, inverted;
} Snapshot;

/* The last snapshot is the query as it stands. */
typedef ARRAY(Snapshot) History;

/* What the command line asked for can be undone too, a filter at a time. */
void history_start(History *history, const Query *query);
/* True when the query changed. */
bool history_notice(History *history, const Query *query);
/* False when there is nothing to undo. */
bool history_undo(History *history, Query *query);
/* Removes every filter of a kind. */
void history_remove(History *history, Query *query, FilterKind kind);

#endif
