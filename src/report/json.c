/* The function table as JSON. It can have a million rows, so what they repeat is encoded once. */
#include "report/report.h"

#include "model/package.h"
#include "model/tree/label_table.h"
#include "model/tree/table.h"
#include "report/json_heap.h"
#include "report/json_writer.h"

#include <math.h>

typedef struct {
    FILE *out;
    const CallTree *tree;
    Buffer keys[METRIC_LIMIT]; /* What comes before each metric's value in a set of values. */
    ARRAY(Buffer) strings;     /* Modules and files, by StringId. */
    Buffer row;
    Noise noise;
} Document;

static void encode_keys(Document *document)
{
    const Profile *profile = document->tree->profile;
    for (MetricId metric = 0, written = 0; metric < profile->metric_count; metric++) {
        if (!calltree_knows(document->tree, metric))
            continue;
        Buffer *key = &document->keys[metric];
        json_append(key, written++ ? ", " : "", json_from_text(metric_name(profile, metric)));
        buffer_append(key, text_of(": "));
        buffer_string(key);
    }
}

static void append_values(Document *document, const char *before, const double *values)
{
    buffer_append(&document->row, text_of(before));
    ARRAY_PUSH(&document->row, '{');
    for (MetricId metric = 0; metric < document->tree->profile->metric_count; metric++) {
        if (calltree_knows(document->tree, metric))
            json_append_value(&document->row, document->keys[metric].at, values[metric]);
    }
    ARRAY_PUSH(&document->row, '}');
}

static void append_shared_string(Document *document, const char *before, StringId string)
{
    ARRAY_EXTEND(&document->strings, (size_t)string + 1, 0);
    Buffer *encoded = &document->strings.at[string];
    if (!encoded->count)
        json_append(encoded, "", json_from_text(symbols_text(document->tree->symbols, string)));
    buffer_append(&document->row, text_of(before));
    buffer_append(&document->row, buffer_text(encoded));
}

static void append_module(Document *document, FunctionId id)
{
    const Symbols *symbols = document->tree->symbols;
    const Text package = function_package(symbols, id);
    if (text_equals(package, function_module(symbols, id)))
        append_shared_string(document, ", \"module\": ", symbols->functions.at[id].module);
    else
        json_append(&document->row, ", \"module\": ", json_from_text(package));
}

static void start_row(Document *document, bool is_first, const char *key, Text name)
{
    buffer_set(&document->row, text_of(is_first ? "\n  " : ",\n  "));
    buffer_append(&document->row, text_of("{\""));
    buffer_append(&document->row, text_of(key));
    json_append(&document->row, "\": ", json_from_text(name));
}

static void end_row(Document *document)
{
    ARRAY_PUSH(&document->row, '}');
    fwrite(document->row.at, 1, document->row.count, document->out);
}

static json_t *describe_metrics(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    json_t *metrics = json_array();
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        if (!calltree_knows(tree, metric))
            continue;
        json_t *entry =
            json_pack("{so ss so}", "name", json_from_text(metric_name(profile, metric)), "unit",
                      unit_name(profile->metrics[metric].unit), "total",
                      json_from_value(calltree_total(tree, ROOT, metric)));
        if (profile->has_base)
            json_object_set_new(
                entry, "base_total",
                json_from_value(calltree_total(tree, ROOT, profile_base_column(profile, metric))));
        json_array_append_new(metrics, entry);
    }
    return metrics;
}

static void append_side(Document *document, const char *key, const Matrix *totals, size_t row,
                        MetricId first_column)
{
    double values[METRIC_LIMIT] = {0};
    for (MetricId metric = 0; metric < document->tree->profile->metric_count; metric++)
        values[metric] = matrix_get(totals, row, first_column + metric);
    append_values(document, key, values);
}

static void write_threads(Document *document, const LabelTable *threads)
{
    const Profile *profile = document->tree->profile;
    for (size_t row = 0, written = 0; row < threads->values.count; row++) {
        if (is_only_in_base(profile, &threads->totals, row))
            continue;
        start_row(document, !written++, "name", profile_text(profile, threads->values.at[row]));
        append_side(document, ", \"total\": ", &threads->totals, row, 0);
        end_row(document);
    }
}

static void write_label(Document *document, const LabelTable *table, MetricId metric)
{
    const Profile *profile = document->tree->profile;
    IdArray rows = label_table_order(table, profile, metric);
    json_write(document->out, "{\"key\": ", json_from_text(profile_text(profile, table->key)));
    fputs(", \"values\": [", document->out);
    size_t written = 0;
    ARRAY_EACH (row, &rows) {
        if (table->values.at[*row] == EMPTY_STRING)
            continue;
        start_row(document, !written++, "value", profile_text(profile, table->values.at[*row]));
        append_side(document, ", \"total\": ", &table->totals, *row, 0);
        if (profile->has_base)
            append_side(document, ", \"base_total\": ", &table->totals, *row,
                        profile_base_column(profile, 0));
        end_row(document);
    }
    fputs("]}", document->out);
    ARRAY_FREE(&rows);
}

/* A lone thread is only the file's name, so it is not repeated among the labels. */
static void write_threads_and_labels(Document *document, MetricId metric)
{
    LabelTables tables = label_tables_of_tree(document->tree);
    fputs(",\n \"threads\": [", document->out);
    if (tables.keys.count)
        write_threads(document, &tables.keys.at[0]);
    fputs("],\n \"labels\": [", document->out);
    size_t written = 0;
    ARRAY_EACH (table, &tables.keys) {
        if (table->key == KEY_THREAD && table->values.count == 1)
            continue;
        fputs(written++ ? ",\n " : "\n ", document->out);
        write_label(document, table, metric);
    }
    fputs("]", document->out);
    label_tables_free(&tables);
}

static json_t *optional_text(const Profile *profile, StringId string)
{
    return string != EMPTY_STRING ? json_from_text(profile_text(profile, string)) : NULL;
}

static json_t *optional_value(double value)
{
    return value != 0 ? json_from_value(value) : NULL;
}

static json_t *describe_recordings(const Profile *profile)
{
    json_t *list = json_array();
    ARRAY_EACH (each, &profile->recordings) {
        json_array_append_new(list, json_pack("{so* so* so* so* so* so* so* so* so*}", "base",
                                              each->is_base ? json_true() : NULL, "command",
                                              optional_text(profile, each->command), "host",
                                              optional_text(profile, each->host), "profiler",
                                              optional_text(profile, each->profiler), "date",
                                              optional_value(floor(each->date)), "duration",
                                              optional_value(each->duration), "interval",
                                              optional_value(each->interval), "lost_samples",
                                              optional_value(each->lost_samples), "unread_events",
                                              optional_text(profile, each->unread_events)));
    }
    return list;
}

static void append_costs(Document *document, const char *self_key, const char *total_key,
                         const Cost *costs)
{
    double self[METRIC_LIMIT] = {0};
    double total[METRIC_LIMIT] = {0};
    for (MetricId metric = 0; metric < document->tree->profile->metric_count; metric++) {
        self[metric] = costs[metric].self;
        total[metric] = costs[metric].total;
    }
    append_values(document, self_key, self);
    append_values(document, total_key, total);
}

/* For the metric that orders the functions, and for their totals. */
static void append_noise(Document *document, FunctionId function, const Cost *costs,
                         MetricId metric)
{
    const Profile *profile = document->tree->profile;
    const Comparand total = {.function = function,
                             .metric = metric,
                             .inclusive = true,
                             .values = costs_change(document->tree, costs, metric, true)};
    const Change spread = noise_spread(&document->noise, total);
    if (spread.after > 0)
        json_append_value(&document->row, ", \"spread\": ", spread.after);
    if (spread.before > 0)
        json_append_value(&document->row, ", \"base_spread\": ", spread.before);
    if (profile->has_base && noise_explains(&document->noise, total))
        buffer_append(&document->row, text_of(", \"within_noise\": true"));
}

static void write_functions(Document *document, MetricId metric, size_t limit)
{
    const Profile *profile = document->tree->profile;
    Table *table = table_new(document->tree);
    IdArray rows = table_rows(table);
    table_sort(table, &rows, (Measure){.kind = MEASURE_VALUE, .metric = metric});
    rows.count = limit ? MIN(rows.count, limit) : rows.count;
    for (size_t i = 0; i < rows.count && !ferror(document->out); i++) {
        const FunctionId id = rows.at[i];
        const Function *function = &document->tree->symbols->functions.at[id];
        const Cost *costs = table_costs(table, id);
        start_row(document, i == 0, "name", function_name(document->tree->symbols, id));
        append_module(document, id);
        append_shared_string(document, ", \"file\": ", function->file);
        json_append_value(&document->row, ", \"line\": ", function->line);
        append_costs(document, ", \"self\": ", ", \"total\": ", costs);
        if (profile->has_base)
            append_costs(document,
                         ", \"base_self\": ", ", \"base_total\": ", costs + profile->metric_count);
        append_noise(document, id, costs, metric);
        end_row(document);
    }
    ARRAY_FREE(&rows);
    table_free(table);
}

static json_t *name_of(const CallTree *tree, FunctionId function)
{
    return json_from_text(function_name(tree->symbols, function));
}

static json_t *describe_cause(const CallTree *tree, const Cause *cause, MetricId metric)
{
    IdArray callers = {0};
    calltree_path(tree, tree->nodes.parent[cause->node], &callers);
    json_t *path = json_array();
    ARRAY_EACH (caller, &callers)
        json_array_append_new(path, name_of(tree, *caller));
    ARRAY_FREE(&callers);
    json_t *parts = json_array();
    for (const CausePart *part = cause->parts; part < cause->parts + cause->part_count; part++) {
        const FunctionId function = part->function != NONE ? part->function : cause->function;
        json_array_append_new(parts, json_pack("{so so}", "name", name_of(tree, function), "change",
                                               json_from_value(part->growth)));
    }
    const Place place = cause_place(tree, cause, metric);
    return json_pack("{so so si so so sb so so}", "name", name_of(tree, cause->function), "file",
                     json_from_text(symbols_text(tree->symbols, place.file)), "line",
                     (int)MIN(place.line, (uint32_t)INT32_MAX), "base_total",
                     json_from_value(cause->values.before), "total",
                     json_from_value(cause->values.after), "within_noise", cause->is_noise, "path",
                     path, "grew_in", parts);
}

static json_t *describe_verdict(const CallTree *tree, const Verdict *verdict)
{
    const Change totals = verdict->change.totals;
    const bool has_percent = verdict->has_totals && totals.before > 0;
    json_t *grew = json_array();
    json_t *causes = verdict->causes.count ? json_array() : NULL;
    for (size_t i = 0; i < verdict->causes.count; i++) {
        json_array_append_new(grew, name_of(tree, verdict->causes.at[i].function));
        json_array_append_new(causes,
                              describe_cause(tree, &verdict->causes.at[i], verdict->metric));
    }
    return json_pack(
        "{so so so ss so so* so* so* so*}", "metric",
        json_from_text(metric_name(tree->profile, verdict->metric)), "change_percent",
        has_percent ? json_from_value((totals.after - totals.before) * 100 / totals.before)
                    : json_null(),
        "limit_percent", json_from_value(verdict->limit_percent), "verdict",
        verdict_passes(verdict) ? "pass" : "fail", "grew", grew, "doubt",
        verdict->doubt ? json_from_text(text_of(verdict->doubt)) : NULL, "noise_percent",
        optional_value(has_percent ? margin_fraction(&verdict->change) * 100 : 0), "runs_needed",
        optional_value(verdict->runs_needed), "causes", causes);
}

void write_json(FILE *out, const Report *report)
{
    const CallTree *tree = report->tree;
    const MetricId metric = report->metric;
    const Profile *profile = tree->profile;
    Document document = {.out = out, .tree = tree, .noise.tree = tree};
    encode_keys(&document);
    json_t *warnings = json_array();
    ARRAY_EACH (warning, &profile->warnings)
        json_array_append_new(warnings, json_from_text(text_of(*warning)));

    json_write(out, "{\"format\": ", json_string(profile->format));
    json_write(out, ",\n \"estimated_tree\": ", json_boolean(profile->estimated_tree));
    json_write(out, ",\n \"incomplete\": ", json_boolean(profile->incomplete));
    json_write(out, ",\n \"metrics\": ", describe_metrics(tree));
    if (profile->runs.all.count)
        fprintf(out, ",\n \"runs\": %u", profile_run_count(profile, metric));
    if (profile->runs.all.count && profile->has_base)
        fprintf(out, ", \"base_runs\": %u",
                profile_run_count(profile, profile_base_column(profile, metric)));
    if (report->verdict)
        json_write(out, ",\n \"gate\": ", describe_verdict(tree, report->verdict));
    json_t *heap = json_describe_heap(tree, metric);
    if (heap)
        json_write(out, ",\n \"heap\": ", heap);
    json_write(out, ",\n \"recordings\": ", describe_recordings(profile));
    write_threads_and_labels(&document, metric);
    fputs(",\n \"functions\": [", out);
    write_functions(&document, metric, report->limit);
    json_write(out, "],\n \"warnings\": ", warnings);
    fputs("}\n", out);

    for (MetricId each = 0; each < profile->metric_count; each++)
        ARRAY_FREE(&document.keys[each]);
    ARRAY_EACH (string, &document.strings)
        ARRAY_FREE(string);
    ARRAY_FREE(&document.strings);
    ARRAY_FREE(&document.row);
    noise_free(&document.noise);
}
