#include "tui/history.h"

static Snapshot snapshot_of(const Query *query)
{
    return (Snapshot){query->filters.count, query->grouping, query->flatten_recursion,
                      query->inverted};
}

static bool is_same(Snapshot a, Snapshot b)
{
    return a.filter_count == b.filter_count && a.grouping == b.grouping &&
           a.flatten_recursion == b.flatten_recursion && a.inverted == b.inverted;
}

static bool record(History *history, Snapshot snapshot)
{
    const bool is_new = !history->count || !is_same(ARRAY_LAST(history), snapshot);
    if (is_new)
        ARRAY_PUSH(history, snapshot);
    return is_new;
}

void history_start(History *history, const Query *query)
{
    for (size_t count = 0; count <= query->filters.count; count++)
        record(history, (Snapshot){.filter_count = count});
    record(history, snapshot_of(query));
}

/* Rewrites the past as if the filters of this kind had never been added. */
void history_remove(History *history, Query *query, FilterKind kind)
{
    for (size_t index = query->filters.count; index--;) {
        if (query->filters.at[index].kind != kind)
            continue;
        query_remove(query, index);
        ARRAY_EACH (snapshot, history)
            snapshot->filter_count -= snapshot->filter_count > index;
    }
    const size_t count = history->count;
    history->count = 0;
    for (size_t i = 0; i < count; i++)
        record(history, history->at[i]);
}

bool history_notice(History *history, const Query *query)
{
    return record(history, snapshot_of(query));
}

bool history_undo(History *history, Query *query)
{
    if (history->count < 2)
        return false;
    history->count--;
    const Snapshot earlier = ARRAY_LAST(history);
    while (query->filters.count > earlier.filter_count)
        query_remove(query, query->filters.count - 1);
    query->grouping = earlier.grouping;
    query->flatten_recursion = earlier.flatten_recursion;
    query->inverted = earlier.inverted;
    return true;
}
