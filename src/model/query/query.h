/* What the user asked to see of a profile. It names things by text, never by id, so it still
 * holds after a reload. */
#ifndef MODEL_QUERY_QUERY_H
#define MODEL_QUERY_QUERY_H

#include "model/profile.h"
#include "model/query/pattern.h"

typedef enum {
    GROUP_BY_FUNCTION,
    GROUP_BY_MODULE,
    GROUP_BY_FILE,
    GROUP_BY_THREAD, /* Functions, beneath a top row of threads. */
    GROUP_BY_LINE,
    GROUP_BY_TEMPLATE, /* Functions, with the instances of each template as one. */
} Grouping;

enum { GROUPING_COUNT = GROUP_BY_TEMPLATE + 1 };

/* What is shown for the costs that lack a label. */
#define NO_LABEL_VALUE "[none]"

static inline Text label_value_text(const Profile *profile, StringId value)
{
    return value != EMPTY_STRING ? profile_text(profile, value) : text_of(NO_LABEL_VALUE);
}

typedef enum {
    FILTER_FOCUS, /* Keep the stacks that pass through a match. */
    FILTER_DROP,  /* Remove them. */
    FILTER_HIDE,  /* Remove matching frames, and charge their callers. */
    FILTER_ONLY,  /* Remove all the other frames. */
    FILTER_LABEL, /* Keep the costs whose label has a matching value. */
    FILTER_RANGE, /* Keep the samples of a time range. */
    FILTER_SPLIT, /* Remove nothing, but make a label the top row, and its values the table's rows.
                   */
} FilterKind;

/* The query owns everything that a filter points to. */
typedef struct {
    FilterKind kind;
    char *caption; /* What it applies to, for the screen. */
    char *key;     /* Of the label whose values it matches; NULL when it matches functions. */

    /* What matches: the pattern, or without one, these names exactly. */
    Pattern *pattern; /* Compiled from the caption. */
    PatternMode mode;
    Dict names;
    Grouping names_are;  /* Names of functions, modules, files or templates. */
    char *module, *file; /* With the name of a function, the rest of its identity. */
    uint32_t line, column;

    double from, to; /* FILTER_RANGE, in nanoseconds from profile_start(). */
    bool is_growth;  /* Of a heap, it keeps only what each stack gained between the two. */
} Filter;

/* Starts zeroed. */
typedef struct {
    ARRAY(Filter) filters; /* Oldest first. */
    Grouping grouping;
    bool flatten_recursion;
    bool merges_inlined;
    bool own_code; /* Hides the frames of runtimes and libraries. */
    bool inverted; /* Turns trees and exported stacks over; a function's figures stay the same. */
} Query;

/* Each adds a filter. */
bool query_add_pattern(Query *query, FilterKind kind, const char *source, PatternMode mode,
                       Error *error);
/* `function` may be one that stands for a group, under the query's grouping. */
void query_add_function(Query *query, FilterKind kind, const Symbols *symbols, FunctionId function);
bool query_add_label_pattern(Query *query, Text key, const char *source, Error *error);
/* Keeps some of a key's values, of which the profile has `out_of`. */
void query_add_label_values(Query *query, const Profile *profile, StringId key, IdSlice values,
                            size_t out_of);
void query_add_range(Query *query, double from, double to, const char *caption);
void query_add_split(Query *query, Text key);

/* A copy that shares nothing, so another thread may use it. */
Query query_copy(const Query *query);
void query_remove(Query *query, size_t index);
void query_free(Query *query);

/* The index of the newest filter of a kind, or NONE. */
uint32_t query_find(const Query *query, FilterKind kind);
/* False for a choice of values, time or top row that a later one replaced, until that is undone. */
bool query_applies(const Query *query, const Filter *filter);

/* The key of the label that is the top row, or NULL. */
const char *query_top_label(const Query *query);

static inline bool query_merges_functions(const Query *query)
{
    return query->grouping == GROUP_BY_MODULE || query->grouping == GROUP_BY_FILE ||
           query->grouping == GROUP_BY_TEMPLATE;
}

/* True for a filter that can remove cost, and not only move it. */
static inline bool filter_selects(const Filter *filter)
{
    return filter->kind != FILTER_HIDE && filter->kind != FILTER_ONLY &&
           filter->kind != FILTER_SPLIT;
}

/* Flags for the caller to free. Functions yield NULL when the pattern is too slow. */
bool *filter_match_functions(const Filter *filter, const Symbols *symbols, Error *error);
/* By set of labels. */
bool *filter_match_labels(const Filter *filter, const Profile *profile);

/* The name of the function's module or file, bracketed when it has none; or that of its template,
 * empty when it has none. It may lie in `scratch`. */
Text group_name(Buffer *scratch, const Symbols *symbols, FunctionId function, Grouping grouping);

/* "focus" and the like, or the key of a label. */
const char *filter_name(const Filter *filter);
const char *grouping_name(Grouping grouping);

#endif
