#include "cli/gate.h"

#include "tui/widgets/change.h"

enum { NAMED_FUNCTIONS = 5 };

static void say(char *message)
{
    error_print(message);
    free(message);
}

static void name_what_grew(Session *session)
{
    const Table *table = session_table(session);
    const Measure change = session_measure(session, MEASURE_CHANGE, false);
    IdArray grown = {0};
    ARRAY_EACH (function, &table->functions) {
        if (measure_value(change, session->tree, table_costs(table, *function)) > 0)
            ARRAY_PUSH(&grown, *function);
    }
    table_sort(table, &grown, change, TIES_BY_NAME);
    for (size_t i = 0; i < grown.count && i < NAMED_FUNCTIONS; i++) {
        const double growth = measure_value(change, session->tree, table_costs(table, grown.at[i]));
        say(string_format("%12s  %s",
                          human_change(growth, session_unit(session, session->metric)).text,
                          function_name(session->symbols, grown.at[i]).at));
    }
    ARRAY_FREE(&grown);
}

/* Code may vanish, but a thread that only the base has is a filter gone stale. */
static bool compares_nothing(const Session *session)
{
    return session->tree->nodes.count == 1 || (query_find(session->query, FILTER_LABEL) != NONE &&
                                               session_total(session, session->metric) == 0);
}

Verdict gate_judge(Session *session, double allowed_growth)
{
    /* So that growing by exactly the allowed 10% does not trip on 0.1 being inexact. */
    const double rounding = 1e-12;
    const Profile *profile = session->profile;
    const Unit unit = session_unit(session, session->metric);
    const Change change = {session_total(session, profile_base_column(profile, session->metric)),
                           session_total(session, session->metric)};
    const bool trips = change.after - change.before > change.before * (allowed_growth + rounding);
    say(string_format("%s went from %s to %s (%s), %s the limit of +%g%%%s",
                      metric_name(profile, session->metric).at,
                      human_value(change.before, unit).text, human_value(change.after, unit).text,
                      change_ratio(change).text, trips ? "above" : "within", allowed_growth * 100,
                      trips ? "; what grew most:" : ""));
    if (trips) {
        name_what_grew(session);
        return GATE_TRIPPED;
    }
    /* A misspelt or outdated filter would otherwise let everything through for good. */
    const char *doubt = profile->incomplete         ? "an input is incomplete"
                        : compares_nothing(session) ? "the filters leave nothing to compare"
                                                    : NULL;
    if (doubt)
        say(string_format("%s, so --fail-above cannot pass", doubt));
    return doubt ? GATE_UNSURE : GATE_PASSED;
}
