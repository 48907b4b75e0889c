#include "tui/widgets/panes.h"

#include "report/units.h"

void panes_caption(const Session *session, Canvas canvas, MetricId metric, bool is_active)
{
    canvas = canvas_rule(canvas);
    canvas_print(&canvas, is_active ? STYLE(ACCENT) : STYLE(PLAIN), " %s %s ",
                 metric_name(session->profile, metric).at,
                 human_value(session_total(session, metric), session_unit(session, metric)).text);
}

/* Stacked panes keep the width that names need, so they win wherever each gets some depth. */
Split panes_best_split(Canvas canvas)
{
    enum { DEEP_ENOUGH = 16, SHALLOW = 5, WIDE_ENOUGH = 70 };
    const int rows = canvas.height / 2;
    return rows < SHALLOW || (rows < DEEP_ENOUGH && canvas.width / 2 >= WIDE_ENOUGH)
               ? SPLIT_SIDE_BY_SIDE
               : SPLIT_STACKED;
}

int panes_divide(const Session *session, Canvas canvas, Split split, Canvas *panes)
{
    if (!session->shows_other) {
        panes[0] = canvas;
        return 1;
    }
    const int rows = canvas.height / 2;
    if (split == SPLIT_SIDE_BY_SIDE) {
        panes[0] = canvas_take_left(&canvas, (canvas.width - 1) / 2);
        panes[1] = canvas_take_right(&canvas, panes[0].width);
    } else {
        panes[0] = canvas_take_top(&canvas, rows);
        panes[1] = canvas_take_top(&canvas, rows);
    }
    for (int pane = 0; pane < ICICLE_PANES; pane++)
        canvas_take_top(&panes[pane], 1);
    return ICICLE_PANES;
}

int panes_split(const Session *session, Canvas canvas, Split split, int active, Canvas *panes)
{
    const int count = panes_divide(session, canvas, split, panes);
    for (int pane = 0; count > 1 && canvas.height && pane < count; pane++) {
        const Canvas below = panes[pane];
        panes_caption(session, (Canvas){below.grid, below.x, below.y - 1, below.width, 1},
                      pane ? session->other : session->metric, pane == active);
    }
    return count;
}
