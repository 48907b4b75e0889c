/* A flame graph in one SVG file, with the root on top as on the screen, and no script. */
#include "report/report.h"

#include "base/unicode.h"
#include "model/namesakes.h"
#include "model/tree/outline.h"
#include "report/palette.h"
#include "report/units.h"

#include <float.h>

/* In pixels. */
enum { PAGE_WIDTH = 1200, MARGIN = 12, HEADER_HEIGHT = 58, ROW_HEIGHT = 18, LABEL_INDENT = 4 };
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
    if (picture->profile->has_base)
        return palette_change(base_total(picture, box->frame, picture->metric),
                              outline_costs(picture->outline, box->frame)[picture->metric].total);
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
        fprintf(out, "<text x=\"%.2f\" y=\"%u\">", left + LABEL_INDENT, top + ROW_HEIGHT - 5);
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
        {"vanished", 1, 0}, {"shrank", 4, 3}, {"same", 1, 1}, {"grew", 3, 4}, {"new", 0, 1}};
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
            "<style>g:hover rect { stroke: #111 }</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"27\" font-size=\"17\" font-weight=\"bold\">",
            PAGE_WIDTH, height, PAGE_WIDTH, height, MARGIN);
    IdArray threads = profile_label_values(profile, KEY_THREAD);
    const Text title = profile->title       ? profile_text(profile, profile->title)
                       : threads.count == 1 ? profile_text(profile, threads.at[0])
                                            : text_of("Flame graph");
    ARRAY_FREE(&threads);
    write_text(out, title, TITLE_COLUMNS);
    fprintf(out, "</text>\n<text x=\"%d\" y=\"46\" fill=\"#555\">", MARGIN);
    write_figures(picture, ROOT, picture->metric);
    const struct {
        bool applies;
        const char *text;
    } notes[] = {
        {true, profile->format},
        {profile->has_base, "widths are before plus after"},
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

void write_svg(FILE *out, const CallTree *tree, MetricId metric)
{
    Picture picture = {
        .out = out,
        .profile = tree->profile,
        .symbols = tree->symbols,
        .metric = metric,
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
    fputs("</svg>\n", out);
    outline_free(picture.outline);
    namesakes_free(picture.namesakes);
    palette_free(&picture.palette);
    ARRAY_FREE(&picture.boxes);
    ARRAY_FREE(&picture.scratch);
}
