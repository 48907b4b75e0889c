/* What an importer builds a profile through. It copies what it keeps, demangles names, and checks
 * weights and limits. A breach fails the input and yields a harmless id, so importers check
 * nothing here: their next read finds the stream ended. */
#ifndef PARSERS_CORE_IMPORT_H
#define PARSERS_CORE_IMPORT_H

#include "model/profile.h"
#include "parsers/input/bounds.h"
#include "parsers/input/cursor.h"

#define NANOSECONDS_PER_MICROSECOND 1e3
#define NANOSECONDS_PER_MILLISECOND 1e6
#define NANOSECONDS_PER_SECOND 1e9

/* Lines that were not understood. Starts zeroed. */
typedef struct {
    uint64_t count, first;
    bool last_is_cut;
} SkippedLines;

/* Counts the line just read. If it was the last and had no newline, the file was cut short. */
void skipped_lines_note(SkippedLines *skipped, Input *input);

typedef struct {
    Input *input;
    Cursor json; /* On `input`; for a JSON format it starts at the document. */
    Profile *profile;
    bool format_was_named; /* The user chose the format; it was not detected. */
    /* What the weights that follow are tagged with. An importer may save and restore it. */
    LabelSetId labels;
    /* Optional: the importer's own index of the records that have these labels. One for each thread
     * stays in the cache, and can be freed when the thread ends. */
    HashIndex *record_index;
    Recording recording; /* For the importer to fill in, but for `unread_events`. */

    /* The rest is private. */
    IdArray readable; /* For each string used as a name, what it demangles to. */
    Buffer scratch;
    IdArray latest_of_name;
    struct {
        TraceId trace;
        IdArray stacks; /* Of its frames, from ROOT inwards. */
    } previous;
    IdArray inlined;
    Dict unread_events;
    ARRAY(uint64_t) unread_counts;
    SkippedLines skipped;
    unsigned warning_count;
    Dict *fingerprints; /* Shared by the files of one load. */
    uint32_t earlier_fingerprints;
    bool saw_repeat;
} Import;

/* `fingerprints` may be NULL. import_finish() hands over the profile, or NULL when the input failed
 * or held nothing. */
void import_start(Import *import, Input *input, const char *format, Dict *fingerprints);
Profile *import_finish(Import *import);

/* These find or add a metric. Metrics are listed in the order of first mention. */
MetricId import_metric_of_kind(Import *import, Text name, Unit unit, MetricKind kind);
MetricId import_metric(Import *import, Text name, Unit unit); /* A METRIC_COST. */
MetricId import_sample_count(Import *import);                 /* The metric `samples`. */
/* For a format that holds other tools' metrics, and knows only their names and units. */
MetricId import_foreign_metric(Import *import, Text name, Unit unit);
void import_rename_metric(Import *import, MetricId metric, Text name);
/* Keeps all the file's metrics apart from their namesakes of another variant, a static string. */
void import_variant(Import *import, const char *variant);
/* For a file that is itself a comparison, once it has all its metrics: the base's side of one. */
MetricId import_base_metric(Import *import, MetricId metric);
/* Drops all that a count of samples holds, and makes it a new metric. */
void import_reuse_counter(Import *import, MetricId metric, Text name, Unit unit, MetricKind kind);
/* The metric that the profile opens on. */
void import_prefer_metric(Import *import, MetricId metric);

/* Tags the weights that follow, in place of the key's earlier value; an empty value removes it.
 * Both return import->labels. */
LabelSetId import_label(Import *import, Text key, Text value);
LabelSetId import_thread(Import *import, Text name);
/* Counts events of a kind that flametop does not read, for the recording's facts. */
void import_unread_events(Import *import, Text kind, uint64_t count);
/* The profiled program, for the title and as the name of a file's one thread. */
void import_title(Import *import, Text title);
/* The recording's command line, whose program becomes the title. */
void import_command(Import *import, Text command);
/* The recording's date, from the start of a text in a strptime() format. Without `%z` it is taken
 * as local time. A text that does not match is ignored. */
void import_date(Import *import, Text text, const char *format);

/* For a file that turns out to be of another format, whose ID is a static string. */
static inline void import_set_format(Import *import, const char *format)
{
    import->profile->format = format;
}

StringId import_string(Import *import, Text text);
/* An empty name becomes "(anonymous)", which its line and column then tell apart. */
FunctionId import_function(Import *import, Function function);
/* The same, but quicker for a format that spells a function out at every mention. */
FunctionId import_recurring_function(Import *import, Function function);
/* Gives a known function a fuller description, unless another function has that one. */
void import_refine_function(Import *import, FunctionId id, Function function);
/* A function that has only a name. */
FunctionId import_name(Import *import, Text name);
/* A function by its texts; any may be empty, and the line 0. */
FunctionId import_symbol(Import *import, Text name, Text module, Text file, uint32_t line);

/* For a format that shows only by its samples that a function is idle. */
static inline void import_mark_idle(Import *import, FunctionId function)
{
    import->profile->symbols->functions.at[function].is_idle = true;
}

/* Fails the input, and returns false. */
bool import_too_deep(Import *import);

/* For a reader that gathers a stack before it builds it, so that an endless one is refused. */
static inline bool import_check_depth(Import *import, size_t depth)
{
    return depth <= DEPTH_LIMIT || import_too_deep(import);
}

static inline void import_push_frame(Import *import, IdArray *frames, uint32_t frame)
{
    ARRAY_PUSH(frames, frame);
    import_check_depth(import, frames->count);
}

/* The stack in which `parent`, or ROOT, calls the function. */
StackId import_call(Import *import, StackId parent, FunctionId function);
/* The stack beneath `parent` of functions that are listed leaf first. */
StackId import_leaf_first(Import *import, StackId parent, const IdArray *functions);

/* Finds or adds. An empty file stands for the function's own. */
LocationId import_location(Import *import, Location location);

/* Adds it as it is, for an importer that remembers its locations itself. */
static inline LocationId import_new_location(Import *import, const Location *location)
{
    return locations_add(&import->profile->locations, location);
}

/* Builds the stack of these locations, which are leaf first, and remembers their lines. It is
 * quickest when neighbouring calls share their outer frames. */
TraceId import_trace(Import *import, IdSlice locations);
/* The same without looking it up, for an importer that remembers its traces itself. */
TraceId import_new_trace(Import *import, IdSlice locations);

static inline StackId import_stack_of_trace(const Import *import, TraceId trace)
{
    return import->profile->locations.stack_of_trace.at[trace];
}

/* In a large profile each look-up waits for memory. These start fetching what a later call needs:
 * the one that builds a trace, and the one that adds to a record in this index. */
ALWAYS_INLINE void import_expect_location(const Import *import, LocationId location)
{
    __builtin_prefetch(&import->profile->locations.all.at[location]);
}

ALWAYS_INLINE void import_expect_record(const Import *import, const HashIndex *index,
                                        LabelSetId labels, TraceId trace)
{
    __builtin_prefetch(&import->profile->locations.stack_of_trace.at[trace]);
    hash_expect(index, record_hash((Record){.labels = labels, .trace = trace}));
}

/* True for a value that can be a weight. Otherwise the input fails. */
bool check_weight(Input *input, double value);

static inline bool import_check_weight(Import *import, double value)
{
    return (value >= 0 && value <= WEIGHT_LIMIT) || check_weight(import->input, value);
}

/* Adds self cost. ROOT's goes to "[no stack]". Adding 0 still lists the stack. */
void import_add(Import *import, StackId stack, MetricId metric, double value);
/* The same with a value for each metric, already checked, on a stack that is not ROOT. */
void import_add_all(Import *import, StackId stack, const double *values);

/* import_add(), for the stack of a trace. */
void import_add_traced(Import *import, TraceId trace, MetricId metric, double value);
/* The same with a value for each metric, already checked. */
void import_add_all_traced(Import *import, TraceId trace, const double *values);

/* Private to the two below. NONE when a figure is out of range. */
RecordId import_sample_record(Import *import, StackId stack, TraceId trace, double start,
                              double amount, double duration);

ALWAYS_INLINE void import_any_sample(Import *import, StackId stack, TraceId trace, Sample sample)
{
    Profile *profile = import->profile;
    sample.record =
        import_sample_record(import, stack, trace, sample.start, sample.amount, sample.duration);
    if (sample.record == NONE)
        return;
    if (!profile->has_unweighed_samples)
        sample_weigh(&sample, &profile->weights.sides[SIDE_NEWER]);
    samples_add(&profile->samples, &sample);
}

/* Call it before the first sample, which then adds to no total until the import ends. The weights
 * of many records take much room, and so need not be held beside the importer's own tables. */
static inline void import_weigh_samples_last(Import *import)
{
    import->profile->has_unweighed_samples = true;
}

/* Adds self cost that has a place in time: the sample's amount, and 1 to its counter. This sets
 * its record. A metric's cost must come all through samples, or a time range loses the rest. */
ALWAYS_INLINE void import_sample(Import *import, StackId stack, Sample sample)
{
    import_any_sample(import, stack, NO_TRACE, sample);
}

ALWAYS_INLINE void import_sample_traced(Import *import, TraceId trace, Sample sample)
{
    import_any_sample(import, import_stack_of_trace(import, trace), trace, sample);
}

/* For a format without traces: how a function's cost divides among its lines (model/line_costs.h).
 * The first is self cost, and the second what the line's calls to `callee` cost in all. Neither
 * adds to the stacks. Line 0 is ignored. */
void import_line_cost(Import *import, Place place, MetricId metric, double value);
void import_call_cost(Import *import, Place place, FunctionId callee, MetricId metric,
                      double value);

/* For shapes/graph.h, which fills it in. */
CallGraph *import_call_graph(Import *import);
/* Says that the call graph holds this metric's totals, and that its stacks are only inferred. */
void import_take_totals_from_graph(Import *import, MetricId metric);
/* Says that the nesting was inferred, not recorded. */
void import_mark_estimated(Import *import);

/* skipped_lines_note(), for the import's own count. */
void import_skip_line(Import *import);
void import_add_skipped(Import *import, const SkippedLines *skipped);
/* Says that the file ends early; `how` completes "the file is incomplete: ". */
void import_incomplete(Import *import, const char *how);
/* Warns when the file's own total for a metric is further than `tolerance` from what was read. */
void import_check_total(Import *import, MetricId metric, double stated, double tolerance);
/* Adds "NAME: ..." to the profile's warnings, up to a screenful. */
void import_warn(Import *import, const char *format, ...) PRINTF_LIKE(2, 3);
/* For import_finish(): warns of skipped lines, and of what reading the input noticed. */
void import_report_losses(Import *import);

/* For formats in which one run is often saved in several files: true when an earlier file of this
 * load had the same fingerprint, in any bytes that identify the run, so that it must not count
 * again. */
bool import_is_repeat(Import *import, Text fingerprint);

/* What has been built so far. Importers ask through these, and leave the profile alone. */

static inline Text import_text(const Import *import, StringId string)
{
    return profile_text(import->profile, string);
}

static inline Function import_known_function(const Import *import, FunctionId function)
{
    return import->profile->symbols->functions.at[function];
}

/* A location in a function's own file, at no known line. */
static inline Location import_somewhere_in(const Import *import, FunctionId function)
{
    return (Location){.function = function, .file = import_known_function(import, function).file};
}

/* The function that a location was compiled into, through any inlined calls. */
FunctionId import_outer_function(const Import *import, LocationId id);

static inline bool import_has_metric(const Import *import, Text name)
{
    return profile_find_metric(import->profile, name) != NONE;
}

static inline uint32_t import_function_count(const Import *import)
{
    return (uint32_t)symbols_count(import->profile->symbols);
}

static inline uint32_t import_metric_count(const Import *import)
{
    return import->profile->metric_count;
}

static inline const Metric *import_known_metric(const Import *import, MetricId metric)
{
    return &import->profile->metrics[metric];
}

static inline double import_total(const Import *import, MetricId metric)
{
    return profile_total(import->profile, metric);
}

static inline bool import_is_empty(const Import *import)
{
    return !import->profile->records.count;
}

static inline bool import_is_incomplete(const Import *import)
{
    return import->profile->incomplete;
}

#endif
