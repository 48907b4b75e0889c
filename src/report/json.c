#include "report/report.h"

#include "model/table.h"
#include "report/json_writer.h"

/* The metrics' names, which are the keys of every set of values. */
typedef struct {
    const Profile *profile;
    json_t *names[METRIC_LIMIT];
} Keys;

static void set_value(json_t *values, const Keys *keys, MetricId metric, double value)
{
    const json_t *name = keys->names[metric];
    json_object_setn_new_nocheck(values, json_string_value(name), json_string_length(name),
                                 json_from_value(value));
}

static json_t *describe_metrics(const Keys *keys, const CallTree *tree)
{
    const Profile *profile = tree->profile;
    json_t *metrics = json_array();
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        json_t *entry = json_pack("{sO ss so}", "name", keys->names[metric], "unit",
                                  unit_name(profile->metrics[metric].unit), "total",
                                  json_from_value(calltree_total(tree, ROOT, metric)));
        if (profile->compared)
            json_object_set_new(
                entry, "base_total",
                json_from_value(calltree_total(tree, ROOT, profile_base_column(profile, metric))));
        json_array_append_new(metrics, entry);
    }
    return metrics;
}

static void write_threads(FILE *out, const Keys *keys, const CallTree *tree)
{
    const Profile *profile = tree->profile;
    bool *is_present = NEW(bool, profile->threads.count);
    for (size_t record = 0; record < tree->record_count; record++)
        is_present[profile->records.at[record].thread] |= tree->node_of_record[record] != NONE;
    double *totals[METRIC_LIMIT];
    for (MetricId metric = 0; metric < profile->metric_count; metric++)
        totals[metric] = calltree_thread_totals(tree, metric);

    const char *separator = "\n  ";
    for (ThreadId thread = 0; thread < profile->threads.count; thread++) {
        if (!is_present[thread] || profile->threads.at[thread].in_base)
            continue;
        json_t *values = json_object();
        for (MetricId metric = 0; metric < profile->metric_count; metric++)
            set_value(values, keys, metric, totals[metric][thread]);
        json_write(out, separator,
                   json_pack("{so so}", "name", json_from_text(thread_name(profile, thread)),
                             "total", values));
        separator = ",\n  ";
    }
    for (MetricId metric = 0; metric < profile->metric_count; metric++)
        free(totals[metric]);
    free(is_present);
}

static void set_costs(json_t *entry, const char *self_key, const char *total_key, const Keys *keys,
                      const Cost *costs)
{
    json_t *self = json_object();
    json_t *total = json_object();
    for (MetricId metric = 0; metric < keys->profile->metric_count; metric++) {
        set_value(self, keys, metric, costs[metric].self);
        set_value(total, keys, metric, costs[metric].total);
    }
    json_object_set_new_nocheck(entry, self_key, self);
    json_object_set_new_nocheck(entry, total_key, total);
}

static json_t *describe_function(const Keys *keys, const Table *table, FunctionId function)
{
    const Profile *profile = keys->profile;
    const Symbols *symbols = profile->symbols;
    json_t *entry = json_object();
    json_object_set_new_nocheck(entry, "name", json_from_text(function_name(symbols, function)));
    json_object_set_new_nocheck(entry, "module",
                                json_from_text(function_module(symbols, function)));
    json_object_set_new_nocheck(entry, "file", json_from_text(function_file(symbols, function)));
    json_object_set_new_nocheck(entry, "line", json_integer(function_line(symbols, function)));
    const Cost *costs = table_costs(table, function);
    set_costs(entry, "self", "total", keys, costs);
    if (profile->compared)
        set_costs(entry, "base_self", "base_total", keys, costs + profile->metric_count);
    return entry;
}

static void write_functions(FILE *out, const Keys *keys, const CallTree *tree, MetricId metric)
{
    Table *table = table_new(tree);
    table_sort(table, &table->functions, (Measure){.kind = MEASURE_VALUE, .metric = metric});
    for (size_t i = 0; i < table->functions.count && !ferror(out); i++)
        json_write(out, i ? ",\n  " : "\n  ",
                   describe_function(keys, table, table->functions.at[i]));
    table_free(table);
}

void write_json(FILE *out, const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    Keys keys = {.profile = profile};
    for (MetricId each = 0; each < profile->metric_count; each++)
        keys.names[each] = json_from_text(metric_name(profile, each));
    json_t *warnings = json_array();
    ARRAY_EACH (warning, &profile->warnings)
        json_array_append_new(warnings, json_from_text(text_of(*warning)));

    json_write(out, "{\"format\": ", json_string(profile->format));
    json_write(out, ",\n \"estimated_tree\": ", json_boolean(profile->estimated_tree));
    json_write(out, ",\n \"incomplete\": ", json_boolean(profile->incomplete));
    json_write(out, ",\n \"metrics\": ", describe_metrics(&keys, tree));
    fputs(",\n \"threads\": [", out);
    write_threads(out, &keys, tree);
    fputs("],\n \"functions\": [", out);
    write_functions(out, &keys, tree, metric);
    json_write(out, "],\n \"warnings\": ", warnings);
    fputs("}\n", out);
    for (MetricId each = 0; each < profile->metric_count; each++)
        json_decref(keys.names[each]);
}
