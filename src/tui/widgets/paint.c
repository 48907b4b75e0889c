#include "tui/widgets/paint.h"

#include "base/unicode.h"
#include "model/name.h"
#include "tui/widgets/change.h"

Style paint_style(Session *session, FunctionId function, const Cost *costs, MetricId metric)
{
    /* In a sandwich, the match is the subject and the rest is what one came to see. */
    const bool is_match = session_matches(session, function);
    if (session->search.matched && !is_match && session->view != VIEW_SANDWICH)
        return STYLE(FADED);
    Style style = {.role = is_match ? ROLE_MATCH : ROLE_FRAME};
    if (costs && session->profile->has_base) {
        const Change change = change_of(session, costs, metric, true);
        style.swatch = palette_change(change.before, change.after);
    } else {
        style.swatch = palette_function(&session->palette, function);
    }
    return style;
}

void paint_name(Canvas *canvas, Style style, Text name)
{
    enum { SHORTEST_QUALIFIER = 5 };
    Buffer scratch = {0};
    const Text shorter = name_shorten(&scratch, name, (size_t)canvas->width);
    /* What was dropped may be all that sets two rows apart, so its end fills the spare room. */
    const Text dropped = text_between(scratch.at, shorter.at);
    const int spare = canvas->width - (int)MIN(unicode_text_width(shorter), (size_t)canvas->width);
    if (dropped.length && spare >= SHORTEST_QUALIFIER) {
        Canvas before = canvas_part(*canvas, 0, 0, spare, 1);
        canvas_write_tail(&before, STYLE(DIM), dropped);
        canvas_take_left(canvas, spare - before.width);
    }
    canvas_write(canvas, style, shorter);
    ARRAY_FREE(&scratch);
}

void append_place(Buffer *into, const Symbols *symbols, FunctionId function)
{
    const Text file = function_file(symbols, function);
    const Text module = function_module(symbols, function);
    if (file.length) {
        if (text_ends(function_name(symbols, function), file.at))
            return;
        buffer_append(into, text_base_name(file));
        if (function_line(symbols, function))
            buffer_format(into, ":%u", function_line(symbols, function));
    } else if (!text_starts(function_name(symbols, function), module.at)) {
        buffer_append(into, text_base_name(module));
    }
}

void paint_cursor_row(Canvas row)
{
    canvas_restyle(row, STYLE(CURSOR));
    canvas_glyph(row, 0, 0, GLYPH_CURSOR, STYLE(CURSOR));
}

/* An anonymous function goes by its place, and by that alone where room is short. */
static Text label_of(Buffer *scratch, const Symbols *symbols, FunctionId function, int width)
{
    const Text name = function_name(symbols, function);
    if (!symbols->functions.at[function].anonymous || !function_file(symbols, function).length)
        return name_shorten(scratch, name, (size_t)width);
    buffer_format(scratch, "%s ", name.at);
    append_place(scratch, symbols, function);
    return text_after(buffer_text(scratch), scratch->count > (size_t)width ? name.length + 1 : 0);
}

void paint_frame(Canvas canvas, Style style, char mark, const Symbols *symbols, FunctionId function,
                 const char *figure)
{
    /* A name beats a figure, but a long one can give up its qualifiers for it. */
    enum { ROOMY = 32, FEWEST_FOR_ELLIPSIS = 5 };
    canvas_fill(canvas, GLYPH_BODY, style);
    canvas_fill(canvas_take_left(&canvas, 1), style.role == ROLE_CURSOR ? GLYPH_CURSOR : GLYPH_EDGE,
                style);
    if (mark)
        canvas_write(&canvas, style, (Text){&mark, 1});
    const size_t wanted = symbols->functions.at[function].anonymous
                              ? ROOMY
                              : MIN(function_name(symbols, function).length, (size_t)ROOMY);
    if (figure && wanted + strlen(figure) + 2 <= (size_t)canvas.width) {
        canvas_take_right(&canvas, 1);
        canvas_write_right(&canvas, style, text_of(figure));
        canvas_take_right(&canvas, 1);
    }
    Buffer scratch = {0};
    Text label = label_of(&scratch, symbols, function, canvas.width);
    canvas_write(&canvas, style,
                 canvas.width < FEWEST_FOR_ELLIPSIS ? take_columns(&label, canvas.width) : label);
    ARRAY_FREE(&scratch);
}
