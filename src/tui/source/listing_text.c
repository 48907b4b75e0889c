#include "tui/source/listing_text.h"

#include "base/unicode.h"
#include "tui/widgets/change.h"

#include <inttypes.h>

enum { VALUE_WIDTH = 9, SHARE_WIDTH = 7, CHANGE_WIDTH = 10 };

static void add_figure(Figures *figures, const char *heading, FigureKind kind, MetricId metric)
{
    const int width = kind == FIGURE_SHARE    ? SHARE_WIDTH
                      : kind == FIGURE_CHANGE ? CHANGE_WIDTH
                                              : VALUE_WIDTH;
    figures->at[figures->count++] =
        (Figure){heading, kind, metric, MAX(width, (int)strlen(heading) + 1)};
}

Figures listing_figures(const Listing *listing, const Session *session)
{
    Figures figures = {0};
    if (!listing->costs.totals.rows)
        return figures;
    add_figure(&figures, "self", FIGURE_SELF, session->metric);
    if (session->profile->has_base) {
        add_figure(&figures, "before", FIGURE_BEFORE, session->metric);
        add_figure(&figures, "after", FIGURE_TOTAL, session->metric);
        add_figure(&figures, "change", FIGURE_CHANGE, session->metric);
    } else {
        add_figure(&figures, "total", FIGURE_TOTAL, session->metric);
        add_figure(&figures, "", FIGURE_SHARE, session->metric);
    }
    if (session->shows_other) {
        add_figure(&figures, metric_name(session->profile, session->other).at, FIGURE_TOTAL,
                   session->other);
        add_figure(&figures, "", FIGURE_SHARE, session->other);
    }
    return figures;
}

Human listing_figure(const Listing *listing, const Session *session, size_t row, Figure figure)
{
    if (listing_weight(listing, session->profile, row, figure.metric) == 0)
        return (Human){""};
    Cost costs[COLUMN_LIMIT];
    for (MetricId column = 0; column < session->tree->column_count; column++)
        costs[column] = row_cost(&listing->costs, listing->rows.at[row].costs, column);
    const Cost cost = costs[figure.metric];
    const Unit unit = session_unit(session, figure.metric);
    switch (figure.kind) {
    case FIGURE_SELF:
        return cost.self > 0 ? human_value(cost.self, unit) : (Human){""};
    case FIGURE_TOTAL:
        return human_value(cost.total, unit);
    case FIGURE_SHARE:
        return human_share(share_of(cost.total, session_total(session, figure.metric)));
    case FIGURE_BEFORE:
        return human_value(costs[profile_base_column(session->profile, figure.metric)].total, unit);
    case FIGURE_CHANGE:
        break;
    }
    const Comparand change = change_figure(session, listing->function, costs, figure.metric, true);
    return change_is_noise(session, change)
               ? change_size(session, change)
               : change_text(session, change_of(session, costs, figure.metric, true),
                             figure.metric);
}

void listing_append_number(Buffer *into, const Listing *listing, size_t index)
{
    enum { LINE_DIGITS = 4 };
    const ListingRow *row = &listing->rows.at[index];
    if (row->kind == LISTING_INSTRUCTION)
        buffer_format(into, " %*" PRIx64 " ", listing->address_digits, row->address);
    else if (row->kind == LISTING_LINE && listing->address_digits)
        buffer_format(into, " %*s ", listing->address_digits, "");
    else if (row->kind == LISTING_LINE)
        buffer_format(into, " %*u ", LINE_DIGITS, row->line);
}

void listing_append_text(Buffer *into, const Listing *listing, const Session *session, size_t index)
{
    enum { TAB_STOP = 4, LONGEST = 2000 };
    const ListingRow *row = &listing->rows.at[index];
    const size_t start = into->count;
    for (Text rest = text_first(row->text, LONGEST); rest.length;) {
        buffer_append(into, text_take_until(&rest, '\t'));
        if (rest.length)
            buffer_format(into, "%*s", (int)(TAB_STOP - (into->count - start) % TAB_STOP), "");
    }
    const FunctionId callee = row->text.length || row->costs == NONE
                                  ? NONE
                                  : row_costs_callee(&listing->costs, row->costs, session->metric);
    if (callee != NONE)
        buffer_format(into, "calls %s", function_name(session->symbols, callee).at);
}

static void print_line(Buffer *line, FILE *out)
{
    Buffer safe = {0};
    unicode_append_printable(&safe, text_trim_end(buffer_text(line)));
    fprintf(out, "%s\n", buffer_string(&safe));
    ARRAY_FREE(&safe);
    line->count = 0;
}

/* By row: true for those of the function, as far as its costs show where it ends. */
static bool *choose_rows(const Listing *listing)
{
    enum { CONTEXT = 2, WITHOUT_COSTS = 20, LONGEST_GAP = 40 };
    const size_t count = listing->rows.count;
    bool *is_chosen = NEW(bool, count + WITHOUT_COSTS);
    size_t end = listing->start;
    if (!listing->costs.totals.rows)
        memset(is_chosen + end, true, WITHOUT_COSTS);
    for (size_t row = 0; row < count; row++) {
        const ListingRow *each = &listing->rows.at[row];
        is_chosen[row] |= each->kind != LISTING_LINE || listing->address_digits;
        if (each->costs == NONE)
            continue;
        const size_t context = row - MIN(row, CONTEXT);
        const size_t first = row >= end && row - end <= LONGEST_GAP ? MIN(end, context) : context;
        end = row + CONTEXT + 1;
        memset(is_chosen + first, true, end - first);
    }
    return is_chosen;
}

void listing_print(const Listing *listing, const Session *session, FILE *out)
{
    const Figures figures = listing_figures(listing, session);
    Buffer line = {0};
    if (listing->caveat) {
        buffer_set(&line, text_of(listing->caveat));
        print_line(&line, out);
    }
    for (size_t i = 0; i < figures.count; i++)
        buffer_format(&line, "%*s", figures.at[i].width, figures.at[i].heading);
    buffer_format(&line, "  %s%s", listing->caption, listing->is_scaled ? " (estimated)" : "");
    print_line(&line, out);
    bool *is_chosen = choose_rows(listing);
    const size_t limit = session->print.limit ? session->print.limit : SIZE_MAX;
    for (size_t row = 0, printed = 0; row < listing->rows.count && printed < limit; row++) {
        if (!is_chosen[row])
            continue;
        if (printed++ && !is_chosen[row - 1])
            fputc('\n', out);
        for (size_t i = 0; i < figures.count; i++)
            buffer_format(&line, "%*s", figures.at[i].width,
                          listing_figure(listing, session, row, figures.at[i]).text);
        ARRAY_PUSH(&line, ' ');
        listing_append_number(&line, listing, row);
        ARRAY_PUSH(&line, ' ');
        listing_append_text(&line, listing, session, row);
        print_line(&line, out);
    }
    free(is_chosen);
    ARRAY_FREE(&line);
}
