/* DHAT's JSON, from Valgrind or dhat-rs. Each program point (`pps`) has its figures and a stack,
 * innermost first, of indexes into the table of frames (`ftbl`) that ends the file. */
#include "parsers/core/format.h"

#include "parsers/formats/heap/valgrind_frame.h"

typedef struct {
    const char *key, *metric;
    Unit unit;
    MetricKind kind;
} Field;

/* The modes that count copies or a program's own events have only the first two. */
static const Field fields[] = {
    {"tb", "alloc", UNIT_BYTES, METRIC_COST},   {"tbk", "allocations", UNIT_COUNT, METRIC_COST},
    {"gb", "peak", UNIT_BYTES, METRIC_LEVEL},   {"gbk", "peak_blocks", UNIT_COUNT, METRIC_LEVEL},
    {"eb", "leaked", UNIT_BYTES, METRIC_LEVEL}, {"ebk", "leaked_blocks", UNIT_COUNT, METRIC_LEVEL},
};
static const Field copy_fields[] = {{"tb", "copied", UNIT_BYTES, METRIC_COST},
                                    {"tbk", "copies", UNIT_COUNT, METRIC_COST}};
static const Field event_fields[] = {{"tb", "units", UNIT_COUNT, METRIC_COST},
                                     {"tbk", "events", UNIT_COUNT, METRIC_COST}};

typedef struct {
    double figures[COUNT_OF(fields)];
    size_t frames_end;
} Point;

typedef struct {
    Import *import;
    const Field *fields;
    size_t field_count;
    ARRAY(Point) points;
    Numbers frames;    /* Those of all points, one after another. */
    IdArray locations; /* By frame; NO_LOCATION for one that is left out. */
} Reader;

static void read_mode(Reader *reader, Text mode)
{
    if (text_is(mode, "copy") || text_ends(mode, "ad-hoc")) {
        reader->fields = text_is(mode, "copy") ? copy_fields : event_fields;
        reader->field_count = COUNT_OF(copy_fields);
    }
}

static void read_point(Reader *reader, Cursor *json)
{
    Point point = {0};
    CURSOR_EACH_KEY (json, key) {
        size_t field = 0;
        while (field < COUNT_OF(fields) && !text_is(key, fields[field].key))
            field++;
        if (field < COUNT_OF(fields))
            point.figures[field] = cursor_number(json);
        else if (text_is(key, "fs"))
            cursor_numbers(json, &reader->frames);
        else
            cursor_skip(json);
    }
    point.frames_end = reader->frames.count;
    ARRAY_PUSH(&reader->points, point);
}

/* Valgrind's own malloc and operator new are left out, as massif and heaptrack leave them out. */
static void read_frame(Reader *reader, Text frame)
{
    const bool is_left_out = text_is(frame, "[root]") || text_find(frame, "/vgpreload_dhat-") ||
                             text_find(frame, "vg_replace_malloc.c:");
    ARRAY_PUSH(&reader->locations,
               is_left_out ? NO_LOCATION : valgrind_frame(reader->import, frame));
}

static void import_points(Reader *reader)
{
    Import *import = reader->import;
    for (const Field *field = reader->fields; field < reader->fields + reader->field_count; field++)
        import_metric_of_kind(import, text_of(field->metric), field->unit, field->kind);
    IdArray stack = {0};
    size_t next = 0;
    ARRAY_EACH (point, &reader->points) {
        for (stack.count = 0; next < point->frames_end; next++) {
            const double frame = reader->frames.at[next];
            if (!(frame >= 0 && frame < (double)reader->locations.count))
                input_refuse(import->input, "the frame %g is not in the table of frames", frame);
            else if (reader->locations.at[(size_t)frame] != NO_LOCATION)
                import_push_frame(import, &stack, reader->locations.at[(size_t)frame]);
        }
        const TraceId trace = import_trace(import, ids_slice(&stack));
        for (MetricId metric = 0; metric < reader->field_count; metric++)
            import_add_traced(import, trace, metric, point->figures[metric]);
    }
    ARRAY_FREE(&stack);
}

static void read_dhat(Import *import)
{
    enum { KNOWN_VERSION = 2 };
    Reader reader = {.import = import, .fields = fields, .field_count = COUNT_OF(fields)};
    Cursor *json = &import->json;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "dhatFileVersion")) {
            if (cursor_integer(json) > KNOWN_VERSION)
                input_refuse(import->input, "this DHAT file is newer than version %d",
                             KNOWN_VERSION);
        } else if (text_is(key, "mode")) {
            read_mode(&reader, cursor_string(json));
        } else if (text_is(key, "cmd")) {
            import_command(import, cursor_string(json));
        } else if (text_is(key, "pps")) {
            CURSOR_EACH_ITEM (json)
                read_point(&reader, json);
        } else if (text_is(key, "ftbl")) {
            CURSOR_EACH_ITEM (json)
                read_frame(&reader, cursor_string(json));
        } else {
            cursor_skip(json);
        }
    }
    if (json->ran_out)
        input_refuse(import->input, "this dhat profile is incomplete: it ends before its names");
    else
        import_points(&reader);
    ARRAY_FREE(&reader.points);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.locations);
}

const Format dhat_format = {
    .id = "dhat",
    .description =
        "DHAT, from Valgrind or dhat-rs: bytes and blocks in all, at the peak and at exit",
    .json_marks = {"dhatFileVersion"},
    .read_json = read_dhat,
};
