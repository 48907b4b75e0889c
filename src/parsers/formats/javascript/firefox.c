/* Firefox Profiler files: Gecko's own, with nested processes; the processed form, which samply and
 * Vernier write too; and the old DevTools wrapper. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/gecko_stacks.h"

/* The samples that a function was on top of. */
typedef struct {
    double all, idle;
} LeafSamples;

typedef struct {
    Import *import;
    GeckoDocument document;
    double interval; /* Milliseconds, if it had to be measured; NaN if the file's own holds. */
    bool has_several_processes;
    ARRAY(LeafSamples) of_function;
    double first_time, last_time;
} Reader;

static Text name_of(const Reader *reader, uint32_t string)
{
    return dict_text(&reader->document.names, string);
}

/* A comparison holds its two threads, and then one more with the first's weights negated. */
static bool is_shown(const Reader *reader, const GeckoScope *scope)
{
    const GeckoTable *samples = &scope->tables[GECKO_SAMPLES];
    return samples->is_usable && samples->columns[GECKO_STACK].count &&
           !text_starts(name_of(reader, scope->name), "Diff between ");
}

static bool has_several_processes(const Reader *reader)
{
    uint32_t pid = NONE;
    ARRAY_EACH (scope, &reader->document.scopes) {
        if (!is_shown(reader, *scope))
            continue;
        if (pid != NONE && pid != (*scope)->pid)
            return true;
        pid = (*scope)->pid;
    }
    return false;
}

static void choose_thread(const Reader *reader, const GeckoScope *scope, size_t serial)
{
    const Text process = name_of(reader, scope->process);
    const Text name = name_of(reader, scope->name);
    Buffer label = {0};
    if (process.length && !text_equals(process, name))
        buffer_format(&label, "%.*s ", TEXT_ARGS(process));
    buffer_format(&label, "%.*s ", TEXT_ARGS(name));
    if (scope->tid)
        buffer_append(&label, name_of(reader, scope->tid));
    else
        buffer_format(&label, "#%zu", serial);
    import_thread(reader->import, text_trim(buffer_text(&label)));
    ARRAY_FREE(&label);
    if (reader->has_several_processes) {
        import_label(reader->import, text_of("process"), name_of(reader, scope->pid));
        import_label(reader->import, text_of("command"), process);
    }
}

static double weight_of(const GeckoTable *samples, size_t row)
{
    const double weight = gecko_cell(samples, GECKO_WEIGHT, row);
    return isnan(weight) ? 1 : weight;
}

static double time_of(const GeckoTable *samples, size_t row, double previous)
{
    const double stamp = gecko_cell(samples, GECKO_TIME, row);
    const double delta = gecko_cell(samples, GECKO_TIME_DELTAS, row);
    return !isnan(stamp) ? stamp : !isnan(delta) ? previous + delta : previous;
}

static int compare_numbers(const void *left, const void *right, void *context)
{
    (void)context;
    return ORDER(*(const double *)left, *(const double *)right);
}

/* The median time from one of a thread's samples to the next; 0 if they have no times. */
static double measure_interval(const Reader *reader)
{
    Numbers gaps = {0};
    ARRAY_EACH (scope, &reader->document.scopes) {
        const GeckoTable *samples = &(*scope)->tables[GECKO_SAMPLES];
        double time = time_of(samples, 0, 0);
        /* Vernier's profiles of retained memory number their rows in place of times. */
        if (!is_shown(reader, *scope) || (reader->document.is_vernier && time == 0))
            continue;
        for (size_t row = 1; row < samples->columns[GECKO_STACK].count; row++) {
            const double next = time_of(samples, row, time);
            const double gap = (next - time) / weight_of(samples, row - 1);
            if (gap > 0 && isfinite(gap))
                ARRAY_PUSH(&gaps, gap);
            time = next;
        }
    }
    ARRAY_SORT(&gaps, compare_numbers, NULL);
    const double median = gaps.count ? gaps.at[(gaps.count - 1) / 2] : 0;
    ARRAY_FREE(&gaps);
    return median;
}

/* In nanoseconds; 0 when unknown. */
static double interval_of(const Reader *reader, const GeckoScope *scope)
{
    while (scope->outer && scope->interval == 0)
        scope = scope->outer;
    /* Vernier and the converters of perf and simpleperf write 1, whatever the rate was. */
    const bool is_placeholder = scope->interval == 1 && !isnan(reader->interval);
    return round((is_placeholder ? reader->interval : scope->interval) *
                 NANOSECONDS_PER_MILLISECOND);
}

/* What a thread's rows are measured in. */
typedef struct {
    MetricId metric, counter;
    double scale;
    bool is_time;
} Scale;

static Scale scale_of(const Reader *reader, const GeckoScope *scope)
{
    Import *import = reader->import;
    const GeckoWeight weight = scope->tables[GECKO_SAMPLES].weight;
    if (weight == GECKO_WEIGHS_BYTES)
        return (Scale){import_metric(import, text_of("alloc"), UNIT_BYTES), NO_COUNTER, 1, false};
    const double interval = interval_of(reader, scope);
    if (weight == GECKO_WEIGHS_SAMPLES && interval == 0)
        return (Scale){import_sample_count(import), NO_COUNTER, 1, false};
    const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    if (weight == GECKO_WEIGHS_MILLISECONDS)
        return (Scale){time, NO_COUNTER, NANOSECONDS_PER_MILLISECOND, true};
    import->recording.interval = interval;
    return (Scale){time, import_sample_count(import), interval, true};
}

/* A row of weight N stands for N samples; samply writes a thread's sleep so. */
static void add_row(Import *import, Links *links, uint32_t stack, const Scale *scale, double time,
                    double weight)
{
    Sample sample = {
        .start = time * NANOSECONDS_PER_MILLISECOND,
        .duration = scale->is_time ? weight * scale->scale : 0,
        .amount = weight * scale->scale,
        .metric = (uint8_t)scale->metric,
        .counter = (uint8_t)(weight == 1 ? scale->counter : NO_COUNTER),
    };
    links_add_sample(import, links, stack, sample);
    if (sample.counter != scale->counter) {
        sample.metric = (uint8_t)scale->counter;
        sample.amount = weight;
        links_add_sample(import, links, stack, sample);
    }
}

/* Each process counts time from its own start. */
static double time_offset(const GeckoScope *scope)
{
    double own = 0, outermost = 0;
    for (; scope; scope = scope->outer) {
        outermost = scope->start != 0 ? scope->start : outermost;
        own = own != 0 ? own : scope->start;
    }
    return own - outermost;
}

/* Producers that do not measure a thread's CPU time may still write a column of zeros. */
static bool measures_cpu(const GeckoTable *samples)
{
    ARRAY_EACH (delta, &samples->columns[GECKO_CPU_DELTA]) {
        if (*delta > 0)
            return true;
    }
    return false;
}

static void count_leaf(Reader *reader, FunctionId function, double weight, bool is_idle)
{
    if (function == NONE)
        return;
    ARRAY_EXTEND(&reader->of_function, (size_t)function + 1, 0);
    reader->of_function.at[function].all += weight;
    reader->of_function.at[function].idle += is_idle ? weight : 0;
}

static uint32_t stack_of(const GeckoTable *samples, size_t row)
{
    const double index = gecko_cell(samples, GECKO_STACK, row);
    return isnan(index) || index == -1 ? NO_STACK_ROW : row_of_number(index);
}

static void expect_samples(const Import *import, const Links *links, const GeckoTable *samples,
                           size_t first)
{
    uint32_t stacks[LINKS_BATCH];
    for (size_t i = 0; i < LINKS_BATCH; i++)
        stacks[i] = stack_of(samples, first + i);
    links_expect(import, links, stacks);
}

static void import_samples(Reader *reader, GeckoScope *scope)
{
    const GeckoTable *samples = &scope->tables[GECKO_SAMPLES];
    GeckoScope *owner = gecko_owner(scope, GECKO_STACKS);
    Links *links = &owner->links;
    const Scale scale = scale_of(reader, scope);
    const double offset = time_offset(scope);
    const bool has_cpu = measures_cpu(samples);
    double time = 0;
    for (size_t row = 0; row < samples->columns[GECKO_STACK].count; row++) {
        if (row % LINKS_BATCH == 0)
            expect_samples(reader->import, links, samples, row);
        time = time_of(samples, row, time);
        const double weight = weight_of(samples, row);
        const uint32_t stack = stack_of(samples, row);
        add_row(reader->import, links, stack, &scale, offset + time, weight);
        if (stack < links->rows.count)
            count_leaf(reader, links->rows.at[stack].function, weight,
                       (stack < owner->is_idle.count && owner->is_idle.at[stack]) ||
                           (has_cpu && gecko_cell(samples, GECKO_CPU_DELTA, row) == 0));
    }
    reader->first_time = fmin(reader->first_time, offset + time_of(samples, 0, 0));
    reader->last_time = fmax(reader->last_time, offset + time);
}

/* The file says which samples are idle, and not which functions. A function that waits also has a
 * few busy samples, taken just after its thread fell asleep. */
static void mark_idle_functions(const Reader *reader)
{
    const double idle_share = 0.9;
    for (FunctionId function = 0; function < reader->of_function.count; function++) {
        const LeafSamples *samples = &reader->of_function.at[function];
        if (share_of(samples->idle, samples->all) >= idle_share)
            import_mark_idle(reader->import, function);
    }
}

static void warn_of_addresses(const Reader *reader)
{
    const double worth_a_warning = 0.1;
    double all = 0, unnamed = 0;
    for (FunctionId function = 0; function < reader->of_function.count; function++) {
        const StringId name = import_known_function(reader->import, function).name;
        all += reader->of_function.at[function].all;
        if (text_starts(import_text(reader->import, name), "0x"))
            unnamed += reader->of_function.at[function].all;
    }
    if (share_of(unnamed, all) >= worth_a_warning)
        import_warn(reader->import,
                    "%.0f%% of the samples show addresses, as the file was saved without symbols "
                    "and the same binaries are not here; open it where it was recorded, or with "
                    "`samply load` there and save it again",
                    100 * unnamed / all);
}

static void describe_recording(const Reader *reader)
{
    /* Some producers count from when the machine started, which is far less than from 1970. */
    const double year_2001 = 1e9;
    Recording *recording = &reader->import->recording;
    const double start =
        reader->document.scopes.at[0]->start * NANOSECONDS_PER_MILLISECOND / NANOSECONDS_PER_SECOND;
    recording->date = start >= year_2001 ? start : 0;
    recording->duration =
        fmax(reader->last_time - reader->first_time, 0) * NANOSECONDS_PER_MILLISECOND;
}

static void read_firefox(Import *import)
{
    Reader reader = {.import = import, .interval = NAN, .first_time = NAN, .last_time = NAN};
    GeckoDocument *document = &reader.document;
    gecko_document_read(import, document);
    gecko_link_stacks(import, document);
    reader.has_several_processes = has_several_processes(&reader);
    if (document->is_vernier || document->is_from_perf)
        reader.interval = measure_interval(&reader);
    for (size_t i = 0; i < document->scopes.count && input_poll(import->input); i++) {
        if (is_shown(&reader, document->scopes.at[i])) {
            choose_thread(&reader, document->scopes.at[i], i);
            import_samples(&reader, document->scopes.at[i]);
            gecko_table_free(&document->scopes.at[i]->tables[GECKO_SAMPLES]);
        }
    }
    mark_idle_functions(&reader);
    warn_of_addresses(&reader);
    describe_recording(&reader);
    ARRAY_FREE(&reader.of_function);
    gecko_document_free(document);
}

const Format firefox_format = {
    .id = "firefox",
    .description = "Firefox Profiler JSON, Gecko or processed; also from samply",
    .json_marks = {"meta.preprocessedProfileVersion", "meta.stackwalk", "profile.meta.stackwalk",
                   "threads.stackTable"},
    .read_json = read_firefox,
};
