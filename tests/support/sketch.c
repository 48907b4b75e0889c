#include "support/sketch.h"

#include "base/number.h"

static FunctionId read_frame(Symbols *symbols, Text frame)
{
    const Text name = text_take_until(&frame, '|');
    Function function = {
        .name = symbols_string(symbols, name.length ? name : text_of("(anonymous)")),
        .is_placed = !name.length,
        .anonymous = !name.length,
    };
    function.module = symbols_string(symbols, text_take_until(&frame, '|'));
    function.file = symbols_string(symbols, text_take_until(&frame, '|'));
    uint64_t line = 0;
    number_take_unsigned(&frame, &line);
    function.line = (uint32_t)line;
    uint64_t column;
    if (text_skip(&frame, ":") && number_take_unsigned(&frame, &column)) {
        function.column = (uint32_t)column;
        function.is_placed = true;
    }
    return symbols_function(symbols, function);
}

/* Builds the stack, and its trace if any frame has a line or was inlined. */
static Record read_stack(Profile *profile, Text frames)
{
    Locations *locations = &profile->locations;
    const bool has_trace = text_find_char(frames, '#') || text_find_char(frames, '^');
    Record record = {.stack = ROOT};
    IdArray trace = {0};
    while (frames.length) {
        Text frame = text_take_until(&frames, ';');
        Location location = {.inlined_into = text_skip(&frame, "^") && trace.count
                                                 ? ARRAY_POP(&trace)
                                                 : NO_LOCATION};
        number_take_last(&frame, '#', &location.line);
        location.function = read_frame(profile->symbols, frame);
        location.file = profile->symbols->functions.at[location.function].file;
        record.stack = stacks_call(&profile->stacks, record.stack, location.function);
        if (has_trace)
            ARRAY_PUSH(&trace, locations_intern(locations, location));
    }
    ids_reverse(&trace);
    record.trace = id_lists_intern(&locations->traces, ids_slice(&trace));
    if (record.trace == locations->stack_of_trace.count)
        ARRAY_PUSH(&locations->stack_of_trace, record.stack);
    ARRAY_FREE(&trace);
    return record;
}

static LabelSetId read_labels(Profile *profile, Text text)
{
    const Text thread = text_take_until(&text, ',');
    Label label = {KEY_THREAD,
                   symbols_string(profile->symbols, thread.length ? thread : text_of("t"))};
    LabelSetId set = labels_with(&profile->labels, NO_LABELS, label);
    while (text.length) {
        label.key = symbols_string(profile->symbols, text_take_until(&text, '='));
        label.value = symbols_string(profile->symbols, text_take_until(&text, ','));
        set = labels_with(&profile->labels, set, label);
    }
    return set;
}

Profile *sketch(const char *format, const char *metrics, const char *lines)
{
    Profile *profile = keep_profile(profile_new());
    profile->format = format;
    for (Text names = text_of(metrics); names.length;) {
        const Text name = text_take_word(&names);
        const Unit unit = text_is(name, "time")    ? UNIT_NANOSECONDS
                          : text_is(name, "alloc") ? UNIT_BYTES
                                                   : UNIT_COUNT;
        profile->metrics[profile->metric_count++] =
            (Metric){.name = symbols_string(profile->symbols, name),
                     .unit = unit,
                     .kind = text_is(name, "samples") ? METRIC_SAMPLES : METRIC_COST,
                     .format = format};
    }
    for (Text rest = text_of(lines), line; text_take_line(&rest, &line);) {
        Record described = read_stack(profile, text_take_until(&line, '='));
        Text values = text_take_until(&line, '@');
        described.labels = read_labels(profile, line);
        const RecordId record = profile_record(profile, described);
        double value;
        for (MetricId metric = 0; number_take(&values, &value); metric++)
            weights_add(&profile->weights, record, metric, value);
    }
    return profile;
}

Profile *random_sketch(Random *random)
{
    enum { MOST_STACKS = 30, MOST_FRAMES = 8, FUNCTIONS = 8, MOST_WEIGHT = 1000 };
    Buffer text = {0};
    for (uint32_t stacks = 1 + random_below(random, MOST_STACKS); stacks; stacks--) {
        for (uint32_t frames = 1 + random_below(random, MOST_FRAMES); frames; frames--) {
            const uint32_t id = random_below(random, FUNCTIONS);
            buffer_format(&text, "%c|m%u|f%u|%u%c", 'a' + id, id % 3, id % 2, id + 1,
                          frames > 1 ? ';' : '=');
        }
        buffer_format(&text, "%u ", 1 + random_below(random, MOST_WEIGHT));
        buffer_format(&text, "%u ", random_below(random, 4) * MOST_WEIGHT);
        buffer_format(&text, "@t%u\n", random_below(random, 3));
    }
    Profile *profile = sketch("sketch", "time alloc", buffer_string(&text));
    ARRAY_FREE(&text);
    return profile;
}

static void release_query(void *query)
{
    query_free(query);
    free(query);
}

Query *query_of(FilterKind kind, const char *pattern)
{
    Query *query = keep(NEW(Query, 1), release_query);
    Error error = {0};
    if (kind == FILTER_LABEL)
        query_add_label_pattern(query, text_of("thread"), pattern, &error);
    else
        query_add_pattern(query, kind, pattern, PATTERN_STRICT, &error);
    ck_assert_msg(!error.message, "%s", error.message);
    return query;
}

const char *table_text(const CallTree *tree, const char *metrics)
{
    const Profile *profile = tree->profile;
    const Symbols *symbols = tree->symbols;
    Table *table = table_new(tree);
    table_sort(table, &table->functions, (Measure){.kind = MEASURE_NAME});
    Buffer text = {0};
    ARRAY_EACH (id, &table->functions) {
        buffer_format(&text, "%s|%s|%s|%u", function_name(symbols, *id).at,
                      function_module(symbols, *id).at, function_file(symbols, *id).at,
                      function_line(symbols, *id));
        for (Text names = text_of(metrics); names.length;) {
            const MetricId metric =
                metric_of(profile, keep_string(text_copy(text_take_word(&names))));
            for (MetricId column = metric; column < tree->column_count;
                 column += profile->metric_count)
                buffer_format(&text, " %.15g/%.15g", table_costs(table, *id)[column].self,
                              table_costs(table, *id)[column].total);
        }
        ARRAY_PUSH(&text, '\n');
    }
    table_free(table);
    buffer_string(&text);
    return keep_string(text.at);
}
