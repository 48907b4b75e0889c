#include "tui/widgets/pager.h"

#include "base/unicode.h"

/* A line as it falls on the screen. */
typedef struct {
    const char *label;
    Text text;
    bool is_heading;
} PagerRow;

typedef ARRAY(PagerRow) PagerRows;

void pager_heading(Pager *pager, const char *heading)
{
    ARRAY_PUSH(&pager->lines, (PagerLine){string_copy(heading), NULL});
}

void pager_line(Pager *pager, const char *label, Text text)
{
    enum { WIDEST_LABEL = 24 };
    const size_t width = unicode_text_width(text_of(label));
    pager->label_width =
        MAX(pager->label_width, (int)MIN(width ? width + 2 : 0, (size_t)WIDEST_LABEL));
    ARRAY_PUSH(&pager->lines, (PagerLine){string_copy(label), text_copy(text)});
}

void pager_close(Pager *pager)
{
    ARRAY_EACH (line, &pager->lines) {
        free(line->label);
        free(line->text);
    }
    ARRAY_FREE(&pager->lines);
    *pager = (Pager){0};
}

static PagerRows wrap(const Pager *pager, size_t first, size_t end, int width)
{
    PagerRows rows = {0};
    for (size_t index = first; index < end; index++) {
        const PagerLine *line = &pager->lines.at[index];
        if (!line->text) {
            if (rows.count)
                ARRAY_PUSH(&rows, (PagerRow){.label = ""});
            ARRAY_PUSH(&rows, (PagerRow){.label = line->label, .is_heading = true});
            continue;
        }
        Text rest = text_of(line->text);
        for (const char *label = line->label; rest.length || *label; label = "")
            ARRAY_PUSH(&rows,
                       (PagerRow){label, take_wrapped(&rest, width - pager->label_width), false});
    }
    return rows;
}

/* The rows of one column: up to the first heading at which it has its share. */
static size_t column_end(const PagerRows *rows, size_t first, size_t share)
{
    size_t end = MIN(first + share, rows->count);
    while (end < rows->count && !rows->at[end].is_heading)
        end++;
    return end;
}

static void draw_row(const Pager *pager, const PagerRow *row, Canvas cells)
{
    Canvas label = row->is_heading ? cells : canvas_take_left(&cells, pager->label_width);
    canvas_write(&label, row->is_heading ? STYLE(ACCENT) : STYLE(STRONG), text_of(row->label));
    canvas_write(&cells, STYLE(PLAIN), row->text);
}

void pager_draw(Pager *pager, Canvas canvas)
{
    canvas_take_left(&canvas, 1);
    const int columns = pager->column_width ? MAX(canvas.width / pager->column_width, 1) : 1;
    const int width = canvas.width / columns;
    PagerRows lead = wrap(pager, 0, pager->lead_lines, canvas.width - 1);
    if (lead.count)
        ARRAY_PUSH(&lead, (PagerRow){.label = ""});
    PagerRows rows = wrap(pager, pager->lead_lines, pager->lines.count, width - 1);
    const size_t share = (rows.count + (size_t)columns - 1) / (size_t)columns;
    size_t tallest = 0;
    for (size_t first = 0, end; first < rows.count; first = end) {
        end = column_end(&rows, first, share);
        tallest = MAX(tallest, end - first);
    }
    Scroller *scroller = &pager->scroller;
    scroller_show(scroller, lead.count + tallest, canvas);
    for (size_t row = scroller->top; row < MIN(scroller_end(scroller), lead.count); row++)
        draw_row(pager, &lead.at[row], scroller_row(scroller, row));
    int x = 0;
    for (size_t first = 0, end; first < rows.count; first = end, x += width) {
        end = column_end(&rows, first, share);
        for (size_t row = MAX(scroller->top, lead.count);
             row < MIN(scroller_end(scroller), lead.count + end - first); row++)
            draw_row(pager, &rows.at[first + row - lead.count],
                     canvas_part(scroller_row(scroller, row), x, 0, width - 1, 1));
    }
    if (scroller_end(scroller) < scroller->count)
        canvas_glyph(canvas, canvas.width - 1, canvas.height - 1, GLYPH_DOWN, STYLE(ACCENT));
    ARRAY_FREE(&lead);
    ARRAY_FREE(&rows);
}
