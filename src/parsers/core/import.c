#include "parsers/core/import.h"

#include "parsers/input/bounds.h"
#include "parsers/symbols/demangle.h"

#include <inttypes.h>
#include <time.h>

#define UNNAMED_THREAD "[unnamed thread]"

void import_start(Import *import, Input *input, const char *format, Dict *fingerprints)
{
    *import = (Import){
        .input = input,
        .json = {.input = input},
        .profile = profile_new(),
        .fingerprints = fingerprints,
        .earlier_fingerprints = fingerprints ? dict_count(fingerprints) : 0,
    };
    import_thread(import, text_of(""));
    ARRAY_PUSH(&import->previous.stacks, ROOT);
    import->profile->format = format;
    import->profile->files_read = 1;
}

/* The thread that no importer named is called after the program, or else the file. */
static void name_threads(Import *import)
{
    Profile *profile = import->profile;
    const Text file = text_base_name(text_of(import->input->origin->name));
    const StringId name = profile->title ? profile->title : symbols_string(profile->symbols, file);
    const StringId unnamed = symbols_string(profile->symbols, text_of(UNNAMED_THREAD));
    StringId *threads = NEW(StringId, labels_set_count(&profile->labels));
    for (LabelSetId set = 0; set < labels_set_count(&profile->labels); set++) {
        const StringId thread = labels_value(&profile->labels, set, KEY_THREAD);
        threads[set] = thread == unnamed || thread == EMPTY_STRING ? name : thread;
    }
    labels_replace_values(&profile->labels, KEY_THREAD, threads);
    free(threads);
}

static uint64_t digest_of(const Profile *profile)
{
    const Matrix *weights = &profile->weights.sides[SIDE_NEWER];
    const StackArray *stacks = &profile->stacks.all;
    return pair_key(hash_bytes(weights->cells.at, weights->cells.count * sizeof *weights->cells.at),
                    hash_bytes(stacks->at, stacks->count * sizeof *stacks->at));
}

static void keep_recording(Import *import)
{
    Profile *profile = import->profile;
    Buffer unread = {0};
    for (uint32_t kind = 0; kind < import->unread_counts.count; kind++)
        buffer_format(&unread, "%s%s (%" PRIu64 ")", kind ? ", " : "",
                      dict_text(&import->unread_events, kind).at, import->unread_counts.at[kind]);
    Recording recording = import->recording;
    recording.file = symbols_string(profile->symbols, text_of(import->input->origin->name));
    recording.format = profile->format;
    recording.digest = digest_of(profile);
    recording.unread_events = symbols_string(profile->symbols, buffer_text(&unread));
    ARRAY_PUSH(&profile->recordings, recording);
    ARRAY_FREE(&unread);
}

Profile *import_finish(Import *import)
{
    Profile *profile = import->profile;
    if (profile->has_unweighed_samples)
        memory_trim();
    profile_weigh_samples(profile);
    import_report_losses(import);
    name_threads(import);
    keep_recording(import);
    if (!profile->records.count && !import->saw_repeat)
        input_refuse(import->input, "this %s profile %s", profile->format,
                     profile->incomplete ? "is incomplete: it ends with no samples"
                                         : "is empty: it has no samples");
    cursor_free(&import->json);
    ARRAY_FREE(&import->readable);
    ARRAY_FREE(&import->scratch);
    ARRAY_FREE(&import->previous.stacks);
    ARRAY_FREE(&import->inlined);
    dict_free(&import->unread_events);
    ARRAY_FREE(&import->unread_counts);
    ARRAY_FREE(&import->latest_of_name);
    if (!input_failed(import->input))
        return profile;
    profile_free(profile);
    return NULL;
}

MetricId import_metric_of_kind(Import *import, Text name, Unit unit, MetricKind kind)
{
    Profile *profile = import->profile;
    const MetricId known = profile_find_metric(profile, name);
    if (known != NONE) {
        if (profile->metrics[known].unit != unit)
            input_fail(import->input, "the metric '%.*s' has two units", TEXT_ARGS(name));
        return known;
    }
    if (profile->metric_count == METRIC_LIMIT) {
        input_fail(import->input, "more metrics than the limit of %d", METRIC_LIMIT);
        return 0;
    }
    profile->metrics[profile->metric_count] = (Metric){
        .name = import_string(import, name), .unit = unit, .kind = kind, .format = profile->format};
    return profile->metric_count++;
}

MetricId import_metric(Import *import, Text name, Unit unit)
{
    return import_metric_of_kind(import, name, unit, METRIC_COST);
}

MetricId import_sample_count(Import *import)
{
    return import_metric_of_kind(import, text_of("samples"), UNIT_COUNT, METRIC_SAMPLES);
}

MetricId import_foreign_metric(Import *import, Text name, Unit unit)
{
    MetricKind kind = METRIC_COST;
    if (unit == UNIT_COUNT && (text_is(name, "samples") || text_ends(name, " samples")))
        kind = METRIC_SAMPLES;
    else if (unit == UNIT_COUNT && (text_is(name, "calls") || text_is(name, "entries")))
        kind = METRIC_OWN_COUNT;
    else if (text_starts(name, "inuse_") || text_is(name, "peak") || text_is(name, "live"))
        kind = METRIC_LEVEL;
    return import_metric_of_kind(import, name, unit, kind);
}

void import_rename_metric(Import *import, MetricId metric, Text name)
{
    import->profile->metrics[metric].name = import_string(import, name);
}

void import_variant(Import *import, const char *variant)
{
    for (MetricId metric = 0; metric < import->profile->metric_count; metric++)
        import->profile->metrics[metric].variant = variant;
}

MetricId import_base_metric(Import *import, MetricId metric)
{
    profile_start_base(import->profile, 0);
    return profile_base_column(import->profile, metric);
}

void import_reuse_counter(Import *import, MetricId metric, Text name, Unit unit, MetricKind kind)
{
    Profile *profile = import->profile;
    for (size_t record = 0; record < profile->records.count; record++)
        weights_add(&profile->weights, record, metric,
                    -weights_get(&profile->weights, record, metric));
    Samples uncounted = {0};
    SAMPLES_EACH (sample, &profile->samples) {
        Sample changed = *sample;
        changed.counter = sample->counter == metric ? NO_COUNTER : sample->counter;
        samples_add(&uncounted, &changed);
    }
    samples_free(&profile->samples);
    profile->samples = uncounted;
    import_rename_metric(import, metric, name);
    profile->metrics[metric].unit = unit;
    profile->metrics[metric].kind = kind;
}

void import_prefer_metric(Import *import, MetricId metric)
{
    import->profile->preferred_metric = metric;
}

static LabelSetId set_label(Import *import, StringId key, Text value)
{
    if (key == KEY_THREAD && !value.length)
        value = text_of(UNNAMED_THREAD);
    const Label label = {key, import_string(import, value)};
    return import->labels = labels_with(&import->profile->labels, import->labels, label);
}

LabelSetId import_label(Import *import, Text key, Text value)
{
    return set_label(import, import_string(import, key), value);
}

LabelSetId import_thread(Import *import, Text name)
{
    return set_label(import, KEY_THREAD, name);
}

void import_unread_events(Import *import, Text kind, uint64_t count)
{
    const uint32_t id = dict_intern(&import->unread_events, kind);
    ARRAY_EXTEND(&import->unread_counts, (size_t)id + 1, 0);
    import->unread_counts.at[id] += count;
}

void import_title(Import *import, Text title)
{
    import->profile->title = import_string(import, title);
}

void import_command(Import *import, Text command)
{
    import->recording.command = import_string(import, text_first(text_trim(command), NAME_LIMIT));
    import_title(import, text_base_name(text_take_word(&command)));
}

void import_date(Import *import, Text text, const char *format)
{
    char *string = text_copy(text_trim(text));
    struct tm parts = {.tm_isdst = -1};
    if (strptime(string, format, &parts)) {
        const long offset = parts.tm_gmtoff;
        import->recording.date =
            (double)(strstr(format, "%z") ? timegm(&parts) - offset : mktime(&parts));
    }
    free(string);
}

StringId import_string(Import *import, Text text)
{
    if (text.length <= NAME_LIMIT)
        return symbols_string(import->profile->symbols, text);
    input_fail(import->input, "a name is longer than the limit of %zu bytes", NAME_LIMIT);
    return EMPTY_STRING;
}

static StringId readable_name(Import *import, StringId raw)
{
    ARRAY_EXTEND(&import->readable, (size_t)raw + 1, 0);
    StringId *name = &import->readable.at[raw];
    if (*name == EMPTY_STRING) {
        const Text symbol = symbols_text(import->profile->symbols, raw);
        if (demangle(&import->scratch, symbol)) {
            if (dict_find(&import->profile->symbols->strings, buffer_text(&import->scratch)) !=
                NONE)
                buffer_append(&import->scratch, demangle_stamp(symbol));
            *name = import_string(import, buffer_text(&import->scratch));
        }
        if (*name == EMPTY_STRING)
            *name = raw != EMPTY_STRING ? raw : import_string(import, text_of("(anonymous)"));
    }
    return *name;
}

FunctionId import_function(Import *import, Function function)
{
    function.anonymous |= function.name == EMPTY_STRING;
    function.is_placed |= function.anonymous;
    function.name = readable_name(import, function.name);
    const FunctionId id = symbols_function(import->profile->symbols, function);
    if (id >= FUNCTION_LIMIT)
        input_fail(import->input, "more functions than the limit of %u", FUNCTION_LIMIT);
    return id;
}

/* A name seldom belongs to two functions, so the last one that had it is tried first. */
FunctionId import_recurring_function(Import *import, Function function)
{
    ARRAY_EXTEND(&import->latest_of_name, (size_t)function.name + 1, ARRAY_FILL_NONE);
    FunctionId *latest = &import->latest_of_name.at[function.name];
    if (*latest != NONE) {
        const Function *known = &import->profile->symbols->functions.at[*latest];
        if (known->file == function.file && known->module == function.module &&
            known->line == function.line && known->column == function.column)
            return *latest;
    }
    return *latest = import_function(import, function);
}

void import_refine_function(Import *import, FunctionId id, Function function)
{
    symbols_refine(import->profile->symbols, id, function);
}

FunctionId import_name(Import *import, Text name)
{
    return import_function(import, (Function){.name = import_string(import, name)});
}

FunctionId import_symbol(Import *import, Text name, Text module, Text file, uint32_t line)
{
    Function function = {.name = import_string(import, name), .line = line};
    function.module = import_string(import, module);
    function.file = import_string(import, file);
    return import_recurring_function(import, function);
}

CallGraph *import_call_graph(Import *import)
{
    return &import->profile->graph;
}

void import_take_totals_from_graph(Import *import, MetricId metric)
{
    import->profile->metrics[metric].from_graph = true;
}

void import_mark_estimated(Import *import)
{
    import->profile->estimated_tree = true;
}

bool import_is_repeat(Import *import, Text fingerprint)
{
    const bool is_repeat = import->fingerprints && dict_intern(import->fingerprints, fingerprint) <
                                                       import->earlier_fingerprints;
    import->saw_repeat |= is_repeat;
    return is_repeat;
}
