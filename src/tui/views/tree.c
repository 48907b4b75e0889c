/* Tree: the outline as a table whose rows open and close. */
#include "tui/views/follower.h"
#include "tui/views/outline_print.h"
#include "tui/widgets/chain_label.h"
#include "tui/widgets/icicle.h"
#include "tui/widgets/paint.h"
#include "tui/widgets/scroller.h"

/* An open frame, kept while there is no outline. */
typedef struct {
    uint32_t depth;
    FunctionId function;
} Bookmark;

/* A frame, with the chain that starts there if that is folded. */
typedef struct {
    FrameId frame;
    uint32_t level; /* From 1. */
} TreeRow;

typedef struct {
    Columns columns;
    Scroller scroller;
    Outline *outline;
    bool was_inverted, has_started;
    ARRAY(bool) is_open; /* By frame. */
    Folding folding;
    uint32_t listed_generation; /* The folding's, when the rows were listed. */
    ARRAY(TreeRow) rows;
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

static Chain chain_of(const TreeView *view, FrameId first)
{
    return chain_from(&view->folding, view->outline, first);
}

static bool is_chain_open(const TreeView *view, Chain chain)
{
    return is_open(view, chain.first) && is_open(view, chain.last);
}

static void set_chain_open(TreeView *view, Chain chain, bool open)
{
    const FrameId above = frame_of(view, chain.first)->parent;
    for (FrameId frame = chain.last; frame != above; frame = frame_of(view, frame)->parent)
        set_open(view, frame, open);
}

static void reveal(TreeView *view, FrameId frame)
{
    view->cursor = frame;
    folding_reveal(&view->folding, view->outline, frame);
    if (frame != ROOT)
        set_chain_open(view, (Chain){ROOT, frame_of(view, frame)->parent}, true);
}

/* Chains are folded when the heaviest path alone would not fit in the rows. */
static void choose_folding(TreeView *view, const Session *session, int rows)
{
    FrameId frame = session->unfolds ? NONE : ROOT;
    for (int depth = 0; depth <= rows && frame != NONE; depth++)
        frame = outline_heaviest_child(view->outline, frame, session->metric);
    const uint32_t generation = view->folding.generation;
    folding_set_metrics(&view->folding, view->outline, frame != NONE ? session->metric : NONE,
                        session->shows_other ? session->other : NONE);
    if (view->folding.generation != generation)
        reveal(view, view->cursor);
}

/* A first look goes down to where the cost divides. */
static void open_trunk(TreeView *view, const Session *session)
{
    enum { MOST_ROWS = 12 };
    const double whole = outline_width(view->outline, ROOT, session->metric);
    FrameId frame = outline_heaviest_child(view->outline, ROOT, session->metric);
    for (int row = 0; row < MOST_ROWS && frame != NONE &&
                      outline_width(view->outline, frame, session->metric) > whole / 2;
         row++) {
        const Chain chain = chain_of(view, frame);
        set_chain_open(view, chain, true);
        frame = outline_heaviest_child(view->outline, chain.last, session->metric);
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

static void attach(TreeView *view, const Session *session, int rows)
{
    const bool inverted = session->tree->inverted;
    view->outline = outline_whole(session->tree, inverted ? TO_CALLERS : TO_CALLEES);
    outline_set_order(view->outline, view->columns.sort);
    view->is_open.count = 0;
    view->cursor = ROOT;
    view->follower = (Follower){0};
    set_open(view, ROOT, true);
    choose_folding(view, session, rows);
    if (view->has_started && inverted == view->was_inverted)
        reopen_saved(view);
    else if (!inverted)
        open_trunk(view, session);
    view->has_started = true;
    view->was_inverted = inverted;
}

static void list_rows(TreeView *view)
{
    view->are_rows_stale |= !measure_equals(view->outline->order, view->columns.sort) ||
                            view->listed_generation != view->folding.generation;
    outline_set_order(view->outline, view->columns.sort);
    if (!view->are_rows_stale)
        return;
    view->are_rows_stale = false;
    view->listed_generation = view->folding.generation;
    view->rows.count = 0;
    ARRAY(TreeRow) pending = {0};
    ARRAY_PUSH(&pending, (TreeRow){ROOT, 0});
    while (pending.count) {
        const TreeRow row = ARRAY_POP(&pending);
        if (row.frame != ROOT)
            ARRAY_PUSH(&view->rows, row);
        if (!is_open(view, row.frame))
            continue;
        const FrameId last = chain_of(view, row.frame).last;
        const Children children =
            is_open(view, last) ? outline_children(view->outline, last) : (Children){0};
        for (uint32_t rank = children.count; rank--;)
            ARRAY_PUSH(&pending, (TreeRow){children.at[rank], row.level + 1});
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

static void move_to_row(TreeView *view, size_t row)
{
    view->scroller.cursor = row;
    view->cursor = chain_face(view->outline, chain_of(view, view->rows.at[row].frame));
}

/* The cursor's row is the last that starts with its frame or an ancestor of that. */
static void find_cursor_row(TreeView *view)
{
    size_t *found = &view->scroller.cursor;
    if (!view->rows.count) {
        view->cursor = ROOT;
        return;
    }
    if (*found < view->rows.count &&
        chain_holds(view->outline, chain_of(view, view->rows.at[*found].frame), view->cursor))
        return;
    IdArray path = {0};
    for (FrameId frame = view->cursor; frame != NONE; frame = frame_of(view, frame)->parent)
        ARRAY_PUSH(&path, frame);
    ids_reverse(&path);
    *found = 0;
    for (size_t row = 0; row < view->rows.count; row++) {
        const FrameId frame = view->rows.at[row].frame;
        const uint32_t depth = frame_of(view, frame)->depth;
        if (depth < path.count && path.at[depth] == frame)
            *found = row;
    }
    ARRAY_FREE(&path);
    if (!chain_holds(view->outline, chain_of(view, view->rows.at[*found].frame), view->cursor))
        move_to_row(view, *found);
}

/* The levels of indentation to leave out, so that the cursor's row has room for its name. */
static uint32_t hidden_levels(const TreeView *view, int room)
{
    const uint32_t step = (uint32_t)MAX(room / 6, 1);
    const uint32_t steps = view->rows.at[view->scroller.cursor].level / step;
    return steps > 1 ? (steps - 1) * step : 0;
}

/* A folded recursion is named once, so its self cost is that of all its calls. */
static void gather_costs(const TreeView *view, Chain chain, FrameId shown, Cost *costs)
{
    const Outline *outline = view->outline;
    memcpy(costs, outline_costs(outline, shown), outline->tree->column_count * sizeof(Cost));
    if (outline->direction == TO_CALLERS || shown != chain_face(outline, chain))
        return;
    for (FrameId frame = chain.last; frame != shown; frame = frame_of(view, frame)->parent) {
        for (MetricId column = 0; column < outline->tree->column_count; column++)
            costs[column].self += outline_costs(outline, frame)[column].self;
    }
}

static void draw_name(const TreeView *view, const Session *session, Canvas name, Chain chain,
                      FrameId shown)
{
    const FunctionId function = frame_of(view, shown)->function;
    if (chain.first == chain.last) {
        columns_draw_name(session, name, function);
        return;
    }
    ChainLabel label = chain_label(view->outline, chain, shown);
    chain_write(&name, session_matches(session, function) ? STYLE(ACCENT) : STYLE(PLAIN), session,
                &label);
    ARRAY_FREE(&label.functions);
}

static void draw_row(TreeView *view, Session *session, size_t index)
{
    const TreeRow row = view->rows.at[index];
    const Canvas cells = scroller_row(&view->scroller, index);
    const Chain chain = chain_of(view, row.frame);
    const FrameId shown =
        chain_shown_frame(view->outline, chain, view->cursor, session->search.matched);
    Cost costs[COLUMN_LIMIT];
    gather_costs(view, chain, shown, costs);
    Canvas name =
        columns_draw_row(&view->columns, session, cells, frame_of(view, shown)->function, costs, 1);
    const uint32_t hidden = hidden_levels(view, name.width);
    if (row.level <= hidden)
        canvas_print(&name, STYLE(DIM), "<%u ", hidden - row.level + 1);
    else
        canvas_take_left(&name, (int)MIN(row.level - hidden - 1, (uint32_t)name.width * 2 / 3));
    if (outline_children(view->outline, chain.last).count)
        canvas_glyph(name, 0, 0, is_chain_open(view, chain) ? GLYPH_OPEN : GLYPH_CLOSED,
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
    /* Indentation takes from the names, so the figures get less than in Top. */
    columns_plan(&view->columns, session, canvas.width - canvas.width / 8);
    if (!view->outline)
        attach(view, session, canvas.height - HEADER_ROWS);
    choose_folding(view, session, canvas.height - HEADER_ROWS);
    follow_selection(view, session);
    list_rows(view);
    find_cursor_row(view);
    columns_draw_header(&view->columns, session, canvas_take_top(&canvas, HEADER_ROWS));
    scroller_show(&view->scroller, view->rows.count, canvas);
    for (size_t row = view->scroller.top; row < scroller_end(&view->scroller); row++)
        draw_row(view, session, row);
}

static Chain cursor_chain(const TreeView *view)
{
    return chain_of(view, view->rows.at[view->scroller.cursor].frame);
}

/* Gives each frame of a folded chain its row, from the cursor's on. */
static void unfold(TreeView *view, Chain chain)
{
    folding_set_open(&view->folding, view->outline, chain, true);
    set_chain_open(view, (Chain){chain.first, frame_of(view, chain.last)->parent}, true);
    if (view->cursor == chain_face(view->outline, chain))
        view->cursor = chain.first;
}

static void go_to_parent_row(TreeView *view)
{
    size_t row = view->scroller.cursor;
    const uint32_t level = view->rows.at[row].level;
    while (level > 1 && view->rows.at[row].level >= level)
        row--;
    move_to_row(view, row);
}

static void close_all(TreeView *view)
{
    while (frame_of(view, view->cursor)->parent != ROOT)
        view->cursor = frame_of(view, view->cursor)->parent;
    view->is_open.count = 0;
    set_open(view, ROOT, true);
    folding_free(&view->folding);
}

static bool act(void *state, Session *session, Action action)
{
    TreeView *view = state;
    if (view->cursor == ROOT)
        return false;
    const Chain chain = cursor_chain(view);
    const bool can_open = outline_children(view->outline, chain.last).count > 0;
    const bool was_open = can_open && is_chain_open(view, chain);
    switch (action) {
    case ACTION_NEXT_SORT:
    case ACTION_PREVIOUS_SORT:
        columns_step_sort(&view->columns, action == ACTION_NEXT_SORT ? 1 : -1);
        return true;
    case ACTION_OPEN:
        if (chain.first != chain.last)
            unfold(view, chain);
        else
            set_chain_open(view, chain, can_open && !was_open);
        break;
    case ACTION_RIGHT:
    case ACTION_ZOOM_IN:
        if (was_open)
            move_to_row(view, view->scroller.cursor + 1);
        else if (can_open)
            set_chain_open(view, chain, true);
        break;
    case ACTION_LEFT:
    case ACTION_ZOOM_OUT:
        if (was_open)
            set_open(view, chain.last, false);
        else
            go_to_parent_row(view);
        break;
    case ACTION_ZOOM_RESET:
        close_all(view);
        break;
    case ACTION_HEAVIEST_PATH:
        reveal(view, outline_hot_spot(view->outline, view->cursor, session->metric));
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
    const TreeView *view = state;
    outline_describe(view->outline, view->cursor, selection, with_stack);
    if (view->cursor != ROOT && chain_length(view->outline, cursor_chain(view)) > 1)
        note_folded(selection);
}

static void print(void *state, Session *session, FILE *out)
{
    TreeView *view = state;
    view->columns.totals_first = true;
    columns_print_header(&view->columns, session, out);
    FrameId root = NONE;
    if (!view->outline) {
        attach(view, session, 0);
        if (session->selected != NONE)
            root = outline_find(view->outline, session->selected, session->metric);
    }
    outline_print(view->outline, root != NONE ? root : ROOT, &view->columns, session, out);
}

static void save_open_frames(TreeView *view, FrameId first)
{
    ChainWalk walk = chain_start(&view->folding, view->outline, first);
    for (bool goes_on = true; goes_on && is_open(view, walk.chain.last);
         goes_on = chain_extend(&walk)) {
        const Frame *frame = frame_of(view, walk.chain.last);
        ARRAY_PUSH(&view->saved_open, (Bookmark){frame->depth, frame->function});
    }
}

static void detach(void *state, Renaming renaming)
{
    TreeView *view = state;
    if (view->outline) {
        view->saved_open.count = 0;
        ARRAY_EACH (row, &view->rows)
            save_open_frames(view, row->frame);
        outline_path(view->outline, view->cursor, &view->saved_cursor);
    }
    ARRAY_EACH (saved, &view->saved_open)
        saved->function = renamed(renaming, saved->function);
    rename_all(renaming, &view->saved_cursor);
    outline_free(view->outline);
    view->outline = NULL;
    folding_free(&view->folding);
    view->rows.count = 0;
}

static void release(void *state)
{
    TreeView *view = state;
    outline_free(view->outline);
    folding_free(&view->folding);
    columns_free(&view->columns);
    ARRAY_FREE(&view->is_open);
    ARRAY_FREE(&view->rows);
    ARRAY_FREE(&view->saved_open);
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
