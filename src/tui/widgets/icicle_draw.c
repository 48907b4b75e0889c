/* The icicle on the screen and in the details. */
#include "tui/widgets/icicle.h"

#include "tui/widgets/chain_label.h"
#include "tui/widgets/change.h"
#include "tui/widgets/paint.h"

#include <limits.h>
#include <stdio.h>

/* The frame's change in a comparison, and otherwise its share. In a sandwich, neighbours show their
 * share of the subject, and it its share of the whole. */
static Human figure_of(const Session *session, const Outline *outline, FrameId frame,
                       MetricId metric)
{
    const Cost *costs = outline_costs(outline, frame);
    if (session->profile->has_base)
        return change_text(session, change_of(session, costs, metric, true), metric);
    const double whole =
        frame == ROOT ? session_total(session, metric) : outline_costs(outline, ROOT)[metric].total;
    return human_share(share_of(costs[metric].total, whole));
}

/* The sign of a change that is more than noise, for where colour cannot show it; or 0. */
static char mark_of(const Session *session, FunctionId function, const Cost *costs, MetricId metric)
{
    if (!session->profile->has_base ||
        change_swatch(session, change_figure(session, function, costs, metric, true)) ==
            SWATCH_NEUTRAL)
        return 0;
    const Change change = change_of(session, costs, metric, true);
    return change.after > change.before ? '+' : '-';
}

/* Paints a chain in the colour and with the figure of one of its frames. */
static void paint_chain(Canvas canvas, Session *session, const Outline *outline, Chain chain,
                        FrameId frame, MetricId metric, Role role)
{
    enum { NARROWEST_WITH_FIGURE = 12 };
    const FunctionId function = outline_frame(outline, frame)->function;
    const Cost *costs = outline_costs(outline, frame);
    /* This is asked even when unused, since the palette deals out its hues in the order of asking.
     */
    const Style own_style = paint_style(session, function, costs, metric);
    const Style style = role == ROLE_FRAME ? own_style : (Style){.role = role};
    const char mark = mark_of(session, function, costs, metric);
    const Human figure = canvas.width >= NARROWEST_WITH_FIGURE
                             ? figure_of(session, outline, frame, metric)
                             : (Human){""};
    if (chain.first == chain.last) {
        paint_frame(canvas, style, mark, session, function, figure.text);
    } else if (canvas.width <= FEWEST_LETTERS) {
        paint_body(&canvas, style, mark);
    } else {
        ChainLabel label = chain_label(outline, chain, frame);
        chain_paint(canvas, style, mark, session, &label, figure.text);
        ARRAY_FREE(&label.functions);
    }
}

void icicle_paint(Canvas canvas, Session *session, const Outline *outline, FrameId frame,
                  MetricId metric, Role role)
{
    paint_chain(canvas, session, outline, (Chain){frame, frame}, frame, metric, role);
}

/* A count where it can be read as one, and otherwise dots. */
static void paint_block(Canvas canvas, const Box *block, Role role)
{
    enum { DOTS = 3 };
    const Style style = {role, SWATCH_NEUTRAL};
    char label[32];
    const bool may_fit = canvas.width > (int)strlen("2 more");
    const int length = may_fit ? snprintf(label, sizeof label, "%u more", block->count) : INT_MAX;
    if (canvas.width > 1 || role == ROLE_CURSOR)
        paint_body(&canvas, style, 0);
    if (length <= canvas.width)
        canvas_write(&canvas, style, text_of(label));
    else
        canvas_fill(canvas_take_left(&canvas, DOTS), GLYPH_DOT, style);
}

/* The weight of the lit frames that are in or beneath a box, and not drawn themselves. */
static double hidden_light(const Icicle *icicle, const Layout *layout, const Box *box,
                           bool is_last_row)
{
    if (box->count == 1)
        return spotlight_width(&icicle->spotlight, icicle->outline, box->frame,
                               box->is_shut || is_last_row ? NONE : box->last, layout->metric);
    const Children siblings =
        outline_children(icicle->outline, outline_frame(icicle->outline, box->frame)->parent);
    double weight = 0;
    for (uint32_t rank = box->first; rank < box->end; rank++)
        weight += spotlight_width(&icicle->spotlight, icicle->outline, siblings.at[rank], NONE,
                                  layout->metric);
    return weight;
}

/* `role` is ROLE_FRAME unless the cursor or the zoom decides the box's look. Returns true when the
 * box stays dark in a spotlight, and so can show the lit frames that it hides. */
static bool paint_box(const Icicle *icicle, Session *session, const Layout *layout, const Box *box,
                      Canvas cells, Role role)
{
    const Spotlight *spotlight = &icicle->spotlight;
    const bool has_cursor = role == ROLE_CURSOR || role == ROLE_ECHO;
    const FrameId shown = chain_shown_frame(icicle->outline, box_chain(box),
                                            has_cursor ? icicle->cursor : NONE, spotlight->is_lit);
    const bool takes_light = spotlight->is_lit && role == ROLE_FRAME;
    const bool is_lit = takes_light && box->count == 1 &&
                        spotlight->is_lit[outline_frame(icicle->outline, shown)->function];
    const bool is_search = spotlight->chosen == NONE;
    if (takes_light && (!is_search || box->count > 1))
        role = is_lit ? ROLE_CHOSEN : ROLE_FADED;
    if (box->count > 1)
        paint_block(cells, box, role);
    else
        paint_chain(cells, session, icicle->outline, box_chain(box), shown, layout->metric, role);
    return takes_light && !is_lit;
}

static void follow_cursor(Icicle *icicle, bool has_cursor)
{
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t height = (uint32_t)MAX(icicle->panes[icicle->active_pane].height, 1);
    if (!has_cursor || icicle->scrolled_by_hand)
        return;
    const uint32_t index = layout_find(layout, icicle->cursor);
    const uint32_t depth = layout_box(layout, index)->row;
    /* Keep a little in sight beyond the cursor, as far as there is anything. */
    const uint32_t margin = height / 5;
    const uint32_t deepest = layout_depth(layout, depth + margin);
    /* Folding can leave fewer rows than were scrolled past. */
    const uint32_t last = layout_depth(layout, icicle->scroll + height);
    const uint32_t above_zoom = icicle_rows_above_zoom(icicle);
    icicle->scroll = MIN(icicle->scroll, MAX(last - MIN(last, height), above_zoom));
    icicle->scroll =
        CLAMP(icicle->scroll, deepest - MIN(deepest, height), depth - MIN(depth, margin + 1));
}

static void mark_hidden_rows(const Icicle *icicle, Layout *layout, Canvas canvas)
{
    const LayoutRow beyond = layout_row(layout, icicle->scroll + (uint32_t)canvas.height + 1);
    const bool has_deeper = beyond.first < beyond.end;
    if (icicle->grows_up ? has_deeper : icicle->scroll > 0)
        canvas_glyph(canvas, canvas.width - 1, 0, GLYPH_UP, STYLE(BAND_STRONG));
    if (icicle->grows_up ? icicle->scroll > 0 : has_deeper)
        canvas_glyph(canvas, canvas.width - 1, canvas.height - 1, GLYPH_DOWN, STYLE(BAND_STRONG));
}

static uint32_t widest_box_of(Layout *layout, FunctionId function, uint32_t depth)
{
    const uint32_t end = layout_row(layout, layout_depth(layout, depth)).end;
    uint32_t widest = NONE;
    int most = 0;
    for (uint32_t index = 0; index < end; index++) {
        const Box *box = layout_box(layout, index);
        if (box->count == 1 && box->right - box->left > most &&
            outline_frame(layout->outline, chain_face(layout->outline, box_chain(box)))->function ==
                function) {
            widest = index;
            most = box->right - box->left;
        }
    }
    return widest;
}

/* False for a box that only stands in for the cursor's frame. */
static bool is_cursor_itself(const Icicle *icicle, const Box *box)
{
    return icicle->on_block ||
           (box->count == 1 && chain_holds(icicle->outline, box_chain(box), icicle->cursor));
}

static void draw_pane(Icicle *icicle, Session *session, int pane, bool has_cursor)
{
    Layout *layout = &icicle->layouts[pane];
    const Canvas canvas = icicle->panes[pane];
    uint32_t cursor = has_cursor ? layout_find(layout, icicle->cursor) : NONE;
    if (has_cursor && pane != icicle->active_pane && icicle_is_foreign(icicle, layout->metric))
        cursor = widest_box_of(layout, icicle_function(icicle),
                               icicle->scroll + (uint32_t)canvas.height);
    const uint32_t zoom_row = layout->zoom_row + (icicle->zoom.end != NONE);
    HiddenLights lights = {0};
    for (int line = 0; line < canvas.height; line++) {
        const uint32_t depth = icicle->scroll + (uint32_t)line + 1;
        const LayoutRow row = layout_row(layout, depth);
        const int y = icicle->grows_up ? canvas.height - 1 - line : line;
        for (uint32_t index = row.first; index < row.end; index++) {
            const Box *box = layout_box(layout, index);
            const int left = box->left - (index == cursor && box->left == box->right);
            const Canvas cells = canvas_part(canvas, left, y, box->right - left, 1);
            Role role = depth < zoom_row ? ROLE_FADED : ROLE_FRAME;
            if (index == cursor)
                role = pane == icicle->active_pane && is_cursor_itself(icicle, box) ? ROLE_CURSOR
                                                                                    : ROLE_ECHO;
            if (!paint_box(icicle, session, layout, box, cells, role))
                continue;
            const double hidden = hidden_light(icicle, layout, box, line == canvas.height - 1);
            if (hidden > 0)
                ARRAY_PUSH(&lights, (HiddenLight){cells, hidden * layout->columns_per_unit});
        }
    }
    spotlight_draw_hidden(&icicle->spotlight, &lights);
    ARRAY_FREE(&lights);
    mark_hidden_rows(icicle, layout, canvas);
}

void icicle_draw(Icicle *icicle, Session *session, bool has_cursor, FunctionId chosen)
{
    for (int pane = 0; pane < icicle->pane_count; pane++)
        icicle_layout(icicle, pane);
    spotlight_aim(&icicle->spotlight, session, chosen);
    follow_cursor(icicle, has_cursor);
    for (int pane = 0; pane < icicle->pane_count; pane++)
        draw_pane(icicle, session, pane, has_cursor);
}

static bool hides_children(Icicle *icicle)
{
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t index = layout_find(layout, icicle->cursor);
    return layout_box(layout, index)->is_shut &&
           outline_children(icicle->outline, icicle->cursor).count;
}

void icicle_describe(Icicle *icicle, Selection *selection, bool with_stack)
{
    if (!icicle->on_block) {
        select_frame(selection, icicle->outline, icicle->cursor, with_stack);
        if (icicle_can_unfold(icicle))
            selection_note_folded(selection);
        else if (hides_children(icicle))
            snprintf(selection->note, sizeof selection->note, "+ zooms to what is deeper");
        return;
    }
    Layout *layout = &icicle->layouts[icicle->active_pane];
    const uint32_t index = layout_find(layout, icicle->cursor);
    const Box *block = layout_box(layout, index);
    const Children siblings =
        outline_children(icicle->outline, outline_frame(icicle->outline, block->frame)->parent);
    selection->frame_count = block->count;
    for (uint32_t rank = block->first; rank < block->end; rank++)
        selection_add_costs(selection, icicle->outline, siblings.at[rank]);
}
