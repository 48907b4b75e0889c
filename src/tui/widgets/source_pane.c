#include "tui/widgets/source_pane.h"

#include "model/tree/line_table.h"
#include "report/units.h"
#include "tui/widgets/source_file.h"

void source_pane_free(SourcePane *pane)
{
    free(pane->path);
    ARRAY_FREE(&pane->text);
    ARRAY_FREE(&pane->lines);
    intmap_free(&pane->place_of_line);
    ARRAY_FREE(&pane->selves);
}

static void load_file(SourcePane *pane, const Session *session)
{
    free(pane->path);
    pane->lines.count = 0;
    pane->path =
        source_find(symbols_text(session->symbols, pane->file), &session->settings->source_paths);
    if (!pane->path || !source_read(pane->path, &pane->text))
        return;
    for (Text rest = buffer_text(&pane->text), line; text_take_line(&rest, &line);)
        ARRAY_PUSH(&pane->lines, line);
}

/* Returns the hottest line, or 0. */
static uint32_t gather_costs(SourcePane *pane, const CallTree *tree)
{
    uint32_t hottest_line = 0;
    intmap_free(&pane->place_of_line);
    pane->selves.count = 0;
    pane->hottest = 0;
    if (pane->function == NONE)
        return 0;
    LineTable *table = line_table_new(tree, pane->function);
    for (uint32_t row = 0; row < table->lines.count; row++) {
        const Place *place = &table->lines.at[row];
        const double self = row_cost(&table->costs, row, pane->metric).self;
        ARRAY_PUSH(&pane->selves, self);
        if (place->file != pane->file)
            continue;
        *intmap_slot(&pane->place_of_line, place->line) = row;
        if (self > pane->hottest) {
            pane->hottest = self;
            hottest_line = place->line;
        }
    }
    line_table_free(table);
    return hottest_line;
}

void source_pane_follow(SourcePane *pane, const Session *session, FunctionId function)
{
    if (pane->is_loaded && pane->function == function && pane->metric == session->metric)
        return;
    const Function *all = session->symbols->functions.at;
    const Function described = function == NONE ? (Function){0} : all[function];
    const bool is_other_file = !pane->is_loaded || pane->file != described.file;
    pane->is_loaded = true;
    pane->function = function;
    pane->metric = session->metric;
    pane->file = described.file;
    if (is_other_file)
        load_file(pane, session);
    const uint32_t hottest_line = gather_costs(pane, session->tree);
    const uint32_t line = hottest_line ? hottest_line : MAX(described.line, 1);
    pane->scroller.cursor = line - 1;
    /* A function reads from its start, but a hot line needs what is around it. */
    pane->scroller.top = hottest_line ? SIZE_MAX / 2 : line - MIN(line, 2U);
}

char *source_pane_why_missing(const SourcePane *pane, const Session *session)
{
    if (pane->file == EMPTY_STRING)
        return string_copy("The profile names no source file for this.");
    return string_format("Not found; try --source-path DIR: %s",
                         symbols_text(session->symbols, pane->file).at);
}

static void draw_code(Canvas canvas, Text line)
{
    enum { TAB_STOP = 4 };
    const int start = canvas.x;
    while (line.length && canvas.width) {
        canvas_write(&canvas, STYLE(PLAIN), text_take_until(&line, '\t'));
        canvas_take_left(&canvas, TAB_STOP - (canvas.x - start) % TAB_STOP);
    }
}

static void draw_cost(const SourcePane *pane, const Session *session, Canvas *row, size_t line)
{
    enum { FIGURE_WIDTH = 9, BAR_WIDTH = 3 };
    const uint32_t place = intmap_get(&pane->place_of_line, line);
    const double cost = place != NONE ? pane->selves.at[place] : 0;
    Canvas figure = canvas_take_left(row, FIGURE_WIDTH);
    canvas_take_left(row, 1);
    canvas_bar(canvas_take_left(row, BAR_WIDTH), STYLE(GREW), share_of(cost, pane->hottest));
    if (cost > 0)
        canvas_write_right(&figure, STYLE(STRONG),
                           text_of(human_value(cost, session_unit(session, pane->metric)).text));
}

void source_pane_draw(SourcePane *pane, const Session *session, Canvas canvas, bool has_focus)
{
    Canvas caption = canvas_rule(canvas_take_top(&canvas, 1));
    if (!pane->lines.count) {
        char *why_missing = source_pane_why_missing(pane, session);
        canvas_print(&caption, STYLE(DIM), " source ");
        canvas_print(&canvas, STYLE(DIM), " %s", why_missing);
        free(why_missing);
        return;
    }
    if (pane->hottest > 0)
        canvas_write_right(&caption, STYLE(DIM), text_of(" self "));
    char *name = string_format(" %s ", symbols_text(session->symbols, pane->file).at);
    canvas_write_tail(&caption, has_focus ? STYLE(ACCENT) : STYLE(PLAIN), text_of(name));
    free(name);

    Scroller *scroller = &pane->scroller;
    scroller_show(scroller, pane->lines.count, canvas);
    const int digits = (int)strlen(exact_value((double)pane->lines.count).text);
    for (size_t index = scroller->top; index < scroller_end(scroller); index++) {
        Canvas row = scroller_row(scroller, index);
        if (pane->hottest > 0)
            draw_cost(pane, session, &row, index + 1);
        const Style number = index != scroller->cursor ? STYLE(DIM)
                             : has_focus               ? STYLE(CURSOR)
                                                       : STYLE(ECHO);
        canvas_print(&row, number, " %*zu ", digits, index + 1);
        draw_code(row, pane->lines.at[index]);
    }
}
