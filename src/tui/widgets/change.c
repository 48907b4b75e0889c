#include "tui/widgets/change.h"

static Change as_compared(const Session *session, Change values, MetricId metric)
{
    if (!session->by_share)
        return values;
    const Change whole = total_change(session->tree, ROOT, metric);
    return change_of_values(share_of(values.before, whole.before),
                            share_of(values.after, whole.after));
}

Change change_of(const Session *session, const Cost *costs, MetricId metric, bool inclusive)
{
    return as_compared(session, costs_change(session->tree, costs, metric, inclusive), metric);
}

Human change_in_points(double difference)
{
    Human human = human_share_change(difference);
    memcpy(strchr(human.text, '%'), "pt", sizeof "pt");
    return human;
}

Human change_text(const Session *session, Change change, MetricId metric)
{
    const double difference = change.after - change.before;
    return session->by_share ? change_in_points(difference)
                             : human_change(difference, session_unit(session, metric));
}

Comparand change_figure(const Session *session, FunctionId function, const Cost *costs,
                        MetricId metric, bool inclusive)
{
    return (Comparand){function, metric, inclusive, session->by_share,
                       costs_change(session->tree, costs, metric, inclusive)};
}

bool change_is_noise(const Session *session, Comparand figure)
{
    return noise_explains(&session->findings->noise, figure);
}

Swatch change_swatch(const Session *session, Comparand figure)
{
    const Change change = as_compared(session, figure.values, figure.metric);
    return change_is_noise(session, figure) ? SWATCH_NEUTRAL
                                            : palette_change(change.before, change.after);
}

Human change_size(const Session *session, Comparand figure)
{
    const Change change = as_compared(session, figure.values, figure.metric);
    if (profile_base_lacks(session->profile, figure.metric))
        return (Human){"no base"};
    if (change_is_noise(session, figure))
        return (Human){"noise"};
    return change.before > 0 && change.after == 0 ? (Human){"gone"} : change_ratio(change);
}

Human change_spread(const Session *session, Comparand figure, bool of_base)
{
    const Change spread = noise_spread(&session->findings->noise, figure);
    return human_spread(of_base ? share_of(spread.before, figure.values.before)
                                : share_of(spread.after, figure.values.after));
}

Human change_caused(const Session *session, FunctionId function, MetricId metric)
{
    const Causes *causes = session_causes(session, metric);
    for (size_t i = 0; i < causes->count; i++) {
        if (causes->at[i].function != function)
            continue;
        const double growth = cause_growth(&causes->at[i]);
        return session->by_share
                   ? change_in_points(share_of(growth, session_total(session, metric)))
                   : human_change(growth, session_unit(session, metric));
    }
    return (Human){""};
}

void change_put_causes_first(const Session *session, IdArray *functions)
{
    const Causes *causes = session_causes(session, session->metric);
    for (size_t i = causes->count; i--;) {
        for (size_t row = 0; row < functions->count; row++) {
            if (functions->at[row] != causes->at[i].function)
                continue;
            memmove(functions->at + 1, functions->at, row * sizeof *functions->at);
            functions->at[0] = causes->at[i].function;
        }
    }
}
