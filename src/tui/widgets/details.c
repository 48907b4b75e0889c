#include "tui/widgets/details.h"

#include "base/unicode.h"
#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

#include <math.h>

enum { TALL_SCREEN = 36, SHORT_SCREEN = 12, WIDE_SCREEN = 160, GAP = 3, METRICS_IN_USE = 2 };

/* The metrics in use come first, in case not all fit. NONE for a turn that has no metric. */
static MetricId metric_in_turn(const Session *session, MetricId turn)
{
    const MetricId in_use[METRICS_IN_USE] = {session->metric, session->other};
    const MetricId metric = turn < METRICS_IN_USE ? in_use[turn] : turn - METRICS_IN_USE;
    const bool had_turn = turn >= METRICS_IN_USE && (metric == in_use[0] || metric == in_use[1]);
    return metric != NONE && !had_turn && calltree_knows(session->tree, metric) ? metric : NONE;
}

/* Of many metrics, those that are not in use are brief and in one style, since every move sends
 * them all to the terminal. */
static bool is_brief(const Session *session, MetricId metric)
{
    enum { MANY_METRICS = 5 };
    return metric != session->metric && metric != session->other &&
           session->profile->metric_count >= MANY_METRICS;
}

/* The width that a metric's figures usually take. */
static int usual_width(const Session *session, MetricId metric)
{
    enum { BRIEF = 11, COUNT = 21, FIGURES = 27, CHANGES = 44, SPREAD = 7, LONGEST_NAME = 40 };
    const Profile *profile = session->profile;
    const int spreads = profile->runs.all.count ? SPREAD * (1 + profile->has_base) : 0;
    const int figures = profile->has_base                         ? CHANGES
                        : is_brief(session, metric)               ? BRIEF
                        : is_own_count(&profile->metrics[metric]) ? COUNT
                                                                  : FIGURES;
    return (int)MIN(metric_name(profile, metric).length, (size_t)LONGEST_NAME) + 1 + figures +
           spreads + GAP;
}

/* The name and the location share a row, unless the screen is narrow and has a row to spare. */
static int identity_height(int width, int screen_height)
{
    return screen_height >= TALL_SCREEN && width < WIDE_SCREEN ? 2 : 1;
}

int details_height(const Session *session, int width, int screen_height)
{
    if (screen_height < SHORT_SCREEN)
        return screen_height >= SHORT_SCREEN / 2;
    int wanted = -GAP; /* None follows the last metric. */
    for (MetricId metric = 0; metric < session->profile->metric_count; metric++)
        wanted += usual_width(session, metric);
    const int most_rows = screen_height >= TALL_SCREEN ? 3 : 2;
    return identity_height(width, screen_height) + MIN(1 + wanted / MAX(width, 1), most_rows);
}

static void append_mean(Buffer *into, Human mean, Human spread)
{
    buffer_format(into, "%s%s%s", mean.text, *spread.text ? " " : "", spread.text);
}

void details_append_figures(Buffer *into, const Session *session, FunctionId function,
                            const Cost *costs, MetricId metric, bool with_self)
{
    const Unit unit = session_unit(session, metric);
    const bool counts_own = session_counts_own(session, metric);
    const Cost cost = costs[metric];
    const Comparand figure = change_figure(session, function, costs, metric, !counts_own);
    if (session->profile->has_base && !profile_base_lacks(session->profile, metric)) {
        const Change change = change_of(session, costs, metric, !counts_own);
        const bool by_share = session->by_share;
        append_mean(into, by_share ? human_share(change.before) : human_value(change.before, unit),
                    change_spread(session, figure, true));
        buffer_append(into, text_of(" -> "));
        append_mean(into, by_share ? human_share(change.after) : human_value(change.after, unit),
                    change_spread(session, figure, false));
        buffer_format(into, " %s", change_size(session, figure).text);
        if (!counts_own && with_self)
            buffer_format(
                into, ", self %s",
                change_text(session, change_of(session, costs, metric, false), metric).text);
    } else if (counts_own) {
        buffer_format(into, "%s", human_value(round(cost.self), unit).text);
        const Measure mean = {MEASURE_MEAN, .inclusive = true, .metric = session->metric,
                              .other = metric};
        if (with_self && cost.self > 1 &&
            measure_calls_of(session->tree, session->metric) == metric)
            buffer_format(into, ", %s each",
                          human_value(measure_value(mean, session->tree, costs),
                                      session_unit(session, session->metric))
                              .text);
    } else if (cost.total == 0) {
        buffer_format(into, "0");
    } else {
        append_mean(into, human_value(cost.total, unit), change_spread(session, figure, false));
        buffer_format(into, " %s",
                      human_share(share_of(cost.total, session_total(session, metric))).text);
        if (with_self)
            buffer_format(into, ", self %s", human_value(cost.self, unit).text);
    }
}

void details_append_location(Buffer *into, const Session *session, FunctionId function)
{
    const Symbols *symbols = session->symbols;
    const Text module = function_module(symbols, function);
    const Text file = function_file(symbols, function);
    if (!text_starts(function_name(symbols, function), module.at))
        buffer_format(into, "%s%s", module.at, file.length ? "  " : "");
    buffer_append(into, file);
    if (file.length && function_line(symbols, function))
        buffer_format(into, ":%u", function_line(symbols, function));
    const Function *place = &symbols->functions.at[function];
    if (file.length && place->is_placed && place->line && place->column)
        buffer_format(into, ":%u", place->column);
    if (session_inlining(session, function) != INLINED_NOWHERE)
        buffer_append(into, text_of(session_inlining(session, function) == INLINED_EVERYWHERE
                                        ? " (inlined)"
                                        : " (inlined in places)"));
}

/* The name sits on a rule, and runs on over further rows if it has them. */
static void draw_identity(const Session *session, const Selection *selection, Canvas canvas)
{
    enum { SHORTEST_LOCATION = 12 };
    const Symbols *symbols = session->symbols;
    Text name = function_name(symbols, selection->function);
    Canvas row = canvas_take_top(&canvas, 1);
    const bool wraps = canvas.height && name.length <= 2 * (size_t)canvas.width - 2;
    canvas_write(&row, STYLE(PLAIN), text_of(" "));
    if (wraps)
        canvas_write(&row, STYLE(STRONG), take_columns(&name, row.width));
    else
        paint_name(&row, STYLE(STRONG), session, selection->function);
    canvas_write(&row, STYLE(PLAIN), text_of(row.width ? " " : ""));
    if (canvas.height) {
        row = canvas_part(canvas, 1, 0, canvas.width, 1);
        canvas_write(&row, STYLE(STRONG), wraps ? name : text_of(""));
        canvas_take_left(&row, wraps && name.length);
    }

    Buffer text = {0};
    buffer_format(&text, " %s ", selection->note);
    if (*selection->note)
        canvas_write_right(&row, STYLE(DIM), buffer_text(&text));
    buffer_set(&text, text_of(canvas.height ? "" : " "));
    const size_t padding = text.count;
    details_append_location(&text, session, selection->function);
    if (text.count > padding &&
        (row.width >= SHORTEST_LOCATION || text.count < (size_t)row.width)) {
        ARRAY_PUSH(&text, ' ');
        /* The end of a module's name says nothing, so where room is short it goes whole. */
        Text location = buffer_text(&text);
        const char *after_module = text_find(location, "  ");
        if (after_module && unicode_text_width(location) > (size_t)row.width)
            location = text_between(after_module + 2 - padding, text_end(location));
        canvas_write_tail(&row, STYLE(DIM), location);
    }
    ARRAY_FREE(&text);
}

static void draw_figures(const Session *session, const Selection *selection, Canvas canvas)
{
    Buffer figures = {0};
    Canvas row = canvas_take_top(&canvas, 1);
    const int width = row.width;
    for (MetricId turn = 0; row.height && turn < METRICS_IN_USE + session->profile->metric_count;
         turn++) {
        const MetricId metric = metric_in_turn(session, turn);
        if (metric == NONE)
            continue;
        const Text name = metric_name(session->profile, metric);
        buffer_set(&figures, text_of(" "));
        const Style style = is_brief(session, metric) ? STYLE(DIM) : STYLE(PLAIN);
        details_append_figures(&figures, session, selection->function, selection->costs, metric,
                               !selection->is_caller && !is_brief(session, metric));
        if (name.length + figures.count > (size_t)row.width && row.width < width)
            row = canvas_take_top(&canvas, 1);
        canvas_write(&row, turn == 0 ? STYLE(ACCENT) : STYLE(DIM), name);
        canvas_write(&row, style, buffer_text(&figures));
        canvas_fill(canvas_take_left(&row, GAP), ' ', style);
    }
    ARRAY_FREE(&figures);
}

void details_draw(const Session *session, const Selection *selection, Canvas canvas)
{
    canvas_fill(canvas_part(canvas, 0, 0, canvas.width, 1), GLYPH_RULE, STYLE(DIM));
    if (selection->function == NONE && !selection->frame_count)
        return;
    Canvas identity = canvas_take_top(&canvas, identity_height(canvas.width, canvas.grid->height));
    canvas_take_left(&identity, 1);
    if (selection->function != NONE) {
        draw_identity(session, selection, identity);
    } else {
        canvas_print(&identity, STYLE(STRONG), " %u narrow frames ", selection->frame_count);
        canvas_print(&identity, STYLE(DIM), " Enter opens them ");
    }
    canvas_take_left(&canvas, 2);
    draw_figures(session, selection, canvas);
}
