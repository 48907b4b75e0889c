/* What the columns say, on the screen and in print. */
#include "tui/widgets/columns.h"

#include "base/unicode.h"
#include "tui/print.h"
#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

#include <math.h>

static double share_in(const Column *column, const Session *session, const Cost *costs)
{
    const Measure measure = column->measure;
    const double value = measure_value(measure, session->tree, costs);
    const MetricId base = profile_base_column(session->profile, measure.metric);
    switch (measure.kind) {
    case MEASURE_BASE:
        return share_of(value, session_total(session, base));
    case MEASURE_CHANGE:
        return share_of(value,
                        fmax(session_total(session, base), session_total(session, measure.metric)));
    case MEASURE_SHARE_CHANGE:
    case MEASURE_GAP:
        return value;
    default:
        return share_of(value, session_total(session, measure.metric));
    }
}

static Comparand figure_in(const Column *column, const Session *session, FunctionId function,
                           const Cost *costs)
{
    return change_figure(session, function, costs, column->measure.metric,
                         column->measure.inclusive);
}

/* A function is new or gone by its total, whichever figure the column has. */
static Human ratio_text(const Column *column, const Session *session, FunctionId function,
                        const Cost *costs)
{
    const Comparand whole = change_figure(session, function, costs, column->measure.metric, true);
    const Comparand own = figure_in(column, session, function, costs);
    if (whole.values.before == 0 || whole.values.after == 0)
        return whole.values.before == whole.values.after ? (Human){""}
                                                         : change_size(session, whole);
    if (change_is_noise(session, own))
        return change_size(session, own);
    return own.values.before > 0
               ? change_ratio(change_of(session, costs, own.metric, own.inclusive))
               : (Human){""};
}

static Human cell_text(const Column *column, const Session *session, FunctionId function,
                       const Cost *costs)
{
    const Measure measure = column->measure;
    if (column->showing == SHOW_RATIO)
        return ratio_text(column, session, function, costs);
    if (column->showing == SHOW_CAUSE)
        return change_caused(session, function, measure.metric);
    if (column->showing == SHOW_SPREAD)
        return change_spread(session, figure_in(column, session, function, costs),
                             measure.kind == MEASURE_BASE);
    if (measure.kind == MEASURE_SHARE_CHANGE)
        return change_in_points(share_in(column, session, costs));
    if (measure.kind == MEASURE_GAP)
        return human_share_change(share_in(column, session, costs));
    if (column->showing == SHOW_SHARE)
        return human_share(share_in(column, session, costs));
    double value = measure_value(measure, session->tree, costs);
    /* Beyond a function's direct neighbours, a call graph's counts are apportioned. */
    if (session_counts_own(session, measure.metric))
        value = round(value);
    const Unit unit = session_unit(session, measure.metric);
    return measure.kind == MEASURE_CHANGE ? human_change(value, unit) : human_value(value, unit);
}

static const char *label_of(const Session *session, Measure measure)
{
    switch (measure.kind) {
    case MEASURE_BASE:
        return "before";
    case MEASURE_CHANGE:
    case MEASURE_SHARE_CHANGE:
        return "change";
    case MEASURE_GAP:
        return "gap";
    case MEASURE_MEAN:
        return "each";
    default:
        if (session->profile->has_base)
            return "after";
        return session_counts_own(session, measure.metric) ? "count"
               : measure.inclusive                         ? "total"
                                                           : "self";
    }
}

static bool same_label(const Session *session, const Column *a, const Column *b)
{
    (void)session;
    return measure_equals(a->measure, b->measure) && a->showing != SHOW_CAUSE;
}

static bool same_heading(const Session *session, const Column *a, const Column *b)
{
    return a->measure.metric == b->measure.metric && b->measure.kind != MEASURE_GAP &&
           (!session->profile->has_base || a->measure.inclusive == b->measure.inclusive);
}

/* The cells of the run of like columns that starts at *first, which moves on to the next run. */
static Canvas take_run(const Columns *columns, const Session *session, Canvas row, size_t *first,
                       bool (*alike)(const Session *, const Column *, const Column *))
{
    const Column *start = &columns->all.at[*first];
    const Column *last = start;
    while (++*first < columns->all.count && last[1].showing != SHOW_BAR &&
           alike(session, start, last + 1))
        last++;
    return canvas_part(row, start->x, 0, last->x + last->width - start->x, 1);
}

static void draw_label(Canvas cells, const char *label, bool is_sorted, bool at_left)
{
    const Style style = is_sorted ? STYLE(ACCENT) : STYLE(DIM);
    if (!at_left)
        canvas_take_left(&cells, cells.width - (int)strlen(label) - is_sorted);
    if (is_sorted)
        canvas_fill(canvas_take_left(&cells, 1), GLYPH_OPEN, style);
    canvas_write(&cells, style, text_of(label));
}

void columns_draw_header(Columns *columns, const Session *session, Canvas canvas)
{
    columns->header = canvas;
    const Canvas headings = canvas_take_top(&canvas, 1);
    for (size_t index = 0; index < columns->all.count;) {
        const Column *column = &columns->all.at[index];
        const Measure measure = column->measure;
        if (column->showing == SHOW_BAR || column->showing == SHOW_CAUSE ||
            measure.kind == MEASURE_GAP) {
            index++;
            continue;
        }
        Canvas cells = take_run(columns, session, headings, &index, same_heading);
        canvas_take_left(&cells, 1);
        canvas_fill(cells, GLYPH_RULE, STYLE(DIM));
        if (index < columns->all.count && columns->all.at[index].showing == SHOW_BAR)
            cells.width = MIN(cells.width + columns->all.at[index].width,
                              headings.x + headings.width - cells.x);
        const Text name = metric_name(session->profile, measure.metric);
        const char *part = !session->profile->has_base ? ""
                           : measure.inclusive         ? " total"
                                                       : " self";
        if (!*part || name.length + strlen(part) <= (size_t)cells.width || session->shows_other)
            canvas_write(&cells, STYLE(STRONG), name);
        else
            part++;
        canvas_write(&cells, STYLE(STRONG), text_of(part));
        canvas_fill(canvas_take_left(&cells, 1), ' ', STYLE(PLAIN));
    }
    for (size_t index = 0; index < columns->all.count;) {
        const Column *column = &columns->all.at[index];
        if (column->showing == SHOW_BAR)
            index++;
        else
            draw_label(take_run(columns, session, canvas, &index, same_label),
                       column->showing == SHOW_CAUSE ? "cause" : label_of(session, column->measure),
                       measure_equals(column->measure, columns->sort), false);
    }
    canvas_take_left(&canvas, columns->names_x);
    const Grouping grouping = session->query->grouping;
    draw_label(canvas, grouping_name(grouping == GROUP_BY_THREAD ? GROUP_BY_FUNCTION : grouping),
               columns->sort.kind == MEASURE_NAME, true);
}

double columns_bar_share(const Columns *columns, const Session *session, const Cost *costs)
{
    double longest = 0;
    ARRAY_EACH (column, &columns->all) {
        if (column->showing == SHOW_BAR)
            longest = fmax(longest, fabs(share_in(column, session, costs)));
    }
    return longest;
}

static Style cell_style(const Column *column, const Session *session, Comparand figure,
                        double share)
{
    if (column->showing == SHOW_CAUSE)
        return STYLE(GREW);
    if (share == 0 || column->showing == SHOW_SPREAD ||
        (measure_is_signed(column->measure) && change_is_noise(session, figure)))
        return STYLE(DIM);
    if (measure_is_signed(column->measure))
        return share > 0 ? STYLE(GREW) : STYLE(SHRANK);
    return STYLE(PLAIN);
}

Canvas columns_draw_row(const Columns *columns, Session *session, Canvas row, FunctionId function,
                        const Cost *costs, double full_bar)
{
    ARRAY_EACH (column, &columns->all) {
        Canvas cells = canvas_part(row, column->x, 0, column->width, 1);
        const double share = share_in(column, session, costs);
        Style style =
            cell_style(column, session, figure_in(column, session, function, costs), share);
        if (column->showing != SHOW_BAR) {
            const Human text = cell_text(column, session, function, costs);
            canvas_write_right(&cells, style, text_of(text.text));
            continue;
        }
        if (style.role == ROLE_PLAIN)
            style = (Style){ROLE_BAR, palette_function(&session->palette, function)};
        canvas_take_left(&cells, 1);
        canvas_bar(cells, style, share_of(fabs(share), full_bar));
    }
    canvas_take_left(&row, columns->names_x);
    return row;
}

void columns_print_header(Columns *columns, const Session *session, FILE *out)
{
    enum { NAME_HEADING = 10 };
    Grid grid = {0};
    columns_plan(columns, session, UNLIMITED_WIDTH);
    Columns unsorted = *columns;
    unsorted.sort = (Measure){.kind = MEASURE_WIDTH};
    Canvas header =
        grid_reset(&grid, MAX(columns->names_x + NAME_HEADING, session->print.width), HEADER_ROWS);
    columns_draw_header(&unsorted, session, header);
    canvas_take_left(&header, columns->names_x);
    if (columns->metrics_left_out)
        canvas_print(&header, STYLE(DIM), "(%u metric%s left out)", columns->metrics_left_out,
                     columns->metrics_left_out == 1 ? "" : "s");
    print_grid(&grid, out);
    grid_free(&grid);
}

static void append_blanks(Buffer *line, size_t count)
{
    ARRAY_EXTEND(line, line->count + count, ' ');
}

void columns_print_row(const Columns *columns, const Session *session, FILE *out,
                       FunctionId function, const Cost *costs, uint32_t indent)
{
    enum { DEEPEST_INDENT = 64 };
    Buffer line = {0};
    ARRAY_EACH (column, &columns->all) {
        const Human text = cell_text(column, session, function, costs);
        append_blanks(&line, (size_t)MAX(column->width - (int)strlen(text.text), 1));
        buffer_append(&line, text_of(text.text));
    }
    append_blanks(&line, 2 + 2 * (size_t)MIN(indent, (uint32_t)DEEPEST_INDENT));
    if (indent > DEEPEST_INDENT)
        buffer_format(&line, "[%u] ", indent);
    unicode_append_printable(&line, function_name(session->symbols, function));
    Buffer place = {0};
    namesakes_append_place(session->namesakes, &place, function);
    append_blanks(&line, place.count ? 2 : 0);
    unicode_append_printable(&line, buffer_text(&place));
    ARRAY_PUSH(&line, '\n');
    fwrite(line.at, 1, line.count, out);
    ARRAY_FREE(&place);
    ARRAY_FREE(&line);
}
