/* speedscope's JSON: a sampled profile for each metric and thread. Keys that speedscope ignores
 * keep what its format has no place for, so that the file reads back as the same table. */
#include "report/report.h"

#include "report/json_writer.h"
#include "report/stack_list.h"

typedef struct {
    FILE *out;
    const Profile *profile;
    StackList list;
    StackWriter writer;
    Buffer weights;
    size_t profiles_written;
} Export;

static void spell_number(Buffer *into, const void *context, FunctionId function, uint32_t number)
{
    (void)context;
    (void)function;
    json_append(into, "", json_integer(number));
    ARRAY_PUSH(into, ',');
}

/* Writes an object but for its closing brace, so that members too large to hold can follow. */
static void open_object(FILE *out, const char *before, json_t *object)
{
    Buffer text = {0};
    json_append(&text, before, object);
    fwrite(text.at, 1, text.count - 1, out);
    ARRAY_FREE(&text);
}

static json_t *describe_profile(const Profile *profile, MetricId column, StringId thread,
                                double total)
{
    const MetricId metric = column % profile->metric_count;
    const Unit unit = profile->metrics[metric].unit;
    Buffer name = {0};
    buffer_format(&name, "%s%.*s", column == metric ? "" : "base_",
                  TEXT_ARGS(metric_name(profile, metric)));
    json_t *metric_key = json_from_text(buffer_text(&name));
    buffer_format(&name, ": %.*s", TEXT_ARGS(profile_text(profile, thread)));
    json_t *object =
        json_pack("{ss so so ss so ss si so}", "type", "sampled", "name",
                  json_from_text(buffer_text(&name)), "metric", metric_key, "metricUnit",
                  unit_name(unit), "thread", json_from_text(profile_text(profile, thread)), "unit",
                  unit == UNIT_NANOSECONDS || unit == UNIT_BYTES ? unit_name(unit) : "none",
                  "startValue", 0, "endValue", json_from_value(total));
    ARRAY_FREE(&name);
    return object;
}

/* The stacks from `first` up to `end` are one thread's. */
static void write_profile(Export *export, MetricId column, const ListedStack *first,
                          const ListedStack *end)
{
    FILE *out = export->out;
    double total = 0;
    for (const ListedStack *stack = first; stack < end; stack++)
        total += matrix_get(&export->list.weights, stack->row, column);
    if (total == 0)
        return;
    open_object(out, export->profiles_written++ ? ",\n" : "\n",
                describe_profile(export->profile, column, first->group, total));
    fputs(", \"samples\": [", out);
    export->weights.count = 0;
    for (const ListedStack *stack = first; stack < end && !ferror(out); stack++) {
        const double weight = matrix_get(&export->list.weights, stack->row, column);
        if (weight == 0)
            continue;
        const Text frames = stack_writer_text(&export->writer, stack->node);
        fputs(export->weights.count ? ",\n[" : "\n[", out);
        fwrite(frames.at, 1, frames.length - 1, out);
        fputc(']', out);
        json_append_value(&export->weights, export->weights.count ? "," : "", weight);
    }
    fprintf(out, "],\n\"weights\": [%s]}", buffer_string(&export->weights));
}

static void write_column(Export *export, MetricId column)
{
    const ListedStack *stacks = export->list.stacks.at;
    const size_t count = export->list.stacks.count;
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end == count || stacks[end].group != stacks[first].group) {
            write_profile(export, column, stacks + first, stacks + end);
            first = end;
        }
    }
}

static json_t *describe_frame(const Symbols *symbols, FunctionId id)
{
    const Function *function = &symbols->functions.at[id];
    return json_pack(
        "{so so* so* so* so* so* so* so*}", "name", json_from_text(function_name(symbols, id)),
        "module", function->module ? json_from_text(function_module(symbols, id)) : NULL, "file",
        function->file ? json_from_text(function_file(symbols, id)) : NULL, "line",
        function->line ? json_integer(function->line) : NULL, "col",
        function->column ? json_integer(function->column) : NULL, "placed",
        function->is_placed ? json_true() : NULL, "idle", function->is_idle ? json_true() : NULL,
        "anonymous", function->anonymous ? json_true() : NULL);
}

/* Frames come first, where they identify the file and let a reader stream the rest. */
static void write_frames(Export *export)
{
    ARRAY_EACH (stack, &export->list.stacks)
        stack_writer_text(&export->writer, stack->node);
    fputs(",\n\"shared\": {\"frames\": [", export->out);
    const IdArray *functions = &export->writer.functions;
    for (size_t i = 0; i < functions->count && !ferror(export->out); i++)
        json_write(export->out, i ? ",\n" : "\n",
                   describe_frame(export->writer.tree->symbols, functions->at[i]));
    fputs("]}", export->out);
}

void write_speedscope(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    const Profile *profile = tree->profile;
    Export export = {
        .out = out,
        .profile = profile,
        .list = stack_list_new(tree, LIST_BY_THREAD),
        .writer = {.tree = tree, .spell_frame = spell_number, .leaf_first = tree->inverted},
    };
    const Text title = symbols_text(profile->symbols, profile->title);
    open_object(out, "",
                json_pack("{ss ss so* si}", "$schema",
                          "https://www.speedscope.app/file-format-schema.json", "exporter",
                          "flametop", "name", title.length ? json_from_text(title) : NULL,
                          "activeProfileIndex", 0));
    write_frames(&export);
    fputs(",\n\"profiles\": [", out);
    write_column(&export, metric);
    for (MetricId column = 0; column < tree->column_count; column++) {
        if (column != metric)
            write_column(&export, column);
    }
    fputs("]}\n", out);
    stack_list_free(&export.list);
    stack_writer_free(&export.writer);
    ARRAY_FREE(&export.weights);
}
