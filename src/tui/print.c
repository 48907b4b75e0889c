#include "tui/print.h"

#include "base/unicode.h"
#include "tui/chrome.h"
#include "tui/source/source_pane.h"
#include "tui/summary.h"

static void print_line(Buffer *line, FILE *out)
{
    Buffer safe = {0};
    unicode_append_printable(&safe, buffer_text(line));
    if (safe.count)
        fprintf(out, "%s\n", buffer_string(&safe));
    ARRAY_FREE(&safe);
    line->count = 0;
}

static void print_heading(const Session *session, FILE *out)
{
    const Profile *profile = session->profile;
    Buffer line = {0};
    summary_title(&line, session);
    buffer_append(&line, text_of(" ("));
    summary_formats(&line, profile);
    buffer_format(&line, "%s%s)", profile->estimated_tree ? ", estimated tree" : "",
                  profile->incomplete ? ", incomplete" : "");
    for (MetricId metric = 0, written = 0; metric < profile->metric_count; metric++) {
        if (!calltree_knows(session->tree, metric))
            continue;
        buffer_append(&line, text_of(written++ ? ", " : ": "));
        summary_metric(&line, session, metric);
    }
    print_line(&line, out);
    summary_query(&line, session);
    Buffer removed = {0};
    summary_removed(&removed, session);
    if (removed.count)
        buffer_format(&line, ": %s", buffer_string(&removed));
    print_line(&line, out);
    if (session->view != VIEW_HEAP)
        summary_growth(&line, session);
    print_line(&line, out);
    ARRAY_FREE(&removed);
    ARRAY_FREE(&line);
}

bool print_view(Session *session, void *state, PrintSize size, FILE *out, Error *error)
{
    const View *view = views[session->view];
    session->print = size;
    if (!state && session->settings->code != CODE_NONE) {
        print_heading(session, out);
        source_print(session, out);
        return true;
    }
    void *fresh = state ? NULL : memory_zeroed(1, view->state_size);
    state = state ? state : fresh;
    const bool printed = !view->can_print || view->can_print(state, session, error);
    if (printed) {
        print_heading(session, out);
        view->print(state, session, out);
    }
    if (fresh)
        view->release(fresh);
    free(fresh);
    return printed;
}

void print_grid(const Grid *grid, FILE *out)
{
    Buffer text = {0};
    for (int y = 0; y < grid->height; y++) {
        grid_row_text(grid, y, true, &text);
        ARRAY_PUSH(&text, '\n');
    }
    while (text.count > 1 && text.at[text.count - 2] == '\n')
        text.count--;
    fputs(buffer_string(&text), out);
    ARRAY_FREE(&text);
}

int print_depth(const Session *session)
{
    enum { USUAL_ROWS = 1000, MOST_CELLS = 20000000 };
    const size_t limit = session->print.limit;
    return (int)MIN(limit ? limit : USUAL_ROWS, (size_t)(MOST_CELLS / session->print.width));
}
