/* Flame graphs as SVG: flamegraph.pl's, its imitators' and flametop's own. A box is a rectangle
 * with a tooltip. The tooltip gives its name and value, and its position gives its parent. */
#include "parsers/core/format.h"

#include "parsers/formats/pictures/caption.h"
#include "parsers/formats/pictures/geometry.h"
#include "parsers/formats/pictures/markup.h"

typedef struct {
    Import *import;
    Rectangles rectangles;
    MetricId metric; /* NONE until a tooltip has named the unit. */
    double scale;
    bool has_root, has_heading, is_differential, is_reversed;
    bool is_own;

    /* The parts of the current box, which come in either order. */
    Rectangle rectangle;
    Buffer tooltip;
    bool has_rectangle, has_tooltip, is_in_group;

    Buffer text;
} Reader;

static double number_of(const Tag *tag, const char *name)
{
    Text text = markup_attribute(tag, name);
    double value;
    return number_take(&text, &value) && isfinite(value) ? value : NAN;
}

static bool is_root(const Reader *reader, const Caption *caption)
{
    return (text_is(caption->name, "all") || text_is(caption->name, "all samples") ||
            !caption->name.length) &&
           text_ends(buffer_text(&reader->tooltip), " 100%)");
}

/* False for a rectangle that is only decoration. */
static bool describe_box(Reader *reader, FlameBox *box)
{
    Caption caption;
    const bool has_value = caption_parse(buffer_text(&reader->tooltip), &caption);
    if (!has_value && !reader->is_in_group)
        return false;
    if (has_value && reader->metric == NONE)
        reader->metric = caption_metric(reader->import, caption.unit, &reader->scale);
    reader->is_differential |= caption.is_differential;
    *box = is_root(reader, &caption) ? (FlameBox){.function = NONE}
                                     : boxes_named(reader->import, caption.name, false);
    box->value = has_value ? caption.value * reader->scale : NAN;
    return true;
}

static FunctionId own_function(Import *import, Text name, Text place)
{
    uint32_t line = 0;
    const bool is_file = number_take_last(&place, ':', &line);
    return is_file ? import_symbol(import, name, (Text){0}, place, line)
                   : import_symbol(import, name, place, (Text){0}, 0);
}

/* A box of flametop's own export. Those of version 1 lack `data-value`, and their tooltips round to
 * three digits, so only a small count is taken from there. Any other value is left to the width. */
static bool describe_own_box(Reader *reader, Rectangle *rectangle)
{
    const double exact_count_limit = 1e5, widest_gap = 1;
    Import *import = reader->import;
    Text rest = buffer_text(&reader->tooltip), name = {0}, place = {0}, figures = {0};
    text_take_line(&rest, &name);
    if (!text_take_line(&rest, &figures))
        return false; /* It stands for frames that were too narrow to draw. */
    FlameBox *box = &rectangle->box;
    const Text metric =
        reader->metric == NONE
            ? caption_own_metric(figures)
            : import_text(import, import_known_metric(import, reader->metric)->name);
    if (reader->metric != NONE && !text_find(figures, "), self ")) {
        place = figures;
        text_take_line(&rest, &figures);
    }
    const Amount amount = caption_own_amount(text_after(figures, metric.length));
    const bool is_first = reader->metric == NONE;
    if (is_first)
        reader->metric = import_foreign_metric(import, metric, amount.unit);
    box->function = is_first ? NONE : own_function(import, name, place);
    if (isnan(box->value) &&
        (is_first || (amount.unit == UNIT_COUNT && amount.value < exact_count_limit)))
        box->value = amount.value;
    /* A quarter of a narrow box is left blank, to part it from the next. */
    rectangle->width += MIN(rectangle->width / 3, widest_gap);
    return true;
}

static void add_box_if_whole(Reader *reader)
{
    if (!reader->has_rectangle || !reader->has_tooltip)
        return;
    reader->has_rectangle = reader->has_tooltip = false;
    Rectangle rectangle = reader->rectangle;
    /* In flametop's own pictures the first box is the root, whose name has a line to itself. */
    Text rest = buffer_text(&reader->tooltip), name;
    if (reader->metric == NONE && text_take_line(&rest, &name))
        reader->is_own = text_is(name, "all") && rest.length;
    if (reader->is_own ? describe_own_box(reader, &rectangle)
                       : describe_box(reader, &rectangle.box)) {
        reader->has_root |= rectangle.box.function == NONE;
        ARRAY_PUSH(&reader->rectangles, rectangle);
    }
}

static void set_tooltip(Reader *reader, Text escaped)
{
    markup_unescape(&reader->tooltip, markup_trim(escaped));
    reader->has_tooltip = true;
}

/* The first versions of flamegraph.pl have their tooltips only in a call of their script. */
static void read_mouse_handler(Reader *reader, const Tag *tag)
{
    Text call = markup_attribute(tag, "onmouseover");
    if (text_skip(&call, "s('") && text_skip_suffix(&call, "')"))
        set_tooltip(reader, call);
}

static void read_rectangle(Reader *reader, const Tag *tag)
{
    /* inferno also gives the position in samples, which is not rounded. */
    const double exact_left = number_of(tag, "fg:x");
    const bool is_exact = !isnan(exact_left);
    const Rectangle rectangle = {
        .left = is_exact ? exact_left : number_of(tag, "x"),
        .width = number_of(tag, is_exact ? "fg:w" : "width"),
        .top = number_of(tag, "y"),
        .height = number_of(tag, "height"),
        .box.value = reader->is_own || reader->metric == NONE ? number_of(tag, "data-value") : NAN,
    };
    reader->rectangle = rectangle;
    reader->has_rectangle = !isnan(rectangle.left) && !isnan(rectangle.top) && rectangle.width >= 0;
    if (!reader->has_tooltip)
        read_mouse_handler(reader, tag);
}

/* The text above the boxes: the heading, and in flametop's own pictures a line of notes. */
static void read_header_text(Reader *reader)
{
    Text text;
    if (!markup_take_until(reader->import->input, "</text>", &text))
        return;
    text = markup_unescape(&reader->text, text);
    if (!reader->has_heading)
        caption_heading(reader->import, text);
    reader->has_heading = true;
    reader->is_reversed |= text_find(text, "\u00b7 inverted: ") != NULL;
    if (text_find(text, "\u00b7 widths are before plus after"))
        input_refuse(reader->import->input,
                     "this picture shows a comparison, whose widths add up both sides; "
                     "open the profiles themselves: flametop --base BEFORE AFTER");
}

static void read_tag(Reader *reader, const Tag *tag)
{
    Text text;
    if (text_is(tag->name, "rect")) {
        read_rectangle(reader, tag);
    } else if (text_is(tag->name, "title")) {
        if (!tag->is_empty && markup_take_until(reader->import->input, "</title", &text))
            set_tooltip(reader, text);
    } else if (text_is(tag->name, "g") || text_is(tag->name, "/g")) {
        reader->has_rectangle = reader->has_tooltip = false;
        reader->is_in_group = text_is(tag->name, "g");
        read_mouse_handler(reader, tag);
    } else if (text_is(tag->name, "a")) {
        reader->has_rectangle = false;
        reader->is_in_group = true;
    } else if (text_is(tag->name, "text") && !tag->is_empty && !reader->rectangles.count &&
               !reader->is_in_group) {
        read_header_text(reader);
    }
    add_box_if_whole(reader);
}

/* False when the input ends within the picture. A web page may have other pictures before it. */
static bool read_picture(Reader *reader)
{
    size_t depth = 0;
    for (Tag tag; markup_next_tag(reader->import->input, &tag);) {
        if (text_is(tag.name, "svg"))
            depth += !tag.is_empty;
        else if (depth && !text_is(tag.name, "/svg"))
            read_tag(reader, &tag);
        else if (depth && !--depth && reader->metric != NONE)
            return true;
    }
    return !depth;
}

static void import_boxes(Reader *reader, bool is_whole)
{
    Import *import = reader->import;
    FlameBoxes boxes = {0};
    const size_t lost = geometry_nest(&reader->rectangles, &boxes);
    if (lost && is_whole)
        import_warn(import, "left out %zu boxes that have no box to stand on", lost);
    if (reader->is_differential)
        import_warn(import, CAPTION_ONLY_WIDTHS);
    boxes_import(&boxes, import, reader->metric, reader->is_reversed);
    ARRAY_FREE(&boxes);
}

static void read_flame_svg(Import *import)
{
    Reader reader = {.import = import, .metric = NONE};
    const bool is_whole = read_picture(&reader);
    if (!is_whole)
        import_incomplete(import, "it ends inside the picture");
    /* Boxes come in any order, so without the root nothing shows which of them are outermost. */
    if (reader.metric != NONE && (is_whole || reader.has_root))
        import_boxes(&reader, is_whole);
    ARRAY_FREE(&reader.rectangles);
    ARRAY_FREE(&reader.tooltip);
    ARRAY_FREE(&reader.text);
}

static bool probe(const Head *head)
{
    static const char *const marks[] = {
        "Flame graph stack visualization",
        "%)</title",
        "%)')\"",
        "><title>all\n",
        "><title>all\r\n",
        "No valid input provided to flamegraph",
    };
    const char *picture = text_find(head->text, "<svg");
    for (size_t i = 0; picture && i < COUNT_OF(marks); i++) {
        if (text_find(text_between(picture, text_end(head->text)), marks[i]))
            return true;
    }
    return false;
}

const Format flame_svg_format = {
    .id = "flame-svg",
    .description = "Flame graphs as SVG, from flamegraph.pl, inferno, py-spy, flametop and others",
    .probe_text = probe,
    .is_picture = true,
    .read = read_flame_svg,
};
