/* What was loaded: weights on shared stacks, for every metric at once. Loading only appends and
 * ids are stable, so a profile can be looked at between any two calls that add to it. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/matrix.h"
#include "model/stacks.h"

typedef uint32_t ThreadId;
typedef uint32_t RecordId;

typedef enum { UNIT_NANOSECONDS, UNIT_BYTES, UNIT_CYCLES, UNIT_COUNT } Unit;

typedef struct {
    StringId name;
    Unit unit;
    const char *format; /* The ID of the format it came from; a static string. */
    bool own_count;     /* Calls or entries: shown for the function alone, without its callees. */
    bool from_graph;    /* The call graph holds the file's own totals; the stacks are inferred. */
} Metric;

/* A thread, a process or an input file. */
typedef struct {
    StringId name; /* Empty while loading, until it is named after its file. */
    bool in_base;
} Thread;

/* Cost spent on top of one stack by one thread; the values are its row in `weights`. Several
 * records may share a stack and a thread. */
typedef struct {
    StackId stack;
    ThreadId thread;
} Record;

/* The part of a record that was spent at one time. Samples are in file order, not sorted. */
typedef struct {
    double start;    /* Nanoseconds, from any origin. */
    double duration; /* 0 when the file gives only the instant. */
    double amount;   /* What it adds to `metric`. */
    RecordId record;
    uint8_t metric;
    uint8_t counter; /* A further metric that it adds 1 to, or NO_COUNTER. */
    bool measured;   /* The amount accrued evenly, so a time range may take part of it. */
} Sample;

enum { NO_COUNTER = UINT8_MAX };

/* A line of source inside a function. With inlining, the file need not be the function's. */
typedef struct {
    FunctionId function;
    StringId file;
    uint32_t line;
} Place;

typedef struct {
    ARRAY(Place) places;
    HashIndex index;
    uint32_t latest; /* A line's metrics come one after another. */
    Matrix costs;    /* Self cost, a row for each place. */
} LineCosts;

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

typedef struct {
    const char *format; /* A static string. */
    StringId title;
    bool estimated_tree; /* The nesting was inferred, not recorded. */
    bool incomplete;     /* An input was cut short. */
    bool is_loading;     /* Its weights may still grow. */
    bool has_base;       /* Column metric_count + m of each matrix holds the base's metric m. */
    uint32_t files_read, files_skipped;
    Dict files; /* The identities of the files that were read, which nothing may overwrite. */
    ARRAY(char *) warnings;
    uint32_t routine_warnings; /* Those that only say what a directory held. */

    Metric metrics[METRIC_LIMIT];
    uint32_t metric_count;
    MetricId preferred_metric; /* The file's own choice, or NONE. */

    /* A pointer, because views of a const profile add names for their groups. */
    Symbols *symbols;
    Stacks stacks;
    ARRAY(Thread) threads;
    ARRAY(Record) records;
    Matrix weights;

    /* Each of these is empty unless the format has it. */
    ARRAY(Sample) samples;
    LineCosts lines;
    CallGraph graph;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

ThreadId profile_add_thread(Profile *profile, StringId name);
/* The row in `lines.costs` for this place. */
uint32_t profile_place(Profile *profile, Place place);
void profile_warn(Profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

/* NONE when there is no such metric. */
MetricId profile_find_metric(const Profile *profile, Text name);
/* The file's own choice, else time, else the first that is not all zero. */
MetricId profile_default_metric(const Profile *profile);
/* The sum of a column over all records. */
double profile_total(const Profile *profile, MetricId column);

/* What V8 charges while a thread waits, which must not make it look busy; or NONE. */
FunctionId profile_idle_function(const Profile *profile);

/* Each thread's cost before any filter, less its idle time. The caller frees it. */
double *profile_busy_totals(const Profile *profile, MetricId metric, bool *has_idle);

const char *unit_name(Unit unit);

/* The row in `weights` for this stack, which is not ROOT, and thread.
 *
 * Only the stack's latest record is reused. Threads that take turns on a stack add a record each
 * time, but formats that interleave threads keep a sample for each turn anyway. */
static inline RecordId profile_record(Profile *profile, StackId stack, ThreadId thread)
{
    RecordId *latest = &profile->stacks.links.at[stack].record;
    if (*latest == NONE || profile->records.at[*latest].thread != thread) {
        *latest = (RecordId)profile->records.count;
        ARRAY_PUSH(&profile->records, (Record){stack, thread});
    }
    return *latest;
}

static inline Text metric_name(const Profile *profile, MetricId metric)
{
    return symbols_text(profile->symbols, profile->metrics[metric].name);
}

static inline Text thread_name(const Profile *profile, ThreadId thread)
{
    return symbols_text(profile->symbols, profile->threads.at[thread].name);
}

static inline uint32_t profile_column_count(const Profile *profile)
{
    return profile->metric_count * (profile->has_base ? 2 : 1);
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
