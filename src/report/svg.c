/* A flame graph in one SVG file, with the root on top as on the screen. */
#include "report/report.h"

#include "base/unicode.h"
#include "model/combine/compare.h"
#include "model/namesakes.h"
#include "model/tree/outline.h"
#include "report/palette.h"
#include "report/svg_script.h"
#include "report/units.h"

#include <float.h>

/* In pixels. */
enum { PAGE_WIDTH = 1200, MARGIN = 12, HEADER_HEIGHT = 58, ROW_HEIGHT = 18, LABEL_INDENT = 4 };
enum { BASELINE = ROW_HEIGHT - 5, NOTES_BASELINE = 46 };
#define COLUMN_WIDTH 7.25
#define NARROWEST_BOX 0.5

/* These bound the file, whatever the profile. */
enum { BOX_LIMIT = 12000, ROW_LIMIT = 400, TOOLTIP_COLUMNS = 240, FEWEST_LABEL_COLUMNS = 3 };

typedef struct {
    FrameId frame;   /* For a box of several, their parent. */
    uint32_t merged; /* How many frames it stands for, too narrow or deep to draw; else 0. */
    uint32_t row;
    double left, width; /* In the metric's units. */
} Box;

typedef struct {
    FILE *out;
    const Profile *profile;
    const Symbols *symbols;
    MetricId metric;
    Outline *outline;
    Palette palette;
    Noise *noise;
    bool by_share; /* The sums of the two sides do not compare. */
    Namesakes *namesakes;
    double scale; /* Pixels for each unit. */
    ARRAY(Box) boxes;
    Buffer scratch;
} Picture;

static void add_children(Picture *picture, Box parent, double narrowest)
{
    const Children children = outline_children(picture->outline, parent.frame);
    Box rest = {.frame = parent.frame, .row = parent.row + 1, .left = parent.left};
    for (uint32_t i = 0; i < children.count; i++) {
        const double width = outline_width(picture->outline, children.at[i], picture->metric);
        if (width * picture->scale >= narrowest && rest.row < ROW_LIMIT) {
            ARRAY_PUSH(&picture->boxes, (Box){children.at[i], 0, rest.row, rest.left, width});
            rest.left += width;
        } else if (width > 0) {
            rest.merged++;
            rest.width += width;
        }
    }
    if (rest.width * picture->scale >= narrowest)
        ARRAY_PUSH(&picture->boxes, rest);
}

/* Row by row. False when that takes too many boxes. */
static bool lay_out(Picture *picture, double narrowest)
{
    picture->boxes.count = 0;
    ARRAY_PUSH(
        &picture->boxes,
        (Box){.frame = ROOT, .width = outline_width(picture->outline, ROOT, picture->metric)});
    for (size_t i = 0; i < picture->boxes.count && picture->boxes.count <= BOX_LIMIT; i++) {
        if (!picture->boxes.at[i].merged)
            add_children(picture, picture->boxes.at[i], narrowest);
    }
    return picture->boxes.count <= BOX_LIMIT;
}

/* Escapes the text, and ends it in an ellipsis if it needs more than `columns`. */
static void write_text(FILE *out, Text text, size_t columns)
{
    Buffer escaped = {0};
    for (size_t used = 0, count = 0; text.length; count++) {
        const uint32_t character = unicode_take_printable(&text);
        used += (size_t)unicode_width(character);
        const bool is_cut = used + (text.length > 0) > columns || count > 2 * columns;
        if (is_cut) {
            buffer_append(&escaped, text_of("&#8230;"));
            break;
        }
        if (character == '<' || character == '>' || character == '&')
            buffer_format(&escaped, "&%s;",
                          character == '<'   ? "lt"
                          : character == '>' ? "gt"
                                             : "amp");
        else
            unicode_append(&escaped, character);
    }
    fputs(buffer_string(&escaped), out);
    ARRAY_FREE(&escaped);
}

static double base_total(const Picture *picture, FrameId frame, MetricId metric)
{
    const MetricId column = profile_base_column(picture->profile, metric);
    return outline_costs(picture->outline, frame)[column].total;
}

static Comparand figure_of(const Picture *picture, FrameId frame, MetricId metric)
{
    const Outline *outline = picture->outline;
    return (Comparand){outline_frame(outline, frame)->function, metric, true, picture->by_share,
                       costs_change(outline->tree, outline_costs(outline, frame), metric, true)};
}

static bool is_noise(const Picture *picture, FrameId frame, MetricId metric)
{
    const Comparand figure = figure_of(picture, frame, metric);
    if (frame != ROOT)
        return noise_explains(picture->noise, figure);
    return !picture->by_share && figure.values.before != figure.values.after &&
           margin_covers_change(noise_margin(picture->noise, metric));
}

static void write_figures(const Picture *picture, FrameId frame, MetricId metric)
{
    const Profile *profile = picture->profile;
    const Unit unit = profile->metrics[metric].unit;
    const Cost cost = outline_costs(picture->outline, frame)[metric];
    const double whole = outline_costs(picture->outline, ROOT)[metric].total;
    write_text(picture->out, metric_name(profile, metric), TOOLTIP_COLUMNS / 4);
    if (profile->has_base) {
        const double before = base_total(picture, frame, metric);
        fprintf(picture->out, " %s &#8594; %s (%s)", human_value(before, unit).text,
                human_value(cost.total, unit).text, human_change(cost.total - before, unit).text);
        fputs(is_noise(picture, frame, metric) ? ", noise" : "", picture->out);
    } else if (frame == ROOT) {
        fprintf(picture->out, " %s", human_value(cost.total, unit).text);
    } else if (is_own_count(&profile->metrics[metric]) && metric != picture->metric) {
        fprintf(picture->out, " %s", human_value(cost.self, unit).text);
    } else {
        const Human share = human_share(share_of(cost.total, whole));
        fprintf(picture->out, " %s (", human_value(cost.total, unit).text);
        write_text(picture->out, text_of(share.text), sizeof share.text);
        fprintf(picture->out, "), self %s", human_value(cost.self, unit).text);
    }
}

static void write_details(Picture *picture, FrameId frame)
{
    enum { MOST_METRICS = 4 };
    const Symbols *symbols = picture->symbols;
    const FunctionId function = outline_frame(picture->outline, frame)->function;
    if (function != NONE) {
        const Text file = function_file(symbols, function);
        const Text place = file.length ? file : function_module(symbols, function);
        fputs(place.length ? "\n" : "", picture->out);
        write_text(picture->out, place, TOOLTIP_COLUMNS / 2);
        if (file.length && function_line(symbols, function)) {
            picture->scratch.count = 0;
            namesakes_append_position(picture->namesakes, &picture->scratch, function);
            fputs(buffer_string(&picture->scratch), picture->out);
        }
    }
    const uint32_t count = picture->profile->metric_count;
    for (uint32_t i = 0; i < MIN(count, (uint32_t)MOST_METRICS); i++) {
        fputc('\n', picture->out);
        write_figures(picture, frame, (picture->metric + i) % count);
    }
}

static Swatch swatch_of(Picture *picture, const Box *box)
{
    if (box->merged)
        return SWATCH_NEUTRAL;
    if (picture->profile->has_base) {
        const Change values = figure_of(picture, box->frame, picture->metric).values;
        const double scale =
            picture->by_share ? base_scale(picture->outline->tree, picture->metric) : 1;
        return is_noise(picture, box->frame, picture->metric)
                   ? SWATCH_NEUTRAL
                   : palette_change(values.before * scale, values.after);
    }
    const FunctionId function = outline_frame(picture->outline, box->frame)->function;
    return function == NONE ? SWATCH_NEUTRAL : palette_function(&picture->palette, function);
}

static void write_box(Picture *picture, const Box *box)
{
    FILE *out = picture->out;
    const FunctionId function = outline_frame(picture->outline, box->frame)->function;
    char merged[sizeof "+4294967295"];
    snprintf(merged, sizeof merged, "+%u", box->merged);
    const Text name = box->merged        ? text_of(merged)
                      : function == NONE ? text_of("all")
                                         : function_name(picture->symbols, function);
    fputs("<g><title>", out);
    const bool is_function = !box->merged && function != NONE;
    write_text(out,
               is_function ? namesakes_name(picture->namesakes, &picture->scratch, function,
                                            TOOLTIP_COLUMNS)
                           : name,
               TOOLTIP_COLUMNS);
    if (box->merged)
        fprintf(out, " too %s to draw", box->row < ROW_LIMIT ? "narrow" : "deep");
    else
        write_details(picture, box->frame);

    const double left = MARGIN + box->left * picture->scale;
    const double width = box->width * picture->scale;
    const double gap = MIN(width / 4, 1);
    const uint32_t top = HEADER_HEIGHT + box->row * ROW_HEIGHT;
    fprintf(out,
            "</title><rect x=\"%.2f\" y=\"%u\" width=\"%.2f\" height=\"%d\" rx=\"2\" "
            "fill=\"#%06x\" data-value=\"%s\"/>",
            left, top, width - gap, ROW_HEIGHT - 1, swatch_rgb(swatch_of(picture, box)),
            exact_value(box->width).text);
    const double columns = (width - 2 * LABEL_INDENT) / COLUMN_WIDTH;
    if (columns >= FEWEST_LABEL_COLUMNS) {
        fprintf(out, "<text x=\"%.2f\" y=\"%u\">", left + LABEL_INDENT, top + BASELINE);
        const Text label = is_function ? namesakes_label(picture->namesakes, &picture->scratch,
                                                         function, (size_t)columns)
                                       : name;
        write_text(out, label, (size_t)columns);
        fputs("</text>", out);
    }
    fputs("</g>\n", out);
}

static void write_legend(FILE *out)
{
    enum { ENTRY_WIDTH = 96 };
    static const struct {
        const char *label;
        double before, after;
    } entries[] = {
        {"vanished", 1, 0}, {"shrank", 4, 3}, {"same, noise", 1, 1}, {"grew", 3, 4}, {"new", 0, 1}};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        const size_t left = PAGE_WIDTH - MARGIN - (COUNT_OF(entries) - i) * ENTRY_WIDTH;
        fprintf(out,
                "<rect x=\"%zu\" y=\"13\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>"
                "<text x=\"%zu\" y=\"26\">%s</text>\n",
                left, ENTRY_WIDTH - 1, ROW_HEIGHT - 1,
                swatch_rgb(palette_change(entries[i].before, entries[i].after)),
                left + LABEL_INDENT, entries[i].label);
    }
}

static void write_header(Picture *picture)
{
    enum { TITLE_COLUMNS = 60 };
    FILE *out = picture->out;
    const Profile *profile = picture->profile;
    const CallTree *tree = picture->outline->tree;
    const uint32_t height =
        HEADER_HEIGHT + (ARRAY_LAST(&picture->boxes).row + 1) * ROW_HEIGHT + MARGIN;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
            "viewBox=\"0 0 %d %u\" font-size=\"12\" fill=\"#111\" "
            "font-family=\"Menlo, 'DejaVu Sans Mono', Consolas, monospace\">\n"
            "<style>g:hover rect { stroke: #111 } .away { display: none } .caller { opacity: .5 } "
            ".match { fill: #e69cff } .control { cursor: pointer; text-anchor: end }</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"27\" font-size=\"17\" font-weight=\"bold\">",
            PAGE_WIDTH, height, PAGE_WIDTH, height, MARGIN);
    const Text title =
        profile->title ? profile_text(profile, profile->title) : text_of("Flame graph");
    write_text(out, title, TITLE_COLUMNS);
    fprintf(out, "</text>\n<text x=\"%d\" y=\"%d\" fill=\"#555\">", MARGIN, NOTES_BASELINE);
    write_figures(picture, ROOT, picture->metric);
    const struct {
        bool applies;
        const char *text;
    } notes[] = {
        {true, profile->format},
        {profile->has_base, "widths are before plus after"},
        {picture->by_share, "colours are by share"},
        {margin_has_runs(noise_margin(picture->noise, picture->metric)), "means of runs"},
        {tree->inverted, "inverted: callers are below"},
        {!tree->plain, "filtered"},
        {profile->estimated_tree, "estimated tree"},
        {profile->incomplete, "incomplete"},
    };
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (notes[i].applies)
            fprintf(out, " &#183; %s", notes[i].text);
    }
    fputs("</text>\n", out);
    if (profile->has_base)
        write_legend(out);
}

static void write_script(FILE *out)
{
    fprintf(out,
            "<script><![CDATA[\n(%s)({margin: %d, page: %d, indent: %d, column: %g, baseline: %d, "
            "controls: %d});\n]]></script>\n",
            svg_script, MARGIN, PAGE_WIDTH, LABEL_INDENT, COLUMN_WIDTH, BASELINE, NOTES_BASELINE);
}

void write_svg(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    Noise noise = {.tree = tree};
    Picture picture = {
        .out = out,
        .profile = tree->profile,
        .symbols = tree->symbols,
        .metric = metric,
        .noise = &noise,
        .by_share = comparison_has_unequal_sums(tree->profile, metric),
        .outline = outline_whole(tree, tree->inverted ? TO_CALLERS : TO_CALLEES),
        .palette = {.symbols = tree->symbols},
        .namesakes = namesakes_new(tree->symbols),
    };
    outline_set_order(picture.outline,
                      (Measure){.kind = MEASURE_WIDTH, .inclusive = true, .metric = metric});
    const double whole = outline_width(picture.outline, ROOT, metric);
    picture.scale = whole >= DBL_EPSILON ? (PAGE_WIDTH - 2 * MARGIN) / whole : 0;
    double narrowest = NARROWEST_BOX;
    while (!lay_out(&picture, narrowest))
        narrowest *= 2;

    write_header(&picture);
    ARRAY_EACH (box, &picture.boxes)
        write_box(&picture, box);
    write_script(out);
    fputs("</svg>\n", out);
    noise_free(&noise);
    outline_free(picture.outline);
    namesakes_free(picture.namesakes);
    palette_free(&picture.palette);
    ARRAY_FREE(&picture.boxes);
    ARRAY_FREE(&picture.scratch);
}
