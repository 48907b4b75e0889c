/* Ruby's stackprof, saved as JSON. With `raw: true` it has every stack; otherwise a call graph. */
#include "parsers/core/format.h"

#include "parsers/shapes/graph.h"
#include "parsers/shapes/links.h"

typedef struct {
    FunctionId function;
    double self, total; /* Samples. */
} Frame;

/* Samples of a frame that were in one callee, or on one line. */
typedef struct {
    uint32_t frame;
    double key, samples;
} Share;

typedef ARRAY(Share) Shares;

typedef enum { MODE_COUNT, MODE_CPU, MODE_WALL } Mode;

typedef struct {
    Import *import;
    Mode mode;
    double interval, stated_samples;
    ARRAY(Frame) frames;
    IntMap frame_of_id;
    Shares callees, lines;
    Numbers raw; /* For each run of equal samples: depth, ids from the root, length of the run. */
    Numbers deltas; /* Microseconds before each sample. */
    MetricId time, samples;
} Reader;

static double number_in_key(Cursor *json, Text key)
{
    double number = 0;
    if (!number_parse(key, &number))
        input_fail(json->input, "a frame's id or line is not a number");
    return number;
}

/* A line has [total, self], or in old versions only self. */
static void read_shares(Cursor *json, Shares *shares, uint32_t frame)
{
    CURSOR_EACH_KEY (json, key) {
        Share share = {frame, number_in_key(json, key), 0};
        if (cursor_kind(json) == CURSOR_ARRAY) {
            CURSOR_EACH_ITEM (json)
                share.samples = cursor_number(json);
        } else {
            share.samples = cursor_number(json);
        }
        ARRAY_PUSH(shares, share);
    }
}

static void read_frame(Reader *reader, double id)
{
    Import *import = reader->import;
    Cursor *json = &import->json;
    const uint32_t row = (uint32_t)reader->frames.count;
    Function function = {0};
    Frame frame = {0};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "name"))
            function.name = import_string(import, cursor_string(json));
        else if (text_is(key, "file"))
            function.file = import_string(import, cursor_string(json));
        else if (text_is(key, "line"))
            function.line = number_to_uint32(cursor_number(json));
        else if (text_is(key, "samples"))
            frame.self = cursor_number(json);
        else if (text_is(key, "total_samples"))
            frame.total = cursor_number(json);
        else if (text_is(key, "edges"))
            read_shares(json, &reader->callees, row);
        else if (text_is(key, "lines"))
            read_shares(json, &reader->lines, row);
        else
            cursor_skip(json);
    }
    if (!cursor_ok(json))
        return;
    frame.function = import_function(import, function);
    ARRAY_PUSH(&reader->frames, frame);
    *intmap_slot(&reader->frame_of_id, (uint64_t)number_to_int64(id)) = row;
}

static void read_document(Reader *reader)
{
    Cursor *json = &reader->import->json;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "mode")) {
            const Text mode = cursor_string(json);
            reader->mode = text_is(mode, "cpu")    ? MODE_CPU
                           : text_is(mode, "wall") ? MODE_WALL
                                                   : MODE_COUNT;
        } else if (text_is(key, "interval")) {
            reader->interval = cursor_number(json) * NANOSECONDS_PER_MICROSECOND;
        } else if (text_is(key, "samples")) {
            reader->stated_samples = cursor_number(json);
        } else if (text_is(key, "frames")) {
            CURSOR_EACH_KEY (json, id)
                read_frame(reader, number_in_key(json, id));
        } else if (text_is(key, "raw")) {
            cursor_numbers(json, &reader->raw);
        } else if (text_is(key, "raw_timestamp_deltas")) {
            cursor_numbers(json, &reader->deltas);
        } else {
            cursor_skip(json);
        }
    }
}

/* NONE for an unknown id. */
static FunctionId function_with_id(const Reader *reader, double id)
{
    const uint32_t row = intmap_get(&reader->frame_of_id, (uint64_t)number_to_int64(id));
    if (row != NONE)
        return reader->frames.at[row].function;
    import_dangling(reader->import, "a frame");
    return NONE;
}

typedef struct {
    StackId stack; /* NONE if a frame is missing. */
    double length;
} Run;

typedef ARRAY(Run) Runs;

static Runs list_runs(const Reader *reader)
{
    Import *import = reader->import;
    const Numbers *raw = &reader->raw;
    Runs runs = {0};
    for (size_t at = 0; at < raw->count;) {
        const size_t depth = row_of_number(raw->at[at++]);
        if (depth >= raw->count - at) {
            if (cursor_ok(&import->json))
                input_refuse(import->input, "a stack in `raw` runs past its end");
            break;
        }
        StackId stack = ROOT;
        for (size_t i = 0; i < depth && stack != NONE; i++) {
            const FunctionId function = function_with_id(reader, raw->at[at + i]);
            stack = function == NONE ? NONE : import_call(import, stack, function);
        }
        at += depth;
        if (!import_check_weight(import, raw->at[at]))
            break;
        ARRAY_PUSH(&runs, (Run){stack, raw->at[at++]});
    }
    return runs;
}

/* The deltas are wall time in every mode, so in the others they only place a sample. */
static Sample sample_at(const Reader *reader, double end, double delta)
{
    if (reader->time == NONE)
        return (Sample){
            .start = end, .amount = 1, .metric = (uint8_t)reader->samples, .counter = NO_COUNTER};
    const double amount = reader->mode == MODE_WALL ? delta : reader->interval;
    const double duration = MIN(amount, delta);
    return (Sample){.start = end - duration,
                    .duration = duration,
                    .amount = amount,
                    .metric = (uint8_t)reader->time,
                    .counter = (uint8_t)reader->samples};
}

static void import_runs(const Reader *reader)
{
    Import *import = reader->import;
    Runs runs = list_runs(reader);
    double sample_count = 0;
    ARRAY_EACH (run, &runs)
        sample_count += run->length;
    const bool has_deltas = sample_count <= (double)reader->deltas.count;
    size_t next = 0;
    double now = 0;
    ARRAY_EACH (run, &runs) {
        if (has_deltas) {
            for (size_t left = (size_t)run->length; left; left--, next++) {
                const double delta = MAX(reader->deltas.at[next], 0) * NANOSECONDS_PER_MICROSECOND;
                now += delta;
                if (run->stack != NONE)
                    import_sample(import, run->stack, sample_at(reader, now, delta));
            }
        } else if (run->stack != NONE) {
            import_add(import, run->stack, reader->samples, run->length);
            if (reader->time != NONE)
                import_add(import, run->stack, reader->time, run->length * reader->interval);
        }
    }
    ARRAY_FREE(&runs);
}

static void add_to_graph(const Reader *reader, Graph *graph, MetricId metric, double scale)
{
    ARRAY_EACH (frame, &reader->frames) {
        graph_add_self(graph, frame->function, metric, frame->self * scale);
        graph_add_total(graph, frame->function, metric, frame->total * scale);
    }
    ARRAY_EACH (share, &reader->callees) {
        const FunctionId callee = function_with_id(reader, share->key);
        if (callee != NONE && share->frame < reader->frames.count) {
            const EdgeId edge = graph_edge(graph, reader->frames.at[share->frame].function, callee);
            graph_add_to_edge(graph, edge, metric, share->samples * scale);
        }
    }
}

static void import_graph(const Reader *reader)
{
    Graph graph = graph_start(reader->import);
    add_to_graph(reader, &graph, reader->samples, 1);
    if (reader->time != NONE)
        add_to_graph(reader, &graph, reader->time, reader->interval);
    graph_finish(&graph);
}

/* Lines have only counts, so their time is that of the average sample. */
static void import_lines(const Reader *reader)
{
    const Profile *profile = reader->import->profile;
    const double samples = profile_total(profile, reader->samples);
    const double mean =
        reader->time != NONE && samples > 0 ? profile_total(profile, reader->time) / samples : 0;
    ARRAY_EACH (share, &reader->lines) {
        if (share->frame >= reader->frames.count)
            continue;
        const FunctionId function = reader->frames.at[share->frame].function;
        const Place place = {function, profile->symbols->functions.at[function].file,
                             number_to_uint32(share->key), ROOT};
        import_line_cost(reader->import, place, reader->samples, share->samples);
        if (mean > 0)
            import_line_cost(reader->import, place, reader->time, share->samples * mean);
    }
}

static void read_stackprof(Import *import)
{
    Reader reader = {.import = import, .time = NONE};
    read_document(&reader);
    if (reader.mode != MODE_COUNT && reader.interval > 0)
        reader.time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    reader.samples = import_sample_count(import);
    if (reader.raw.count)
        import_runs(&reader);
    else if (reader.frames.count && !input_failed(import->input))
        import_graph(&reader);
    import_lines(&reader);
    if (reader.stated_samples > 0 && cursor_ok(&import->json))
        import_check_total(import, reader.samples, reader.stated_samples, 0);
    ARRAY_FREE(&reader.frames);
    intmap_free(&reader.frame_of_id);
    ARRAY_FREE(&reader.callees);
    ARRAY_FREE(&reader.lines);
    ARRAY_FREE(&reader.raw);
    ARRAY_FREE(&reader.deltas);
}

const Format stackprof_format = {
    .id = "stackprof",
    .description = "Ruby's stackprof, saved as JSON",
    .json_marks = {"gc_samples", "missed_samples", "mode frames raw"},
    .read_json = read_stackprof,
};
