#include "tui/chrome.h"

#include "base/unicode.h"
#include "tui/summary.h"

const View *const views[VIEW_COUNT] = {&flame_view, &top_view,      &sandwich_view,
                                       &tree_view,  &timeline_view, &heap_view};

bool view_is_empty(const Session *session, ViewId view)
{
    return (view == VIEW_TIMELINE && !session->profile->samples.count) ||
           (view == VIEW_HEAP && !profile_heap(session->profile, NONE));
}

static bool is_in_use(const Session *session, MetricId metric)
{
    return metric == session->metric || (session->shows_other && metric == session->other);
}

/* Brackets mark the choice where colour cannot. */
static Buffer spell_chip(const Session *session, MetricId metric)
{
    Buffer chip = {0};
    ARRAY_PUSH(&chip, is_in_use(session, metric) ? '[' : ' ');
    summary_metric(&chip, session, metric);
    ARRAY_PUSH(&chip, is_in_use(session, metric) ? ']' : ' ');
    return chip;
}

static int chip_width(const Buffer *chip)
{
    return (int)unicode_text_width(buffer_text(chip));
}

/* The metrics in use always show; those after them for as long as there is room. */
static void draw_metrics(Chrome *chrome, const Session *session, Canvas *row, int kept_for_title)
{
    const MetricId count = session->profile->metric_count;
    Buffer chips[METRIC_LIMIT] = {0}; /* Empty for those that do not show. */
    int room = row->width - kept_for_title;
    for (MetricId metric = 0; metric < count; metric++) {
        if (is_in_use(session, metric)) {
            chips[metric] = spell_chip(session, metric);
            room -= chip_width(&chips[metric]);
        }
    }
    for (MetricId step = 0; step < count; step++) {
        const MetricId metric = (session->metric + step) % count;
        if (is_in_use(session, metric) || !calltree_knows(session->tree, metric))
            continue;
        chips[metric] = spell_chip(session, metric);
        if (chip_width(&chips[metric]) > room) {
            ARRAY_FREE(&chips[metric]);
            break;
        }
        room -= chip_width(&chips[metric]);
    }
    Canvas cells = canvas_take_right(row, row->width - kept_for_title - room);
    for (MetricId metric = 0; metric < count; metric++) {
        const Canvas before = cells;
        canvas_write(&cells, is_in_use(session, metric) ? STYLE(CHOSEN) : STYLE(BAND),
                     buffer_text(&chips[metric]));
        chrome->metrics[metric] = canvas_part(before, 0, 0, before.width - cells.width, 1);
        ARRAY_FREE(&chips[metric]);
    }
}

static void draw_title(Chrome *chrome, const Session *session, Canvas row)
{
    enum { KEPT_FOR_TITLE = 22 };
    const Profile *profile = session->profile;
    canvas_fill(row, ' ', STYLE(BAND));
    Buffer title = {0};
    summary_title(&title, session);
    draw_metrics(chrome, session, &row, (int)MIN(title.count + 2, (size_t)KEPT_FOR_TITLE));
    canvas_take_left(&row, 1);
    canvas_take_right(&row, 1);
    canvas_write(&row, STYLE(BAND_STRONG), buffer_text(&title));
    ARRAY_FREE(&title);
    Buffer source = {0};
    buffer_append(&source, text_of("  "));
    summary_formats(&source, profile);
    if (profile->files_read > 1)
        buffer_format(&source, ", %u files", profile->files_read);
    if (source.count <= (size_t)row.width)
        canvas_write(&row, STYLE(BAND), buffer_text(&source));
    ARRAY_FREE(&source);
}

static void draw_flag(Canvas *row, Style style, const char *text)
{
    canvas_take_right(row, 1);
    canvas_write_right(row, style, text_of(text));
}

static void draw_flags(const Session *session, const char *activity, Canvas *row)
{
    const Profile *profile = session->profile;
    if (activity)
        draw_flag(row, STYLE(ACCENT), activity);
    if (profile->incomplete)
        draw_flag(row, STYLE(WARNING), " ! incomplete ");
    else if (profile->warnings.count > profile->routine_warnings)
        draw_flag(row, STYLE(GREW), " ! notes");
    /* A call graph's table is the file's own until a filter works from the inferred tree. */
    const bool is_exact = session->view == VIEW_TOP && session->tree->plain &&
                          profile->metrics[session->metric].from_graph;
    if (profile->estimated_tree && !is_exact)
        draw_flag(row, STYLE(GREW), "estimated");
}

/* In the room that the tabs leave, says which labels there are to choose by. */
static void draw_label_keys(const Session *session, Canvas row)
{
    const IdArray *keys = &session->tree->varying_keys;
    Buffer text = {0};
    for (size_t count = keys->count; count; count--) {
        text.count = 0;
        for (size_t i = 0; i < count; i++)
            buffer_format(&text, "%s%s", i ? ", " : " by ",
                          profile_text(session->profile, keys->at[i]).at);
        buffer_append(&text, text_of(count < keys->count ? ", ... " : " "));
        if ((int)unicode_text_width(buffer_text(&text)) + 2 <= row.width) {
            canvas_write_right(&row, STYLE(DIM), buffer_text(&text));
            canvas_write_right(&row, STYLE(STRONG), text_of(action_key_name(ACTION_LABELS).text));
            break;
        }
    }
    ARRAY_FREE(&text);
}

static void draw_tabs(Chrome *chrome, const Session *session, Canvas row)
{
    enum { WIDTH_OF_ALL = 56 };
    const bool is_short = row.width < WIDTH_OF_ALL;
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        const bool is_current = view == session->view;
        const Canvas before = row;
        if (is_current)
            canvas_print(&row, STYLE(ACCENT), "[%d %s]", view + 1, views[view]->name);
        else if (is_short)
            canvas_print(&row, STYLE(DIM), " %d ", view + 1);
        else
            canvas_print(&row, view_is_empty(session, view) ? STYLE(DIM) : STYLE(PLAIN), " %d %s ",
                         view + 1, views[view]->name);
        chrome->tabs[view] = canvas_part(before, 0, 0, before.width - row.width, 1);
    }
    draw_label_keys(session, row);
}

static void draw_query(const Session *session, Canvas *screen)
{
    enum { MOST_ROWS = 3 };
    Buffer query = {0};
    Buffer removed = {0};
    summary_query(&query, session);
    summary_removed(&removed, session);
    Text rest = buffer_text(&query);
    for (int line = 0; rest.length && line < MOST_ROWS; line++) {
        Canvas row = canvas_take_top(screen, 1);
        canvas_take_left(&row, 1);
        canvas_take_right(&row, 1);
        if (!line && canvas_write_right(&row, STYLE(STRONG), buffer_text(&removed)))
            canvas_take_right(&row, 2);
        canvas_write(&row, STYLE(GREW),
                     line + 1 < MOST_ROWS ? take_wrapped(&rest, row.width) : rest);
    }
    ARRAY_FREE(&query);
    ARRAY_FREE(&removed);
}

void chrome_draw_top(Chrome *chrome, Session *session, const char *activity, Canvas *screen)
{
    enum { ROWS_FOR_TITLE = 3, ROWS_FOR_TABS = 6 };
    *chrome = (Chrome){0};
    if (screen->height >= ROWS_FOR_TITLE)
        draw_title(chrome, session, canvas_take_top(screen, 1));
    if (screen->height >= ROWS_FOR_TABS) {
        Canvas row = canvas_take_top(screen, 1);
        draw_flags(session, activity, &row);
        draw_tabs(chrome, session, row);
        draw_query(session, screen);
    }
}

void chrome_draw_message(Canvas screen, Text message)
{
    enum { MOST_ROWS = 3 };
    int rows = 1;
    for (Text rest = message; rows < MIN(MOST_ROWS, screen.height / 4); rows++) {
        take_wrapped(&rest, screen.width - 1);
        if (!rest.length)
            break;
    }
    Canvas band = canvas_take_bottom(&screen, rows);
    canvas_fill(band, ' ', STYLE(BAND));
    canvas_take_left(&band, 1);
    while (band.height) {
        Canvas row = canvas_take_top(&band, 1);
        canvas_write(&row, STYLE(BAND_STRONG),
                     band.height ? take_wrapped(&message, row.width) : message);
    }
}

static int hint_width(const Hint *hint)
{
    enum { BLANKS = 3 };
    return (int)(strlen(action_key_name(hint->action).text) + strlen(hint->label)) + BLANKS;
}

static void draw_hints(Canvas *row, const Hint *hints, int kept)
{
    for (const Hint *hint = hints; hint && hint->action && hint_width(hint) <= row->width - kept;
         hint++) {
        canvas_take_left(row, 1);
        canvas_write(row, STYLE(BAND_STRONG), text_of(action_key_name(hint->action).text));
        canvas_take_left(row, 1);
        canvas_write(row, STYLE(BAND), text_of(hint->label));
        canvas_take_left(row, 1);
    }
}

void chrome_draw_hints(Canvas row, const Hint *first, const Hint *then, const Hint *last)
{
    int kept = 0;
    for (const Hint *hint = last; hint && hint->action; hint++)
        kept += hint_width(hint);
    canvas_fill(row, ' ', STYLE(BAND));
    draw_hints(&row, first, kept);
    draw_hints(&row, then, kept);
    row = canvas_take_right(&row, kept);
    draw_hints(&row, last, 0);
}
