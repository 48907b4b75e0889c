/* Folded stacks. A comparison has two counts on each line, before and after, as in difffolded. */
#include "report/report.h"

#include "base/unicode.h"
#include "model/namesakes.h"
#include "model/package.h"
#include "model/tree/change.h"
#include "report/stack_list.h"
#include "report/units.h"

/* Many functions are called `(anonymous)` or `<module>`, if not in this run then in another. */
static bool has_common_name(const Symbols *symbols, FunctionId id)
{
    return symbols->functions.at[id].anonymous || (text_starts(function_name(symbols, id), "<") &&
                                                   text_ends(function_file(symbols, id), ".py"));
}

/* A row for a line, and a function that only its place tells from another, are spelled as the
 * importer reads them: as py-spy does, or for JavaScript as V8 does. A column, even 0, marks a line
 * as the place of a definition. */
static void append_frame(Buffer *into, const Namesakes *namesakes, FunctionId id)
{
    const Function *function = &namesakes->symbols->functions.at[id];
    const Text name = function_name(namesakes->symbols, id);
    const Text file = function_file(namesakes->symbols, id);
    Distinction distinction = namesakes->distinctions[id];
    if (has_common_name(namesakes->symbols, id))
        distinction = MAX(distinction, function->anonymous ? DISTINCT_BY_LINE : DISTINCT_BY_FILE);
    const bool needs_place =
        function->is_line ? function->line != 0 : distinction != DISTINCT_BY_NAME && file.length;
    const bool needs_definition =
        needs_place && !function->is_line && function->line && distinction >= DISTINCT_BY_LINE;
    if (needs_place && function->column && !function->is_line && path_is_javascript(file))
        buffer_format(into, "JS:%s %s:%u:%u", function->anonymous ? "" : name.at, file.at,
                      function->line, function->column);
    else if (needs_definition)
        buffer_format(into, "%s (%s:%u:%u)", name.at, file.at, function->line, function->column);
    else if (needs_place && distinction == DISTINCT_BY_FILE && text_ends(file, ".py"))
        buffer_format(into, "%s (%s)", name.at, file.at);
    else if (needs_place && function->line)
        buffer_format(into, "%s (%s:%u)", name.at, file.at, function->line);
    else
        buffer_append(into, name);
}

/* The format has no escapes, so a semicolon in a name becomes a colon, as in stackcollapse. */
static void spell_name(Buffer *into, const void *namesakes, FunctionId function, uint32_t number)
{
    (void)number;
    const size_t start = into->count;
    Buffer frame = {0};
    append_frame(&frame, namesakes, function);
    unicode_append_printable(into, buffer_text(&frame));
    ARRAY_FREE(&frame);
    for (size_t i = start; i < into->count; i++) {
        if (into->at[i] == ';')
            into->at[i] = ':';
    }
    ARRAY_PUSH(into, ';');
}

void write_folded(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    const Profile *profile = tree->profile;
    Namesakes *namesakes = namesakes_new(tree->symbols);
    StackWriter writer = {.tree = tree,
                          .context = namesakes,
                          .spell_frame = spell_name,
                          .leaf_first = tree->inverted};
    for (NodeId node = 1; node < tree->nodes.count && !ferror(out); node++) {
        const Change self = self_change(tree, node, metric);
        if (self.before == 0 && self.after == 0)
            continue;
        const Text stack = stack_writer_text(&writer, node);
        fwrite(stack.at, 1, stack.length - 1, out);
        if (profile->has_base)
            fprintf(out, " %s", exact_value(self.before).text);
        fprintf(out, " %s\n", exact_value(self.after).text);
    }
    stack_writer_free(&writer);
    namesakes_free(namesakes);
}
