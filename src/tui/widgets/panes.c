#include "tui/widgets/panes.h"

#include "report/units.h"

void panes_caption(const Session *session, Canvas canvas, MetricId metric, bool is_active)
{
    canvas = canvas_rule(canvas);
    canvas_print(&canvas, is_active ? STYLE(ACCENT) : STYLE(PLAIN), " %s %s ",
                 metric_name(session->profile, metric).at,
                 human_value(session_total(session, metric), session_unit(session, metric)).text);
}

int panes_split(const Session *session, Canvas canvas, Split split, int active, Canvas *panes)
{
    /* Stacked panes keep the width that names need, so they win wherever each gets some depth. */
    enum { DEEP_ENOUGH = 16, SHALLOW = 5, WIDE_ENOUGH = 70 };
    if (!session->shows_other) {
        panes[0] = canvas;
        return 1;
    }
    const int rows = canvas.height / 2;
    if (split == SPLIT_SIDE_BY_SIDE || rows < SHALLOW ||
        (rows < DEEP_ENOUGH && canvas.width / 2 >= WIDE_ENOUGH)) {
        panes[0] = canvas_take_left(&canvas, (canvas.width - 1) / 2);
        panes[1] = canvas_take_right(&canvas, panes[0].width);
    } else {
        panes[0] = canvas_take_top(&canvas, rows);
        panes[1] = canvas_take_top(&canvas, rows);
    }
    for (int pane = 0; pane < ICICLE_PANES; pane++)
        panes_caption(session, canvas_take_top(&panes[pane], 1),
                      pane ? session->other : session->metric, pane == active);
    return ICICLE_PANES;
}
