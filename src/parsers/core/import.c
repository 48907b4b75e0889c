#include "parsers/core/import.h"

#include "parsers/input/bounds.h"
#include "parsers/symbols/demangle.h"

#include <inttypes.h>
#include <math.h>

void import_start(Import *import, Input *input, const char *format, Dict *facts)
{
    *import = (Import){
        .input = input,
        .json = {.input = input},
        .profile = profile_new(),
        .thread = NONE,
        .facts = facts,
        .earlier_facts = facts ? dict_count(facts) : 0,
    };
    import->profile->format = format;
    import->profile->files_read = 1;
}

static void report_losses(Import *import)
{
    if (import->input->origin->cut_short)
        import_incomplete(import, "its compressed data ends early");
    if (import->json.ran_out)
        import_incomplete(import, "it ends inside a JSON value");
    if (import->skipped.count == 1)
        import_warn(import, "skipped line %" PRIu64 ", which is not %s", import->skipped.first,
                    import->profile->format);
    else if (import->skipped.count)
        import_warn(import, "skipped %" PRIu64 " lines that are not %s, first line %" PRIu64,
                    import->skipped.count, import->profile->format, import->skipped.first);
}

static void name_threads(Import *import)
{
    Profile *profile = import->profile;
    const Text file = text_base_name(text_of(import->input->origin->name));
    const StringId name = profile->title ? profile->title : symbols_string(profile->symbols, file);
    ARRAY_EACH (thread, &profile->threads) {
        if (thread->name == EMPTY_STRING)
            thread->name = name;
    }
}

Profile *import_finish(Import *import)
{
    Profile *profile = import->profile;
    report_losses(import);
    name_threads(import);
    if (!profile->records.count && !import->saw_repeat)
        input_refuse(import->input, "this %s profile %s", profile->format,
                     profile->incomplete ? "is incomplete: it ends with no samples"
                                         : "is empty: it has no samples");
    cursor_free(&import->json);
    ARRAY_FREE(&import->readable);
    ARRAY_FREE(&import->scratch);
    ARRAY_FREE(&import->thread_of_name);
    ARRAY_FREE(&import->latest_of_name);
    if (!input_failed(import->input))
        return profile;
    profile_free(profile);
    return NULL;
}

MetricId import_metric(Import *import, Text name, Unit unit)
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
    profile->metrics[profile->metric_count] =
        (Metric){.name = import_string(import, name), .unit = unit, .format = profile->format};
    profile->metrics[profile->metric_count].own_count =
        unit == UNIT_COUNT && (text_is(name, "calls") || text_is(name, "entries"));
    return profile->metric_count++;
}

ThreadId import_thread(Import *import, Text name)
{
    const StringId string = import_string(import, name);
    ARRAY_EXTEND(&import->thread_of_name, (size_t)string + 1, ARRAY_FILL_NONE);
    ThreadId *thread = &import->thread_of_name.at[string];
    if (*thread == NONE)
        *thread = profile_add_thread(import->profile, string);
    return import->thread = *thread;
}

void import_title(Import *import, Text title)
{
    import->profile->title = import_string(import, title);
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
        if (demangle(&import->scratch, symbol))
            *name = import_string(import, buffer_text(&import->scratch));
        if (*name == EMPTY_STRING)
            *name = raw != EMPTY_STRING ? raw : import_string(import, text_of("(anonymous)"));
    }
    return *name;
}

FunctionId import_function(Import *import, Function function)
{
    function.anonymous |= function.name == EMPTY_STRING;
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
            known->line == function.line)
            return *latest;
    }
    return *latest = import_function(import, function);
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

bool import_too_deep(Import *import)
{
    return input_fail(import->input, "a stack is deeper than the limit of %u frames", DEPTH_LIMIT);
}

StackId import_call(Import *import, StackId parent, FunctionId function)
{
    Stacks *stacks = &import->profile->stacks;
    const StackId known = stacks_find(stacks, parent, function);
    if (known != NONE)
        return known;
    if (stack_depth(stacks, parent) >= DEPTH_LIMIT)
        import_too_deep(import);
    else if (stacks->all.count > STACK_LIMIT)
        input_fail(import->input, "more call tree nodes than the limit of %u", STACK_LIMIT);
    else
        return stacks_add(stacks, parent, function);
    return parent;
}

StackId import_leaf_first(Import *import, StackId parent, const IdArray *functions)
{
    for (size_t i = functions->count; i--;)
        parent = import_call(import, parent, functions->at[i]);
    return parent;
}

bool check_weight(Input *input, double value)
{
    if (value >= 0 && value <= WEIGHT_LIMIT)
        return true;
    return input_fail(input, "the value %g is %s", value,
                      value < 0 ? "negative" : "not a number up to the limit of 2^64");
}

ALWAYS_INLINE RecordId record_of(Import *import, StackId stack)
{
    if (import->thread == NONE)
        import_thread(import, text_of(""));
    if (stack == ROOT)
        stack =
            stacks_call(&import->profile->stacks, ROOT, import_name(import, text_of("[no stack]")));
    return profile_record(import->profile, stack, import->thread);
}

void import_add(Import *import, StackId stack, MetricId metric, double value)
{
    if (import_check_weight(import, value) && (stack != ROOT || value > 0))
        matrix_add(&import->profile->weights, record_of(import, stack), metric, value);
}

void import_add_all(Import *import, StackId stack, const double *values)
{
    const size_t count = import->profile->metric_count;
    double *row = matrix_row(&import->profile->weights, record_of(import, stack), count);
    for (size_t metric = 0; metric < count; metric++)
        row[metric] += values[metric];
}

RecordId import_sample_record(Import *import, StackId stack, double start, double amount,
                              double duration)
{
    if (!import_check_weight(import, amount) || !import_check_weight(import, duration))
        return NONE;
    if (fabs(start) <= WEIGHT_LIMIT)
        return record_of(import, stack);
    input_fail(import->input, "the time %g is out of range", start);
    return NONE;
}

void import_line_cost(Import *import, Place place, MetricId metric, double value)
{
    Profile *profile = import->profile;
    if (place.line && value != 0 && import_check_weight(import, value))
        matrix_add(&profile->lines.costs, profile_place(profile, place), metric, value);
}

void skipped_lines_note(SkippedLines *skipped, const Input *input)
{
    if (input->last_line_open)
        skipped->last_is_cut = true;
    else if (!skipped->count++)
        skipped->first = input_line_number(input);
}

void import_add_skipped(Import *import, const SkippedLines *skipped)
{
    if (skipped->last_is_cut)
        import_incomplete(import, "its last line is cut short");
    if (!import->skipped.count)
        import->skipped.first = skipped->first;
    import->skipped.count += skipped->count;
}

void import_skip_line(Import *import)
{
    skipped_lines_note(&import->skipped, import->input);
    if (import->skipped.last_is_cut)
        import_incomplete(import, "its last line is cut short");
}

void import_incomplete(Import *import, const char *how)
{
    if (!import->profile->incomplete)
        profile_warn(import->profile, "%s: the file is incomplete: %s", import->input->origin->name,
                     how);
    import->profile->incomplete = true;
}

void import_check_total(Import *import, MetricId metric, double stated, double tolerance)
{
    const Profile *profile = import->profile;
    const double total = profile_total(profile, metric);
    if (!(fabs(total - stated) <= tolerance))
        import_warn(import, "%.*s adds up to %.15g, but the file's own total is %.15g (%s)",
                    TEXT_ARGS(metric_name(profile, metric)), total, stated,
                    unit_name(profile->metrics[metric].unit));
}

void import_warn(Import *import, const char *format, ...)
{
    /* A file of many parts can have the same fault in each. */
    enum { MOST_WARNINGS = 20 };
    if (import->warning_count > MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *warning = import->warning_count++ < MOST_WARNINGS
                        ? string_vformat(format, arguments)
                        : string_copy("further warnings are left out");
    va_end(arguments);
    profile_warn(import->profile, "%s: %s", import->input->origin->name, warning);
    free(warning);
}

bool import_is_repeat(Import *import, Text fact)
{
    const bool is_repeat =
        import->facts && dict_intern(import->facts, fact) < import->earlier_facts;
    import->saw_repeat |= is_repeat;
    return is_repeat;
}
