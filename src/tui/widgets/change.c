#include "tui/widgets/change.h"

#include <stdio.h>

Change change_of(const Session *session, const Cost *costs, MetricId metric, bool inclusive)
{
    const MetricId base = profile_base_column(session->profile, metric);
    const Change change = {inclusive ? costs[base].total : costs[base].self,
                           inclusive ? costs[metric].total : costs[metric].self};
    if (!session->by_share)
        return change;
    return (Change){share_of(change.before, session_total(session, base)),
                    share_of(change.after, session_total(session, metric))};
}

Human change_ratio(Change change)
{
    if (change.before == 0)
        return change.after > 0 ? (Human){"new"} : (Human){"0%"};
    const double ratio = change.after / change.before;
    if (ratio < 2)
        return human_share_change(ratio - 1);
    Human human;
    snprintf(human.text, sizeof human.text, ratio < 1e3 ? "x%.1f" : "x%.2g", ratio);
    return human;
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
