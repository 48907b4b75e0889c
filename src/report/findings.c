#include "report/findings.h"

#include "model/name.h"
#include "report/units.h"

void findings_verdict(Buffer *into, const CallTree *tree, const Verdict *verdict)
{
    const Unit unit = tree->profile->metrics[verdict->metric].unit;
    const Change totals = verdict->change.totals;
    const bool is_above = verdict->kind == VERDICT_ABOVE || verdict->kind == VERDICT_NOISE;
    buffer_format(into, "%s%s went from %s to %s (%s), %s the limit of +%g%%%s",
                  has_idle_time(tree, verdict->metric) ? "busy " : "",
                  metric_name(tree->profile, verdict->metric).at,
                  human_value(totals.before, unit).text, human_value(totals.after, unit).text,
                  change_ratio(totals).text, is_above ? "above" : "within", verdict->limit_percent,
                  verdict->kind == VERDICT_NOISE ? " but within noise" : "");
}

void findings_margin(Buffer *into, const Margin *margin)
{
    const Human size = human_share(margin_fraction(margin));
    if (margin_has_runs(margin))
        buffer_format(into, "these are means of %u and %u runs", margin->base_runs, margin->runs);
    if (margin->margin == 0 || margin->totals.before == 0)
        return;
    if (margin_has_runs(margin))
        buffer_format(into, ", whose noise could explain a change of %s", size.text);
    else
        buffer_format(into, "sampling error could explain a change of %s", size.text);
}

void findings_advice(Buffer *into, const Verdict *verdict)
{
    if (!verdict->is_coarse)
        return;
    buffer_format(into, "the runs are too few or too noisy to see a change of %g%%; ",
                  verdict->limit_percent);
    if (verdict->runs_needed)
        buffer_format(into, "about %u runs a side would do", verdict->runs_needed);
    else
        buffer_format(into, "not even thousands would do");
}

static void append_name(Buffer *into, const Symbols *symbols, FunctionId function)
{
    enum { LONGEST_NAME = 48 };
    Buffer scratch = {0};
    buffer_append(into, name_shorten(&scratch, function_name(symbols, function), LONGEST_NAME));
    ARRAY_FREE(&scratch);
    if (symbols->functions.at[function].anonymous && function_file(symbols, function).length) {
        ARRAY_PUSH(into, ' ');
        findings_location(into, symbols, function);
    }
}

void findings_path(Buffer *into, const CallTree *tree, NodeId node)
{
    enum { MOST_CALLERS = 4 };
    IdArray path = {0};
    calltree_path(tree, tree->nodes.parent[node], &path);
    const size_t first = path.count - MIN(path.count, (size_t)MOST_CALLERS);
    buffer_append(into, text_of(first ? "..." : ""));
    for (size_t i = first; i < path.count; i++) {
        buffer_append(into, text_of(i ? " > " : ""));
        append_name(into, tree->symbols, path.at[i]);
    }
    ARRAY_FREE(&path);
}

void findings_location(Buffer *into, const Symbols *symbols, FunctionId function)
{
    const Text file = function_file(symbols, function);
    buffer_append(into, text_base_name(file.length ? file : function_module(symbols, function)));
    if (file.length && function_line(symbols, function))
        buffer_format(into, ":%u", function_line(symbols, function));
}

void findings_place(Buffer *into, const CallTree *tree, const Cause *cause, MetricId metric)
{
    const Place place = cause_place(tree, cause, metric);
    const Text file = text_base_name(symbols_text(tree->symbols, place.file));
    buffer_append(into, file);
    if (file.length && place.line)
        buffer_format(into, ":%u", place.line);
}

void findings_parts(Buffer *into, const CallTree *tree, const Cause *cause, MetricId metric)
{
    if (cause->part_count == 1 && cause->parts[0].function == NONE)
        return;
    for (size_t i = 0; i < cause->part_count; i++) {
        const CausePart *part = &cause->parts[i];
        buffer_append(into, text_of(i ? ", " : ""));
        if (part->function == NONE)
            buffer_append(into, text_of("itself"));
        else
            append_name(into, tree->symbols, part->function);
        buffer_format(into, " %s",
                      human_change(part->growth, tree->profile->metrics[metric].unit).text);
    }
}
