/* The stacks of a Go program's goroutines, as `?debug=2`, SIGQUIT and a panic print them:
 *
 *     goroutine 7 [chan send, 12 minutes]:
 *     main.notify(0xc000012345)
 *             /app/main.go:89 +0x1d
 *     created by main.checkout in goroutine 1
 *             /app/main.go:85 +0x15f
 *
 * A log may have other lines among them, so a frame is any line that a position follows. */
#include "parsers/core/format.h"

#include "model/package.h"
#include "parsers/formats/pprof/go_text.h"
#include "parsers/shapes/frame_cache.h"

typedef struct {
    Import *import;
    MetricId metric;
    LabelSetId no_labels;
    bool is_open; /* The lines belong to a goroutine. */
    IdArray frames;
    Buffer call; /* The function on the line before, if it had one. */
    FrameCache cache;
} Reader;

/* Leaves what follows the bracket. Since Go 1.22, a crash has addresses before it. */
static bool take_header(Text *line)
{
    uint64_t id;
    Text rest = *line;
    if (!text_skip(&rest, "goroutine ") || !number_take_unsigned(&rest, &id) ||
        !(text_starts(rest, " [") || text_starts(rest, " gp=")) || !text_skip_suffix(&rest, ":") ||
        !text_find_char(rest, ']'))
        return false;
    text_take_until(&rest, '[');
    *line = rest;
    return true;
}

/* Leaves `FILE:LINE`, without the offsets and registers that may follow. */
static bool take_position(Text *line)
{
    Text rest = *line;
    for (Text shorter = rest;; rest = shorter = text_trim_end(shorter)) {
        const Text word = text_take_last_word(&shorter);
        if (!text_starts(word, "+0x") && !text_find(word, "=0x"))
            break;
    }
    Text file = rest;
    uint32_t number;
    if (!number_take_last(&file, ':', &number))
        return false;
    /* Other files are those of cgo, which a log's `listening on host:80` must not pass for. */
    const Text name = text_base_name(file);
    if (!path_is_go(file) && (text_find_char(file, ' ') || !text_find_char(name, '.')))
        return false;
    *line = rest;
    return true;
}

static void finish_goroutine(Reader *reader)
{
    Import *import = reader->import;
    if (reader->is_open)
        import_add_traced(import, import_trace(import, ids_slice(&reader->frames)), reader->metric,
                          1);
    reader->is_open = false;
    reader->frames.count = reader->call.count = 0;
}

static void start_goroutine(Reader *reader, Text status)
{
    Import *import = reader->import;
    finish_goroutine(reader);
    reader->is_open = true;
    import->labels = reader->no_labels;
    const char *labels = text_find_char(status, '{');
    if (labels) {
        go_import_labels(import, text_between(labels, text_end(status)));
        status = text_trim(text_between(status.at, labels));
        text_skip_suffix(&status, " labels:");
    }
    text_skip_suffix(&status, "]");
    import_label(import, text_of("state"), text_take_until(&status, ','));
    const Text waited = text_trim(text_take_until(&status, ','));
    if (text_ends(waited, " minutes"))
        import_label(import, text_of("waited"), waited);
}

static void read_position(Reader *reader, Text position)
{
    Text call = buffer_text(&reader->call);
    if (text_skip(&call, "created by ")) {
        import_label(reader->import, text_of("creator"), text_take_word(&call));
        finish_goroutine(reader);
        return;
    }
    ARRAY_PUSH(&reader->call, '\t');
    buffer_append(&reader->call, position);
    import_push_frame(reader->import, &reader->frames,
                      frame_cache_get(&reader->cache, reader->import, buffer_text(&reader->call),
                                      go_parse_frame));
    reader->call.count = 0;
}

static void read_line(Reader *reader, Text line)
{
    Import *import = reader->import;
    if (take_header(&line)) {
        start_goroutine(reader, line);
    } else if (!reader->is_open || !line.length) {
        return;
    } else if (text_ends(line, ")") && text_find_char(line, '(')) {
        /* The arguments hold no parentheses, though the name may. */
        buffer_set(&reader->call, text_between(line.at, text_find_last_char(line, '(')));
    } else if (text_starts(line, "created by ")) {
        buffer_set(&reader->call, line);
    } else if (reader->call.count && take_position(&line)) {
        read_position(reader, line);
    } else if (text_starts(line, "...") && text_ends(line, " frames elided...")) {
        const Location gap = {.function = import_name(import, text_of("[truncated]"))};
        import_push_frame(import, &reader->frames, import_location(import, gap));
    } else if (text_is(line, "runtime stack:") || text_starts(line, "[originating from ")) {
        finish_goroutine(reader);
    }
}

static void read_go_stacks(Import *import)
{
    Reader reader = {.import = import, .no_labels = import->labels};
    reader.metric = import_metric(import, text_of("goroutine"), UNIT_COUNT);
    for (Text line; input_line(import->input, &line);)
        read_line(&reader, text_trim_start(line));
    if (reader.is_open && reader.call.count && import->input->last_line_open)
        import_incomplete(import, "its last frame is cut short");
    else
        finish_goroutine(&reader);
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.call);
    frame_cache_free(&reader.cache);
}

static bool probe(const Head *head)
{
    bool has_header = false;
    Text rest = text_find(head->text, "goroutine ") ? head->text : (Text){0};
    for (Text line; text_take_line(&rest, &line);) {
        line = text_trim_start(line);
        if (has_header && take_position(&line))
            return true;
        has_header |= take_header(&line);
    }
    return false;
}

const Format go_stacks_format = {
    .id = "go-stacks",
    .description = "Go's goroutine dumps, from ?debug=2, SIGQUIT or a panic",
    .probe_text = probe,
    .read = read_go_stacks,
};
