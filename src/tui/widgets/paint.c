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

static void append_position(Buffer *into, const Session *session, FunctionId id)
{
    const Function *function = &session->symbols->functions.at[id];
    if (function->line)
        buffer_format(into, ":%u", function->line);
    if (function->column && session->distinctions[id] == DISTINCT_BY_COLUMN)
        buffer_format(into, ":%u", function->column);
}

void append_place(Buffer *into, const Session *session, FunctionId function)
{
    const Text name = function_name(session->symbols, function);
    const Text file = function_file(session->symbols, function);
    const Text module = function_module(session->symbols, function);
    if (!file.length && !text_starts(name, module.at))
        buffer_append(into, text_base_name(module));
    const bool shows_file = file.length && !text_ends(name, file.at);
    if (shows_file)
        buffer_append(into, text_base_name(file));
    if (shows_file || session->distinctions[function] >= DISTINCT_BY_LINE)
        append_position(into, session, function);
}

void paint_name_and_place(Canvas *canvas, const Session *session, FunctionId function,
                          Style name_style)
{
    enum { GAP = 2 };
    const Text name = function_name(session->symbols, function);
    Buffer place = {0};
    /* The name gives way to a position that is all that sets it apart. */
    if (session->distinctions[function] >= DISTINCT_BY_LINE)
        append_position(&place, session, function);
    const int kept = canvas_take_right(canvas, place.count ? (int)place.count + GAP + 1 : 0).width;
    paint_name(canvas, name_style, name);
    canvas->width += kept;
    canvas_take_left(canvas, GAP);
    place.count = 0;
    append_place(&place, session, function);
    if (place.count <= (size_t)canvas->width || kept ||
        session->symbols->functions.at[function].anonymous)
        canvas_write_tail(canvas, STYLE(DIM), buffer_text(&place));
    ARRAY_FREE(&place);
}

void paint_cursor_row(Canvas row)
{
    canvas_restyle(row, STYLE(CURSOR));
    canvas_glyph(row, 0, 0, GLYPH_CURSOR, STYLE(CURSOR));
}

/* A function whose name does not identify it gets its place too: `run app.js:12`. Where room is
 * short, that becomes `run:12`, or for an anonymous function `app.js:12` and then `:12`. */
Text paint_label(Buffer *label, const Session *session, FunctionId function, size_t width)
{
    const Symbols *symbols = session->symbols;
    const Text name = function_name(symbols, function);
    const Distinction distinction = session->distinctions[function];
    const bool goes_by_place =
        symbols->functions.at[function].anonymous && function_file(symbols, function).length;
    if (!goes_by_place && distinction == DISTINCT_BY_NAME)
        return name_shorten(label, name, width);

    buffer_format(label, "%s ", name.at);
    const size_t place_start = label->count;
    append_place(label, session, function);
    const Text place = text_after(buffer_text(label), place_start);
    if (label->count <= width)
        return buffer_text(label);
    if (goes_by_place && (place.length <= width || distinction < DISTINCT_BY_LINE))
        return place;
    if (distinction < DISTINCT_BY_LINE)
        return name_shorten(label, name, width);

    Buffer position = {0};
    append_position(&position, session, function);
    const size_t room = goes_by_place ? 0 : width - MIN(width, position.count);
    Buffer scratch = {0};
    Text shorter = name_shorten(&scratch, name, room);
    buffer_set(label, take_columns(&shorter, (int)room));
    buffer_append(label, buffer_text(&position));
    /* A frame with no room for a letter beside the position is better off with its name. */
    const Text result =
        room || goes_by_place ? buffer_text(label) : name_shorten(label, name, width);
    ARRAY_FREE(&scratch);
    ARRAY_FREE(&position);
    return result;
}

void paint_body(Canvas *canvas, Style style, char mark)
{
    canvas_fill(*canvas, GLYPH_BODY, style);
    canvas_fill(canvas_take_left(canvas, 1), style.role == ROLE_CURSOR ? GLYPH_CURSOR : GLYPH_EDGE,
                style);
    if (mark)
        canvas_write(canvas, style, (Text){&mark, 1});
}

void paint_frame(Canvas canvas, Style style, char mark, const Session *session, FunctionId function,
                 const char *figure)
{
    /* A name beats a figure, but a long one can give up its qualifiers for it. */
    enum { ROOMY = 32 };
    paint_body(&canvas, style, mark);
    const Symbols *symbols = session->symbols;
    const size_t wanted = symbols->functions.at[function].anonymous ||
                                  session->distinctions[function] >= DISTINCT_BY_LINE
                              ? ROOMY
                              : MIN(function_name(symbols, function).length, (size_t)ROOMY);
    if (figure && wanted + strlen(figure) + 2 <= (size_t)canvas.width) {
        canvas_take_right(&canvas, 1);
        canvas_write_right(&canvas, style, text_of(figure));
        canvas_take_right(&canvas, 1);
    }
    Buffer scratch = {0};
    Text label = paint_label(&scratch, session, function, (size_t)canvas.width);
    if (canvas.width >= FEWEST_LETTERS || unicode_text_width(label) <= (size_t)canvas.width)
        canvas_write(&canvas, style,
                     canvas.width < FEWEST_FOR_ELLIPSIS ? take_columns(&label, canvas.width)
                                                        : label);
    ARRAY_FREE(&scratch);
}
