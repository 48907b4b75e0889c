#include "tui/widgets/paint.h"

#include "base/unicode.h"
#include "tui/widgets/change.h"

Style paint_style(Session *session, FunctionId function, const Cost *costs, MetricId metric)
{
    /* In a sandwich, the match is the subject and the rest is what one came to see. */
    const bool is_match = session_matches(session, function);
    if (session->search.matched && !is_match && session->view != VIEW_SANDWICH)
        return STYLE(FADED);
    Style style = {.role = is_match ? ROLE_MATCH : ROLE_FRAME};
    if (costs && session->profile->has_base) {
        style.swatch =
            change_swatch(session, change_figure(session, function, costs, metric, true));
    } else {
        style.swatch = palette_function(&session->palette, function);
    }
    return style;
}

void paint_name(Canvas *canvas, Style style, const Session *session, FunctionId function)
{
    enum { SHORTEST_QUALIFIER = 5 };
    Buffer scratch = {0};
    const Text shorter =
        namesakes_name(session->namesakes, &scratch, function, (size_t)canvas->width);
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

void paint_listed_name(Canvas *canvas, const Session *session, FunctionId function)
{
    enum { GAP = 2 };
    const Namesakes *namesakes = session->namesakes;
    Buffer place = {0};
    /* The name gives way to a position that is all that sets it apart. */
    if (namesakes->distinctions[function] >= DISTINCT_BY_LINE)
        namesakes_append_position(namesakes, &place, function);
    const int kept = canvas_take_right(canvas, place.count ? (int)place.count + GAP + 1 : 0).width;
    paint_name(canvas, session_matches(session, function) ? STYLE(ACCENT) : STYLE(PLAIN), session,
               function);
    canvas->width += kept;
    canvas_take_left(canvas, GAP);
    place.count = 0;
    namesakes_append_place(namesakes, &place, function);
    const bool needs_place = namesakes->distinctions[function] != DISTINCT_BY_NAME ||
                             session->symbols->functions.at[function].anonymous;
    const Text note = text_of("(inlined) ");
    if (session_inlining(session, function) == INLINED_EVERYWHERE &&
        note.length + (needs_place ? place.count : 0) <= (size_t)canvas->width + !needs_place)
        canvas_write(canvas, STYLE(DIM), text_first(note, (size_t)canvas->width));
    if (needs_place || place.count <= (size_t)canvas->width)
        canvas_write_tail(canvas, STYLE(DIM), buffer_text(&place));
    ARRAY_FREE(&place);
}

void paint_figure(Canvas *row, int width, Style style, Human figure)
{
    Canvas cell = canvas_take_left(row, width);
    canvas_write_right(&cell, style, text_of(figure.text));
}

void paint_absence(Canvas canvas, const char *what)
{
    char *sentence = string_format("There is %s.", what);
    canvas_take_left(&canvas, 1);
    for (Text rest = text_of(sentence); rest.length && canvas.height;) {
        Canvas row = canvas_take_top(&canvas, 1);
        canvas_write(&row, STYLE(PLAIN), take_wrapped(&rest, row.width));
    }
    free(sentence);
}

void paint_cursor_row(Canvas row)
{
    canvas_restyle(row, STYLE(CURSOR));
    canvas_glyph(row, 0, 0, GLYPH_CURSOR, STYLE(CURSOR));
}

void paint_body(Canvas *canvas, Style style, char mark)
{
    canvas_fill(*canvas, GLYPH_BODY, style);
    canvas_fill(canvas_take_left(canvas, 1), style.role == ROLE_CURSOR ? GLYPH_CURSOR : GLYPH_EDGE,
                style);
    if (mark)
        canvas_write(canvas, style, (Text){&mark, 1});
}

void paint_figure_if_room(Canvas *canvas, Style style, const char *figure, size_t kept_for_name)
{
    if (kept_for_name + strlen(figure) + 2 > (size_t)canvas->width)
        return;
    canvas_take_right(canvas, 1);
    canvas_write_right(canvas, style, text_of(figure));
    canvas_take_right(canvas, 1);
}

void paint_frame(Canvas canvas, Style style, char mark, const Session *session, FunctionId function,
                 const char *figure)
{
    /* A name beats a figure, but a long one can give up its qualifiers for it. */
    enum { ROOMY = 32 };
    const Canvas whole = canvas;
    paint_body(&canvas, style, mark);
    if (style.role != ROLE_CURSOR && session_inlining(session, function) == INLINED_EVERYWHERE)
        canvas_glyph(whole, 0, 0, GLYPH_INLINED_EDGE, style);
    const Symbols *symbols = session->symbols;
    if (canvas.width < FEWEST_LETTERS &&
        (!canvas.width || function_name(symbols, function).length > (size_t)canvas.width))
        return;
    const size_t wanted = symbols->functions.at[function].anonymous ||
                                  session->namesakes->distinctions[function] >= DISTINCT_BY_LINE
                              ? ROOMY
                              : MIN(function_name(symbols, function).length, (size_t)ROOMY);
    if (figure)
        paint_figure_if_room(&canvas, style, figure, wanted);
    Buffer scratch = {0};
    Text label = namesakes_label(session->namesakes, &scratch, function, (size_t)canvas.width);
    canvas_write(&canvas, style,
                 canvas.width < FEWEST_FOR_ELLIPSIS ? take_columns(&label, canvas.width) : label);
    ARRAY_FREE(&scratch);
}
