#include "tui/source/source_pane.h"

#include "base/unicode.h"
#include "tui/source/disassembly.h"
#include "tui/source/listing_text.h"

/* A first row that is far from any cursor, so that the scroller puts the cursor in the middle. */
#define CENTRED (SIZE_MAX / 2)

void source_pane_free(SourcePane *pane)
{
    listing_clear(&pane->listing);
    source_files_free(&pane->files);
    ARRAY_FREE(&pane->calls);
}

/* A row's total, or in a comparison its change. */
static double heat_of(const SourcePane *pane, const Session *session, size_t row)
{
    const RowCosts *costs = &pane->listing.costs;
    const uint32_t index = pane->listing.rows.at[row].costs;
    const MetricId base = profile_base_column(session->profile, session->metric);
    return row_cost(costs, index, session->metric).total - row_cost(costs, index, base).total;
}

static void centre(SourcePane *pane, size_t row)
{
    pane->scroller.cursor = row;
    pane->scroller.top = CENTRED;
}

static void go_to_hottest_row(SourcePane *pane, const Session *session)
{
    const Listing *listing = &pane->listing;
    /* A function reads from its start, but a hot line needs what is around it. */
    pane->scroller.cursor = listing->start;
    pane->scroller.top = listing->start - MIN(listing->start, 1U);
    pane->heaviest = 0;
    for (size_t row = 0; row < listing->rows.count; row++) {
        if (fabs(heat_of(pane, session, row)) > pane->heaviest) {
            pane->heaviest = fabs(heat_of(pane, session, row));
            centre(pane, row);
        }
    }
}

static void go_to_line(SourcePane *pane, uint32_t line)
{
    const Listing *listing = &pane->listing;
    for (size_t row = 0; row < listing->rows.count; row++) {
        if (listing->rows.at[row].costs != NONE && listing->rows.at[row].line == line)
            centre(pane, row);
    }
}

/* When the rows are grouped by line, `row_of_tree` is one line of a function. */
static void show(SourcePane *pane, const Session *session, FunctionId row_of_tree)
{
    const FunctionId function = calltree_origin(session->tree, row_of_tree);
    Listing *listing = &pane->listing;
    pane->function = row_of_tree;
    listing_clear(listing);
    source_files_trim(&pane->files);
    const Directories *directories = &session->settings->source_paths;
    if (function != NONE && pane->shows_machine_code)
        *listing = listing_of_machine_code(session->tree, function, session->metric, &pane->files,
                                           directories);
    else if (function != NONE)
        *listing = listing_of_source(session->tree, function, &pane->files, directories);
    listing->function = row_of_tree == function ? function : NONE;
    go_to_hottest_row(pane, session);
    if (function != row_of_tree && !pane->shows_machine_code)
        go_to_line(pane, function_line(session->symbols, row_of_tree));
}

void source_pane_follow(SourcePane *pane, const Session *session, FunctionId function)
{
    const bool has_moved = function != pane->followed && function != pane->function;
    pane->followed = function;
    if (!pane->is_loaded || has_moved) {
        pane->calls.count = 0;
        show(pane, session, function);
    } else if (pane->metric != session->metric) {
        show(pane, session, pane->function);
    }
    pane->is_loaded = true;
    pane->metric = session->metric;
}

static FunctionId cursor_callee(const SourcePane *pane, const Session *session)
{
    const Listing *listing = &pane->listing;
    return listing->rows.count
               ? row_costs_callee(&listing->costs, listing->rows.at[pane->scroller.cursor].costs,
                                  session->metric)
               : NONE;
}

static void follow_call(SourcePane *pane, Session *session)
{
    const FunctionId callee = cursor_callee(pane, session);
    if (callee == NONE) {
        session_say(session, "The profile knows of no call on this line.");
        return;
    }
    ARRAY_PUSH(&pane->calls, (FollowedCall){pane->function, pane->scroller.cursor});
    session->selected = callee;
    show(pane, session, callee);
}

static void return_from_call(SourcePane *pane, Session *session)
{
    const FollowedCall call = ARRAY_POP(&pane->calls);
    session->selected = call.caller;
    show(pane, session, call.caller);
    centre(pane, call.row);
}

static void step_to_cost(SourcePane *pane, const Session *session, int step)
{
    const ptrdiff_t count = (ptrdiff_t)pane->listing.rows.count;
    for (ptrdiff_t row = (ptrdiff_t)pane->scroller.cursor + step; row >= 0 && row < count;
         row += step) {
        if (listing_weight(&pane->listing, session->profile, (size_t)row, session->metric) > 0) {
            pane->scroller.cursor = (size_t)row;
            return;
        }
    }
}

bool source_pane_act(SourcePane *pane, Session *session, Action action)
{
    if (action == ACTION_OPEN)
        follow_call(pane, session);
    else if (action == ACTION_BACK && pane->calls.count)
        return_from_call(pane, session);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        step_to_cost(pane, session, action == ACTION_RIGHT ? 1 : -1);
    else
        return scroller_act(&pane->scroller, action);
    return true;
}

const char *source_pane_place(const SourcePane *pane, size_t *line, Error *error)
{
    const Listing *listing = &pane->listing;
    const ListingRow *row = listing->rows.count ? &listing->rows.at[pane->scroller.cursor] : NULL;
    if (!row || !row->file || !row->file->path) {
        error_set(error, "%s", listing->caveat ? listing->caveat : "This has no source here.");
        return NULL;
    }
    *line = row->line;
    return row->file->path;
}

static void draw_figures(const SourcePane *pane, const Session *session, const Figures *figures,
                         Canvas *canvas, size_t row)
{
    enum { BAR_WIDTH = 4 };
    const double heat = heat_of(pane, session, row);
    const bool is_hot = fabs(heat) >= pane->heaviest / 2;
    for (size_t i = 0; i < figures->count; i++) {
        Canvas cells = canvas_take_left(canvas, figures->at[i].width);
        const Human figure = listing_figure(&pane->listing, session, row, figures->at[i]);
        canvas_write_right(&cells, is_hot ? STYLE(STRONG) : STYLE(PLAIN), text_of(figure.text));
    }
    canvas_take_left(canvas, 1);
    canvas_bar(canvas_take_left(canvas, BAR_WIDTH), heat < 0 ? STYLE(SHRANK) : STYLE(GREW),
               share_of(fabs(heat), pane->heaviest));
}

static void draw_rows(SourcePane *pane, const Session *session, const Figures *figures,
                      bool has_focus)
{
    const Scroller *scroller = &pane->scroller;
    const Listing *listing = &pane->listing;
    Buffer text = {0};
    for (size_t index = scroller->top; index < scroller_end(scroller); index++) {
        const ListingRow *row = &listing->rows.at[index];
        Canvas canvas = scroller_row(scroller, index);
        if (figures->count)
            draw_figures(pane, session, figures, &canvas, index);
        text.count = 0;
        listing_append_number(&text, listing, index);
        canvas_write(&canvas,
                     index != scroller->cursor ? STYLE(DIM)
                     : has_focus               ? STYLE(CURSOR)
                                               : STYLE(ECHO),
                     buffer_text(&text));
        canvas_take_left(&canvas, 1);
        text.count = 0;
        listing_append_text(&text, listing, session, index);
        const bool is_aside =
            listing->address_digits ? row->kind == LISTING_LINE : !row->text.length;
        if (row->kind == LISTING_HEADING)
            canvas_write_tail(&canvas, STYLE(ACCENT), buffer_text(&text));
        else
            canvas_write(&canvas, is_aside ? STYLE(DIM) : STYLE(PLAIN), buffer_text(&text));
    }
    ARRAY_FREE(&text);
}

static void draw_caption(const SourcePane *pane, const Session *session, const Figures *figures,
                         Canvas row, bool has_focus)
{
    const Listing *listing = &pane->listing;
    canvas_fill(row, GLYPH_RULE, STYLE(DIM));
    Buffer text = {0};
    for (size_t i = 0; i < figures->count; i++)
        canvas_print(&row, STYLE(DIM), "%*s", figures->at[i].width, figures->at[i].heading);
    canvas_write(&row, STYLE(DIM), text_of(figures->count ? " " : ""));
    canvas_take_left(&row, 1);
    canvas_take_right(&row, 1);
    if (listing->is_scaled)
        canvas_write_right(&row, STYLE(GREW), text_of(" estimated "));
    if (!has_focus && listing->rows.count)
        canvas_write_right(&row, STYLE(DIM), text_of(" Tab to enter "));
    else if (cursor_callee(pane, session) != NONE)
        canvas_write_right(&row, STYLE(DIM), text_of(" Enter callee "));
    text.count = 0;
    buffer_format(&text, " %s ",
                  listing->caption && *listing->caption ? listing->caption : "source");
    canvas_write_tail(&row, has_focus ? STYLE(ACCENT) : STYLE(PLAIN), buffer_text(&text));
    ARRAY_FREE(&text);
}

void source_pane_draw(SourcePane *pane, const Session *session, Canvas canvas, bool has_focus)
{
    const Listing *listing = &pane->listing;
    const Figures figures = listing_figures(listing, session);
    const Canvas caption = canvas_take_top(&canvas, 1);
    if (listing->caveat) {
        Canvas row = canvas_take_top(&canvas, 1);
        canvas_print(&row, listing->rows.count ? STYLE(GREW) : STYLE(DIM), " %s", listing->caveat);
    }
    /* Where the hot line is in sight from the function's start, that is the better view. */
    if (pane->scroller.top == CENTRED &&
        pane->scroller.cursor - listing->start < (size_t)canvas.height)
        pane->scroller.top = listing->start;
    scroller_show(&pane->scroller, listing->rows.count, canvas);
    draw_caption(pane, session, &figures, caption, has_focus);
    draw_rows(pane, session, &figures, has_focus);
}

void source_print(Session *session, FILE *out)
{
    FunctionId function = session->selected;
    if (function == NONE)
        function = table_heaviest(session_table(session), NULL,
                                  session_measure(session, MEASURE_WIDTH, false));
    if (function == NONE)
        return;
    SourcePane pane = {.shows_machine_code = session->settings->code == CODE_MACHINE};
    show(&pane, session, function);
    Buffer name = {0};
    unicode_append_printable(&name, function_name(session->symbols, function));
    fprintf(out, "%s\n", buffer_string(&name));
    listing_print(&pane.listing, session, out);
    ARRAY_FREE(&name);
    source_pane_free(&pane);
}
