/* Sandwich: one function, its merged callers above and its merged callees below. The rows that
 * they leave list its direct callers and callees. */
#include "tui/views/follower.h"
#include "tui/views/outline_print.h"
#include "tui/views/view.h"
#include "tui/widgets/neighbours.h"
#include "tui/widgets/panes.h"

enum { CALLEES = TO_CALLEES, CALLERS = TO_CALLERS, HALVES };

typedef struct {
    Icicle halves[HALVES];
    int half; /* Where the cursor is; on the subject, it is at that half's root. */
    bool has_subject;
    FunctionId subject;
    Follower follower;
    IdArray earlier_subjects;
    Canvas subject_rows[ICICLE_PANES];
    NeighbourList lists[HALVES];
} SandwichView;

static Icicle *current(SandwichView *view)
{
    return &view->halves[view->half];
}

static void set_subject(SandwichView *view, FunctionId subject)
{
    for (int half = 0; half < HALVES; half++) {
        icicle_free(&view->halves[half]);
        neighbours_free(&view->lists[half]);
    }
    view->subject = subject;
    view->has_subject = subject != NONE;
}

/* Makes a function the subject, until Esc. */
static void visit(SandwichView *view, FunctionId function)
{
    if (function == view->subject)
        return;
    ARRAY_PUSH(&view->earlier_subjects, view->subject);
    set_subject(view, function);
}

static FunctionId default_subject(Session *session)
{
    const Causes *causes = session_causes(session, session->metric);
    if (causes->count)
        return causes->at[0].function;
    const MeasureKind kind =
        session->profile->has_base ? session_change_kind(session) : MEASURE_VALUE;
    return table_heaviest(session_table(session), NULL, session_measure(session, kind, false));
}

/* False when there is no function at all. */
static bool attach(SandwichView *view, Session *session)
{
    if (follower_notice(&view->follower, session)) {
        view->earlier_subjects.count = 0;
        set_subject(view, session->selected);
    }
    if (view->halves[CALLEES].outline)
        return true;
    if (!view->has_subject || !calltree_has(session->tree, view->subject))
        set_subject(view, default_subject(session));
    view->halves[CALLERS].grows_up = true;
    for (int half = 0; view->has_subject && half < HALVES; half++)
        icicle_attach(&view->halves[half],
                      outline_around(session_table(session), view->subject, (Direction)half));
    return view->has_subject;
}

static void draw_caption(Canvas canvas, uint32_t arrow, const char *caption)
{
    canvas = canvas_rule(canvas);
    canvas_print(&canvas, STYLE(DIM), " %s ", caption);
    canvas_fill(canvas_take_left(&canvas, 1), arrow, STYLE(DIM));
    canvas_fill(canvas_take_left(&canvas, 1), ' ', STYLE(DIM));
}

static bool has_neighbours(SandwichView *view, const Session *session, int half)
{
    return outline_heaviest_child(view->halves[half].outline, ROOT, session->metric) != NONE;
}

/* When even the heaviest caller is too narrow for a name, only the list says who calls. */
static int rows_kept_for_lists(SandwichView *view, const Session *session, Canvas pane)
{
    enum { READABLE_COLUMNS = 12, ROWS = 3, ROWS_TO_AFFORD_THEM = 14 };
    Outline *callers = view->halves[CALLERS].outline;
    const FrameId heaviest = outline_heaviest_child(callers, ROOT, session->metric);
    if (session->shows_other || heaviest == NONE || pane.height < ROWS_TO_AFFORD_THEM)
        return 0;
    const double share = share_of(outline_width(callers, heaviest, session->metric),
                                  outline_width(callers, ROOT, session->metric));
    return share * pane.width < READABLE_COLUMNS ? ROWS : 0;
}

/* The lists' captions close the sandwich, or without room for a list, one of its own does. */
static void draw_lists(SandwichView *view, Session *session, Canvas canvas)
{
    enum { ROOM_FOR_TWO = 70 };
    const bool shows_callers = has_neighbours(view, session, CALLERS);
    const bool shows_callees =
        has_neighbours(view, session, CALLEES) && (!shows_callers || canvas.width >= ROOM_FOR_TWO);
    if (canvas.height < 2 || (!shows_callers && !shows_callees)) {
        draw_caption(canvas, GLYPH_UP, "callees");
        return;
    }
    if (shows_callers)
        neighbours_draw(&view->lists[CALLERS], session, view->halves[CALLERS].outline,
                        canvas_take_left(&canvas, canvas.width / (1 + shows_callees)));
    if (shows_callees)
        neighbours_draw(&view->lists[CALLEES], session, view->halves[CALLEES].outline, canvas);
}

/* Each half gets what it needs, and at least half of the rows if it needs them. A half folds its
 * chains when the other leaves it too few. The panes are left as the rows beneath. */
static void place(SandwichView *view, Session *session, Canvas *panes, int pane_count)
{
    const int captions = session->shows_other ? 0 : 1;
    const int rows =
        MAX(panes[0].height - 1 - 2 * captions - rows_kept_for_lists(view, session, panes[0]), 0);
    int room[HALVES];
    for (int half = 0; half < HALVES; half++)
        room[!half] =
            MAX(rows / 2, rows - icicle_unfolded_rows(&view->halves[half], session, panes, rows));
    for (int half = 0; half < HALVES; half++)
        icicle_place(&view->halves[half], session, panes, room[half]);
    const int callers_want = icicle_rows(&view->halves[CALLERS], rows);
    const int callees_want = icicle_rows(&view->halves[CALLEES], rows);
    const int callers_get = MIN(callers_want, MAX(rows / 2, rows - callees_want));
    for (int pane = 0; pane < pane_count; pane++) {
        draw_caption(canvas_take_top(&panes[pane], captions), GLYPH_DOWN, "callers");
        view->halves[CALLERS].panes[pane] = canvas_take_top(&panes[pane], callers_get);
        view->subject_rows[pane] = canvas_take_top(&panes[pane], 1);
        view->halves[CALLEES].panes[pane] =
            canvas_take_top(&panes[pane], MIN(callees_want, rows - callers_get));
    }
}

static void draw(void *state, Session *session, Canvas canvas)
{
    SandwichView *view = state;
    for (int half = 0; half < HALVES; half++)
        neighbours_free(&view->lists[half]);
    if (!attach(view, session)) {
        canvas_print(&canvas, STYLE(DIM), " No function here.");
        return;
    }
    Canvas panes[ICICLE_PANES];
    const int active = current(view)->active_pane;
    const int pane_count = panes_split(session, canvas, SPLIT_SIDE_BY_SIDE, active, panes);
    place(view, session, panes, pane_count);
    const bool on_subject = current(view)->cursor == ROOT;
    for (int half = 0; half < HALVES; half++) {
        Icicle *icicle = &view->halves[half];
        if (on_subject && !icicle->scrolled_by_hand)
            icicle->scroll = 0;
        icicle_draw(icicle, session, half == view->half, NONE);
        for (int pane = 0; pane < pane_count; pane++) {
            Canvas empty = icicle->panes[pane];
            if (!layout_depth(&icicle->layouts[pane], 1))
                canvas_print(&empty, STYLE(DIM), half == CALLERS ? " no callers" : " no callees");
        }
    }
    for (int pane = 0; pane < pane_count; pane++) {
        const Role role = !on_subject ? ROLE_BAND_STRONG : pane == active ? ROLE_CURSOR : ROLE_ECHO;
        icicle_paint(view->subject_rows[pane], session, current(view)->outline, ROOT,
                     pane ? session->other : session->metric, role);
    }
    if (!session->shows_other)
        draw_lists(view, session, panes[0]);
}

static void publish_selection(SandwichView *view, Session *session)
{
    const FunctionId function =
        current(view)->outline ? icicle_function(current(view)) : view->subject;
    follower_select(&view->follower, session, function);
}

static void enter_half(SandwichView *view, int half)
{
    view->halves[half].active_pane = current(view)->active_pane;
    view->half = half;
    current(view)->cursor = ROOT;
    current(view)->on_block = false;
}

/* Tab goes from the subject to the callers, to the callees, and then to the other metric. */
static bool next_pane(SandwichView *view)
{
    const int next = current(view)->cursor == ROOT ? CALLERS : view->half - 1;
    for (int half = next; half >= 0; half--) {
        enter_half(view, half);
        if (icicle_act(current(view), half == CALLERS ? ACTION_UP : ACTION_DOWN, true))
            return true;
    }
    enter_half(view, CALLEES);
    return icicle_act(current(view), ACTION_NEXT_PANE, true);
}

static bool move(SandwichView *view, Action action)
{
    const bool is_upward =
        action == ACTION_UP || action == ACTION_PAGE_UP || action == ACTION_FIRST;
    const bool is_downward =
        action == ACTION_DOWN || action == ACTION_PAGE_DOWN || action == ACTION_LAST;
    if (current(view)->cursor == ROOT && (is_upward || is_downward))
        enter_half(view, is_upward ? CALLERS : CALLEES);
    return icicle_act(current(view), action, true);
}

static bool act(void *state, Session *session, Action action)
{
    SandwichView *view = state;
    if (!view->has_subject)
        return false;
    const FunctionId function = icicle_function(current(view));
    if (action == ACTION_OPEN && function != NONE && !icicle_can_unfold(current(view))) {
        visit(view, function);
    } else if (action == ACTION_BACK) {
        if (!move(view, action) && !icicle_act(&view->halves[!view->half], action, true)) {
            if (!view->earlier_subjects.count) {
                follower_select(&view->follower, session, view->subject);
                enter_half(view, CALLEES);
                return false;
            }
            set_subject(view, ARRAY_POP(&view->earlier_subjects));
        }
    } else if (!(action == ACTION_NEXT_PANE ? next_pane(view) : move(view, action))) {
        return false;
    }
    publish_selection(view, session);
    return true;
}

static bool click(void *state, Session *session, int x, int y)
{
    SandwichView *view = state;
    for (int half = 0; view->has_subject && half < HALVES; half++) {
        const bool had_cursor = half == view->half;
        const Click result = icicle_click(&view->halves[half], x, y);
        const FrameId listed = neighbours_frame_at(&view->lists[half], x, y);
        if (listed != NONE)
            visit(view, outline_frame(view->halves[half].outline, listed)->function);
        else if (result != CLICK_MISSED)
            view->half = half;
        else if (y == view->subject_rows[0].y)
            enter_half(view, CALLEES);
        else
            continue;
        publish_selection(view, session);
        return had_cursor && result == CLICK_REPEATED;
    }
    return false;
}

static void describe(void *state, Session *session, Selection *selection, bool with_stack)
{
    (void)session;
    SandwichView *view = state;
    if (view->has_subject)
        icicle_describe(current(view), selection, with_stack);
}

static bool can_print(void *state, Session *session, Error *error)
{
    return attach(state, session) || error_set(error, "no function is left to show");
}

static void print(void *state, Session *session, FILE *out)
{
    SandwichView *view = state;
    Columns columns = {.totals_first = true};
    columns_print_header(&columns, session, out);
    for (int half = HALVES; half--;) {
        fputs(half == CALLERS ? "Callers, with the subject's figures through each:\n"
                              : "Callees:\n",
              out);
        outline_print(view->halves[half].outline, ROOT, &columns, session, out);
    }
    columns_free(&columns);
}

static void detach(void *state, Renaming renaming)
{
    SandwichView *view = state;
    for (int half = 0; half < HALVES; half++)
        icicle_detach(&view->halves[half], renaming);
    view->subject = renamed(renaming, view->subject);
    view->follower.seen = renamed(renaming, view->follower.seen);
    rename_all(renaming, &view->earlier_subjects);
}

static void release(void *state)
{
    SandwichView *view = state;
    set_subject(view, NONE);
    ARRAY_FREE(&view->earlier_subjects);
}

static const Hint hints[] = {
    {ACTION_OPEN, "make subject"}, {ACTION_BACK, "back"},       {ACTION_NEXT_METRIC, "metric"},
    {ACTION_OWN_CODE, "own code"}, {ACTION_COMPARE, "compare"}, {ACTION_ZOOM_IN, "zoom"},
    {ACTION_NEXT_PANE, "pane"},    {ACTION_SEARCH, "search"},   {ACTION_FOCUS, "focus"},
    {ACTION_HIDE, "hide"},         {ACTION_DETAILS, "details"}, {ACTION_SOURCE, "source"},
    {ACTION_NONE, NULL},
};

const View sandwich_view = {
    .name = "Sandwich",
    .hints = hints,
    .state_size = sizeof(SandwichView),
    .draw = draw,
    .act = act,
    .click = click,
    .describe = describe,
    .can_print = can_print,
    .print = print,
    .detach = detach,
    .release = release,
};
