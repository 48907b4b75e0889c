/* Timeline: one thread's stacks in the order they ran. Each column shows one moment. */
#include "tui/paint.h"
#include "tui/panes.h"
#include "tui/time_window.h"

#include <math.h>

typedef struct {
    Timeline *timeline;
    bool is_attached;
    ThreadId thread;
    bool chose_thread, is_zoomed;
    TimeWindow window;
    ARRAY(Span) earlier_spans;
    uint32_t depth, scroll; /* Both count from 0 at the outermost frame. */
    FunctionId seen_selected;

    IdArray stack; /* The nodes at the cursor, outermost first. */
    IdArray cells; /* The node drawn in each cell of `rows`, or ROOT. */
    Canvas overview, rows;
} TimelineView;

static void detach(void *state, Renaming renaming)
{
    TimelineView *view = state;
    timeline_free(view->timeline);
    view->timeline = NULL;
    view->is_attached = false;
    view->seen_selected = renamed(renaming, view->seen_selected);
    if (renaming.successor) {
        view->is_zoomed = false;
        view->earlier_spans.count = 0;
    }
}

static bool attach(TimelineView *view, const Session *session)
{
    if (view->is_attached && (!view->timeline || view->timeline->metric != session->metric))
        detach(view, (Renaming){0});
    if (view->is_attached)
        return true;
    view->is_attached = true;
    Timeline *timeline = view->timeline =
        timeline_new(session->profile, &session->settings->query, session->metric);
    if (!timeline)
        return false;
    ARRAY_EACH (thread, &timeline->threads) {
        if (view->chose_thread && *thread == view->thread && *thread != timeline->thread)
            timeline_show_thread(timeline, *thread);
    }
    if (!view->is_zoomed)
        view->window.span = (Span){timeline->start, timeline->end};
    const bool is_new = view->window.cursor < timeline->start ||
                        view->window.cursor > timeline->end || !view->cells.at;
    if (is_new && timeline->slices.count) {
        view->window.cursor = timeline->slices.at[0].start;
        view->seen_selected = NONE;
    }
    window_show(&view->window, timeline, view->window.span);
    return true;
}

static bool explain_absence(const Session *session, Error *error)
{
    const Profile *profile = session->profile;
    if (!profile->samples.count)
        return error_set(error, "no timeline: this %s profile has only sums, not when things ran",
                         profile->format);
    return error_set(error, "no timeline: no %s that passes the filters has a place in time",
                     metric_name(profile, session->metric).at);
}

static void list_stack(const Timeline *timeline, const Slice *slice, IdArray *stack)
{
    stack->count = 0;
    for (NodeId node = slice ? slice->node : ROOT; node != ROOT;
         node = timeline->nodes.parent[node])
        ARRAY_PUSH(stack, node);
    ids_reverse(stack);
}

static const Slice *slice_at(const TimelineView *view, int x)
{
    const Timeline *timeline = view->timeline;
    const Span column = window_column(&view->window, x);
    /* The cursor's column shows the cursor's very moment, so that a short match is not missed. */
    const double cursor = view->window.cursor;
    const Slice *exact =
        x == window_x(&view->window, cursor) ? timeline_pick(timeline, cursor, cursor) : NULL;
    return exact ? exact : timeline_pick(timeline, column.from, column.to);
}

static const Slice *cursor_slice(const TimelineView *view)
{
    return slice_at(view, window_x(&view->window, view->window.cursor));
}

static uint32_t cursor_depth(const TimelineView *view)
{
    return MIN(view->depth, (uint32_t)MAX(view->stack.count, 1) - 1);
}

static NodeId cursor_node(const TimelineView *view)
{
    return view->stack.count ? view->stack.at[cursor_depth(view)] : ROOT;
}

static FunctionId cursor_function(const TimelineView *view)
{
    return view->timeline->nodes.function[cursor_node(view)];
}

/* Moves to the next stretch, in either direction and round again, that has a frame of `function`;
 * or with NONE, of a search match. */
static void seek(TimelineView *view, const Session *session, FunctionId function, int step,
                 bool may_stay)
{
    const Timeline *timeline = view->timeline;
    const Preorder *nodes = &timeline->nodes;
    NodeId *found = NEW(NodeId, nodes->count); /* The outermost such frame on each node's stack. */
    for (NodeId node = 1; node < nodes->count; node++) {
        const bool is_wanted = function == NONE ? session_matches(session, nodes->function[node])
                                                : nodes->function[node] == function;
        found[node] = found[nodes->parent[node]] ? found[nodes->parent[node]]
                      : is_wanted                ? node
                                                 : ROOT;
    }
    const size_t count = timeline->slices.count;
    size_t index = timeline_find(timeline, view->window.cursor);
    NodeId leaving = may_stay || index == count ? ROOT : found[timeline->slices.at[index].node];
    const size_t stride = step > 0 ? 1 : count - 1;
    for (size_t tried = 0; tried < count; tried++, index += stride) {
        const Slice *slice = &timeline->slices.at[index % count];
        if (found[slice->node] == leaving)
            continue;
        leaving = ROOT;
        if (found[slice->node] == ROOT)
            continue;
        window_move_cursor(&view->window, timeline, slice->start);
        list_stack(timeline, &(Slice){.node = found[slice->node]}, &view->stack);
        view->depth = (uint32_t)view->stack.count - 1;
        break;
    }
    free(found);
}

static void fill_cells(TimelineView *view)
{
    const size_t width = (size_t)view->rows.width;
    view->cells.count = 0;
    ARRAY_EXTEND(&view->cells, width * (size_t)view->rows.height + 1, 0);
    IdArray stack = {0};
    for (size_t x = 0; x < width; x++) {
        const Slice *slice = slice_at(view, (int)x);
        if (!slice || !stack.count || ARRAY_LAST(&stack) != slice->node)
            list_stack(view->timeline, slice, &stack);
        for (size_t y = 0; y < (size_t)view->rows.height && view->scroll + y < stack.count; y++)
            view->cells.at[y * width + x] = stack.at[view->scroll + y];
    }
    ARRAY_FREE(&stack);
}

static Span kept_range(const Session *session)
{
    const Query *query = &session->settings->query;
    const uint32_t index = query_find(query, FILTER_RANGE);
    return index == NONE ? (Span){-INFINITY, INFINITY}
                         : (Span){query->filters.at[index].from, query->filters.at[index].to};
}

static void draw_rows(TimelineView *view, Session *session, int cursor_x)
{
    const Canvas rows = view->rows;
    fill_cells(view);
    for (int y = 0; y < rows.height; y++) {
        const NodeId *nodes = &view->cells.at[(size_t)y * (size_t)rows.width];
        for (int left = 0, right; left < rows.width; left = right) {
            for (right = left + 1; right < rows.width && nodes[right] == nodes[left];)
                right++;
            if (nodes[left] == ROOT)
                continue;
            const FunctionId function = view->timeline->nodes.function[nodes[left]];
            const bool has_cursor =
                cursor_x >= left && cursor_x < right && nodes[left] == cursor_node(view);
            paint_frame(canvas_part(rows, left, y, right - left, 1),
                        has_cursor ? STYLE(CURSOR)
                                   : paint_style(session, function, NULL, session->metric),
                        0, session->profile->symbols, function, NULL);
        }
    }
    const Span kept = kept_range(session);
    for (int x = 0; x < rows.width; x++) {
        const Span column = window_column(&view->window, x);
        for (int y = 0; y < rows.height && (column.to <= kept.from || column.from >= kept.to);
             y++) {
            if (grid_cell(rows.grid, rows.x + x, rows.y + y)->style.role >= ROLE_FRAME)
                canvas_restyle(canvas_part(rows, x, y, 1, 1), STYLE(FADED));
        }
    }
}

static size_t thread_rank(const Timeline *timeline)
{
    size_t rank = 0;
    while (timeline->threads.at[rank] != timeline->thread)
        rank++;
    return rank;
}

/* Draws all that lies above the frames. `cursor_x` may be -1. */
static void draw_heading(TimelineView *view, const Session *session, Canvas *canvas, int cursor_x)
{
    const Timeline *timeline = view->timeline;
    Canvas caption = canvas_take_top(canvas, 1);
    canvas_fill(caption, GLYPH_RULE, STYLE(DIM));
    canvas_take_left(&caption, 1);
    if (timeline->threads.count > 1)
        canvas_print(&caption, STYLE(DIM), " thread %zu of %zu:", thread_rank(timeline) + 1,
                     timeline->threads.count);
    canvas_print(&caption, STYLE(STRONG), " %s ",
                 thread_name(session->profile, timeline->thread).at);
    view->window.width = canvas->width;
    view->overview = canvas_take_top(canvas, 1);
    window_draw_overview(&view->window, timeline, view->overview);
    window_draw_axis(&view->window, timeline, canvas_take_top(canvas, 1), cursor_x);
    view->rows = *canvas;
}

static void draw(void *state, Session *session, Canvas canvas)
{
    TimelineView *view = state;
    if (!attach(view, session)) {
        Error cause = {0};
        explain_absence(session, &cause);
        canvas_print(&canvas, STYLE(PLAIN), " There is %s.", cause.message);
        error_clear(&cause);
        return;
    }
    view->window.width = canvas.width;
    list_stack(view->timeline, cursor_slice(view), &view->stack);
    if (session->selected != view->seen_selected && session->selected != NONE &&
        session->selected != cursor_function(view))
        seek(view, session, session->selected, 1, true);
    view->seen_selected = session->selected;
    list_stack(view->timeline, cursor_slice(view), &view->stack);

    const int cursor_x = window_x(&view->window, view->window.cursor);
    draw_heading(view, session, &canvas, cursor_x);
    const uint32_t depth = cursor_depth(view);
    const uint32_t height = (uint32_t)MAX(canvas.height, 1);
    view->scroll = CLAMP(view->scroll, depth + 1 - MIN(depth + 1, height), depth);
    draw_rows(view, session, cursor_x);
}

/* The cursor's column, or its whole slice when that is wider. */
static Span cursor_span(const TimelineView *view)
{
    const Span column = window_column(&view->window, window_x(&view->window, view->window.cursor));
    const Slice *slice = cursor_slice(view);
    const bool is_wider = slice && slice->end - slice->start >= column.to - column.from;
    return is_wider ? (Span){slice->start, slice->end} : column;
}

static void step_cursor(TimelineView *view, bool later)
{
    const Span column = window_column(&view->window, 0);
    const double half_column = (column.to - column.from) / 2;
    const Span here = cursor_span(view);
    window_move_cursor(&view->window, view->timeline,
                       later ? here.to + half_column : here.from - half_column);
}

static Span cursor_extent(const TimelineView *view)
{
    Span extent = view->window.span;
    if (cursor_slice(view))
        timeline_extent(view->timeline, cursor_slice(view), cursor_node(view), &extent.from,
                        &extent.to);
    return extent;
}

static void keep_range(TimelineView *view, Session *session, Action action)
{
    const Timeline *timeline = view->timeline;
    const Span here = cursor_span(view);
    Span range = kept_range(session);
    if (action == ACTION_RANGE_VISIBLE)
        range = view->window.span;
    else if (action == ACTION_RANGE_START)
        range = (Span){here.from, range.to > here.from ? range.to : INFINITY};
    else
        range = (Span){range.from < here.to ? range.from : -INFINITY, here.to};
    /* At the timeline's own ends, leave no doubt about the first and last sample. */
    range.from = range.from > timeline->start ? range.from : -INFINITY;
    range.to = range.to < timeline->end ? range.to : INFINITY;
    const double precision = here.to - here.from;
    char *label = string_format(
        "%s to %s", timeline_time(timeline, fmax(range.from, timeline->start), precision).text,
        timeline_time(timeline, fmin(range.to, timeline->end), precision).text);
    query_add_range(&session->settings->query, range.from, range.to, label);
    free(label);
}

static bool change_span(TimelineView *view, Action action)
{
    const double pan_part = 0.25;
    const Timeline *timeline = view->timeline;
    TimeWindow *window = &view->window;
    const Span whole = {timeline->start, timeline->end};
    const Slice *slice = cursor_slice(view);
    switch (action) {
    case ACTION_OPEN:
        ARRAY_PUSH(&view->earlier_spans, window->span);
        window_show(window, timeline, cursor_extent(view));
        break;
    case ACTION_BACK:
        if (!view->is_zoomed)
            return false;
        window_show(window, timeline,
                    view->earlier_spans.count ? ARRAY_POP(&view->earlier_spans) : whole);
        break;
    case ACTION_ZOOM_IN:
        /* There is no more to see once one sample fills the screen. */
        if (!slice || slice->start > window->span.from || slice->end < window->span.to)
            window_zoom(window, timeline, 1.0 / 2);
        break;
    case ACTION_ZOOM_OUT:
        window_zoom(window, timeline, 2);
        break;
    case ACTION_ZOOM_RESET:
        window_show(window, timeline, whole);
        break;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
        window_pan(window, timeline, action == ACTION_PAN_LEFT ? -pan_part : pan_part);
        break;
    default:
        return false;
    }
    view->is_zoomed = window->span.from > whole.from || window->span.to < whole.to;
    if (!view->is_zoomed)
        view->earlier_spans.count = 0;
    return true;
}

static bool change_depth(TimelineView *view, Action action)
{
    const int64_t page = view->rows.height;
    const int64_t rows[ACTION_COUNT] = {
        [ACTION_UP] = -1,           [ACTION_DOWN] = 1,         [ACTION_SCROLL_UP] = -1,
        [ACTION_SCROLL_DOWN] = 1,   [ACTION_PAGE_UP] = -page,  [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = INT32_MIN, [ACTION_LAST] = INT32_MAX, [ACTION_HEAVIEST_PATH] = INT32_MAX,
    };
    if (rows[action])
        view->depth =
            (uint32_t)CLAMP(cursor_depth(view) + rows[action], 0, (int64_t)view->stack.count - 1);
    return rows[action] != 0;
}

static void publish_selection(TimelineView *view, Session *session)
{
    list_stack(view->timeline, cursor_slice(view), &view->stack);
    if (cursor_function(view) != NONE)
        session->selected = view->seen_selected = cursor_function(view);
}

static bool act(void *state, Session *session, Action action)
{
    TimelineView *view = state;
    Timeline *timeline = view->timeline;
    if (!timeline)
        return false;
    switch (action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        step_cursor(view, action == ACTION_RIGHT);
        break;
    case ACTION_NEXT_PANE:
        view->thread = timeline->threads.at[(thread_rank(timeline) + 1) % timeline->threads.count];
        view->chose_thread = true;
        timeline_show_thread(timeline, view->thread);
        return thread_rank(timeline) != 0;
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
    case ACTION_RANGE_VISIBLE:
        if (session->profile->compared)
            session_say(session, "The base has no timeline, so a time range cannot be compared.");
        else
            keep_range(view, session, action);
        return true;
    case ACTION_COMPARE:
        if (!session->comparing)
            session_say(session, "A timeline shows one metric; m flips between the two.");
        return false;
    case ACTION_SEARCH:
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        seek(view, session, NONE, action == ACTION_PREVIOUS_MATCH ? -1 : 1,
             action == ACTION_SEARCH);
        break;
    default:
        if (!change_span(view, action) && !change_depth(view, action))
            return false;
    }
    publish_selection(view, session);
    return true;
}

static bool click(void *state, Session *session, int x, int y)
{
    TimelineView *view = state;
    const bool is_on_overview = canvas_contains(view->overview, x, y);
    if (!view->timeline || !(is_on_overview || canvas_contains(view->rows, x, y)))
        return false;
    const TimeWindow whole = {
        {view->timeline->start, view->timeline->end}, 0, view->overview.width};
    const Span column = window_column(is_on_overview ? &whole : &view->window, x - view->rows.x);
    const NodeId before = cursor_node(view);
    window_move_cursor(&view->window, view->timeline, (column.from + column.to) / 2);
    if (!is_on_overview)
        view->depth = view->scroll + (uint32_t)(y - view->rows.y);
    publish_selection(view, session);
    return !is_on_overview && before != ROOT && before == cursor_node(view);
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    const TimelineView *view = state;
    if (!view->timeline || cursor_node(view) == ROOT)
        return;
    selection->function = cursor_function(view);
    memcpy(selection->costs, table_costs(session_table(session), selection->function),
           session->tree->column_count * sizeof(Cost));
    const Span extent = cursor_extent(view);
    const Span column = window_column(&view->window, 0);
    snprintf(selection->note, sizeof selection->note, "at %s for %s",
             timeline_time(view->timeline, extent.from, column.to - column.from).text,
             human_value(extent.to - extent.from, UNIT_NANOSECONDS).text);
    for (uint32_t depth = 0; with_stack && depth <= cursor_depth(view); depth++)
        ARRAY_PUSH(&selection->stack, view->timeline->nodes.function[view->stack.at[depth]]);
}

static bool can_print(void *state, Session *session, Error *error)
{
    return attach(state, session) || explain_absence(session, error);
}

static void print(void *state, Session *session, FILE *out)
{
    enum { HEADING_ROWS = 3 };
    TimelineView *view = state;
    Grid grid = {0};
    Canvas canvas =
        grid_reset(&grid, session->settings->width, HEADING_ROWS + print_depth(session));
    const uint32_t scroll = view->scroll;
    view->scroll = 0;
    draw_heading(view, session, &canvas, -1);
    draw_rows(view, session, -1);
    view->scroll = scroll;
    print_grid(&grid, out);
    grid_free(&grid);
}

static void release(void *state)
{
    TimelineView *view = state;
    timeline_free(view->timeline);
    ARRAY_FREE(&view->earlier_spans);
    ARRAY_FREE(&view->stack);
    ARRAY_FREE(&view->cells);
}

static const Hint hints[] = {
    {ACTION_ZOOM_IN, "in"},
    {ACTION_ZOOM_OUT, "out"},
    {ACTION_OPEN, "fit"},
    {ACTION_RANGE_START, "from"},
    {ACTION_RANGE_END, "to"},
    {ACTION_NEXT_PANE, "thread"},
    {ACTION_PAN_LEFT, "earlier"},
    {ACTION_PAN_RIGHT, "later"},
    {ACTION_RANGE_VISIBLE, "keep visible"},
    {ACTION_SEARCH, "search"},
    {ACTION_DETAILS, "details"},
    {ACTION_NONE, NULL},
};

const View timeline_view = {
    .name = "Timeline",
    .hints = hints,
    .state_size = sizeof(TimelineView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .can_print = can_print,
    .print = print,
    .detach = detach,
    .release = release,
};
