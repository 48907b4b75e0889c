/* What all views share: the profile as the query leaves it, the metrics in use, the search and
 * the selected function. */
#ifndef TUI_SESSION_H
#define TUI_SESSION_H

#include "model/inlining.h"
#include "model/namesakes.h"
#include "model/tree/blame.h"
#include "model/tree/table.h"
#include "report/palette.h"
#include "tui/settings.h"
#include "tui/text_cache.h"

typedef struct {
    Buffer text;
    bool *matched; /* By function; NULL when there is no search. */
    size_t known_count;
    uint32_t generation; /* Counts changes of `matched`. */
    bool is_summed;      /* The two below are up to date. */
    double cost;
    size_t function_count;
} Search;

/* What is found out about a tree's changes, once a view asks. */
typedef struct {
    Noise noise;
    Blame blame;
} Findings;

typedef struct {
    const Settings *settings;
    const char *base_title; /* Or NULL. */
    PrintSize print;        /* Of the view that is being printed. */

    Query *query; /* The caller's, which keys change. */
    const Profile *profile;
    CallTree *tree;
    const Symbols *symbols; /* The tree's. */
    Table *table;           /* Unfinished, unless it comes from session_table(). */
    Findings *findings;     /* Its address never changes, so a Measure may point into it. */
    Palette palette;
    Namesakes *namesakes;
    TextCache chain_labels;
    Inlining *inlining;              /* By function. */
    double unfiltered[COLUMN_LIMIT]; /* The profile's totals. */

    bool is_live; /* Newer profiles keep replacing this one. */
    ViewId view;
    bool by_name, by_share;
    bool unfolds;        /* Every frame has a row, however tall that makes a view. */
    bool hides_heaviest; /* The icicle has all of Flame. */
    MetricId metric, other;
    /* Those of the settings, until a profile has them. */
    const char *wanted_metric, *wanted_other;
    bool chose_other; /* By the user, so it stays when the metric changes. */
    bool shows_other; /* `other` is shown beside `metric`. */
    Search search;
    /* The function that the user last moved to, which every view moves to in turn; NONE while
     * each view may start where it likes. */
    FunctionId selected;

    char *message; /* For the bottom line, until the next key. */
} Session;

void session_init(Session *session, const Settings *settings, Query *query);
void session_free(Session *session);

/* Takes over a tree, of the same profile or another. */
void session_set_tree(Session *session, CallTree *tree);
/* Applies --metric, --against and --select. False when the profile has no such metric. */
bool session_apply_settings(Session *session, Error *error);

const Table *session_table(Session *session);
/* What made a comparison grow beyond noise; none without a base. */
const Causes *session_causes(const Session *session, MetricId metric);
/* The metric whose self costs are worth showing beside the current one's, or NONE. Unless the user
 * chose a pair, that is bytes beside time, or time beside bytes. */
MetricId session_second_metric(const Session *session);
/* Does a little of what a later key would have to wait for. False when nothing is left. */
bool session_work_ahead(Session *session);

/* Keeps the pair of metrics distinct; the one displaced is the most telling one left. */
void session_set_metric(Session *session, MetricId metric);
/* The next metric that is not all zero. */
MetricId session_next_metric(const Session *session);

/* Matches the search's text anew. */
void session_search(Session *session);
void session_end_search(Session *session);
/* The search with its cost and count up to date. */
const Search *session_search_sums(Session *session);
/* The match after, or before, the selected function, heaviest first and round again; or NONE. */
FunctionId session_next_match(Session *session, FunctionId current, int step);

void session_say(Session *session, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool session_matches(const Session *session, FunctionId function)
{
    return function < session->search.known_count && session->search.matched[function];
}

/* Of a row's function; nothing is inlined once the query has merged such frames. */
static inline Inlining session_inlining(const Session *session, FunctionId function)
{
    return session->tree->query.merges_inlined
               ? INLINED_NOWHERE
               : session->inlining[calltree_origin(session->tree, function)];
}

static inline double session_total(const Session *session, MetricId column)
{
    return calltree_total(session->tree, ROOT, column);
}

static inline Unit session_unit(const Session *session, MetricId metric)
{
    return session->profile->metrics[metric].unit;
}

/* True for a metric such as calls, which belongs to a function alone and has no total. */
static inline bool session_counts_own(const Session *session, MetricId metric)
{
    return is_own_count(&session->profile->metrics[metric]);
}

/* The current metric, measured in some way. */
static inline Measure session_measure(const Session *session, MeasureKind kind, bool inclusive)
{
    return (Measure){.kind = kind,
                     .inclusive = inclusive,
                     .metric = session->metric,
                     .noise = &session->findings->noise};
}

static inline MeasureKind session_change_kind(const Session *session)
{
    return session->by_share ? MEASURE_SHARE_CHANGE : MEASURE_CHANGE;
}

#endif
