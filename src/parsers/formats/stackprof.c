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
    double total; /* A line's samples with those of its calls; 0 when unknown. */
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
    Numbers raw_lines; /* The same, with the line being executed in place of each id. */
    Numbers deltas;    /* Microseconds before each sample. */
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
        Share share = {frame, number_in_key(json, key), 0, 0};
        if (cursor_kind(json) == CURSOR_ARRAY) {
            CURSOR_EACH_ITEM (json) {
                share.total = share.samples;
                share.samples = cursor_number(json);
            }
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
    function.is_placed = function.line != 0;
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
        } else if (text_is(key, "raw_lines")) {
            cursor_numbers(json, &reader->raw_lines);
        } else if (text_is(key, "missed_samples")) {
            reader->import->recording.lost_samples = cursor_number(json);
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
    TraceId trace;
    double length;
} Run;

typedef ARRAY(Run) Runs;

static bool has_raw_lines(const Reader *reader)
{
    return reader->raw.count && reader->raw_lines.count == reader->raw.count;
}

/* For frames that are all known, which start at `first` in `raw`. */
static TraceId trace_at(const Reader *reader, size_t first, size_t depth, IdArray *locations)
{
    locations->count = 0;
    for (size_t i = first + depth; i-- > first;) {
        const Location location = {.function = function_with_id(reader, reader->raw.at[i]),
                                   .line = number_to_uint32(reader->raw_lines.at[i])};
        ARRAY_PUSH(locations, import_location(reader->import, location));
    }
    return import_trace(reader->import, (IdSlice){locations->at, locations->count});
}

static Runs list_runs(const Reader *reader)
{
    Import *import = reader->import;
    const Numbers *raw = &reader->raw;
    Runs runs = {0};
    IdArray locations = {0};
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
        const TraceId trace = stack != NONE && depth && has_raw_lines(reader)
                                  ? trace_at(reader, at, depth, &locations)
                                  : NO_TRACE;
        at += depth;
        if (!import_check_weight(import, raw->at[at]))
            break;
        ARRAY_PUSH(&runs, (Run){stack, trace, raw->at[at++]});
    }
    ARRAY_FREE(&locations);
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

static void add_run(Import *import, const Run *run, MetricId metric, double scale)
{
    if (run->trace != NO_TRACE)
        import_add_traced(import, run->trace, metric, run->length * scale);
    else
        import_add(import, run->stack, metric, run->length * scale);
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
                    import_any_sample(import, run->stack, run->trace,
                                      sample_at(reader, now, delta));
            }
        } else if (run->stack != NONE) {
            add_run(import, run, reader->samples, 1);
            if (reader->time != NONE)
                add_run(import, run, reader->time, reader->interval);
        }
    }
    import->recording.duration = now;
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

/* The file does not say what a line calls. The likeliest callee has just the samples of the line's
 * calls, or else is the frame's heaviest. */
typedef struct {
    IntMap by_samples;
    IdArray heaviest; /* Both give a place in `callees`. */
} Callees;

static Callees index_callees(const Reader *reader)
{
    Callees callees = {0};
    ARRAY_EXTEND(&callees.heaviest, reader->frames.count + 1, ARRAY_FILL_NONE);
    for (uint32_t i = 0; i < reader->callees.count; i++) {
        const Share *edge = &reader->callees.at[i];
        *intmap_slot(&callees.by_samples, pair_key(edge->frame, number_to_uint32(edge->samples))) =
            i;
        uint32_t *heaviest = &callees.heaviest.at[edge->frame];
        if (*heaviest == NONE || edge->samples > reader->callees.at[*heaviest].samples)
            *heaviest = i;
    }
    return callees;
}

static FunctionId likeliest_callee(const Reader *reader, const Callees *callees, uint32_t frame,
                                   double samples)
{
    uint32_t edge = intmap_get(&callees->by_samples, pair_key(frame, number_to_uint32(samples)));
    if (edge == NONE)
        edge = callees->heaviest.at[frame];
    return edge != NONE ? function_with_id(reader, reader->callees.at[edge].key) : NONE;
}

/* Lines have only counts, so their time is that of the average sample. */
static void import_lines(const Reader *reader)
{
    Import *import = reader->import;
    const double mean = reader->time != NONE ? share_of(import_total(import, reader->time),
                                                        import_total(import, reader->samples))
                                             : 0;
    Callees callees = index_callees(reader);
    ARRAY_EACH (line, &reader->lines) {
        if (line->frame >= reader->frames.count)
            continue;
        const Frame *frame = &reader->frames.at[line->frame];
        const Place place = {frame->function, import_known_function(import, frame->function).file,
                             number_to_uint32(line->key), ROOT};
        import_line_cost(import, place, reader->samples, line->samples);
        import_line_cost(import, place, reader->time, line->samples * mean);
        /* A line's total counts a recursive call at every level, which its frame's does not. */
        const double calls = MIN(line->total, frame->total) - line->samples;
        const FunctionId callee =
            calls > 0 ? likeliest_callee(reader, &callees, line->frame, calls) : NONE;
        if (callee != NONE) {
            import_call_cost(import, place, callee, reader->samples, calls);
            import_call_cost(import, place, callee, reader->time, calls * mean);
        }
    }
    intmap_free(&callees.by_samples);
    ARRAY_FREE(&callees.heaviest);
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
    if (!has_raw_lines(&reader) && !input_failed(import->input))
        import_lines(&reader);
    import->recording.interval = reader.time != NONE ? reader.interval : 0;
    if (reader.stated_samples > 0 && cursor_ok(&import->json))
        import_check_total(import, reader.samples, reader.stated_samples, 0);
    ARRAY_FREE(&reader.frames);
    intmap_free(&reader.frame_of_id);
    ARRAY_FREE(&reader.callees);
    ARRAY_FREE(&reader.lines);
    ARRAY_FREE(&reader.raw);
    ARRAY_FREE(&reader.raw_lines);
    ARRAY_FREE(&reader.deltas);
}

const Format stackprof_format = {
    .id = "stackprof",
    .description = "Ruby's stackprof, saved as JSON",
    .json_marks = {"gc_samples", "missed_samples", "mode frames raw"},
    .read_json = read_stackprof,
};
