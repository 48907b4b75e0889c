/* The formats that pprof read before its protobuf: Go's `?debug=1`, and the profiles of gperftools
 * and jemalloc. An entry has figures and addresses; Go adds the frames' names as comments. */
#include "parsers/formats/pprof/go_text.h"
#include "parsers/formats/pprof/legacy_cpu.h"
#include "parsers/formats/pprof/legacy_header.h"
#include "parsers/formats/pprof/legacy_stacks.h"
#include "parsers/shapes/frame_cache.h"

enum { CONTENTION_CYCLES, CONTENTION_COUNT, CONTENTION_FIGURES };

typedef struct {
    Import *import;
    LegacyHeader header;
    LegacyStacks stacks;
    LabelSetId no_labels;
    double cycles_per_second, sampling_period;
    double sum; /* Of the entries' first figures. */
    bool has_names;

    /* The current entry. */
    bool is_open;
    double figures[LEGACY_COLUMNS]; /* As they were written. */
    double scales[LEGACY_COLUMNS];
    Buffer addresses;
    uint32_t stack; /* That the addresses make; NONE until it is needed. */
    IdArray frames; /* From Go's comments. */
    FrameCache cache;
} Reader;

static void add_metric(Reader *reader, Text name, Unit unit)
{
    LegacyStacks *stacks = &reader->stacks;
    stacks->metrics[stacks->metric_count++] = import_foreign_metric(reader->import, name, unit);
}

static void add_allocated_metrics(Reader *reader)
{
    add_metric(reader, text_of("alloc_objects"), UNIT_COUNT);
    add_metric(reader, text_of("alloc_space"), UNIT_BYTES);
}

/* They have the names that they have in the protobuf, and the profile opens on the same one. */
static void add_metrics(Reader *reader)
{
    Import *import = reader->import;
    const LegacyHeader *header = &reader->header;
    if (header->kind == LEGACY_COUNTS) {
        add_metric(reader, header->name, UNIT_COUNT);
    } else if (header->kind == LEGACY_CONTENTION) {
        add_metric(reader, text_of("delay"), UNIT_NANOSECONDS);
        add_metric(reader, text_of("contentions"), UNIT_COUNT);
        import_variant(import, text_is(header->name, "mutex:") ? "mutex" : "block");
    } else {
        import_prefer_metric(import,
                             import_foreign_metric(import, text_of("inuse_space"), UNIT_BYTES));
        add_metric(reader, text_of("inuse_objects"), UNIT_COUNT);
        add_metric(reader, text_of("inuse_space"), UNIT_BYTES);
        if (header->has_allocated)
            add_allocated_metrics(reader);
        reader->stacks.drop = LEGACY_DROP_ALLOCATOR;
        if (header->sampling_rate > 1)
            import->recording.bytes_per_sample = header->sampling_rate;
        /* A dump does not say when it was made. */
        import->recording.date =
            file_times(import->input->origin->fd).modified / NANOSECONDS_PER_SECOND;
    }
}

/* Sampling is a Poisson process over bytes, which hits a block with this probability. */
static double chance_of_sampling(double objects, double bytes, double rate)
{
    return rate > 1 && objects > 0 && bytes > 0 ? -expm1(-bytes / objects / rate) : 1;
}

static void set_scales(Reader *reader)
{
    double *scales = reader->scales;
    if (reader->header.kind == LEGACY_CONTENTION) {
        scales[CONTENTION_COUNT] = reader->sampling_period;
        scales[CONTENTION_CYCLES] =
            reader->sampling_period * NANOSECONDS_PER_SECOND / reader->cycles_per_second;
        return;
    }
    for (size_t objects = 0; objects < HEAP_FIGURES; objects += 2)
        scales[objects] = scales[objects + 1] =
            1 / chance_of_sampling(reader->figures[objects], reader->figures[objects + 1],
                                   reader->header.sampling_rate);
}

static uint32_t stack_of_addresses(Reader *reader)
{
    if (reader->stack == NONE) {
        Text rest = buffer_text(&reader->addresses);
        for (uint64_t address; number_take_hex(&rest, &address);)
            legacy_stacks_push(&reader->stacks, address - 1);
        reader->stack = legacy_stacks_end(&reader->stacks);
    }
    return reader->stack;
}

/* Adds all of the entry's figures, or a part of them. pprof drops fractions, and jeprof does not.
 */
static void add_cost(Reader *reader, const double *figures)
{
    Import *import = reader->import;
    LegacyStacks *stacks = &reader->stacks;
    LegacyCost cost = {.labels = import->labels};
    for (size_t i = 0; i < stacks->metric_count; i++) {
        const double value = fmax(figures[i], 0) * reader->scales[i];
        cost.values[i] = reader->header.kind == LEGACY_JEMALLOC ? value : trunc(value);
    }
    if (!reader->frames.count && !reader->has_names) {
        cost.stack = stack_of_addresses(reader);
        ARRAY_PUSH(&stacks->costs, cost);
        return;
    }
    const TraceId trace = import_trace(import, ids_slice(&reader->frames));
    for (size_t i = 0; i < stacks->metric_count; i++) {
        if (cost.values[i] != 0)
            import_add_traced(import, trace, stacks->metrics[i], cost.values[i]);
    }
}

static void finish_entry(Reader *reader)
{
    if (reader->is_open)
        add_cost(reader, reader->figures);
    reader->is_open = false;
    reader->frames.count = 0;
    reader->import->labels = reader->no_labels;
}

static bool start_entry(Reader *reader, Text line)
{
    static const size_t figure_counts[] = {[LEGACY_COUNTS] = 1,
                                           [LEGACY_CONTENTION] = CONTENTION_FIGURES,
                                           [LEGACY_HEAP] = HEAP_FIGURES,
                                           [LEGACY_JEMALLOC] = 0};
    double figures[LEGACY_COLUMNS] = {0};
    if (!legacy_take_figures(&line, figures, figure_counts[reader->header.kind]) ||
        !text_skip(&line, "@"))
        return false;
    finish_entry(reader);
    reader->is_open = true;
    memcpy(reader->figures, figures, sizeof figures);
    set_scales(reader);
    buffer_set(&reader->addresses, line);
    reader->stack = NONE;
    reader->sum += figures[0];
    return true;
}

/* jemalloc's `t*: FIGURES` is for all threads, and `t3: FIGURES NAME` for one. The lines above the
 * first entry are the totals. */
static bool read_thread(Reader *reader, Text line)
{
    const Text thread = text_take_until(&line, ':');
    double figures[HEAP_FIGURES];
    if (!legacy_take_figures(&line, figures, HEAP_FIGURES))
        return false;
    if (!text_is(thread, "t*")) {
        if (!reader->is_open)
            return true;
        import_thread(reader->import, thread);
        add_cost(reader, figures);
        reader->import->labels = reader->no_labels;
        for (size_t i = 0; i < HEAP_FIGURES; i++)
            reader->figures[i] -= figures[i];
    } else if (reader->is_open) {
        memcpy(reader->figures, figures, sizeof figures);
        set_scales(reader);
    } else if (figures[ALLOCATED_BYTES] > 0 && reader->stacks.metric_count < HEAP_FIGURES) {
        add_allocated_metrics(reader);
    }
    return true;
}

static void read_comment(Reader *reader, Text line)
{
    Import *import = reader->import;
    uint64_t address;
    line = text_trim_start(line);
    if (text_starts(line, "labels: ")) {
        go_import_labels(import, line);
    } else if (reader->is_open && text_starts(line, "0x") && number_take_hex(&line, &address)) {
        reader->has_names = true;
        import_push_frame(import, &reader->frames,
                          frame_cache_get(&reader->cache, import, text_trim(line), go_parse_frame));
    }
}

static bool read_setting(Reader *reader, Text line)
{
    const Text key = text_trim(text_take_until(&line, '='));
    double value;
    if (!number_parse(line, &value))
        return false;
    if (text_is(key, "cycles/second") && value > 0)
        reader->cycles_per_second = value;
    else if (text_is(key, "sampling period") && value > 0)
        reader->sampling_period = value;
    else if (text_is(key, "ms since reset") && value > 0)
        reader->import->recording.duration = value * NANOSECONDS_PER_MILLISECOND;
    return true;
}

/* True when the list of mappings follows. */
static bool read_entries(Reader *reader)
{
    LegacyHeader next;
    for (Text line; input_line(reader->import->input, &line);) {
        line = text_trim_start(line);
        if (text_skip(&line, "#")) {
            read_comment(reader, line);
        } else if (text_is(line, "MAPPED_LIBRARIES:") || text_starts(line, "--- Memory map:")) {
            return true;
        } else if (!line.length || start_entry(reader, line)) {
            continue;
        } else if (legacy_header_parse(line, &next)) {
            import_warn(reader->import, "only the first profile was read; give each as a file");
            break;
        } else if (reader->header.kind == LEGACY_JEMALLOC ? !read_thread(reader, line)
                                                          : !read_setting(reader, line)) {
            import_skip_line(reader->import);
        }
    }
    return false;
}

static bool read_header(Reader *reader)
{
    for (Text line; input_line(reader->import->input, &line);) {
        if (legacy_header_parse(text_trim_start(line), &reader->header))
            return true;
        legacy_stacks_read_symbol(&reader->stacks, line);
    }
    return false;
}

/* jemalloc names its dumps PREFIX.PID.SEQUENCE.KIND.heap, and gperftools PREFIX.SEQUENCE.heap. A
 * forked child has its parent's addresses, but another name. */
static void identify_dump(Import *import, uint64_t stack_top)
{
    const Text name = text_base_name(text_of(import->input->origin->name));
    const char *suffix = text_find(name, ".heap");
    Text prefix = suffix ? text_between(name.at, suffix) : (Text){0};
    const char *dot = text_find_last_char(prefix, '.');
    if (dot && !is_digit(dot[1]))
        prefix = text_between(prefix.at, dot);
    uint32_t sequence = 0;
    if (!number_take_last(&prefix, '.', &sequence))
        prefix.length = 0;
    import->recording.process = stack_top ^ fingerprint_bytes(prefix.at, prefix.length);
    import->recording.sequence = sequence;
}

static void read_text(Reader *reader)
{
    Import *import = reader->import;
    const LegacyKind kind = reader->header.kind;
    const bool is_go = kind == LEGACY_COUNTS || text_is(reader->header.name, "heap");
    const bool needs_mappings = kind == LEGACY_JEMALLOC || (kind == LEGACY_HEAP && !is_go);
    add_metrics(reader);
    const bool has_mappings = read_entries(reader);
    finish_entry(reader);
    for (Text line; has_mappings && input_line(import->input, &line);)
        legacy_stacks_read_mapping(&reader->stacks, line);
    if (needs_mappings && reader->stacks.stack_top)
        identify_dump(import, reader->stacks.stack_top);
    const bool can_be_named =
        has_mappings || reader->has_names || reader->stacks.listed_names.entries.count;
    if (needs_mappings && !can_be_named)
        import_incomplete(import, "it ends before the list of its binaries");
    else if (is_go && reader->sum < reader->header.total)
        import_incomplete(import, "its entries add up to less than its total");
    else if (!can_be_named && reader->stacks.costs.count)
        import_warn(import, "it has only addresses, and does not say of which binaries");
}

static void read_legacy(Import *import)
{
    if (legacy_cpu_read(import))
        return;
    Reader reader = {
        .import = import,
        .stacks.import = import,
        .no_labels = import->labels,
        .cycles_per_second = NANOSECONDS_PER_SECOND,
        .sampling_period = 1,
    };
    if (read_header(&reader))
        read_text(&reader);
    legacy_stacks_finish(&reader.stacks);
    ARRAY_FREE(&reader.addresses);
    ARRAY_FREE(&reader.frames);
    frame_cache_free(&reader.cache);
}

static bool probe_text(const Head *head)
{
    LegacyHeader header;
    Text rest = head->text;
    for (Text line; text_take_line(&rest, &line);) {
        if (legacy_header_parse(text_trim_start(line), &header))
            return true;
    }
    return false;
}

const Format pprof_legacy_format = {
    .id = "pprof-legacy",
    .description = "Go's ?debug=1 text, gperftools' CPU and heap profiles, and jemalloc's heap",
    .probe_binary = legacy_cpu_probe,
    .probe_text = probe_text,
    .read = read_legacy,
};
