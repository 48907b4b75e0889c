#include "tui/widgets/neighbours.h"

#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

enum { SHARE_WIDTH = 7, VALUE_WIDTH = 10, GAP = 2, ROOM_FOR_VALUE = 50 };

static void draw_row(Session *session, const Outline *outline, FrameId frame, Canvas row)
{
    const MetricId metric = session->metric;
    const FunctionId function = outline_frame(outline, frame)->function;
    const Cost *costs = outline_costs(outline, frame);
    if (session->profile->has_base) {
        const Change change = change_of(session, costs, metric, true);
        paint_figure(&row, VALUE_WIDTH + 1, STYLE(PLAIN), change_text(session, change, metric));
    } else {
        const double whole = outline_costs(outline, ROOT)[metric].total;
        paint_figure(&row, SHARE_WIDTH, STYLE(STRONG),
                     human_share(share_of(costs[metric].total, whole)));
        if (row.width >= ROOM_FOR_VALUE)
            paint_figure(&row, VALUE_WIDTH, STYLE(PLAIN),
                         human_value(costs[metric].total, session_unit(session, metric)));
    }
    canvas_take_left(&row, GAP);
    paint_listed_name(&row, session, function);
}

void neighbours_draw(NeighbourList *list, Session *session, Outline *outline, Canvas canvas)
{
    Canvas caption = canvas_rule(canvas_take_top(&canvas, 1));
    list->rows = canvas;
    list->frames.count = 0;
    const Children children = outline_children(outline, ROOT);
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < children.count; rank++) {
        if (outline_width(outline, children.at[rank], session->metric) <= 0)
            continue;
        count++;
        if (canvas.height) {
            ARRAY_PUSH(&list->frames, children.at[rank]);
            draw_row(session, outline, children.at[rank], canvas_take_top(&canvas, 1));
        }
    }
    if (list->frames.count < count)
        canvas_print(&caption, STYLE(DIM), " %zu of", list->frames.count);
    const bool are_callers = outline->direction == TO_CALLERS;
    canvas_print(&caption, STYLE(DIM), " %u %s%s%s %s", count,
                 outline->subject_recurses ? "" : "direct ", are_callers ? "caller" : "callee",
                 count == 1 ? "" : "s", outline->subject_recurses ? "of outermost calls " : "");
}

FrameId neighbours_frame_at(const NeighbourList *list, int x, int y)
{
    const size_t row = (size_t)(y - list->rows.y);
    return canvas_contains(list->rows, x, y) && row < list->frames.count ? list->frames.at[row]
                                                                         : NONE;
}

void neighbours_free(NeighbourList *list)
{
    ARRAY_FREE(&list->frames);
}
