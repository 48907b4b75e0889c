#include "tui/rebuild.h"

#include "base/cancel.h"
#include "model/combine/match.h"
#include "model/combine/pair_labels.h"
#include "model/query/fit.h"
#include "tui/live.h"

/* What each function is in another version of the program, for the caller to free. */
static FunctionId *match_versions(const Symbols *from, const Symbols *into)
{
    Matcher *matcher = matcher_new(into, MATCH_VERSIONS);
    FunctionId *successors = matcher_match(matcher, from);
    matcher_free(matcher);
    return successors;
}

/* The one function that a key made the filter for, or NONE. */
static FunctionId function_of(const Filter *filter, const Symbols *symbols)
{
    if (filter->kind == FILTER_RANGE || filter->pattern || filter->key ||
        filter->names_are != GROUP_BY_FUNCTION)
        return NONE;
    bool *matched = filter_match_functions(filter, symbols, NULL);
    const bool *first = memchr(matched, true, symbols_count(symbols));
    const FunctionId function = first ? (FunctionId)(first - matched) : NONE;
    free(matched);
    return function;
}

/* A filter describes its function exactly, and an edit may have moved that. */
static void carry_functions(App *app, const Symbols *into)
{
    const Symbols *from = app->session.profile->symbols;
    Query *query = app->session.query;
    Query scratch = {0};
    FunctionId *successors = NULL;
    for (size_t index = 0; index < query->filters.count; index++) {
        const FunctionId function = function_of(&query->filters.at[index], from);
        if (function != NONE && !successors)
            successors = match_versions(from, into);
        if (function == NONE || successors[function] == NONE)
            continue;
        query_add_function(&scratch, query->filters.at[index].kind, into, successors[function]);
        history_replace(&app->history, query, index, ARRAY_POP(&scratch.filters));
    }
    query_free(&scratch);
    free(successors);
}

/* What the chosen values of a label are called in another run. Empty unless each has a successor.
 */
static IdArray pair_values(const Filter *filter, const Profile *from, const Profile *into)
{
    IntMap paired = pair_labels(into, from);
    const StringId key = dict_find(&from->symbols->strings, text_of(filter->key));
    IdArray values = {0};
    for (uint32_t i = 0; i < dict_count(&filter->names); i++) {
        const Text name = dict_text(&filter->names, i);
        StringId value =
            intmap_get(&paired, pair_key(key, dict_find(&from->symbols->strings, name)));
        value = value != NONE ? value : dict_find(&into->symbols->strings, name);
        if (value == NONE) {
            ARRAY_FREE(&values);
            break;
        }
        ARRAY_PUSH(&values, value);
    }
    intmap_free(&paired);
    return values;
}

/* Threads and processes have new ids in each run. */
static void carry_labels(App *app, const Profile *into)
{
    Query *query = app->session.query;
    Query scratch = {0};
    for (size_t index = 0; index < query->filters.count; index++) {
        const Filter *filter = &query->filters.at[index];
        if (filter->kind != FILTER_LABEL || filter->pattern)
            continue;
        const StringId key = dict_find(&into->symbols->strings, text_of(filter->key));
        IdArray values = pair_values(filter, app->session.profile, into);
        if (key != NONE && values.count) {
            IdArray all = profile_label_values(into, key);
            query_add_label_values(&scratch, into, key, ids_slice(&values), all.count);
            history_replace(&app->history, query, index, ARRAY_POP(&scratch.filters));
            ARRAY_FREE(&all);
        }
        ARRAY_FREE(&values);
    }
    query_free(&scratch);
}

void rebuild_carry_filters(App *app, const Profile *into)
{
    if (!profile_takes_range(into))
        history_remove(&app->history, app->session.query, FILTER_RANGE);
    carry_functions(app, into->symbols);
    carry_labels(app, into);
}

CallTree *rebuild_tree(const App *app, const Profile *profile, Error *error)
{
    CallTree *tree = live_tree(app, profile, error);
    if (!cancel_requested())
        return tree;
    calltree_free(tree);
    error_set(error, "Cancelled.");
    return NULL;
}

/* Within a run a profile only grows, so its functions keep their ids. Those that a query adds for
 * groups come after them, and must be looked up. */
static FunctionId *match_within_run(const CallTree *old, const CallTree *new)
{
    const size_t stable = MIN(old->profile_function_count, new->profile_function_count);
    FunctionId *successors = ids_new(symbols_count(old->symbols));
    for (FunctionId id = 0; id < symbols_count(old->symbols); id++)
        successors[id] = id < stable ? id : symbols_find_same(new->symbols, old->symbols, id);
    return successors;
}

static void detach_views(App *app, Renaming renaming)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        views[view]->detach(app->states[view], renaming);
}

void rebuild_install(App *app, CallTree *tree, Succession succession)
{
    Session *session = &app->session;
    if (session->tree) {
        FunctionId *successors = succession == NEW_RUN
                                     ? match_versions(session->symbols, tree->symbols)
                                     : match_within_run(session->tree, tree);
        const Renaming renaming = {successors, symbols_count(session->symbols)};
        detach_views(app, renaming);
        session->selected = renamed(renaming, session->selected);
        app->cursor_before_search = renamed(renaming, app->cursor_before_search);
        free(successors);
    }
    app->source.is_loaded = false;
    app->trees_installed++;
    session_set_tree(session, tree);
}

void rebuild_follow_inversion(App *app)
{
    Session *session = &app->session;
    if (session->tree->inverted == session->query->inverted)
        return;
    detach_views(app, (Renaming){0});
    session->tree->inverted = session->query->inverted;
}
