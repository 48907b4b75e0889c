/* Tree: the outline as a table whose rows open and close. */
#include "tui/views/follower.h"
#include "tui/views/outline_print.h"
#include "tui/views/view.h"
#include "tui/widgets/chain_label.h"
#include "tui/widgets/paint.h"
#include "tui/widgets/scroller.h"
#include "tui/widgets/tree_rows.h"

/* As far as it has been followed. */
typedef struct {
    MetricId metric;
    FrameId frame; /* NONE past its end. */
    int length;
} HeaviestPath;

typedef struct {
    Columns columns;
    Scroller scroller;
    TreeRows rows;
    bool was_inverted, has_started;
    HeaviestPath heaviest_path;
    FrameId cursor;
    Follower follower;
    IdArray saved_cursor;
} TreeView;

static const Frame *frame_of(const TreeView *view, FrameId frame)
{
    return outline_frame(view->rows.outline, frame);
}

static void reveal(TreeView *view, FrameId frame)
{
    view->cursor = frame;
    folding_reveal(&view->rows.folding, view->rows.outline, frame);
    if (frame != ROOT)
        tree_rows_set_open(&view->rows, (Chain){ROOT, frame_of(view, frame)->parent}, true);
}

/* True when the heaviest path has more frames than this. Each step down it looks at all of a
 * frame's children, so the view remembers how far it got. */
static bool is_deeper_than(TreeView *view, MetricId metric, int frames)
{
    HeaviestPath *path = &view->heaviest_path;
    if (path->metric != metric)
        *path = (HeaviestPath){.metric = metric, .frame = ROOT};
    while (path->length <= frames && path->frame != NONE) {
        path->frame = outline_heaviest_child(view->rows.outline, path->frame, metric);
        path->length += path->frame != NONE;
    }
    return path->length > frames;
}

/* Chains are folded when the heaviest path alone would not fit in the rows. */
static void choose_folding(TreeView *view, const Session *session, int rows)
{
    const bool folds = !session->unfolds && is_deeper_than(view, session->metric, rows);
    const uint32_t generation = view->rows.folding.generation;
    folding_set_metrics(&view->rows.folding, view->rows.outline, folds ? session->metric : NONE,
                        session->shows_other ? session->other : NONE);
    if (view->rows.folding.generation != generation)
        reveal(view, view->cursor);
}

/* A first look goes down to where the cost divides, or to where the way to the selected function
 * turns off: the rows beyond would only push that function's callers out of sight. */
static void open_trunk(TreeView *view, const Session *session)
{
    enum { MOST_ROWS = 12 };
    Outline *outline = view->rows.outline;
    const MetricId metric = session->metric;
    const FrameId goal =
        session->selected != NONE ? outline_find(outline, session->selected, metric) : NONE;
    const double whole = outline_width(outline, ROOT, metric);
    FrameId frame = outline_heaviest_child(outline, ROOT, metric);
    for (int row = 0;
         row < MOST_ROWS && frame != NONE && outline_width(outline, frame, metric) > whole / 2;
         row++) {
        if (goal != NONE && !outline_within(outline, goal, frame) &&
            !outline_within(outline, frame, goal))
            break;
        const Chain chain = tree_rows_chain(&view->rows, frame);
        tree_rows_set_open(&view->rows, chain, true);
        frame = outline_heaviest_child(outline, chain.last, metric);
    }
}

static void attach(TreeView *view, const Session *session, int rows)
{
    const bool inverted = session->tree->inverted;
    tree_rows_attach(&view->rows, outline_whole(session->tree, inverted ? TO_CALLERS : TO_CALLEES));
    outline_set_order(view->rows.outline, view->columns.sort);
    view->cursor = ROOT;
    view->follower = (Follower){0};
    view->heaviest_path = (HeaviestPath){.metric = NONE};
    choose_folding(view, session, rows);
    if (view->has_started && inverted == view->was_inverted) {
        tree_rows_reopen(&view->rows);
        reveal(view, outline_follow(view->rows.outline, &view->saved_cursor));
    } else if (!inverted) {
        open_trunk(view, session);
    }
    view->has_started = true;
    view->was_inverted = inverted;
}

static void follow_selection(TreeView *view, const Session *session)
{
    const FunctionId selected = session->selected;
    if (follower_notice(&view->follower, session) &&
        selected != frame_of(view, view->cursor)->function) {
        const FrameId frame = outline_find(view->rows.outline, selected, session->metric);
        if (frame != NONE)
            reveal(view, frame);
    }
}

static void move_to_row(TreeView *view, size_t row)
{
    view->scroller.cursor = row;
    view->cursor = chain_face(view->rows.outline, tree_rows_chain_at(&view->rows, row));
}

/* The cursor's row is the last that starts with its frame or an ancestor of that. */
static void find_cursor_row(TreeView *view)
{
    size_t *found = &view->scroller.cursor;
    if (!view->rows.list.count) {
        view->cursor = ROOT;
        return;
    }
    if (*found < view->rows.list.count &&
        chain_holds(view->rows.outline, tree_rows_chain_at(&view->rows, *found), view->cursor))
        return;
    IdArray path = outline_lineage(view->rows.outline, view->cursor);
    *found = 0;
    for (size_t row = 0; row < view->rows.list.count; row++) {
        const FrameId frame = view->rows.list.at[row].frame;
        const uint32_t depth = frame_of(view, frame)->depth;
        if (depth < path.count && path.at[depth] == frame)
            *found = row;
    }
    ARRAY_FREE(&path);
    if (!chain_holds(view->rows.outline, tree_rows_chain_at(&view->rows, *found), view->cursor))
        move_to_row(view, *found);
}

static int columns_per_level(int room)
{
    enum { ROOMY = 80 };
    return room >= ROOMY ? 2 : 1;
}

/* The levels of indentation to leave out, so that the cursor's row has room for its name. */
static uint32_t hidden_levels(const TreeView *view, int room)
{
    enum { STEPS_PER_ROOM = 6 }; /* The rows shift in steps, and not at every move. */
    enum { ROOM_FOR_NAME = 64 }; /* A wide screen gives all the rest to the two steps shown. */
    const int columns = MAX(room / STEPS_PER_ROOM, (room - ROOM_FOR_NAME) / 2);
    const uint32_t step = (uint32_t)MAX(columns / columns_per_level(room), 1);
    const uint32_t steps = view->rows.list.at[view->scroller.cursor].level / step;
    return steps > 1 ? (steps - 1) * step : 0;
}

/* A folded recursion is named once, so its self cost is that of all its calls. */
static void gather_costs(const TreeView *view, Chain chain, FrameId shown, Cost *costs)
{
    const Outline *outline = view->rows.outline;
    memcpy(costs, outline_costs(outline, shown), outline->tree->column_count * sizeof(Cost));
    if (outline->direction == TO_CALLERS || shown != chain_face(outline, chain))
        return;
    for (FrameId frame = chain.last; frame != shown; frame = frame_of(view, frame)->parent) {
        for (MetricId column = 0; column < outline->tree->column_count; column++)
            costs[column].self += outline_costs(outline, frame)[column].self;
    }
}

static void draw_name(const TreeView *view, Session *session, Canvas name, Chain chain,
                      FrameId shown)
{
    const FunctionId function = frame_of(view, shown)->function;
    if (chain.first == chain.last) {
        paint_listed_name(&name, session, function);
        return;
    }
    ChainLabel label = chain_label(view->rows.outline, chain, shown);
    chain_write(&name, session_matches(session, function) ? STYLE(ACCENT) : STYLE(PLAIN), session,
                &label);
    ARRAY_FREE(&label.functions);
}

static void draw_row(TreeView *view, Session *session, size_t index)
{
    const TreeRow row = view->rows.list.at[index];
    const Canvas cells = scroller_row(&view->scroller, index);
    const Chain chain = tree_rows_chain_at(&view->rows, index);
    const FrameId shown =
        chain_shown_frame(view->rows.outline, chain, view->cursor, session->search.matched);
    Cost costs[COLUMN_LIMIT];
    gather_costs(view, chain, shown, costs);
    Canvas name =
        columns_draw_row(&view->columns, session, cells, frame_of(view, shown)->function, costs, 1);
    const uint32_t hidden = hidden_levels(view, name.width);
    if (row.level <= hidden)
        canvas_print(&name, STYLE(DIM), "<%u ", hidden - row.level + 1);
    else
        canvas_take_left(&name, MIN((int)(row.level - hidden - 1) * columns_per_level(name.width),
                                    name.width * 2 / 3));
    if (outline_children(view->rows.outline, chain.last).count)
        canvas_glyph(name, 0, 0, tree_rows_is_open(&view->rows, chain) ? GLYPH_OPEN : GLYPH_CLOSED,
                     STYLE(DIM));
    canvas_take_left(&name, 2);
    draw_name(view, session, name, chain, shown);
    if (index == view->scroller.cursor)
        paint_cursor_row(cells);
}

static void draw(void *state, Session *session, Canvas canvas)
{
    TreeView *view = state;
    view->columns.totals_first = true;
    columns_plan(&view->columns, session, canvas.width);
    if (!view->rows.outline)
        attach(view, session, canvas.height - HEADER_ROWS);
    choose_folding(view, session, canvas.height - HEADER_ROWS);
    follow_selection(view, session);
    tree_rows_list(&view->rows, view->columns.sort);
    find_cursor_row(view);
    columns_draw_header(&view->columns, session, canvas_take_top(&canvas, HEADER_ROWS));
    scroller_show(&view->scroller, view->rows.list.count, canvas);
    for (size_t row = view->scroller.top; row < scroller_end(&view->scroller); row++)
        draw_row(view, session, row);
}

static Chain cursor_chain(TreeView *view)
{
    return tree_rows_chain_at(&view->rows, view->scroller.cursor);
}

/* Gives each frame of a folded chain its row, from the cursor's on. */
static void unfold(TreeView *view, Chain chain)
{
    folding_set_open(&view->rows.folding, view->rows.outline, chain, true);
    tree_rows_set_open(&view->rows, (Chain){chain.first, frame_of(view, chain.last)->parent}, true);
    if (view->cursor == chain_face(view->rows.outline, chain))
        view->cursor = chain.first;
}

static void go_to_parent_row(TreeView *view)
{
    size_t row = view->scroller.cursor;
    const uint32_t level = view->rows.list.at[row].level;
    while (level > 1 && view->rows.list.at[row].level >= level)
        row--;
    move_to_row(view, row);
}

static void close_all(TreeView *view)
{
    while (frame_of(view, view->cursor)->parent != ROOT)
        view->cursor = frame_of(view, view->cursor)->parent;
    tree_rows_close_all(&view->rows);
}

static bool act(void *state, Session *session, Action action)
{
    TreeView *view = state;
    if (view->cursor == ROOT)
        return false;
    const Chain chain = cursor_chain(view);
    const bool can_open = outline_children(view->rows.outline, chain.last).count > 0;
    const bool was_open = can_open && tree_rows_is_open(&view->rows, chain);
    switch (action) {
    case ACTION_NEXT_SORT:
    case ACTION_PREVIOUS_SORT:
        columns_step_sort(&view->columns, action == ACTION_NEXT_SORT ? 1 : -1);
        return true;
    case ACTION_OPEN:
        if (chain.first != chain.last)
            unfold(view, chain);
        else
            tree_rows_set_open(&view->rows, chain, can_open && !was_open);
        break;
    case ACTION_RIGHT:
    case ACTION_ZOOM_IN:
        if (was_open)
            move_to_row(view, view->scroller.cursor + 1);
        else if (can_open)
            tree_rows_set_open(&view->rows, chain, true);
        break;
    case ACTION_LEFT:
    case ACTION_ZOOM_OUT:
        if (was_open)
            tree_rows_set_open(&view->rows, (Chain){chain.last, chain.last}, false);
        else
            go_to_parent_row(view);
        break;
    case ACTION_ZOOM_RESET:
        close_all(view);
        break;
    case ACTION_HEAVIEST_PATH:
        reveal(view, outline_hot_spot(view->rows.outline, view->cursor, session->metric));
        break;
    default:
        if (!scroller_act(&view->scroller, action))
            return false;
        move_to_row(view, view->scroller.cursor);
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
    if (!is_repeated)
        move_to_row(view, row);
    follower_select(&view->follower, session, frame_of(view, view->cursor)->function);
    return is_repeated;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    (void)session;
    TreeView *view = state;
    select_frame(selection, view->rows.outline, view->cursor, with_stack);
    if (view->cursor != ROOT && chain_length(view->rows.outline, cursor_chain(view)) > 1)
        selection_note_folded(selection);
}

static void print(void *state, Session *session, FILE *out)
{
    TreeView *view = state;
    view->columns.totals_first = true;
    columns_print_header(&view->columns, session, out);
    FrameId root = NONE;
    if (!view->rows.outline) {
        attach(view, session, 0);
        if (session->selected != NONE)
            root = outline_find(view->rows.outline, session->selected, session->metric);
    }
    outline_print(view->rows.outline, root != NONE ? root : ROOT, &view->columns, session, out);
}

static void detach(void *state, Renaming renaming)
{
    TreeView *view = state;
    if (view->rows.outline)
        outline_path(view->rows.outline, view->cursor, &view->saved_cursor);
    rename_all(renaming, &view->saved_cursor);
    tree_rows_detach(&view->rows, renaming);
}

static void release(void *state)
{
    TreeView *view = state;
    tree_rows_free(&view->rows);
    columns_free(&view->columns);
    ARRAY_FREE(&view->saved_cursor);
}

static const Hint hints[] = {
    {ACTION_OPEN, "open"},
    {ACTION_HEAVIEST_PATH, "heaviest path"},
    {ACTION_INVERT, "invert"},
    {ACTION_SEARCH, "search"},
    {ACTION_OWN_CODE, "own code"},
    {ACTION_NEXT_SORT, "sort"},
    {ACTION_NEXT_METRIC, "metric"},
    {ACTION_COMPARE, "compare"},
    {ACTION_FOCUS, "focus"},
    {ACTION_UNFOLD, "unfold"},
    {ACTION_HIDE, "hide"},
    {ACTION_DROP, "drop"},
    {ACTION_DETAILS, "details"},
    {ACTION_SOURCE, "source"},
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
