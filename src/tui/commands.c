#include "tui/commands.h"

#include "base/unicode.h"
#include "model/query/group.h"
#include "tui/dialogs.h"
#include "tui/live.h"
#include "tui/pages.h"

static void visit_match(App *app, int step)
{
    Session *session = &app->session;
    const FunctionId next = session_next_match(session, session->selected, step);
    if (next != NONE)
        session->selected = next;
    else
        session_say(session, "No match.");
}

/* NONE, with a word to the user, when the cursor is on no one function. */
static FunctionId selected_function(App *app)
{
    const FunctionId function = app_selection(app, false).function;
    if (function == NONE)
        session_say(&app->session, "Select a single function first.");
    return function;
}

static void filter_selection(App *app, FilterKind kind)
{
    Session *session = &app->session;
    const FunctionId function = selected_function(app);
    if (function == NONE)
        return;
    query_add_function(session->query, kind, session->symbols,
                       calltree_origin(session->tree, function));
    session->selected = kind == FILTER_FOCUS ? function : NONE;
}

static void filter_matches(Session *session, FilterKind kind)
{
    if (!session->search.matched) {
        session_say(session, "This applies to a search's matches; / searches.");
        return;
    }
    query_add_pattern(session->query, kind, buffer_string(&session->search.text), PATTERN_FORGIVING,
                      NULL);
    session_end_search(session);
    if (kind != FILTER_FOCUS)
        session->selected = NONE;
}

/* Passes over those that the profile has nothing for. */
static Grouping next_grouping(const Profile *profile, Grouping grouping)
{
    Grouping next = (Grouping)((grouping + 1) % GROUPING_COUNT);
    if (next == GROUP_BY_LINE && !profile_has_lines(profile))
        next = GROUP_BY_TEMPLATE;
    if (next == GROUP_BY_TEMPLATE && !group_has_templates(profile->symbols))
        next = GROUP_BY_FUNCTION;
    return next;
}

/* Whoever inverts a tree wants to see what then comes first. A function that spends little itself
 * would take the cursor far from there, so it is deselected. */
static void invert(Session *session)
{
    const double least_share = 0.05;
    session->query->inverted = !session->query->inverted;
    const bool shows_tree = session->view == VIEW_FLAME || session->view == VIEW_TREE;
    if (!shows_tree || !session->query->inverted || session->selected == NONE)
        return;
    const double self =
        table_costs(session_table(session), session->selected)[session->metric].self;
    if (self < least_share * session_total(session, session->metric))
        session->selected = NONE;
}

static bool change_query(App *app, Action action)
{
    Query *query = app->session.query;
    switch (action) {
    case ACTION_FOCUS:
    case ACTION_HIDE:
    case ACTION_DROP:
        filter_selection(app, action == ACTION_FOCUS  ? FILTER_FOCUS
                              : action == ACTION_HIDE ? FILTER_HIDE
                                                      : FILTER_DROP);
        break;
    case ACTION_FOCUS_MATCHES:
        filter_matches(&app->session, FILTER_FOCUS);
        break;
    case ACTION_HIDE_MATCHES:
        filter_matches(&app->session, FILTER_HIDE);
        break;
    case ACTION_DROP_MATCHES:
        filter_matches(&app->session, FILTER_DROP);
        break;
    case ACTION_UNDO:
        if (!history_undo(&app->history, query))
            session_say(&app->session, "Nothing to undo.");
        break;
    case ACTION_OWN_CODE:
        query->own_code = !query->own_code;
        break;
    case ACTION_INVERT:
        invert(&app->session);
        break;
    case ACTION_FLATTEN:
        query->flatten_recursion = !query->flatten_recursion;
        break;
    case ACTION_GROUP:
        query->grouping = next_grouping(app->session.profile, query->grouping);
        break;
    case ACTION_THREAD_ROWS:
        query->grouping = query->grouping == GROUP_BY_THREAD ? GROUP_BY_FUNCTION : GROUP_BY_THREAD;
        break;
    default:
        return false;
    }
    return true;
}

static bool change_metric(App *app, Action action)
{
    Session *session = &app->session;
    const bool is_about_metrics = action >= ACTION_NEXT_METRIC && action <= ACTION_CHOOSE_PAIR;
    if (is_about_metrics && session->other == NONE)
        session_say(session,
                    "This profile has one metric; open another file with it for a second.");
    else if (action == ACTION_NEXT_METRIC)
        session_set_metric(session,
                           session->shows_other ? session->other : session_next_metric(session));
    else if (action == ACTION_COMPARE)
        session->shows_other = !session->shows_other;
    else if (is_about_metrics)
        dialog_pick_metric(app,
                           action == ACTION_CHOOSE_METRIC ? MODE_PICK_METRIC : MODE_PICK_OTHER);
    return is_about_metrics;
}

static void copy(App *app, bool whole_stack)
{
    if (selected_function(app) == NONE)
        return;
    Selection selection = app_selection(app, true);
    app->request = REQUEST_COPY;
    app->request_text.count = 0;
    if (!whole_stack) {
        selection.stack.at[0] = selection.function;
        selection.stack.count = 1;
    }
    ARRAY_EACH (function, &selection.stack) {
        if (function > selection.stack.at)
            ARRAY_PUSH(&app->request_text, ';');
        unicode_append_printable(&app->request_text,
                                 function_name(app->session.symbols, *function));
    }
    ARRAY_FREE(&selection.stack);
}

static void edit(App *app)
{
    const FunctionId function = selected_function(app);
    if (function == NONE)
        return;
    source_pane_follow(&app->source, &app->session, function);
    Error error = {0};
    const char *path = source_pane_place(&app->source, &app->request_line, &error);
    if (path) {
        app->request = REQUEST_EDIT;
        buffer_set(&app->request_text, text_of(path));
    } else {
        session_say(&app->session, "%s", error.message);
    }
    error_clear(&error);
}

static void show_details(App *app)
{
    if (selected_function(app) == NONE)
        return;
    Selection selection = app_selection(app, true);
    page_details(&app->pager, &app->session, &selection);
    ARRAY_FREE(&selection.stack);
    app->mode = MODE_PAGER;
}

static void toggle_code(App *app, bool wants_machine_code)
{
    const bool is_other_code = app->source.shows_machine_code != wants_machine_code;
    app->shows_source = !app->shows_source || is_other_code;
    app->source.shows_machine_code = app->shows_source && wants_machine_code;
    app->source.is_loaded = app->source_has_focus = false;
}

static bool use_selection(App *app, Action action)
{
    switch (action) {
    case ACTION_OPEN:
        if ((app->session.view == VIEW_TOP || app->session.view == VIEW_FLAME) &&
            selected_function(app) != NONE) {
            app->session.selected = selected_function(app);
            app_reset_view(app, VIEW_SANDWICH);
            app->opener = app->session.view;
            app->session.view = VIEW_SANDWICH;
            app->opened_sandwich = true;
        }
        break;
    case ACTION_DETAILS:
        show_details(app);
        break;
    case ACTION_SOURCE:
    case ACTION_DISASSEMBLY:
        toggle_code(app, action == ACTION_DISASSEMBLY);
        break;
    case ACTION_EDIT:
        edit(app);
        break;
    case ACTION_COPY_NAME:
    case ACTION_COPY_STACK:
        copy(app, action == ACTION_COPY_STACK);
        break;
    default:
        return false;
    }
    return true;
}

/* Until the user moves, Top's cursor rides on the first row and no function is selected. It is
 * still what they were looking at when they left. */
static void switch_view(App *app, ViewId view)
{
    const bool leaves_top = app->session.view == VIEW_TOP && view != VIEW_TOP;
    const FunctionId function = leaves_top ? app_selection(app, false).function : NONE;
    if (function != NONE)
        app->session.selected = function;
    app->session.view = view;
    app->opened_sandwich = app->source_has_focus = false;
}

static void go_back(App *app)
{
    if (app->opened_sandwich)
        switch_view(app, app->opener);
    else if (app->session.search.text.count)
        session_end_search(&app->session);
    else
        app->shows_source = false;
}

static void switch_part(App *app)
{
    if (app_view(app)->switch_part)
        app_view(app)->switch_part(app_state(app), &app->session);
}

static void run_general(App *app, Action action)
{
    static const Request requests[ACTION_COUNT] = {
        [ACTION_RELOAD] = REQUEST_RELOAD,     [ACTION_ADD_RUN] = REQUEST_ADD_RUN,
        [ACTION_SET_BASE] = REQUEST_SET_BASE, [ACTION_REDRAW] = REQUEST_REDRAW,
        [ACTION_QUIT] = REQUEST_QUIT,
    };
    Session *session = &app->session;
    switch (action) {
    case ACTION_BACK:
        go_back(app);
        break;
    case ACTION_NEXT_PANE:
        app->source_has_focus = app->shows_source && app->source.listing.rows.count;
        if (!app->source_has_focus)
            switch_part(app);
        break;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        visit_match(app, action == ACTION_NEXT_MATCH ? 1 : -1);
        break;
    case ACTION_NEXT_SORT:
    case ACTION_PREVIOUS_SORT:
        session_say(session, "Top and Tree have columns to sort by; here, a orders by name.");
        break;
    case ACTION_BY_NAME:
        session->by_name = !session->by_name;
        session_say(session, session->by_name ? "Ordered by name." : "Ordered by weight.");
        break;
    case ACTION_UNFOLD:
        session->unfolds = !session->unfolds;
        session_say(session, session->unfolds ? "Every frame has a row."
                                              : "Straight chains fold where a view is too tall.");
        break;
    case ACTION_WHOLE_SCREEN:
        session->hides_heaviest = session->view != VIEW_FLAME || !session->hides_heaviest;
        switch_view(app, VIEW_FLAME);
        break;
    case ACTION_BY_SHARE:
        session->by_share ^= session->profile->has_base;
        if (!session->profile->has_base)
            session_say(session, "There is no base to compare with; B makes one, as does --base.");
        break;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT:
    case ACTION_RANGE_START:
    case ACTION_RANGE_END:
    case ACTION_RANGE_VISIBLE:
        session_say(session,
                    "This key works on a timeline, which is view 5, and on a heap, view 6.");
        break;
    case ACTION_LABELS:
        dialog_pick_labels(app);
        break;
    case ACTION_WRITE:
        dialog_ask_file_name(app);
        break;
    case ACTION_MESSAGES:
        page_messages(&app->pager, session);
        app->mode = MODE_PAGER;
        break;
    case ACTION_HELP:
        page_help(&app->pager);
        app->mode = MODE_PAGER;
        break;
    default:
        app->request = requests[action];
    }
}

static bool act_in_source(App *app, Action action)
{
    if (source_pane_act(&app->source, &app->session, action))
        return true;
    app->source_has_focus = action != ACTION_NEXT_PANE && action != ACTION_BACK;
    if (action == ACTION_NEXT_PANE)
        switch_part(app);
    return !app->source_has_focus;
}

void command_run(App *app, Action action)
{
    const bool visits = action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH;
    if (action >= ACTION_FLAME && action <= ACTION_HEAP)
        switch_view(app, (ViewId)(action - ACTION_FLAME));
    else if (action == ACTION_SEARCH)
        dialog_search(app);
    else if (visits && !app->session.search.matched)
        session_say(&app->session, "Nothing to visit; / searches.");
    else if (!(app->source_has_focus && act_in_source(app, action)) &&
             !app_view(app)->act(app_state(app), &app->session, action) &&
             !change_query(app, action) && !change_metric(app, action) &&
             !use_selection(app, action) && !live_act(app, action))
        run_general(app, action);
}

static uint32_t source_line_at(const App *app, int x, int y)
{
    const bool has_source = app->shows_source && app->source.listing.rows.count;
    return has_source ? scroller_row_at(&app->source.scroller, x, y) : NONE;
}

void command_wheel(App *app, Event event)
{
    app->source_has_focus = source_line_at(app, event.x, event.y) != NONE;
    command_run(app, action_of(event.key));
}

void command_click(App *app, int x, int y)
{
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        if (canvas_contains(app->chrome.tabs[view], x, y)) {
            switch_view(app, view);
            return;
        }
    }
    for (MetricId metric = 0; metric < app->session.profile->metric_count; metric++) {
        if (canvas_contains(app->chrome.metrics[metric], x, y))
            session_set_metric(&app->session, metric);
    }
    const uint32_t line = source_line_at(app, x, y);
    app->source_has_focus = line != NONE;
    if (line != NONE)
        app->source.scroller.cursor = line;
    else if (app_view(app)->click(app_state(app), &app->session, x, y))
        command_run(app, ACTION_OPEN);
}
