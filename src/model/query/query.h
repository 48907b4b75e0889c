/* What the user asked to see of a profile. It names things by text, never by id, so it still
 * holds after a reload. */
#ifndef MODEL_QUERY_QUERY_H
#define MODEL_QUERY_QUERY_H

#include "model/profile.h"
#include "model/query/pattern.h"

typedef enum { GROUP_BY_FUNCTION, GROUP_BY_MODULE, GROUP_BY_FILE, GROUP_BY_THREAD } Grouping;
enum { GROUPING_COUNT = GROUP_BY_THREAD + 1 };

/* Sets the row of a thread apart from a function of its name. */
#define THREAD_MODULE "[thread]"

typedef enum {
    FILTER_FOCUS, /* Keep the stacks that pass through a match. */
    FILTER_DROP,  /* Remove them. */
    FILTER_HIDE,  /* Remove matching frames, and charge their callers. */
    FILTER_LABEL, /* Keep the costs whose label has a matching value. */
    FILTER_RANGE, /* Keep the samples of a time range. */
} FilterKind;

/* The query owns everything that a filter points to. */
typedef struct {
    FilterKind kind;
    char *caption; /* What it applies to, for the screen. */
    char *key;     /* Of the label whose values it matches; NULL when it matches functions. */

    /* What matches: the pattern, or without one, these names exactly. */
    Pattern *pattern;
    Dict names;
    Grouping names_are;  /* Names of functions, modules or files. */
    char *module, *file; /* With the name of a function, the rest of its identity. */
    uint32_t line, column;

    double from, to; /* FILTER_RANGE, on the clock of the samples. */
} Filter;

/* Starts zeroed. */
typedef struct {
    ARRAY(Filter) filters; /* Oldest first. */
    Grouping grouping;
    bool flatten_recursion;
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

void query_remove(Query *query, size_t index);
void query_free(Query *query);

/* The index of the newest filter of a kind, or NONE. */
uint32_t query_find(const Query *query, FilterKind kind);
/* False for values of a label, or a time range that were chosen again later, and wait for an undo.
 */
bool query_applies(const Query *query, const Filter *filter);

/* Flags for the caller to free. Functions yield NULL when the pattern is too slow. */
bool *filter_match_functions(const Filter *filter, const Symbols *symbols, Error *error);
/* By set of labels. */
bool *filter_match_labels(const Filter *filter, const Profile *profile);

/* The name of the function's module or file, bracketed when it has none. */
Text group_name(const Symbols *symbols, FunctionId function, Grouping grouping);

/* "focus" and the like, or the key of a label. */
const char *filter_name(const Filter *filter);
const char *grouping_name(Grouping grouping);

#endif
