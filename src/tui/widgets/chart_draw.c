#include "tui/widgets/chart_draw.h"

#include "tui/widgets/chain_label.h"
#include "tui/widgets/paint.h"

#include <limits.h>

/* The frames of one stack that share a line. */
typedef struct {
    NodeId stack;
    uint32_t first_row, last_row;
} Block;

/* It is named after the cursor's frame, or else the first match, or else its last frame. */
static ChainLabel label_of(const Chart *chart, const Session *session, Block block,
                           uint32_t cursor_row)
{
    const Preorder *nodes = &chart->timeline->nodes;
    ChainLabel label = {.face = block.last_row - block.first_row};
    ARRAY_EXTEND(&label.functions, label.face + 1, 0);
    NodeId frame = timeline_frame(chart->timeline, block.stack, block.last_row);
    for (size_t i = label.functions.count; i--; frame = nodes->parent[frame]) {
        label.functions.at[i] = nodes->function[frame];
        if (session_matches(session, nodes->function[frame]))
            label.face = i;
    }
    if (cursor_row != NONE)
        label.face = cursor_row - block.first_row;
    return label;
}

/* `cursor_row` is one of the block's, or NONE. */
static void draw_block(const Chart *chart, Session *session, Canvas canvas, Block block,
                       uint32_t cursor_row)
{
    ChainLabel label = label_of(chart, session, block, cursor_row);
    const FunctionId face = label.functions.at[label.face];
    const Style style =
        cursor_row != NONE ? STYLE(CURSOR) : paint_style(session, face, NULL, session->metric);
    chain_paint(canvas, style, 0, session, &label, NULL);
    ARRAY_FREE(&label.functions);
}

static void draw_line(Chart *chart, Session *session, Canvas canvas, uint32_t line, int cursor_x)
{
    const Timeline *timeline = chart->timeline;
    const TimelineFold *fold = &chart->fold;
    for (int left = 0, right; left < canvas.width; left = right) {
        const NodeId stack = chart_stack_at(chart, left, cursor_x);
        right = left + 1;
        if (line >= fold_line_count(fold, timeline, stack))
            continue;
        const Block block = {stack, fold_first_row(fold, timeline, stack, line),
                             fold_last_row(fold, timeline, stack, line)};
        for (; right < canvas.width; right++) {
            const NodeId next = chart_stack_at(chart, right, cursor_x);
            if (!timeline_same_frame(timeline, stack, next, block.last_row) ||
                fold_last_row(fold, timeline, next, line) != block.last_row)
                break;
        }
        const bool has_cursor =
            cursor_x >= left && cursor_x < right && line == chart_cursor_line(chart);
        draw_block(chart, session, canvas_part(canvas, left, 0, right - left, 1), block,
                   has_cursor ? chart_cursor_row(chart) : NONE);
    }
}

void chart_fade_unkept(const Chart *chart, const Session *session, Canvas rows)
{
    const TimeSpan kept = kept_range(session);
    for (int x = 0; x < rows.width; x++) {
        const TimeSpan column = window_column(&chart->window, x);
        for (int y = 0; y < rows.height && (column.to <= kept.from || column.from >= kept.to);
             y++) {
            const Role role = grid_cell(rows.grid, rows.x + x, rows.y + y)->style.role;
            if (role_is_frame(role) || role == ROLE_BAR)
                canvas_restyle(canvas_part(rows, x, y, 1, 1),
                               role == ROLE_BAR ? STYLE(DIM) : STYLE(FADED));
        }
    }
}

void chart_draw_frames(Chart *chart, Session *session, Canvas canvas, int cursor_x)
{
    chart_fit(chart, session, cursor_x >= 0 ? canvas.height : INT_MAX);
    if (cursor_x >= 0) {
        const uint32_t line = chart_cursor_line(chart);
        const uint32_t height = (uint32_t)MAX(canvas.height, 1);
        chart->scroll = CLAMP(chart->scroll, line + 1 - MIN(line + 1, height), line);
        chart->rows = canvas;
    }
    const uint32_t top = cursor_x >= 0 ? chart->scroll : 0;
    for (int y = 0; y < canvas.height; y++)
        draw_line(chart, session, canvas_part(canvas, 0, y, canvas.width, 1), top + (uint32_t)y,
                  cursor_x);
    chart_fade_unkept(chart, session, canvas);
}

void chart_draw_caption(const Chart *chart, Canvas row)
{
    const Timeline *timeline = chart->timeline;
    Canvas caption = canvas_rule(row);
    if (timeline->lanes.count > 1)
        canvas_print(&caption, STYLE(DIM), " thread %zu of %zu:", timeline_lane_rank(timeline) + 1,
                     timeline->lanes.count);
    canvas_print(&caption, STYLE(STRONG), " %s ",
                 profile_text(timeline->profile, timeline->lane->thread).at);
}

void chart_draw(Chart *chart, Session *session, Canvas canvas, int cursor_x)
{
    chart_draw_caption(chart, canvas_take_top(&canvas, 1));
    chart->overview = canvas_take_top(&canvas, 1);
    window_draw_overview(&chart->window, chart->timeline, chart->overview);
    window_draw_axis(&chart->window, canvas_take_top(&canvas, 1), cursor_x);
    chart_draw_frames(chart, session, canvas, cursor_x);
}
