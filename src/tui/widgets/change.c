#include "tui/widgets/change.h"

Change change_of(const Session *session, const Cost *costs, MetricId metric, bool inclusive)
{
    const Change change = costs_change(session->tree, costs, metric, inclusive);
    if (!session->by_share)
        return change;
    const Change whole = total_change(session->tree, ROOT, metric);
    return (Change){share_of(change.before, whole.before), share_of(change.after, whole.after)};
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
