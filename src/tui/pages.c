#include "tui/pages.h"

#include "model/query/own_code.h"
#include "report/units.h"
#include "tui/widgets/details.h"

static void list_main_keys(Pager *pager)
{
    static const Hint keys[] = {
        {ACTION_TOP, "List the heaviest functions; 1 returns to the flame graph"},
        {ACTION_OPEN, "Zoom into a frame, or see who calls a listed function"},
        {ACTION_BACK, "Go back"},
        {ACTION_NEXT_PANE, "Move between the flame graph and its heaviest functions"},
        {ACTION_SEARCH, "Search; n goes to the next match"},
        {ACTION_OWN_CODE, "Show only your own code, with what it spends in libraries"},
        {ACTION_SOURCE, "Show the source, with the cost of each line"},
        {ACTION_NEXT_METRIC, "Switch the metric, such as from time to allocation"},
        {ACTION_LABELS, "Choose threads or labels"},
        {ACTION_FOCUS, "Keep only the stacks that pass through this function"},
        {ACTION_UNDO, "Undo the latest filter"},
        {ACTION_QUIT, "Quit"},
    };
    pager_heading(pager, "Start with these, and move with the arrow keys");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        pager_line(pager, action_key_name(keys[i].action).text, text_of(keys[i].label));
    pager->lead_lines = pager->lines.count;
}

void page_help(Pager *pager)
{
    enum { COLUMN_WIDTH = 39, KEYS_WIDTH = 7 };
    Buffer keys = {0};
    pager->column_width = COLUMN_WIDTH;
    list_main_keys(pager);
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        if (bindings[action].heading)
            pager_heading(pager, bindings[action].heading);
        keys.count = 0;
        action_describe_keys(action, KEYS_WIDTH, &keys);
        pager_line(pager, buffer_string(&keys), text_of(bindings[action].help));
    }
    pager_heading(pager, "Mouse");
    pager_line(pager, "Click", text_of("Select; again, as Enter"));
    pager_line(pager, "R-click", text_of("Go back"));
    pager_line(pager, "Wheel", text_of("Scroll"));
    ARRAY_FREE(&keys);
}

static void list_figures(Pager *pager, const Session *session, const char *heading,
                         FunctionId function, const Cost *costs, bool with_self)
{
    Buffer figures = {0};
    pager_heading(pager, heading);
    for (MetricId metric = 0; metric < session->profile->metric_count; metric++) {
        if (!calltree_knows(session->tree, metric))
            continue;
        figures.count = 0;
        details_append_figures(&figures, session, function, costs, metric, with_self);
        const bool counts_own = session_counts_own(session, metric);
        const double value = counts_own ? costs[metric].self : costs[metric].total;
        const Unit unit = session_unit(session, metric);
        if (strcmp(exact_value(value).text, human_value(value, unit).text) != 0)
            buffer_format(&figures, "  (%s %s)", exact_value(value).text,
                          unit == UNIT_COUNT ? "exactly" : unit_name(unit));
        pager_line(pager, metric_name(session->profile, metric).at, buffer_text(&figures));
    }
    ARRAY_FREE(&figures);
}

void page_details(Pager *pager, Session *session, const Selection *selection)
{
    const Symbols *symbols = session->symbols;
    const FunctionId function = selection->function;
    Buffer location = {0};
    details_append_location(&location, session, function);
    pager_heading(pager, "Function");
    pager_line(pager, "name", function_name(symbols, function));
    if (location.count)
        pager_line(pager, "location", buffer_text(&location));
    ARRAY_FREE(&location);

    const Cost *everywhere = table_costs(session_table(session), function);
    if (memcmp(everywhere, selection->costs, session->tree->column_count * sizeof(Cost)) != 0)
        list_figures(pager, session, "This frame", selection->function, selection->costs,
                     !selection->is_caller);
    list_figures(pager, session, "All its calls", selection->function, everywhere, true);
    if (selection->stack.count > 1) {
        pager_heading(pager, "Stack, innermost first");
        for (size_t depth = selection->stack.count; depth--;)
            pager_line(pager, exact_value((double)depth + 1).text,
                       function_name(symbols, selection->stack.at[depth]));
    }
}

static void list_text(Pager *pager, const char *label, const Profile *profile, StringId text)
{
    if (text != EMPTY_STRING)
        pager_line(pager, label, profile_text(profile, text));
}

static void list_recording(Pager *pager, const Profile *profile, const Recording *recording)
{
    Buffer text = {0};
    buffer_format(&text, "%s%s (%s)", recording->is_base ? "The base: " : "",
                  profile_text(profile, recording->file).at, recording->format);
    pager_heading(pager, buffer_string(&text));
    list_text(pager, "command", profile, recording->command);
    list_text(pager, "host", profile, recording->host);
    list_text(pager, "profiler", profile, recording->profiler);
    if (recording->date > 0)
        pager_line(pager, "date", text_of(human_date(recording->date).text));
    if (recording->duration > 0)
        pager_line(pager, "duration",
                   text_of(human_value(recording->duration, UNIT_NANOSECONDS).text));
    if (recording->interval > 0) {
        const double nanoseconds_per_second = 1e9;
        text.count = 0;
        buffer_format(&text, "every %s (%.4g Hz)",
                      human_value(recording->interval, UNIT_NANOSECONDS).text,
                      nanoseconds_per_second / recording->interval);
        pager_line(pager, "sampled", buffer_text(&text));
    }
    if (recording->lost_samples > 0)
        pager_line(pager, "lost samples", text_of(exact_value(recording->lost_samples).text));
    list_text(pager, "not read", profile, recording->unread_events);
    ARRAY_FREE(&text);
}

static void list_own_code(Pager *pager, const Profile *profile)
{
    enum { MOST_NAMED = 200 };
    bool *is_own = own_code_find(profile);
    Buffer text = {0};
    own_code_describe(&text, profile->symbols, is_own, MOST_NAMED);
    pager_heading(pager, "Taken as your own code");
    pager_line(pager, "in", buffer_text(&text));
    ARRAY_FREE(&text);
    free(is_own);
}

void page_messages(Pager *pager, const Session *session)
{
    const Profile *profile = session->profile;
    pager_heading(pager, "About this profile");
    ARRAY_EACH (warning, &profile->warnings)
        pager_line(pager, "-", text_of(*warning));
    if (profile->estimated_tree)
        pager_line(pager, "-",
                   text_of("The file does not record its stacks, so their nesting is an estimate. "
                           "Self values are the file's own."));
    if (pager->lines.count == 1)
        pager_line(pager, "-", text_of("It was read without any warning."));
    if (session->query->own_code)
        list_own_code(pager, profile);
    ARRAY_EACH (recording, &profile->recordings)
        list_recording(pager, profile, recording);
}
