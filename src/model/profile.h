/* What was loaded: weights on shared stacks, for every metric at once. Loading only appends and
 * ids are stable, so model/snapshot.c can copy a profile between any two calls that add to it. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/labels.h"
#include "model/line_costs.h"
#include "model/locations.h"
#include "model/runs.h"
#include "model/samples.h"
#include "model/series.h"

typedef enum { UNIT_NANOSECONDS, UNIT_BYTES, UNIT_CYCLES, UNIT_COUNT } Unit;

typedef enum {
    METRIC_COST,      /* Accrues as the program runs: time, cycles, bytes allocated. */
    METRIC_SAMPLES,   /* How often the profiler looked, which mostly repeats a cost beside it. */
    METRIC_OWN_COUNT, /* Calls or entries: shown for the function alone, without its callees. */
    METRIC_LEVEL,     /* What was held at one moment, such as live bytes. */
} MetricKind;

typedef struct {
    StringId name;
    Unit unit;
    MetricKind kind;
    const char *format; /* The ID of the format it came from; a static string. */
    /* Where files of one format give one name to different things; a static string, or NULL. */
    const char *variant;
    bool from_graph;  /* The call graph holds the file's own totals; the stacks are inferred. */
    bool is_unpaired; /* For profile_base_lacks(). */
} Metric;

/* Cost spent on top of one stack, under one set of labels; the values are its row in `weights`.
 * The labels always include a thread. */
typedef struct {
    StackId stack;
    LabelSetId labels;
    TraceId trace; /* The stack's lines and addresses, or NO_TRACE. */
} Record;

/* What one input file says about how it was made. Whatever it does not say is 0 or empty. */
typedef struct {
    StringId file;
    const char *format;
    bool is_base;
    bool is_part;     /* Of one job, as a compiler's trace is of a build; not a run of its own. */
    uint64_t metrics; /* A bit for each metric that it has. */
    StringId command, host, profiler;
    double date;     /* Seconds since 1970, in UTC. */
    double duration; /* Nanoseconds on the clock. */
    double interval; /* Nanoseconds between samples. */
    double bytes_per_sample;
    double lost_samples;
    /* For the dumps of a heap: what tells their process from others, and their order within it. */
    uint64_t process, sequence;
    uint64_t digest;        /* Of its stacks and costs as read, so that it is known again. */
    StringId unread_events; /* A list for people, such as "jdk.GCHeapSummary (12), ...". */
} Recording;

typedef struct {
    FunctionId caller, callee;
} Edge;

/* The figures of a file that has no stacks. No edge leads from a function to itself, but merging
 * may repeat an edge. */
typedef struct {
    ARRAY(Edge) edges;
    Matrix edge_costs; /* The callee's inclusive cost, or own count, a row for each edge. */
    Matrix totals;     /* Inclusive cost, a row for each FunctionId. */
} CallGraph;

/* How many of each thing a profile had at one time. */
typedef struct {
    size_t functions, stacks, records, locations, lines, edges;
} ProfileSize;

typedef struct {
    const char *format; /* A static string. */
    StringId title;
    bool estimated_tree; /* The nesting was inferred, not recorded. */
    bool incomplete;     /* An input was cut short. */
    bool has_base;       /* Column metric_count + m of every figure is the base's metric m. */
    /* What lies beyond this size is the base's alone. All 0 if one file held both sides. */
    ProfileSize before_base;
    uint32_t files_read, files_skipped;
    Dict files; /* The identities of the files that were read, which nothing may overwrite. */
    ARRAY(Recording) recordings;
    ARRAY(char *) warnings;
    uint32_t routine_warnings; /* Those that only say what a directory held. */

    Metric metrics[METRIC_LIMIT];
    uint32_t metric_count;
    StringId lost_metric;      /* The name of the base's main metric, if only the base has it. */
    MetricId preferred_metric; /* The file's own choice, or NONE. */

    Symbols *symbols;
    Stacks stacks;
    Labels labels;
    ARRAY(Record) records;
    IdArray record_of_trace; /* The first record with each trace, or NONE. */
    HashIndex record_index;  /* Of the records that are not the first of their trace or stack. */
    Weights weights;
    PackedRuns runs; /* Those whose means the figures are; empty when they are sums. */

    /* Each of these is empty unless the format has it. */
    Samples samples;
    bool has_unweighed_samples; /* Only while loading: the weights still lack what they add. */
    /* Those of a base that kept them. They are in its columns, and count from its own start. */
    Samples base_samples;
    ARRAY(Series) heaps; /* One for each run, those of the base too. */
    Locations locations;
    LineCosts lines;
    CallGraph graph;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

void profile_warn(Profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds the samples to the weights, if that was put off. */
void profile_weigh_samples(Profile *profile);

/* NONE when there is no such metric. */
MetricId profile_find_metric(const Profile *profile, Text name);
/* The file's own choice, else time, else the first that is not all zero. */
MetricId profile_default_metric(const Profile *profile);
/* The sum of a column over all records. */
double profile_total(const Profile *profile, MetricId column);

ProfileSize profile_size(const Profile *profile);

/* Gives the profile a base whose records start at `first_record`. */
void profile_start_base(Profile *profile, RecordId first_record);

/* True for a row of a comparison's figures that has cost in the base, and none after it. */
bool is_only_in_base(const Profile *profile, const Matrix *figures, size_t row);
bool record_is_only_in_base(const Profile *profile, RecordId record);

/* The time among the samples' from which time ranges count: that of the first, or 0 when they
 * share the clock of a heap. */
double profile_start(const Profile *profile);
/* The first heap that is measured in this metric, else the first of all; never the base's. NULL
 * when there is none. */
const Series *profile_heap(const Profile *profile, MetricId metric);
bool profile_has_lines(const Profile *profile);

/* The keys of these sets of labels: the thread first, and the rest by name. The caller frees them.
 */
IdArray profile_label_keys(const Profile *profile, IdSlice sets);
/* The same for the keys whose values differ between records. */
IdArray profile_varying_keys(const Profile *profile);
/* The values that the records have for a key, in order of first use. The caller frees them. */
IdArray profile_label_values(const Profile *profile, StringId key);

const char *unit_name(Unit unit);

/* Adds it even when it is there already, and to no index. */
static inline RecordId profile_add_record(Profile *profile, Record record)
{
    ARRAY_PUSH(&profile->records, record);
    return (RecordId)profile->records.count - 1;
}

/* Finds a record in this index, or adds it to both the profile and the index. */
RecordId profile_indexed_record(Profile *profile, HashIndex *index, Record record);

static inline bool record_equals(Record a, Record b)
{
    return a.stack == b.stack && a.labels == b.labels && a.trace == b.trace;
}

/* A trace decides its stack, which then need not be known. */
static inline uint32_t record_hash(Record record)
{
    return hash_integer(
        pair_key(record.labels, record.trace != NO_TRACE ? record.trace : ~record.stack));
}

/* Finds or adds the row in `weights` for a record, whose stack is not ROOT. Most traces, and stacks
 * without one, have only one record, which is found without hashing. */
static inline RecordId profile_record(Profile *profile, Record record)
{
    RecordId *first = &profile->stacks.links.at[record.stack].record;
    if (record.trace != NO_TRACE) {
        ARRAY_EXTEND(&profile->record_of_trace, (size_t)record.trace + 1, ARRAY_FILL_NONE);
        first = &profile->record_of_trace.at[record.trace];
    }
    if (*first == NONE)
        *first = profile_add_record(profile, record);
    return record_equals(profile->records.at[*first], record)
               ? *first
               : profile_indexed_record(profile, &profile->record_index, record);
}

static inline StringId record_label(const Profile *profile, size_t record, StringId key)
{
    return labels_value(&profile->labels, profile->records.at[record].labels, key);
}

static inline bool record_is_idle(const Profile *profile, size_t record)
{
    const FunctionId leaf = stack_function(&profile->stacks, profile->records.at[record].stack);
    return profile->symbols->functions.at[leaf].is_idle;
}

static inline Text profile_text(const Profile *profile, StringId string)
{
    return symbols_text(profile->symbols, string);
}

static inline Text metric_name(const Profile *profile, MetricId metric)
{
    return symbols_text(profile->symbols, profile->metrics[metric].name);
}

static inline uint64_t metric_bit(MetricId metric)
{
    return UINT64_C(1) << metric;
}

static inline bool is_own_count(const Metric *metric)
{
    return metric->kind == METRIC_OWN_COUNT;
}

/* True when a comparison's base did not record the metric. Its zeros then mean nothing. */
static inline bool profile_base_lacks(const Profile *profile, MetricId metric)
{
    return profile->has_base && profile->metrics[metric].is_unpaired;
}

static inline uint32_t profile_column_count(const Profile *profile)
{
    return profile->metric_count * (profile->has_base ? 2 : 1);
}

static inline uint32_t profile_run_count(const Profile *profile, MetricId column)
{
    const uint32_t count = runs_count(&profile->runs, column);
    return MAX(count, 1U);
}

static inline const Metric *column_metric(const Profile *profile, MetricId column)
{
    return &profile
                ->metrics[column < profile->metric_count ? column : column - profile->metric_count];
}

static inline MetricId profile_base_column(const Profile *profile, MetricId metric)
{
    return profile->metric_count + metric;
}

#endif
