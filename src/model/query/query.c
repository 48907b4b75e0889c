#include "model/query/query.h"

#include "model/name.h"
#include "model/package.h"

bool query_add_pattern(Query *query, FilterKind kind, const char *source, PatternMode mode,
                       Error *error)
{
    Pattern *pattern = pattern_new(source, mode, error);
    if (pattern)
        ARRAY_PUSH(&query->filters, (Filter){.kind = kind,
                                             .caption = string_copy(source),
                                             .pattern = pattern,
                                             .mode = mode});
    return pattern != NULL;
}

void query_add_function(Query *query, FilterKind kind, const Symbols *symbols, FunctionId function)
{
    Buffer scratch = {0};
    const bool is_group = query_merges_functions(query) &&
                          group_name(&scratch, symbols, function, query->grouping).length;
    ARRAY_FREE(&scratch);
    Filter filter = {
        .kind = kind,
        .caption = text_copy(function_name(symbols, function)),
        .names_are = is_group ? query->grouping : GROUP_BY_FUNCTION,
        .module = text_copy(function_module(symbols, function)),
        .file = text_copy(function_file(symbols, function)),
        .line = function_line(symbols, function),
        .column = symbols->functions.at[function].column,
    };
    if (symbols->functions.at[function].is_label)
        filter.key = text_copy((Text){filter.module + 1, strlen(filter.module) - strlen("[]")});
    dict_intern(&filter.names, function_name(symbols, function));
    ARRAY_PUSH(&query->filters, filter);
}

bool query_add_label_pattern(Query *query, Text key, const char *source, Error *error)
{
    if (!query_add_pattern(query, FILTER_LABEL, source, PATTERN_STRICT, error))
        return false;
    ARRAY_LAST(&query->filters).key = text_copy(key);
    return true;
}

void query_add_label_values(Query *query, const Profile *profile, StringId key, IdSlice values,
                            size_t out_of)
{
    Filter filter = {.kind = FILTER_LABEL, .key = text_copy(profile_text(profile, key))};
    for (size_t i = 0; i < values.count; i++)
        dict_intern(&filter.names, label_value_text(profile, values.at[i]));
    filter.caption = values.count == 1 ? text_copy(dict_text(&filter.names, 0))
                                       : string_format("%zu of %zu", values.count, out_of);
    ARRAY_PUSH(&query->filters, filter);
}

void query_add_range(Query *query, double from, double to, const char *caption)
{
    ARRAY_PUSH(
        &query->filters,
        (Filter){.kind = FILTER_RANGE, .caption = string_copy(caption), .from = from, .to = to});
}

void query_add_split(Query *query, Text key)
{
    ARRAY_PUSH(&query->filters,
               (Filter){.kind = FILTER_SPLIT, .caption = text_copy(key), .key = text_copy(key)});
}

static Filter copy_filter(const Filter *filter)
{
    Filter copy = *filter;
    char **const strings[] = {&copy.caption, &copy.key, &copy.module, &copy.file};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = *strings[i] ? string_copy(*strings[i]) : NULL;
    if (filter->pattern)
        copy.pattern = pattern_new(filter->caption, filter->mode, NULL);
    copy.names = (Dict){0};
    ARRAY_EACH (name, &filter->names.texts)
        dict_intern(&copy.names, *name);
    return copy;
}

Query query_copy(const Query *query)
{
    Query copy = *query;
    memset(&copy.filters, 0, sizeof copy.filters);
    ARRAY_EACH (filter, &query->filters)
        ARRAY_PUSH(&copy.filters, copy_filter(filter));
    return copy;
}

void query_remove(Query *query, size_t index)
{
    Filter *filter = &query->filters.at[index];
    free(filter->caption);
    pattern_free(filter->pattern);
    dict_free(&filter->names);
    free(filter->key);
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

static bool replaces(const Filter *later, const Filter *earlier)
{
    if (later->kind != earlier->kind || later->pattern)
        return false;
    return later->kind == FILTER_RANGE || later->kind == FILTER_SPLIT ||
           (later->kind == FILTER_LABEL && strcmp(later->key, earlier->key) == 0);
}

bool query_applies(const Query *query, const Filter *filter)
{
    for (const Filter *later = filter + 1; later <= &ARRAY_LAST(&query->filters); later++) {
        if (replaces(later, filter))
            return false;
    }
    return true;
}

const char *query_top_label(const Query *query)
{
    const uint32_t split = query_find(query, FILTER_SPLIT);
    if (query->grouping == GROUP_BY_THREAD)
        return "thread";
    return split != NONE ? query->filters.at[split].key : NULL;
}

Text group_name(Buffer *scratch, const Symbols *symbols, FunctionId function, Grouping grouping)
{
    if (grouping == GROUP_BY_TEMPLATE)
        return name_template(scratch, function_name(symbols, function));
    if (grouping == GROUP_BY_FILE) {
        const Text file = function_file(symbols, function);
        return file.length ? file : text_of("[no file]");
    }
    Text module = function_package(symbols, function);
    if (!module.length)
        module = name_namespace(function_name(symbols, function));
    return module.length ? module : text_of("[no module]");
}

static bool is_named(Buffer *scratch, const Filter *filter, const Symbols *symbols,
                     FunctionId function)
{
    const Text name = dict_text(&filter->names, 0);
    if (filter->names_are != GROUP_BY_FUNCTION)
        return text_equals(group_name(scratch, symbols, function, filter->names_are), name);
    return text_equals(function_name(symbols, function), name) &&
           text_is(function_module(symbols, function), filter->module) &&
           text_is(function_file(symbols, function), filter->file) &&
           (!symbols->functions.at[function].is_placed ||
            (function_line(symbols, function) == filter->line &&
             symbols->functions.at[function].column == filter->column));
}

bool *filter_match_functions(const Filter *filter, const Symbols *symbols, Error *error)
{
    if (filter->pattern)
        return pattern_match_functions(filter->pattern, symbols, error);
    bool *matched = NEW(bool, symbols_count(symbols));
    Buffer scratch = {0};
    for (FunctionId function = 0; function < symbols_count(symbols); function++)
        matched[function] = is_named(&scratch, filter, symbols, function);
    ARRAY_FREE(&scratch);
    return matched;
}

bool *filter_match_labels(const Filter *filter, const Profile *profile)
{
    const StringId key = dict_find(&profile->symbols->strings, text_of(filter->key));
    bool *matched = NEW(bool, labels_set_count(&profile->labels));
    for (LabelSetId set = 0; filter->pattern && set < labels_set_count(&profile->labels); set++)
        pattern_consider(filter->pattern,
                         label_value_text(profile, labels_value(&profile->labels, set, key)));
    for (LabelSetId set = 0; set < labels_set_count(&profile->labels); set++) {
        const StringId value = labels_value(&profile->labels, set, key);
        const Text text = label_value_text(profile, value);
        matched[set] = filter->pattern
                           ? value != EMPTY_STRING && pattern_matches(filter->pattern, text)
                           : dict_find(&filter->names, text) != NONE;
    }
    return matched;
}

const char *filter_name(const Filter *filter)
{
    static const char *const names[] = {
        [FILTER_FOCUS] = "focus", [FILTER_DROP] = "drop",  [FILTER_HIDE] = "hide",
        [FILTER_ONLY] = "only",   [FILTER_RANGE] = "time", [FILTER_SPLIT] = "by",
    };
    return filter->kind == FILTER_LABEL ? filter->key : names[filter->kind];
}

const char *grouping_name(Grouping grouping)
{
    static const char *const names[GROUPING_COUNT] = {"function", "module", "file",
                                                      "thread",   "line",   "template"};
    return names[grouping];
}
