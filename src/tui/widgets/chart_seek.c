#include "tui/widgets/chart_seek.h"

/* For each stack, the first row that has the function, or with NONE a match of the session's
 * search. That is NONE for a stack without one. The caller frees them. */
static uint32_t *find_wanted_rows(const Timeline *timeline, const Session *session,
                                  FunctionId function)
{
    const Preorder *nodes = &timeline->nodes;
    uint32_t *rows = NEW_UNSET(uint32_t, nodes->count);
    rows[ROOT] = NONE;
    for (NodeId node = 1; node < nodes->count; node++) {
        const bool is_wanted = function == NONE ? session_matches(session, nodes->function[node])
                                                : nodes->function[node] == function;
        const uint32_t callers_row = rows[nodes->parent[node]];
        if (timeline->is_inverted)
            rows[node] = is_wanted ? 0 : callers_row + (callers_row != NONE);
        else if (is_wanted && callers_row == NONE)
            rows[node] = timeline->ancestry.depth[node] - 1;
        else
            rows[node] = callers_row;
    }
    return rows;
}

const uint32_t *chart_match_rows(Chart *chart, const Session *session)
{
    if (!chart->match_rows || chart->match_generation != session->search.generation) {
        free(chart->match_rows);
        chart->match_rows = find_wanted_rows(chart->timeline, session, NONE);
        chart->match_generation = session->search.generation;
    }
    return chart->match_rows;
}

static bool has_wanted_row(const Lane *lane, const uint32_t *rows)
{
    ARRAY_EACH (slice, &lane->slices) {
        if (rows[slice->node] != NONE)
            return true;
    }
    return false;
}

/* Goes to a lane that has a wanted row, unless the shown one will do. True when it went. */
static bool seek_lane(Chart *chart, const uint32_t *rows, Seek seek, int step)
{
    const Timeline *timeline = chart->timeline;
    const size_t count = timeline->lanes.count;
    const size_t here = timeline_lane_rank(timeline);
    if (seek != SEEK_NEXT_LANE && has_wanted_row(timeline->lane, rows))
        return false;
    for (size_t tried = 0; tried < count; tried++) {
        const size_t rank = seek == SEEK_HERE ? tried
                            : step > 0        ? (here + tried) % count
                                              : (here + count - tried) % count;
        if (rank != here && has_wanted_row(&timeline->lanes.at[rank], rows)) {
            chart_choose_lane(chart, rank);
            return true;
        }
    }
    return false;
}

/* Goes to the next slice that has a wanted row, past the frame that the cursor is leaving. */
static void seek_rows(Chart *chart, const uint32_t *rows, Seek seek, int step)
{
    const bool may_stay = seek_lane(chart, rows, seek, step) || seek == SEEK_HERE;
    const Timeline *timeline = chart->timeline;
    const Lane *lane = timeline->lane;
    const size_t count = lane->slices.count;
    size_t index = lane_find(lane, chart->window.cursor);
    NodeId leaving = may_stay || index == count ? ROOT : lane->slices.at[index].node;
    const size_t stride = step > 0 ? 1 : count - 1;
    for (size_t tried = 0; tried < count; tried++, index += stride) {
        const Slice *slice = &lane->slices.at[index % count];
        if (timeline_same_frame(timeline, leaving, slice->node, rows[leaving]))
            continue;
        leaving = ROOT;
        if (rows[slice->node] == NONE)
            continue;
        window_move_cursor(&chart->window, slice->start);
        chart_go_to_row(chart, rows[slice->node]);
        break;
    }
}

void chart_seek_selection(Chart *chart, const Session *session)
{
    uint32_t *rows = find_wanted_rows(chart->timeline, session, session->selected);
    seek_rows(chart, rows, SEEK_HERE, 1);
    free(rows);
}

void chart_seek_match(Chart *chart, const Session *session, Seek seek, int step)
{
    seek_rows(chart, chart_match_rows(chart, session), seek, step);
}
