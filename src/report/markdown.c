/* A short report for a pull request: the verdict, the totals and the causes. Whatever comes from a
 * profile goes into a code span, where it cannot become a link, a mention, an image or a tag. */
#include "report/report.h"

#include "base/unicode.h"
#include "model/combine/compare.h"
#include "model/name.h"
#include "model/tree/table.h"
#include "report/findings.h"
#include "report/units.h"

#include <ctype.h>

enum { MOST_METRICS = 4, USUAL_ROWS = 6, LONGEST_NAME = 90 };

typedef struct {
    FILE *out;
    const CallTree *tree;
    const Profile *profile;
    Noise noise;
    Blame blame;
    MetricId metrics[MOST_METRICS]; /* The chosen one first. */
    size_t metric_count;
    Buffer text; /* What the next call of write_code() or write_sentence() writes. */
} Page;

/* In a table, a `|` would end the cell even within a span; elsewhere its escape would show. */
typedef enum { IN_TEXT, IN_TABLE } Context;

static size_t longest_run_of_backticks(Text text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void write_repeated(FILE *out, char c, size_t count)
{
    while (count--)
        fputc(c, out);
}

/* A span is fenced by more backticks than it holds, and loses one blank at each end. */
static void write_code(Page *page, Context context)
{
    Buffer safe = {0};
    unicode_append_printable(&safe, buffer_text(&page->text));
    page->text.count = 0;
    const size_t inner = longest_run_of_backticks(buffer_text(&safe));
    const size_t fence = safe.count ? inner + 1 : 0;
    write_repeated(page->out, '`', fence);
    write_repeated(page->out, ' ', inner > 0);
    for (size_t i = 0; i < safe.count; i++) {
        /* Parsers disagree on whether `\\|` ends a cell, so a blank goes between the two. */
        if (context == IN_TABLE && safe.at[i] == '|')
            fputs(i && safe.at[i - 1] == '\\' ? " \\" : "\\", page->out);
        fputc(safe.at[i], page->out);
    }
    write_repeated(page->out, ' ', inner > 0);
    write_repeated(page->out, '`', fence);
    ARRAY_FREE(&safe);
}

/* Writes nothing when there is no text. */
static void write_code_after(Page *page, const char *before)
{
    fputs(page->text.count ? before : "", page->out);
    write_code(page, IN_TEXT);
}

/* For words that hold nothing of a profile's. */
static void write_sentence(Page *page)
{
    if (page->text.count)
        fprintf(page->out, "%c%s.\n", toupper(page->text.at[0]), buffer_string(&page->text) + 1);
    page->text.count = 0;
}

static void write_name(Page *page, Text name, Context context)
{
    Buffer scratch = {0};
    buffer_set(&page->text, name_shorten(&scratch, name, LONGEST_NAME));
    ARRAY_FREE(&scratch);
    write_code(page, context);
}

static Unit unit_of(const Page *page, MetricId metric)
{
    return page->profile->metrics[metric].unit;
}

static bool is_chosen(const Page *page, MetricId metric)
{
    for (size_t i = 0; i < page->metric_count; i++) {
        if (page->metrics[i] == metric)
            return true;
    }
    return false;
}

/* How much a further metric adds to the report; 0 for nothing. Bytes add most beside time, and time
 * beside bytes. Counts mostly repeat one of the two. */
static int interest_in(const Page *page, MetricId metric)
{
    const Unit unit = unit_of(page, metric);
    if (unit == UNIT_COUNT || is_chosen(page, metric) ||
        profile_base_lacks(page->profile, metric) ||
        measure_node_width(page->tree, ROOT, metric, true) == 0)
        return 0;
    const bool is_other_kind =
        (unit == UNIT_BYTES) != (unit_of(page, page->metrics[0]) == UNIT_BYTES);
    return 1 + 2 * is_other_kind + (page->profile->metrics[metric].kind == METRIC_COST);
}

static void choose_metrics(Page *page, MetricId first)
{
    for (MetricId next = first; next != NONE && page->metric_count < MOST_METRICS;) {
        page->metrics[page->metric_count++] = next;
        next = NONE;
        for (MetricId metric = 0; metric < page->profile->metric_count; metric++) {
            if (interest_in(page, metric) > (next != NONE ? interest_in(page, next) : 0))
                next = metric;
        }
    }
}

/* Functions are listed for the chosen metric, and for the first of another unit. */
static size_t count_detailed_metrics(const Page *page)
{
    return page->metric_count > 1 &&
                   unit_of(page, page->metrics[1]) != unit_of(page, page->metrics[0])
               ? 2
               : 1;
}

static bool has_sums_that_compare(const Page *page, MetricId metric)
{
    char *mismatch = comparison_mismatch(page->profile, metric);
    const bool compares = !mismatch;
    free(mismatch);
    return compares;
}

static void write_change(Page *page, MetricId metric)
{
    const Margin *margin = noise_margin(&page->noise, metric);
    if (!has_sums_that_compare(page, metric)) {
        fputs("does not compare", page->out);
        return;
    }
    fputs(change_ratio(margin->totals).text, page->out);
    if (margin_covers_change(margin))
        fputs(" (within noise)", page->out);
}

static void write_heading(Page *page, const Verdict *verdict)
{
    const MetricId metric = page->metrics[0];
    fputs("### ", page->out);
    if (verdict)
        fputs(verdict_passes(verdict)          ? "Passed: "
              : verdict->kind == VERDICT_ABOVE ? "Failed: "
                                               : "Cannot pass: ",
              page->out);
    if (page->profile->has_base) {
        write_name(page, metric_name(page->profile, metric), IN_TEXT);
        fputc(' ', page->out);
        write_change(page, metric);
    } else {
        fputs("Profile", page->out);
    }
    buffer_set(&page->text, profile_text(page->profile, page->profile->title));
    write_code_after(page, page->profile->has_base ? " in " : " of ");
    if (verdict)
        fprintf(page->out, ", with a limit of +%g%%", verdict->limit_percent);
    fputs("\n\n", page->out);
}

static void write_mean(Page *page, double mean, double spread, MetricId metric)
{
    fprintf(page->out, " | %s", human_value(mean, unit_of(page, metric)).text);
    if (spread > 0)
        fprintf(page->out, " &plusmn;%s", human_share(share_of(spread, mean)).text);
}

static void write_totals(Page *page)
{
    const bool has_base = page->profile->has_base;
    fputs(has_base ? "| Metric | Before | After | Change |\n|---|--:|--:|---|\n"
                   : "| Metric | Total |\n|---|--:|\n",
          page->out);
    for (size_t i = 0; i < page->metric_count; i++) {
        const MetricId metric = page->metrics[i];
        const Margin *margin = noise_margin(&page->noise, metric);
        fputs(has_idle_time(page->tree, metric) ? "| busy " : "| ", page->out);
        write_name(page, metric_name(page->profile, metric), IN_TABLE);
        if (has_base)
            write_mean(page, margin->totals.before, margin->spread.before, metric);
        write_mean(page, margin->totals.after, margin->spread.after, metric);
        if (has_base) {
            fputs(" | ", page->out);
            write_change(page, metric);
        }
        fputs(" |\n", page->out);
    }
}

static void write_cause(Page *page, const Cause *cause, MetricId metric)
{
    const Unit unit = unit_of(page, metric);
    write_name(page, function_name(page->tree->symbols, cause->function), IN_TEXT);
    fprintf(page->out, " **%s** (%s to %s%s)", human_change(cause_growth(cause), unit).text,
            human_value(cause->values.before, unit).text,
            human_value(cause->values.after, unit).text, cause->is_noise ? ", within noise" : "");
    findings_place(&page->text, page->tree, cause, metric);
    write_code_after(page, " at ");
    findings_path(&page->text, page->tree, cause->node);
    write_code_after(page, "\n   - Called from ");
    findings_parts(&page->text, page->tree, cause, metric);
    write_code_after(page, "\n   - Grew in ");
    fputc('\n', page->out);
}

/* Guesses are worth reading only when there is a growth to explain. */
static void write_causes(Page *page, MetricId metric, const Verdict *verdict)
{
    if (!has_sums_that_compare(page, metric))
        return;
    const Margin *margin = noise_margin(&page->noise, metric);
    const bool has_grown =
        margin->totals.after > margin->totals.before && !margin_covers_change(margin);
    const bool has_failed = verdict && verdict->kind == VERDICT_ABOVE && verdict->metric == metric;
    const Causes causes = has_failed  ? verdict->causes
                          : has_grown ? blame_or_guess(&page->blame, metric)
                                      : *blame_causes(&page->blame, metric, false);
    const size_t count = causes.count;
    fputs(count ? "\n**What grew in " : "\nNo function grew beyond noise in ", page->out);
    write_name(page, metric_name(page->profile, metric), IN_TEXT);
    fputs(count ? "**\n\n" : ".\n", page->out);
    for (size_t i = 0; i < count; i++) {
        fprintf(page->out, "%zu. ", i + 1);
        write_cause(page, &causes.at[i], metric);
    }
}

static void write_function(Page *page, const Table *table, FunctionId function, MetricId metric)
{
    const Symbols *symbols = table->tree->symbols;
    const Cost cost = table_costs(table, function)[metric];
    const double whole = calltree_total(table->tree, ROOT, metric);
    fprintf(page->out, "| %s | %s | %s | ", human_value(cost.self, unit_of(page, metric)).text,
            human_share(share_of(cost.self, whole)).text,
            human_share(share_of(cost.total, whole)).text);
    write_name(page, function_name(symbols, function), IN_TABLE);
    fputs(" | ", page->out);
    findings_location(&page->text, symbols, function);
    write_code(page, IN_TABLE);
    fputs(" |\n", page->out);
}

static void write_functions(Page *page, const char *heading, const CallTree *tree, MetricId metric,
                            size_t limit)
{
    Table *table = table_new(tree);
    IdArray rows = table_rows(table);
    table_sort(table, &rows, (Measure){.kind = MEASURE_VALUE, .metric = metric});
    fprintf(page->out, "\n**%s ", heading);
    write_name(page, metric_name(page->profile, metric), IN_TEXT);
    fputs("**\n\n| Self | Share | Total | Function | Where |\n|--:|--:|--:|---|---|\n", page->out);
    for (size_t i = 0;
         i < MIN(rows.count, limit) && table_costs(table, rows.at[i])[metric].self > 0; i++)
        write_function(page, table, rows.at[i], metric);
    ARRAY_FREE(&rows);
    table_free(table);
}

/* The heaviest functions are mostly a library's, so the user's own follow, charged with them. */
static void write_summary(Page *page, size_t limit)
{
    Query query = query_copy(&page->tree->query);
    query.own_code = true;
    Error ignored = {0};
    CallTree *own =
        page->tree->query.own_code ? NULL : calltree_new(page->profile, &query, &ignored);
    const bool differs = own && own->nodes.count != page->tree->nodes.count;
    for (size_t i = 0; i < count_detailed_metrics(page); i++) {
        write_functions(page, "Heaviest in", page->tree, page->metrics[i], limit);
        if (differs)
            write_functions(page, "Own code, with its calls to libraries, in", own,
                            page->metrics[i], limit);
    }
    calltree_free(own);
    error_clear(&ignored);
    query_free(&query);
}

static void write_notes(Page *page, const Verdict *verdict)
{
    const Profile *profile = page->profile;
    const Margin *margin = noise_margin(&page->noise, page->metrics[0]);
    fputc('\n', page->out);
    if (profile->has_base && has_sums_that_compare(page, page->metrics[0]))
        findings_margin(&page->text, margin);
    else if (margin->runs > 1)
        buffer_format(&page->text, "these are means of %u runs", margin->runs);
    write_sentence(page);
    if (verdict)
        findings_advice(&page->text, verdict);
    write_sentence(page);
    if (page->tree->query.filters.count)
        fputs("Filters apply.\n", page->out);
    if (profile->estimated_tree)
        fputs("The profile has no stacks, so paths are estimated.\n", page->out);
    if (profile->incomplete)
        fputs("An input is incomplete.\n", page->out);
    char *mismatch = comparison_mismatch(profile, page->metrics[0]);
    const char *doubt = verdict && verdict->doubt ? verdict->doubt : mismatch;
    buffer_set(&page->text, text_of(doubt ? doubt : ""));
    write_code_after(page, "\nIn doubt: ");
    fputs(doubt ? "\n" : "", page->out);
    free(mismatch);
}

void write_markdown(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    Page page = {.out = out, .tree = tree, .profile = tree->profile, .noise.tree = tree};
    page.blame.noise = &page.noise;
    choose_metrics(&page, report->metric);
    write_heading(&page, report->verdict);
    write_totals(&page);
    for (size_t i = 0; tree->profile->has_base && i < count_detailed_metrics(&page); i++)
        write_causes(&page, page.metrics[i], report->verdict);
    if (!tree->profile->has_base)
        write_summary(&page, report->limit ? report->limit : USUAL_ROWS);
    write_notes(&page, report->verdict);
    blame_free(&page.blame);
    noise_free(&page.noise);
    ARRAY_FREE(&page.text);
}
