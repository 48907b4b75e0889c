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
    } else if (text_is(key, "lines")) {
        cursor_numbers(json, &cpu->lines);
    } else if (text_is(key, "source")) {
        const Text source = cursor_label(json);
        cpu->source = text_is(source, "Internal")    ? V8_SOURCE_INTERNAL
                      : text_is(source, "Inspector") ? V8_SOURCE_INSPECTOR
                                                     : V8_SOURCE_OTHER;
    } else if (text_is(key, "startTime")) {
        cpu->start = cursor_quoted_number(json);
    } else if (text_is(key, "endTime")) {
        cpu->end = cursor_quoted_number(json);
    } else {
        cursor_skip(json);
    }
}

void v8_cpu_read(Import *import, V8Cpu *cpu)
{
    /* A chunk leaves its lines out when it knows none. */
    ARRAY_EXTEND(&cpu->lines, cpu->samples.count, 0);
    Text key;
    for (size_t depth = cursor_object(&import->json); v8_profile_key(&import->json, &depth, &key);)
        read_key(import, cpu, key);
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

/* Its line is 0 when there is no such place. */
static Place place_of_line(Import *import, V8Nodes *nodes, uint32_t row, uint32_t line)
{
    if (!line || row >= nodes->frames.count || nodes->frames.at[row] == NONE)
        return (Place){0};
    const StackId stack = links_stack(import, &nodes->links, row);
    if (stack == NONE)
        return (Place){0};
    const Location at = scripts_location(import, nodes->scripts, nodes->frames.at[row], line, 0);
    const StringId file = at.file ? at.file : import_known_function(import, at.function).file;
    return (Place){at.function, file, at.line, stack};
}

/* A metric, and what the samples of each row came to in it. */
typedef struct {
    MetricId metric;
    double *of_row;
} RowCosts;

/* Lines have only ticks, so each takes its share of what its node's samples came to. */
static void add_line_ticks(Import *import, V8Nodes *nodes, const RowCosts *costs, size_t count)
{
    ARRAY_EACH (entry, &nodes->lines) {
        const double hits = nodes->self.at[entry->row];
        if (!(entry->ticks <= hits && hits > 0))
            continue;
        const Place place = place_of_line(import, nodes, entry->row, entry->line);
        for (size_t i = 0; i < count; i++)
            import_line_cost(import, place, costs[i].metric,
                             costs[i].of_row[entry->row] * entry->ticks / hits);
    }
}

static void add_lines(Import *import, V8Cpu *cpu, const Ticks *ticks)
{
    const size_t rows = cpu->nodes.self.count;
    const RowCosts time = {import_metric(import, text_of("time"), UNIT_NANOSECONDS),
                           NEW(double, rows)};
    const RowCosts samples = {import_sample_count(import), NEW(double, rows)};
    ARRAY_EACH (tick, ticks) {
        if (tick->row < rows) {
            time.of_row[tick->row] += tick->duration;
            samples.of_row[tick->row]++;
        }
        if (tick->order < cpu->lines.count && !cpu->nodes.lines.count) {
            const uint32_t line = number_to_uint32(cpu->lines.at[tick->order]);
            const Place place = place_of_line(import, &cpu->nodes, tick->row, line);
            import_line_cost(import, place, time.metric, tick->duration);
            import_line_cost(import, place, samples.metric, 1);
        }
    }
    const RowCosts costs[] = {time, samples};
    add_line_ticks(import, &cpu->nodes, costs, COUNT_OF(costs));
    free(time.of_row);
    free(samples.of_row);
}

static void add_timed_samples(Import *import, V8Cpu *cpu)
{
    const double origin = ticks_origin(cpu->start);
    const bool has_end = cursor_ok(&import->json) && cpu->end != 0;
    Ticks ticks = list_ticks(import, cpu, origin);
    ticks_import(import, &ticks, &cpu->nodes.links,
                 has_end ? ticks_nanoseconds(cpu->end - origin) : -INFINITY);
    add_lines(import, cpu, &ticks);
    ARRAY_FREE(&ticks);
}

static double sum_of(const Numbers *numbers)
{
    double sum = 0;
    ARRAY_EACH (number, numbers)
        sum += *number;
    return sum;
}

double v8_cpu_length(const V8Cpu *cpu)
{
    return sum_of(&cpu->deltas);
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
    add_line_ticks(import, nodes, &(RowCosts){samples, nodes->self.at}, 1);
}

void v8_cpu_import(Import *import, V8Cpu *cpu)
{
    if (cpu->is_old_layout) {
        cpu->start *= NANOSECONDS_PER_SECOND / NANOSECONDS_PER_MICROSECOND;
        cpu->end *= NANOSECONDS_PER_SECOND / NANOSECONDS_PER_MICROSECOND;
    }
    const double length = cpu->end > cpu->start ? cpu->end - cpu->start : v8_cpu_length(cpu);
    import->recording.duration =
        fmax(import->recording.duration, length * NANOSECONDS_PER_MICROSECOND);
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
    ARRAY_FREE(&cpu->lines);
}
