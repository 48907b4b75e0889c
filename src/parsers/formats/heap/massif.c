/* Valgrind's massif.out: snapshots of the heap, some with a tree and the rest with only a total. A
 * tree is inverted: beneath the allocator are its callers, and beneath them theirs.
 *
 *     time=1816197
 *     mem_heap_B=526913
 *     heap_tree=peak
 *     n1: 526913 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 *      n0: 526913 0x109465: keep (calc.c:23)
 */
#include "parsers/core/format.h"

#include "base/intmap.h"
#include "parsers/formats/heap/valgrind_frame.h"
#include "parsers/shapes/snapshots.h"

/* A row that is the same in every tree that has it. Node 0 is the allocator, which is no frame. */
typedef struct {
    uint32_t callee;
    LocationId location;
    RecordId record; /* NONE until it holds bytes that no row beneath it has. */
} Node;

/* A row whose callers are still being read. */
typedef struct {
    uint32_t node;
    uint64_t callers_due;
    double bytes; /* Less those of the callers so far. */
} OpenRow;

typedef struct {
    RecordId record;
    double bytes;
} Holding;

typedef ARRAY(Holding) Holdings;

typedef struct {
    double time, bytes;
} Total;

typedef struct {
    Import *import;
    Series *series;
    HeapCensus census;
    double ticks; /* The series' ticks in one unit of `time=`. */

    Dict labels;
    IdArray locations; /* By label. */
    ARRAY(Node) nodes;
    IntMap node_of_caller; /* By the callee's node and the caller's label. */
    IdArray frames;

    Total current;
    bool is_open; /* The current snapshot lacks lines. */
    bool expects_tree, is_peak, has_peak;
    double largest_tree;
    ARRAY(OpenRow) rows;
    Holdings tree;
    ARRAY(Total) totals; /* The snapshots since the last tree. */
} Reader;

static bool probe(const Head *head)
{
    return text_find(head->text, "\ntime_unit: ") && text_find(head->text, "\nsnapshot=") &&
           text_find(head->text, "\nmem_heap_B=");
}

static uint32_t find_caller(Reader *reader, uint32_t callee, Text label)
{
    if (text_starts(label, "in ") && text_find(label, " below "))
        label = text_of("[below threshold]");
    const uint32_t id = dict_intern(&reader->labels, label);
    if (id == reader->locations.count)
        ARRAY_PUSH(&reader->locations, valgrind_frame(reader->import, label));
    uint32_t *node = intmap_slot(&reader->node_of_caller, pair_key(callee, id));
    if (*node == NONE) {
        *node = (uint32_t)reader->nodes.count;
        ARRAY_PUSH(&reader->nodes, (Node){callee, reader->locations.at[id], NONE});
    }
    return *node;
}

static RecordId record_of_node(Reader *reader, uint32_t node)
{
    Node *nodes = reader->nodes.at;
    if (nodes[node].record == NONE) {
        reader->frames.count = 0;
        for (uint32_t frame = node; frame; frame = nodes[frame].callee)
            ARRAY_PUSH(&reader->frames, nodes[frame].location);
        ids_reverse(&reader->frames);
        nodes[node].record = snapshots_traced_record(
            reader->import, import_trace(reader->import, ids_slice(&reader->frames)));
    }
    return nodes[node].record;
}

/* Adds the snapshots that have only a total. Each stack is taken to keep the lesser of what it
 * holds in the trees before and after them. The rest is "[no detail]". A total that is a little
 * too small for that scales them down, and one that is far too small has no detail at all. */
static void add_totals(Reader *reader)
{
    Import *import = reader->import;
    const double least_part = 0.9;
    Holdings kept = {0};
    double kept_bytes = 0;
    ARRAY_EACH (later, &reader->tree) {
        const double bytes = fmin(later->bytes, census_level(&reader->census, later->record));
        ARRAY_PUSH(&kept, (Holding){later->record, bytes});
        kept_bytes += bytes;
    }
    ARRAY_EACH (total, &reader->totals) {
        const double part = fmin(share_of(total->bytes, kept_bytes), 1);
        double rest = total->bytes;
        for (size_t i = 0; part >= least_part && i < kept.count; i++) {
            const double bytes = floor(kept.at[i].bytes * part);
            census_hold(&reader->census, kept.at[i].record, bytes);
            rest -= bytes;
        }
        if (rest > 0) {
            const FunctionId unknown = import_name(import, text_of("[no detail]"));
            census_hold(&reader->census,
                        snapshots_record(import, import_call(import, ROOT, unknown)), rest);
        }
        census_commit(&reader->census, reader->series, total->time);
    }
    reader->totals.count = 0;
    ARRAY_FREE(&kept);
}

static void add_tree(Reader *reader)
{
    add_totals(reader);
    double bytes = 0;
    ARRAY_EACH (holding, &reader->tree) {
        census_hold(&reader->census, holding->record, holding->bytes);
        bytes += holding->bytes;
    }
    if (bytes != reader->current.bytes)
        import_warn(reader->import, "a tree adds up to %.15g bytes, but its snapshot has %.15g",
                    bytes, reader->current.bytes);
    if (reader->is_peak || (!reader->has_peak && bytes > reader->largest_tree))
        reader->series->stated_peak = (uint32_t)reader->series->moments.count;
    census_commit(&reader->census, reader->series, reader->current.time);
    reader->has_peak |= reader->is_peak;
    reader->largest_tree = fmax(reader->largest_tree, bytes);
    reader->tree.count = 0;
    reader->is_open = reader->expects_tree = false;
}

static void read_row(Reader *reader, Text line)
{
    Import *import = reader->import;
    OpenRow row = {0};
    uint64_t bytes;
    line = text_trim_start(line);
    if (!text_skip(&line, "n") || !number_take_unsigned(&line, &row.callers_due) ||
        !text_skip(&line, ":") || !number_take_unsigned(&line, &bytes) || !text_skip(&line, " ")) {
        if (import->input->last_line_open)
            import_skip_line(import);
        else
            input_fail(import->input, "expected a row of the heap tree, such as 'n0: 64 0x1: f'");
        return;
    }
    row.bytes = (double)bytes;
    if (reader->rows.count) {
        OpenRow *callee = &ARRAY_LAST(&reader->rows);
        callee->callers_due--;
        callee->bytes -= row.bytes;
        row.node = find_caller(reader, callee->node, line);
    }
    ARRAY_PUSH(&reader->rows, row);
    import_check_depth(import, reader->rows.count - 1);
    while (reader->rows.count && !ARRAY_LAST(&reader->rows).callers_due) {
        const OpenRow closed = ARRAY_POP(&reader->rows);
        if (closed.bytes > 0)
            ARRAY_PUSH(&reader->tree, (Holding){record_of_node(reader, closed.node), closed.bytes});
    }
    if (!reader->rows.count)
        add_tree(reader);
}

static void start_tree(Reader *reader, Text kind)
{
    reader->is_peak = text_is(kind, "peak");
    reader->expects_tree = reader->is_peak || text_is(kind, "detailed");
    reader->is_open = !text_is(kind, "empty");
    if (!reader->is_open)
        ARRAY_PUSH(&reader->totals, reader->current);
}

static void read_time_unit(Reader *reader, Text unit)
{
    reader->series->clock = text_is(unit, "ms")  ? SERIES_SECONDS
                            : text_is(unit, "B") ? SERIES_BYTES
                                                 : SERIES_INSTRUCTIONS;
    reader->ticks = text_is(unit, "ms") ? NANOSECONDS_PER_MILLISECOND : SERIES_TICKS;
}

static double read_figure(Import *import, Text text)
{
    double figure = 0;
    if (!number_parse(text, &figure))
        import_skip_line(import);
    return import_check_weight(import, figure) ? figure : 0;
}

static void read_setting(Reader *reader, Text line)
{
    if (text_skip(&line, "cmd: "))
        import_command(reader->import, line);
    else if (text_starts(line, "desc: xtree."))
        input_fail(reader->import->input, "each snapshot of an xtree report counts something else; "
                                          "write it with --xtree-memory-file=NAME.kcg instead");
    else if (text_skip(&line, "time_unit: "))
        read_time_unit(reader, line);
    else if (text_starts(line, "snapshot=") || text_starts(line, "#--"))
        reader->is_open = true;
    else if (text_skip(&line, "heap_tree="))
        start_tree(reader, line);
    else if (text_skip(&line, "time="))
        reader->current.time = read_figure(reader->import, line) * reader->ticks;
    else if (text_skip(&line, "mem_heap_B="))
        reader->current.bytes = read_figure(reader->import, line);
}

static void read_massif(Import *import)
{
    Reader reader = {.import = import, .series = snapshots_start(import)};
    ARRAY_PUSH(&reader.nodes, (Node){.record = NONE});
    for (Text line; input_line(import->input, &line);) {
        if (line.length)
            (reader.expects_tree ? read_row : read_setting)(&reader, line);
    }
    if (reader.is_open)
        import_incomplete(import, "it ends inside a snapshot");
    reader.tree.count = 0;
    add_totals(&reader);
    snapshots_finish(import, reader.series, 0);
    if (!reader.has_peak)
        import_warn(import, "no snapshot is marked as the peak; this is the largest with a tree");
    census_free(&reader.census);
    dict_free(&reader.labels);
    ARRAY_FREE(&reader.locations);
    ARRAY_FREE(&reader.nodes);
    intmap_free(&reader.node_of_caller);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.rows);
    ARRAY_FREE(&reader.tree);
    ARRAY_FREE(&reader.totals);
}

const Format massif_format = {
    .id = "massif",
    .description = "Valgrind's massif: the heap over time, and at its peak",
    .probe_text = probe,
    .read = read_massif,
};
