#include "parsers/formats/javascript/v8_cpu.h"

#include "parsers/shapes/ticks.h"

#include <math.h>

static void read_key(Import *import, V8Cpu *cpu, Text key)
{
    Cursor *json = &import->json;
    if (text_is(key, "nodes")) {
        CURSOR_EACH_ITEM (json)
            v8_nodes_read(import, &cpu->nodes);
    } else if (text_is(key, "head")) {
        cpu->is_old_layout = true;
        v8_nodes_read(import, &cpu->nodes);
    } else if (text_is(key, "samples")) {
        cursor_numbers(json, &cpu->samples);
    } else if (text_is(key, "timeDeltas")) {
        cursor_numbers(json, &cpu->deltas);
    } else if (text_is(key, "timestamps")) {
        cursor_numbers(json, &cpu->timestamps);
    } else if (text_is(key, "startTime")) {
        cpu->start = cursor_quoted_number(json);
    } else if (text_is(key, "endTime")) {
        cpu->end = cursor_quoted_number(json);
    } else {
        cursor_skip(json);
    }
}

/* A trace wraps part of the keys in `cpuProfile`, and the inspector's reply all in `profile`. */
void v8_cpu_read(Import *import, V8Cpu *cpu)
{
    Cursor *json = &import->json;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "cpuProfile") || text_is(key, "profile")) {
            CURSOR_EACH_KEY (json, inner_key)
                read_key(import, cpu, inner_key);
        } else {
            read_key(import, cpu, key);
        }
    }
}

/* What precedes the first sample is the profiler starting up. A delta can be negative. */
static Ticks list_ticks(Import *import, const V8Cpu *cpu, double origin)
{
    const size_t timed = cpu->deltas.count ? cpu->deltas.count : cpu->timestamps.count;
    if (timed < cpu->samples.count && cursor_ok(&import->json))
        input_refuse(import->input, "it has %zu samples, but times for only %zu",
                     cpu->samples.count, timed);
    Ticks ticks = {0};
    double time = cpu->start - origin;
    for (size_t i = 0; i < MIN(timed, cpu->samples.count); i++) {
        time = cpu->deltas.count ? time + cpu->deltas.at[i] : cpu->timestamps.at[i] - origin;
        ticks_add(&ticks, ticks_nanoseconds(time),
                  v8_nodes_find(&cpu->nodes, number_to_int64(cpu->samples.at[i])));
    }
    return ticks;
}

/* Lines have only ticks, so each takes its share of what its node's samples came to. */
static void add_line_costs(Import *import, const V8Nodes *nodes, MetricId metric,
                           const double *cost_of_row)
{
    ARRAY_EACH (entry, &nodes->lines) {
        const FunctionId function = nodes->links.rows.at[entry->row].function;
        const double hits = nodes->self.at[entry->row];
        if (function >= NO_FRAME || !(entry->ticks <= hits && hits > 0))
            continue;
        const Place place = {function, import_known_function(import, function).file, entry->line,
                             ROOT};
        import_line_cost(import, place, metric, cost_of_row[entry->row] * entry->ticks / hits);
    }
}

static void add_timed_samples(Import *import, V8Cpu *cpu)
{
    const double origin = ticks_origin(cpu->start);
    const bool has_end = cursor_ok(&import->json) && cpu->end != 0;
    Ticks ticks = list_ticks(import, cpu, origin);
    ticks_import(import, &ticks, &cpu->nodes.links,
                 has_end ? ticks_nanoseconds(cpu->end - origin) : -INFINITY);

    const size_t rows = cpu->nodes.self.count;
    double *time_of_row = NEW(double, rows);
    double *samples_of_row = NEW(double, rows);
    ARRAY_EACH (tick, &ticks) {
        if (tick->row < rows) {
            time_of_row[tick->row] += tick->duration;
            samples_of_row[tick->row]++;
        }
    }
    add_line_costs(import, &cpu->nodes, import_metric(import, text_of("time"), UNIT_NANOSECONDS),
                   time_of_row);
    add_line_costs(import, &cpu->nodes, import_sample_count(import), samples_of_row);
    free(time_of_row);
    free(samples_of_row);
    ARRAY_FREE(&ticks);
}

static double sum_of(const Numbers *numbers)
{
    double sum = 0;
    ARRAY_EACH (number, numbers)
        sum += *number;
    return sum;
}

/* Without times, the samples share the length of the run evenly. */
static void add_untimed_samples(Import *import, V8Cpu *cpu)
{
    V8Nodes *nodes = &cpu->nodes;
    if (sum_of(&nodes->self) == 0) {
        ARRAY_EACH (id, &cpu->samples) {
            const uint32_t row = v8_nodes_find(nodes, number_to_int64(*id));
            if (links_stack(import, &nodes->links, row) != NONE)
                nodes->self.at[row]++;
        }
    }
    const double length = (cpu->end - cpu->start) * NANOSECONDS_PER_MICROSECOND;
    if (length > 0 && cursor_ok(&import->json))
        v8_nodes_add_self(import, nodes, import_metric(import, text_of("time"), UNIT_NANOSECONDS),
                          length / sum_of(&nodes->self));
    const MetricId samples = import_sample_count(import);
    v8_nodes_add_self(import, nodes, samples, 1);
    add_line_costs(import, nodes, samples, nodes->self.at);
}

void v8_cpu_import(Import *import, V8Cpu *cpu)
{
    if (cpu->is_old_layout) {
        cpu->start *= NANOSECONDS_PER_SECOND / NANOSECONDS_PER_MICROSECOND;
        cpu->end *= NANOSECONDS_PER_SECOND / NANOSECONDS_PER_MICROSECOND;
    }
    v8_nodes_link(import, &cpu->nodes);
    if (cpu->samples.count && (cpu->deltas.count || cpu->timestamps.count))
        add_timed_samples(import, cpu);
    else
        add_untimed_samples(import, cpu);
}

void v8_cpu_free(V8Cpu *cpu)
{
    v8_nodes_free(&cpu->nodes);
    ARRAY_FREE(&cpu->samples);
    ARRAY_FREE(&cpu->deltas);
    ARRAY_FREE(&cpu->timestamps);
}
