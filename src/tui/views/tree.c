/* Tree: the outline as a table whose rows open and close. */
#include "tui/views/follower.h"
#include "tui/views/outline_print.h"
#include "tui/widgets/icicle.h"
#include "tui/widgets/paint.h"
#include "tui/widgets/scroller.h"

/* An open frame, kept while there is no outline. */
typedef struct {
    uint32_t depth;
    FunctionId function;
} Bookmark;

typedef struct {
    Columns columns;
    Scroller scroller;
    Outline *outline;
    bool was_inverted, has_started;
    ARRAY(bool) is_open; /* By frame. */
    IdArray rows;
    bool are_rows_stale;
    FrameId cursor;
    Follower follower;

    ARRAY(Bookmark) saved_open; /* Depth first. */
    IdArray saved_cursor;
} TreeView;

static const Frame *frame_of(const TreeView *view, FrameId frame)
{
    return outline_frame(view->outline, frame);
}

static bool is_open(const TreeView *view, FrameId frame)
{
    return frame < view->is_open.count && view->is_open.at[frame];
}

static void set_open(TreeView *view, FrameId frame, bool open)
{
    view->are_rows_stale |= is_open(view, frame) != open;
    ARRAY_EXTEND(&view->is_open, (size_t)frame + 1, 0);
    view->is_open.at[frame] = open;
}

static void reveal(TreeView *view, FrameId frame)
{
    view->cursor = frame;
    while ((frame = frame_of(view, frame)->parent) != NONE)
        set_open(view, frame, true);
}

static FrameId heaviest_child(TreeView *view, const Session *session, FrameId frame)
{
    const Children children = outline_children(view->outline, frame);
    FrameId heaviest = NONE;
    double most = 0;
    for (uint32_t rank = 0; rank < children.count; rank++) {
        const double weight = outline_width(view->outline, children.at[rank], session->metric);
        if (weight > most) {
            heaviest = children.at[rank];
            most = weight;
        }
    }
    return heaviest;
}

static void open_heaviest_path(TreeView *view, const Session *session)
{
    FrameId frame = view->cursor;
    for (FrameId child; (child = heaviest_child(view, session, frame)) != NONE;)
        frame = child;
    reveal(view, frame);
}

/* A first look goes down to where the cost divides. */
static void open_trunk(TreeView *view, const Session *session)
{
    enum { MOST_ROWS = 12 };
    const double whole = outline_width(view->outline, ROOT, session->metric);
    FrameId frame = heaviest_child(view, session, ROOT);
    for (int depth = 0; depth < MOST_ROWS && frame != NONE &&
                        outline_width(view->outline, frame, session->metric) > whole / 2;
         depth++) {
        set_open(view, frame, true);
        frame = heaviest_child(view, session, frame);
    }
}

static void reopen_saved(TreeView *view)
{
    IdArray path = {0}; /* The frame at each depth; one that is gone repeats its parent. */
    ARRAY_PUSH(&path, ROOT);
    ARRAY_EACH (saved, &view->saved_open) {
        path.count = saved->depth;
        const FrameId parent = ARRAY_LAST(&path);
        const FrameId child = outline_child(view->outline, parent, saved->function);
        ARRAY_PUSH(&path, child != NONE ? child : parent);
        set_open(view, ARRAY_LAST(&path), true);
    }
    ARRAY_FREE(&path);
    reveal(view, outline_follow(view->outline, &view->saved_cursor));
}

static void attach(TreeView *view, const Session *session)
{
    const bool inverted = session->tree->inverted;
    view->outline = outline_whole(session->tree, inverted ? TO_CALLERS : TO_CALLEES);
    outline_set_order(view->outline, view->columns.sort);
    view->is_open.count = 0;
    view->cursor = ROOT;
    view->follower = (Follower){0};
    set_open(view, ROOT, true);
    if (view->has_started && inverted == view->was_inverted)
        reopen_saved(view);
    else if (!inverted)
        open_trunk(view, session);
    view->has_started = true;
    view->was_inverted = inverted;
}

static void list_rows(TreeView *view)
{
    view->are_rows_stale |= !measure_equals(view->outline->order, view->columns.sort);
    outline_set_order(view->outline, view->columns.sort);
    if (!view->are_rows_stale)
        return;
    view->are_rows_stale = false;
    view->rows.count = 0;
    IdArray pending = {0};
    ARRAY_PUSH(&pending, ROOT);
    while (pending.count) {
        const FrameId frame = ARRAY_POP(&pending);
        if (frame != ROOT)
            ARRAY_PUSH(&view->rows, frame);
        const Children children =
            is_open(view, frame) ? outline_children(view->outline, frame) : (Children){0};
        for (uint32_t rank = children.count; rank--;)
            ARRAY_PUSH(&pending, children.at[rank]);
    }
    ARRAY_FREE(&pending);
}

static void follow_selection(TreeView *view, const Session *session)
{
    const FunctionId selected = session->selected;
    if (follower_notice(&view->follower, session) &&
        selected != frame_of(view, view->cursor)->function) {
        const FrameId frame = outline_find(view->outline, selected, session->metric);
        if (frame != NONE)
            reveal(view, frame);
    }
}

static void find_cursor_row(TreeView *view)
{
    size_t *row = &view->scroller.cursor;
    if (*row >= view->rows.count || view->rows.at[*row] != view->cursor) {
        for (*row = view->rows.count; *row && view->rows.at[--*row] != view->cursor;)
            continue;
    }
    view->cursor = view->rows.count ? view->rows.at[*row] : ROOT;
}

/* The levels of indentation to leave out, so that the cursor's row has room for its name. */
static uint32_t hidden_levels(const TreeView *view, int room)
{
    const uint32_t step = (uint32_t)MAX(room / 6, 1);
    const uint32_t steps = frame_of(view, view->cursor)->depth / step;
    return steps > 1 ? (steps - 1) * step : 0;
}

static void draw_row(TreeView *view, Session *session, Canvas cells, FrameId frame)
{
    const bool has_children = outline_children(view->outline, frame).count > 0;
    const Frame *row = frame_of(view, frame);
    Canvas name = columns_draw_row(&view->columns, session, cells, row->function,
                                   outline_costs(view->outline, frame), 1);
    const uint32_t hidden = hidden_levels(view, name.width);
    if (row->depth <= hidden)
        canvas_print(&name, STYLE(DIM), "<%u ", hidden - row->depth + 1);
    else
        canvas_take_left(&name, (int)MIN(row->depth - hidden - 1, (uint32_t)name.width * 2 / 3));
    if (has_children)
        canvas_glyph(name, 0, 0, is_open(view, frame) ? GLYPH_OPEN : GLYPH_CLOSED, STYLE(DIM));
    canvas_take_left(&name, 2);
    columns_draw_name(session, name, row->function);
    if (frame == view->cursor)
        paint_cursor_row(cells);
}

static void draw(void *state, Session *session, Canvas canvas)
{
    TreeView *view = state;
    view->columns.totals_first = true;
    /* Indentation takes from the names, so the figures get less than in Top. */
    columns_plan(&view->columns, session, canvas.width - canvas.width / 8);
    if (!view->outline)
        attach(view, session);
    follow_selection(view, session);
    list_rows(view);
    find_cursor_row(view);
    columns_draw_header(&view->columns, session, canvas_take_top(&canvas, HEADER_ROWS));
    scroller_show(&view->scroller, view->rows.count, canvas);
    for (size_t row = view->scroller.top; row < scroller_end(&view->scroller); row++)
        draw_row(view, session, scroller_row(&view->scroller, row), view->rows.at[row]);
}

static void move_to_row(TreeView *view)
{
    view->cursor = view->rows.at[view->scroller.cursor];
}

static bool act(void *state, Session *session, Action action)
{
    TreeView *view = state;
    const FrameId frame = view->cursor;
    if (frame == ROOT)
        return false;
    const bool can_open = outline_children(view->outline, frame).count > 0;
    switch (action) {
    case ACTION_NEXT_SORT:
    case ACTION_PREVIOUS_SORT:
        columns_step_sort(&view->columns, action == ACTION_NEXT_SORT ? 1 : -1);
        return true;
    case ACTION_OPEN:
        set_open(view, frame, can_open && !is_open(view, frame));
        break;
    case ACTION_RIGHT:
    case ACTION_ZOOM_IN:
        if (is_open(view, frame) && can_open)
            view->cursor = outline_children(view->outline, frame).at[0];
        set_open(view, frame, can_open);
        break;
    case ACTION_LEFT:
    case ACTION_ZOOM_OUT:
        if (!is_open(view, frame) && frame_of(view, frame)->parent != ROOT)
            view->cursor = frame_of(view, frame)->parent;
        set_open(view, frame, false);
        break;
    case ACTION_ZOOM_RESET:
        while (frame_of(view, view->cursor)->parent != ROOT)
            view->cursor = frame_of(view, view->cursor)->parent;
        view->is_open.count = 0;
        set_open(view, ROOT, true);
        break;
    case ACTION_HEAVIEST_PATH:
        open_heaviest_path(view, session);
        break;
    default:
        if (!scroller_act(&view->scroller, action))
            return false;
        move_to_row(view);
    }
    follower_select(&view->follower, session, frame_of(view, view->cursor)->function);
    return true;
}

static bool click(void *state, Session *session, int x, int y)
{
    TreeView *view = state;
    const uint32_t row = scroller_row_at(&view->scroller, x, y);
    if (columns_click(&view->columns, x, y) || row == NONE)
        return false;
    const bool is_repeated = row == view->scroller.cursor;
    view->scroller.cursor = row;
    move_to_row(view);
    follower_select(&view->follower, session, frame_of(view, view->cursor)->function);
    return is_repeated;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    (void)session;
    const TreeView *view = state;
    outline_describe(view->outline, view->cursor, selection, with_stack);
}

static void print(void *state, Session *session, FILE *out)
{
    TreeView *view = state;
    view->columns.totals_first = true;
    columns_print_header(&view->columns, session, out);
    FrameId root = NONE;
    if (!view->outline) {
        attach(view, session);
        if (session->selected != NONE)
            root = outline_find(view->outline, session->selected, session->metric);
    }
    outline_print(view->outline, root != NONE ? root : ROOT, &view->columns, session, out);
}

static void detach(void *state, Renaming renaming)
{
    TreeView *view = state;
    if (view->outline) {
        view->saved_open.count = 0;
        ARRAY_EACH (frame, &view->rows) {
            if (is_open(view, *frame))
                ARRAY_PUSH(&view->saved_open, (Bookmark){frame_of(view, *frame)->depth,
                                                         frame_of(view, *frame)->function});
        }
        outline_path(view->outline, view->cursor, &view->saved_cursor);
    }
    ARRAY_EACH (saved, &view->saved_open)
        saved->function = renamed(renaming, saved->function);
    rename_all(renaming, &view->saved_cursor);
    outline_free(view->outline);
    view->outline = NULL;
    view->rows.count = 0;
}

static void release(void *state)
{
    TreeView *view = state;
    outline_free(view->outline);
    columns_free(&view->columns);
    ARRAY_FREE(&view->is_open);
    ARRAY_FREE(&view->rows);
    ARRAY_FREE(&view->saved_open);
    ARRAY_FREE(&view->saved_cursor);
}

static const Hint hints[] = {
    {ACTION_OPEN, "open"},       {ACTION_HEAVIEST_PATH, "heaviest path"},
    {ACTION_INVERT, "invert"},   {ACTION_SEARCH, "search"},
    {ACTION_NEXT_SORT, "sort"},  {ACTION_NEXT_METRIC, "metric"},
    {ACTION_COMPARE, "compare"}, {ACTION_FOCUS, "focus"},
    {ACTION_HIDE, "hide"},       {ACTION_DROP, "drop"},
    {ACTION_DETAILS, "details"}, {ACTION_SOURCE, "source"},
    {ACTION_NONE, NULL},
};

const View tree_view = {
    .name = "Tree",
    .hints = hints,
    .state_size = sizeof(TreeView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .print = print,
    .detach = detach,
    .release = release,
};
