#include "model/query/query.h"

#include "model/name.h"

bool query_add_pattern(Query *query, FilterKind kind, const char *source, PatternMode mode,
                       Error *error)
{
    Pattern *pattern = pattern_new(source, mode, error);
    if (pattern)
        ARRAY_PUSH(&query->filters,
                   (Filter){.kind = kind, .label = string_copy(source), .pattern = pattern});
    return pattern != NULL;
}

void query_add_function(Query *query, FilterKind kind, const Profile *profile, FunctionId function)
{
    const Symbols *symbols = profile->symbols;
    Filter filter = {
        .kind = kind,
        .label = text_copy(function_name(symbols, function)),
        .names_are = query->grouping,
        .module = text_copy(function_module(symbols, function)),
        .file = text_copy(function_file(symbols, function)),
        .line = function_line(symbols, function),
    };
    if (query->grouping == GROUP_BY_THREAD && strcmp(filter.module, THREAD_MODULE) != 0)
        filter.names_are = GROUP_BY_FUNCTION;
    dict_intern(&filter.names, function_name(symbols, function));
    ARRAY_PUSH(&query->filters, filter);
}

void query_add_threads(Query *query, const Profile *profile, const bool *chosen)
{
    Filter filter = {.kind = FILTER_THREADS, .names_are = GROUP_BY_THREAD};
    for (ThreadId thread = 0; thread < profile->threads.count; thread++) {
        if (chosen[thread])
            dict_intern(&filter.names, thread_name(profile, thread));
    }
    const uint32_t count = dict_count(&filter.names);
    filter.label = count == 1 ? text_copy(dict_text(&filter.names, 0))
                              : string_format("%u of %zu", count, profile->threads.count);
    ARRAY_PUSH(&query->filters, filter);
}

void query_add_range(Query *query, double from, double to, const char *label)
{
    ARRAY_PUSH(&query->filters,
               (Filter){.kind = FILTER_RANGE, .label = string_copy(label), .from = from, .to = to});
}

void query_remove(Query *query, size_t index)
{
    Filter *filter = &query->filters.at[index];
    free(filter->label);
    pattern_free(filter->pattern);
    dict_free(&filter->names);
    free(filter->module);
    free(filter->file);
    memmove(filter, filter + 1, (--query->filters.count - index) * sizeof *filter);
}

void query_free(Query *query)
{
    while (query->filters.count)
        query_remove(query, query->filters.count - 1);
    ARRAY_FREE(&query->filters);
}

uint32_t query_find(const Query *query, FilterKind kind)
{
    for (uint32_t index = (uint32_t)query->filters.count; index--;) {
        if (query->filters.at[index].kind == kind)
            return index;
    }
    return NONE;
}

bool query_applies(const Query *query, const Filter *filter)
{
    if (filter->kind != FILTER_THREADS && filter->kind != FILTER_RANGE)
        return true;
    const Filter *newest = &query->filters.at[query_find(query, filter->kind)];
    return filter == newest || newest->pattern;
}

Text group_name(const Symbols *symbols, FunctionId function, Grouping grouping)
{
    if (grouping == GROUP_BY_FILE) {
        const Text file = function_file(symbols, function);
        return file.length ? file : text_of("[no file]");
    }
    Text module = function_module(symbols, function);
    if (!module.length)
        module = name_namespace(function_name(symbols, function));
    return module.length ? module : text_of("[no module]");
}

static bool is_named(const Filter *filter, const Symbols *symbols, FunctionId function)
{
    const Text name = dict_text(&filter->names, 0);
    if (filter->names_are != GROUP_BY_FUNCTION)
        return text_equals(group_name(symbols, function, filter->names_are), name);
    return text_equals(function_name(symbols, function), name) &&
           text_is(function_module(symbols, function), filter->module) &&
           text_is(function_file(symbols, function), filter->file) &&
           (!symbols->functions.at[function].anonymous ||
            function_line(symbols, function) == filter->line);
}

bool *filter_match_functions(const Filter *filter, const Symbols *symbols, Error *error)
{
    if (filter->pattern)
        return pattern_match_functions(filter->pattern, symbols, error);
    bool *matched = NEW(bool, symbols_count(symbols));
    for (FunctionId function = 0; function < symbols_count(symbols); function++)
        matched[function] = is_named(filter, symbols, function);
    return matched;
}

bool *filter_match_threads(const Filter *filter, const Profile *profile)
{
    bool *matched = NEW(bool, profile->threads.count);
    for (ThreadId thread = 0; thread < profile->threads.count; thread++) {
        const Text name = thread_name(profile, thread);
        matched[thread] = filter->pattern ? pattern_matches(filter->pattern, name)
                                          : dict_find(&filter->names, name) != NONE;
    }
    return matched;
}

const char *filter_kind_name(FilterKind kind)
{
    static const char *const names[] = {
        [FILTER_FOCUS] = "focus",    [FILTER_DROP] = "drop",  [FILTER_HIDE] = "hide",
        [FILTER_THREADS] = "thread", [FILTER_RANGE] = "time",
    };
    return names[kind];
}

const char *grouping_name(Grouping grouping)
{
    static const char *const names[GROUPING_COUNT] = {"function", "module", "file", "thread"};
    return names[grouping];
}
