#include "tui/history.h"

static Revision revision_of(const Query *query)
{
    return (Revision){query->filters.count, query->grouping, query->flatten_recursion,
                      query->inverted, query->own_code};
}

static void set_switches(Query *query, Revision revision)
{
    query->grouping = revision.grouping;
    query->flatten_recursion = revision.flatten_recursion;
    query->inverted = revision.inverted;
    query->own_code = revision.own_code;
}

static bool is_same(Revision a, Revision b)
{
    return a.filter_count == b.filter_count && a.grouping == b.grouping &&
           a.flatten_recursion == b.flatten_recursion && a.inverted == b.inverted &&
           a.own_code == b.own_code;
}

static void record(Revisions *revisions, Revision revision)
{
    if (!revisions->count || !is_same(ARRAY_LAST(revisions), revision))
        ARRAY_PUSH(revisions, revision);
}

void history_start(History *history, const Query *query)
{
    for (size_t count = 0; count <= query->filters.count; count++)
        record(&history->revisions, (Revision){.filter_count = count});
    history_notice(history, query);
    history_commit(history, query);
}

void history_free(History *history)
{
    ARRAY_FREE(&history->revisions);
    ARRAY_FREE(&history->committed);
    ARRAY_FREE(&history->borrowed.filters);
    query_free(&history->removed);
}

void history_notice(History *history, const Query *query)
{
    record(&history->revisions, revision_of(query));
}

static void take_out(History *history, Query *query, size_t index)
{
    Filter *filter = &query->filters.at[index];
    ARRAY_PUSH(&history->removed.filters, *filter);
    memmove(filter, filter + 1, (--query->filters.count - index) * sizeof *filter);
}

bool history_undo(History *history, Query *query)
{
    if (!history_can_undo(history))
        return false;
    history->revisions.count--;
    const Revision earlier = ARRAY_LAST(&history->revisions);
    while (query->filters.count > earlier.filter_count)
        take_out(history, query, query->filters.count - 1);
    set_switches(query, earlier);
    return true;
}

void history_remove(History *history, Query *query, FilterKind kind)
{
    Revisions *revisions = &history->revisions;
    for (size_t index = query->filters.count; index--;) {
        if (query->filters.at[index].kind != kind)
            continue;
        take_out(history, query, index);
        ARRAY_EACH (revision, revisions)
            revision->filter_count -= revision->filter_count > index;
    }
    /* Neighbours may now be equal, and an undo must always change something. */
    const size_t count = revisions->count;
    revisions->count = 0;
    for (size_t i = 0; i < count; i++)
        record(revisions, revisions->at[i]);
}

void history_replace(History *history, Query *query, size_t index, Filter filter)
{
    ARRAY_PUSH(&history->removed.filters, query->filters.at[index]);
    query->filters.at[index] = filter;
}

void history_commit(History *history, const Query *query)
{
    ARRAY_COPY(&history->committed, &history->revisions);
    ARRAY_COPY(&history->borrowed.filters, &query->filters);
    query_free(&history->removed);
}

/* Each filter has a caption of its own, whose address tells it from the others. */
static bool was_committed(const History *history, const Filter *filter)
{
    ARRAY_EACH (earlier, &history->borrowed.filters) {
        if (earlier->caption == filter->caption)
            return true;
    }
    return false;
}

void history_revert(History *history, Query *query)
{
    while (query->filters.count)
        take_out(history, query, query->filters.count - 1);
    Query added = {0};
    ARRAY_EACH (filter, &history->removed.filters) {
        if (!was_committed(history, filter))
            ARRAY_PUSH(&added.filters, *filter);
    }
    query_free(&added);
    history->removed.filters.count = 0;
    ARRAY_COPY(&query->filters, &history->borrowed.filters);
    ARRAY_COPY(&history->revisions, &history->committed);
    set_switches(query, ARRAY_LAST(&history->revisions));
}

bool history_needs_tree(const History *history, const Query *query)
{
    Revision committed = ARRAY_LAST(&history->committed);
    committed.inverted = query->inverted;
    return history->removed.filters.count || !is_same(committed, revision_of(query));
}
