/* Makes changes to a query undoable. A change is noticed after the fact, so anything may edit the
 * query by adding one filter, or by switching how it reshapes. Filters leave it only through here,
 * so that a change that fails or is cancelled can be reverted. */
#ifndef TUI_HISTORY_H
#define TUI_HISTORY_H

#include "model/query/query.h"

/* What a query was: the first so many of its filters, and its switches. */
typedef struct {
    size_t filter_count;
    Grouping grouping;
    bool flatten_recursion, inverted, own_code;
} Revision;

typedef ARRAY(Revision) Revisions;

typedef struct {
    Revisions revisions; /* The last is the query as it stands. */

    /* As of history_commit(). */
    Revisions committed;
    Query borrowed; /* Only its filters, which belong to the query or to `removed`. */
    Query removed;  /* Owns the filters that have left the query since. */
} History;

/* What the command line asked for can be undone too, a filter at a time. */
void history_start(History *history, const Query *query);
void history_free(History *history);

/* Records the query, if it changed. */
void history_notice(History *history, const Query *query);
/* False when there is nothing to undo. */
bool history_undo(History *history, Query *query);
/* Removes every filter of a kind, as if it had never been added. */
void history_remove(History *history, Query *query, FilterKind kind);
/* Takes over a filter, and puts it in the place of another. */
void history_replace(History *history, Query *query, size_t index, Filter filter);

/* Makes all that was done so far final. */
void history_commit(History *history, const Query *query);
/* Returns the query and its history to the last commit. */
void history_revert(History *history, Query *query);
/* True when the query has changed since the last commit, in more than being inverted. */
bool history_needs_tree(const History *history, const Query *query);

static inline bool history_can_undo(const History *history)
{
    return history->revisions.count > 1;
}

#endif
