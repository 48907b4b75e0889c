#include "tui/session.h"

#include "model/combine/compare.h"
#include "model/metric_lookup.h"
#include "model/query/fit.h"

void session_init(Session *session, const Settings *settings, Query *query)
{
    *session = (Session){
        .settings = settings,
        .base_title = settings->base_title,
        .query = query,
        .findings = NEW(Findings, 1),
        .view = settings->view,
        .by_name = settings->by_name,
        .by_share = settings->by_share,
        .metric = NONE,
        .other = NONE,
        .wanted_metric = settings->metric,
        .wanted_other = settings->against,
        .selected = NONE,
    };
}

static void drop_findings(Findings *findings)
{
    blame_free(&findings->blame);
    noise_free(&findings->noise);
}

/* What is worked out from the names alone, and so outlasts a tree that has the same ones. */
static void drop_names(Session *session)
{
    namesakes_free(session->namesakes);
    text_cache_free(&session->chain_labels);
    free(session->inlining);
}

static void drop_tree(Session *session)
{
    drop_findings(session->findings);
    table_free(session->table);
    calltree_free(session->tree);
    session->table = NULL;
    session->tree = NULL;
}

void session_free(Session *session)
{
    drop_names(session);
    drop_tree(session);
    palette_free(&session->palette);
    ARRAY_FREE(&session->search.text);
    free(session->findings);
    free(session->search.matched);
    free(session->message);
}

/* The same metric in another tree, or NONE. */
static MetricId carry_metric(const Profile *from, MetricId metric, const CallTree *into)
{
    const MetricId same =
        from && metric != NONE ? metric_lookup(into->profile, metric_name(from, metric)) : NONE;
    return same != NONE && calltree_knows(into, same) ? same : NONE;
}

/* The profile's default, unless the filters leave only other metrics. */
static MetricId first_metric(const Session *session)
{
    const MetricId usual = profile_default_metric(session->profile);
    for (MetricId turn = 0; turn < session->profile->metric_count; turn++) {
        const MetricId metric = (usual + turn) % session->profile->metric_count;
        if (measure_node_width(session->tree, ROOT, metric, true) > 0)
            return metric;
    }
    return usual;
}

void session_set_tree(Session *session, CallTree *tree)
{
    const Profile *profile = tree->profile;
    const MetricId metric = carry_metric(session->profile, session->metric, tree);
    session->other = carry_metric(session->profile, session->other, tree);
    const bool is_same_profile = session->profile && profile == session->profile;
    if (!is_same_profile || tree->symbols != session->symbols) {
        drop_names(session);
        session->namesakes = namesakes_new(tree->symbols);
        session->inlining = inlining_find(&profile->locations, symbols_count(tree->symbols));
    }
    drop_tree(session);
    palette_free(&session->palette);
    session->palette = (Palette){.symbols = tree->symbols};
    session->symbols = tree->symbols;
    session->profile = profile;
    session->tree = tree;
    session->findings->noise.tree = tree;
    session->findings->blame.noise = &session->findings->noise;
    for (MetricId column = 0; !is_same_profile && column < tree->column_count; column++)
        session->unfiltered[column] = !tree->query.filters.count ? session_total(session, column)
                                                                 : profile_total(profile, column);
    session->metric = NONE;
    session_set_metric(session, metric != NONE ? metric : first_metric(session));
    session->by_share |= !is_same_profile && comparison_has_unequal_sums(profile, session->metric);
    session_search(session);
}

/* NONE, with the cause, when there is none to show. */
static MetricId metric_named(const CallTree *tree, const char *name, Error *error)
{
    const Profile *profile = tree->profile;
    const MetricId found = metric_lookup(profile, text_of(name));
    if (found != NONE && !calltree_knows(tree, found)) {
        error_set(error, "the metric '%s' has no times, so it takes no --range", name);
        return NONE;
    }
    if (found == NONE) {
        Buffer names = {0};
        for (MetricId metric = 0; metric < profile->metric_count; metric++)
            buffer_format(&names, "%s%s", metric ? ", " : "", metric_name(profile, metric).at);
        error_set(error, "this profile has no metric '%s'; choose from %s", name,
                  buffer_string(&names));
        ARRAY_FREE(&names);
    }
    return found;
}

/* A match by name beats one by module or path, which `main` would otherwise find in main.c. */
static FunctionId heaviest_selected(Session *session, Pattern *pattern, Error *error)
{
    const Symbols *symbols = session->symbols;
    bool *matched = pattern_match_functions(pattern, symbols, error);
    if (!matched)
        return NONE;
    const Measure weight = session_measure(session, MEASURE_WIDTH, true);
    const FunctionId any = table_heaviest(session_table(session), matched, weight);
    for (FunctionId function = 0; function < symbols_count(symbols); function++)
        matched[function] =
            matched[function] && pattern_matches(pattern, function_name(symbols, function));
    const FunctionId by_name = table_heaviest(session_table(session), matched, weight);
    free(matched);
    return by_name != NONE ? by_name : any;
}

bool session_apply_settings(Session *session, Error *error)
{
    if (!query_fits(session->query, session->profile, error))
        return false;
    const Settings *settings = session->settings;
    if (session->wanted_metric) {
        const MetricId metric = metric_named(session->tree, session->wanted_metric, error);
        if (metric == NONE)
            return false;
        session->other = NONE;
        session_set_metric(session, metric);
        session->wanted_metric = NULL;
    }
    if (session->wanted_other) {
        const MetricId other = metric_named(session->tree, session->wanted_other, error);
        if (other == NONE)
            return false;
        session->shows_other = session->chose_other = other != session->metric;
        session->other = session->shows_other ? other : session->other;
        session->wanted_other = NULL;
    }
    if (settings->select && session->selected == NONE)
        session->selected = heaviest_selected(session, settings->select, error);
    return !error->message;
}

const Table *session_table(Session *session)
{
    if (!session->table)
        session->table = table_new(session->tree);
    return session->table;
}

const Causes *session_causes(const Session *session, MetricId metric)
{
    static const Causes none = {0};
    if (!session->profile->has_base || session_counts_own(session, metric))
        return &none;
    return blame_causes(&session->findings->blame, metric, session->by_share);
}

bool session_work_ahead(Session *session)
{
    enum { NODES_AT_A_TIME = 8192 };
    if (calltree_sum_more(session->tree, NODES_AT_A_TIME))
        return true;
    session_table(session);
    return false;
}

static bool has_weight(const Session *session, MetricId metric)
{
    const Profile *profile = session->profile;
    return (session->unfiltered[metric] > 0 && calltree_knows(session->tree, metric)) ||
           (profile->has_base && session->unfiltered[profile_base_column(profile, metric)] > 0);
}

/* Waiting goes best with work, and work with waiting if the program waits more than it works. */
static bool pairs_work_with_waiting(const Session *session, MetricId metric)
{
    const MetricId wait = profile_find_metric(session->profile, text_of("wait"));
    const MetricId work = profile_default_metric(session->profile);
    if (session->metric == wait)
        return metric == work;
    return metric == wait && session->metric == work && session_unit(session, work) != UNIT_BYTES &&
           session->unfiltered[wait] > session->unfiltered[work];
}

/* How much a metric adds beside the current one, from the least to the most. */
typedef enum {
    ALL_ZERO,
    REPEATS_IT, /* A count of samples mostly repeats what it was sampled on. */
    ANOTHER_COUNT,
    SAME_UNIT,
    BYTES,
    ANOTHER_UNIT,
    WORK_OR_WAITING,
} Interest;

static Interest interest_beside(const Session *session, MetricId metric)
{
    const Unit unit = session_unit(session, metric);
    if (!has_weight(session, metric))
        return ALL_ZERO;
    if (pairs_work_with_waiting(session, metric))
        return WORK_OR_WAITING;
    if (session->profile->metrics[metric].kind == METRIC_SAMPLES)
        return REPEATS_IT;
    if (unit == UNIT_COUNT)
        return ANOTHER_COUNT;
    if (unit == session_unit(session, session->metric))
        return SAME_UNIT;
    return unit == UNIT_BYTES ? BYTES : ANOTHER_UNIT;
}

MetricId session_second_metric(const Session *session)
{
    const Unit unit = session_unit(session, session->metric);
    if (session->shows_other || session->other == NONE)
        return session->other;
    for (MetricId turn = 0; unit != UNIT_COUNT && turn < session->profile->metric_count; turn++) {
        const MetricId metric = (session->other + turn) % session->profile->metric_count;
        const Unit other = session_unit(session, metric);
        if (other != UNIT_COUNT && (unit == UNIT_BYTES) != (other == UNIT_BYTES) &&
            session_total(session, metric) > 0 && !profile_base_lacks(session->profile, metric))
            return metric;
    }
    return NONE;
}

void session_set_metric(Session *session, MetricId metric)
{
    if (metric == session->other)
        session->other = session->metric;
    session->metric = metric;
    session->search.is_summed = false;
    if (session->other != NONE && session->other != metric &&
        (session->shows_other || session->chose_other))
        return;
    session->other = NONE;
    for (MetricId each = 0; each < session->profile->metric_count; each++) {
        if (each != metric && calltree_knows(session->tree, each) &&
            !profile_base_lacks(session->profile, each) &&
            (session->other == NONE ||
             interest_beside(session, each) > interest_beside(session, session->other)))
            session->other = each;
    }
    session->shows_other &= session->other != NONE;
}

MetricId session_next_metric(const Session *session)
{
    MetricId metric = session->metric;
    do
        metric = (metric + 1) % session->profile->metric_count;
    while (metric != session->metric && !has_weight(session, metric));
    return metric;
}

void session_search(Session *session)
{
    Search *search = &session->search;
    free(search->matched);
    *search = (Search){.text = search->text, .generation = search->generation + 1};
    if (!search->text.count)
        return;
    Error error = {0};
    Pattern *pattern = pattern_new(buffer_string(&search->text), PATTERN_FORGIVING, &error);
    search->matched = pattern_match_functions(pattern, session->symbols, &error);
    if (search->matched)
        search->known_count = symbols_count(session->symbols);
    else
        session_say(session, "%s", error.message);
    pattern_free(pattern);
    error_clear(&error);
}

void session_end_search(Session *session)
{
    session->search.text.count = 0;
    session_search(session);
}

const Search *session_search_sums(Session *session)
{
    Search *search = &session->search;
    if (search->matched && !search->is_summed) {
        FunctionId last = NONE;
        search->function_count = 0;
        for (FunctionId function = 0; function < search->known_count; function++) {
            if (search->matched[function] && calltree_has(session->tree, function)) {
                search->function_count++;
                last = function;
            }
        }
        /* For a lone function, a call graph has a figure of its own. */
        if (search->function_count == 1 && session->profile->metrics[session->metric].from_graph)
            search->cost = table_costs(session_table(session), last)[session->metric].total;
        else
            search->cost = search->function_count
                               ? calltree_matched(session->tree, search->matched, session->metric)
                               : 0;
        search->is_summed = true;
    }
    return search;
}

FunctionId session_next_match(Session *session, FunctionId current, int step)
{
    const Table *table = session_table(session);
    const Symbols *symbols = session->symbols;
    const Measure weight = session_measure(session, MEASURE_WIDTH, true);
    const bool starts_over = !session_matches(session, current);
    const Ranked from =
        measure_rank(weight, session->tree, table_costs(table, current), current, current);
    Ranked next = {.id = NONE};
    Ranked first = {.id = NONE};
    ARRAY_EACH (function, &table->functions) {
        if (!session_matches(session, *function))
            continue;
        const Ranked entry = measure_rank(weight, session->tree, table_costs(table, *function),
                                          *function, *function);
        if (first.id == NONE || rank_compare(&entry, &first, symbols) * step < 0)
            first = entry;
        if (!starts_over && rank_compare(&entry, &from, symbols) * step > 0 &&
            (next.id == NONE || rank_compare(&entry, &next, symbols) * step < 0))
            next = entry;
    }
    return next.id != NONE ? next.id : first.id;
}

void session_say(Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(format, arguments);
    va_end(arguments);
    free(session->message);
    session->message = message;
}
