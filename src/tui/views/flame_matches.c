#include "tui/views/flame_matches.h"

#include <math.h>

/* A frame's place in the order of visits: heaviest first, and equals from left to right. */
typedef struct {
    double weight;
    NodeId node;
} Visit;

static bool is_before(Visit a, Visit b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.node < b.node;
}

static Visit visit_of(const Session *session, NodeId node)
{
    return (Visit){measure_node_width(session->tree, node, session->metric, true), node};
}

/* The first or last matching frame that lies between two visits; or ROOT. A frame's descendants
 * all come after it, so most of the tree is never looked at. Weighing a frame is a cache miss,
 * which is not worth it to pass over a few. */
static NodeId match_between(const Session *session, Visit after, Visit before, bool wants_first)
{
    enum { FEW = 256 };
    const Preorder *nodes = &session->tree->nodes;
    NodeId found = ROOT;
    for (NodeId node = 1; node < nodes->count;) {
        const FunctionId function = nodes->function[node];
        const bool matches = session_matches(session, function);
        if (!matches && nodes->end[node] - node <= FEW) {
            node++;
            continue;
        }
        const Visit visit = visit_of(session, node);
        if (!is_before(visit, before)) {
            node = nodes->end[node];
            continue;
        }
        if (matches && is_before(after, visit) &&
            nodes->function[nodes->parent[node]] != function) {
            found = node;
            if (wants_first)
                before = visit;
            else
                after = visit;
        }
        node++;
    }
    return found;
}

NodeId next_matching_node(Session *session, NodeId current, int step)
{
    const Visit start = {INFINITY, ROOT};
    const Visit end = {0, ROOT};
    const Visit here = visit_of(session, current);
    if (!session_search_sums(session)->function_count)
        return ROOT;
    NodeId next = ROOT;
    if (current != ROOT)
        next = step > 0 ? match_between(session, here, end, true)
                        : match_between(session, start, here, false);
    return next != ROOT ? next : match_between(session, start, end, step > 0);
}
