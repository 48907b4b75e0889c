/* Folded stacks. A comparison has two counts on each line, before and after, as in difffolded. */
#include "report/report.h"

#include "base/unicode.h"
#include "model/tree/change.h"
#include "report/stack_list.h"
#include "report/units.h"

/* The format has no escapes, so a semicolon in a name becomes a colon, as in stackcollapse.
 * A line is written as py-spy does: `name (file:line)`. */
static void spell_name(Buffer *into, const Symbols *symbols, FunctionId function, uint32_t number)
{
    (void)number;
    const size_t start = into->count;
    unicode_append_printable(into, function_name(symbols, function));
    if (symbols->functions.at[function].is_line && function_line(symbols, function)) {
        buffer_append(into, text_of(" ("));
        unicode_append_printable(into, function_file(symbols, function));
        buffer_format(into, ":%u)", function_line(symbols, function));
    }
    for (size_t i = start; i < into->count; i++) {
        if (into->at[i] == ';')
            into->at[i] = ':';
    }
    ARRAY_PUSH(into, ';');
}

void write_folded(FILE *out, const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    StackWriter writer = {.tree = tree, .spell_frame = spell_name, .leaf_first = tree->inverted};
    for (NodeId node = 1; node < tree->nodes.count && !ferror_unlocked(out); node++) {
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
}
