/* The text of `perf script`. A sample is a header line and then, if call chains were recorded, its
 * frames, leaf first, and a blank line. The first sample shows which fields were chosen. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/perf/perf_chain.h"
#include "parsers/formats/perf/perf_events.h"
#include "parsers/formats/perf/perf_facts.h"
#include "parsers/formats/perf/perf_plain.h"
#include "parsers/formats/perf/perf_probe.h"
#include "parsers/formats/perf/perf_switches.h"
#include "parsers/symbols/native.h"

/* The sample being read. */
typedef struct {
    bool is_open;
    bool frame_is_inline; /* Its one frame is from the header, and yields to a call chain. */
    PerfCost cost;
} Pending;

/* What the first sample shows of the headers. */
typedef struct {
    unsigned fields;
    bool has_headers;
} HeaderStyle;

typedef struct {
    Import *import;
    PerfChain chain;
    PerfEvents events;
    PerfSwitches switches;
    /* Each task's text in a header, from its command to its CPU, and the labels for it. */
    Dict tasks;
    IdArray labels_of_task;
    Pending sample;
    bool has_chains, has_dsos, has_annotations;
    HeaderStyle style;
} Reader;

static void add_sample(Reader *reader, CallPath *path)
{
    const PerfCost *cost = &reader->sample.cost;
    reader->sample.is_open = false;
    const bool is_traced = call_path_needs_trace(path);
    const TraceId trace = is_traced ? call_path_trace(path, reader->import) : NO_TRACE;
    const StackId stack = call_path_stack(path);
    perf_add(&reader->events, (TracedStack){stack, trace}, cost);
    if (reader->switches.wants_stack)
        perf_switches_stack(&reader->switches, stack, trace);
}

static void close_sample(Reader *reader)
{
    if (!reader->sample.is_open)
        return;
    PerfChain *chain = &reader->chain;
    if (chain->frames.count) {
        reader->has_dsos = ARRAY_LAST(&chain->frames).frame.has_dso;
        reader->has_chains |= !reader->sample.frame_is_inline;
    }
    add_sample(reader, perf_chain_finish(chain));
}

/* A lone id is the thread's, so the process is known only with -F +pid. */
static void label_sample(Reader *reader, const PerfHeader *header)
{
    const uint32_t task = dict_intern(&reader->tasks, header->task);
    if (task == reader->labels_of_task.count) {
        Text thread = header->ids;
        const Text process = text_take_until(&thread, '/');
        const PerfTask parts = {header->command, header->ids, thread.length ? process : (Text){0},
                                header->cpu};
        ARRAY_PUSH(&reader->labels_of_task, perf_label(reader->import, &parts));
    }
    reader->import->labels = reader->labels_of_task.at[task];
}

static void open_sample(Reader *reader, const PerfHeader *header)
{
    close_sample(reader);
    label_sample(reader, header);
    perf_switches_sample(&reader->switches, header);
    const Text event = header->event.length ? header->event : text_of("period");
    reader->sample = (Pending){
        .is_open = true,
        .frame_is_inline = header->frame.length && perf_chain_push(&reader->chain, header->frame),
        .cost = {perf_event(&reader->events, event), header->fields & PERF_PERIOD,
                 header->fields & PERF_TIME, (double)header->period, header->time},
    };
}

static void read_switch(Reader *reader, const PerfHeader *header)
{
    if (!perf_is_switch_record(header))
        return;
    label_sample(reader, header);
    perf_switches_record(&reader->switches, header);
}

static bool add_frame(Reader *reader, Text line)
{
    if (!reader->sample.is_open && !reader->style.has_headers)
        open_sample(reader, &(PerfHeader){0});
    PerfChain *chain = &reader->chain;
    if (!reader->sample.is_open || !perf_chain_push(chain, line))
        return false;
    if (reader->sample.frame_is_inline)
        chain->frames.at[0] = chain->frames.at[--chain->frames.count];
    reader->sample.frame_is_inline = false;
    return true;
}

/* `  FILE:LINE`, where perf may add ` (inlined)`, or put the DSO and address instead. */
static void add_source_line(Reader *reader, Text line)
{
    PerfSourceFrame *source = &ARRAY_LAST(&reader->chain.frames);
    source->frame.is_marked_inlined |= text_skip_suffix(&line, " (inlined)");
    const char *remark = text_find(line, " (discriminator ");
    if (remark)
        line = text_between(line.at, remark);
    if (number_take_last(&line, ':', &source->line) && source->line)
        source->file = import_string(reader->import, text_trim(line));
}

static bool is_header(const HeaderStyle *style, const PerfHeader *header, Text line,
                      bool may_precede_frame)
{
    if (style->fields & PERF_ANCHORS)
        return (header->fields & PERF_ANCHORS) == (style->fields & PERF_ANCHORS) &&
               (header->fields & PERF_IDS) >= (style->fields & PERF_IDS);
    if (style->fields & PERF_FRAME)
        return header->fields & PERF_FRAME;
    /* A bare command could be any line, so it takes a frame after it. */
    return style->has_headers && !text_starts(line, "#") &&
           (style->fields ? header->fields == style->fields
                          : !is_blank(*line.at) && may_precede_frame);
}

/* What -F adds below a frame or a sample: source lines and code, instructions and registers. */
static bool read_annotation(Reader *reader, Text line)
{
    /* Headers are indented too, so half of one would pass. */
    if (reader->import->input->last_line_open && !reader->has_annotations)
        return false;
    if (text_starts(line, "  ") && reader->chain.frames.count)
        add_source_line(reader, line);
    else if (*line.at == '|' || (*line.at == ' ' && reader->sample.is_open))
        close_sample(reader);
    else
        return *line.at == '#';
    reader->has_annotations = true;
    return true;
}

static bool read_line(Reader *reader, Text line)
{
    const bool in_chain = reader->chain.frames.count && !reader->sample.frame_is_inline;
    /* Half of the lines are source lines with -F +srcline; the plain ones need no parsing. */
    if (in_chain && text_starts(line, "  ") && !text_find_char(text_after(line, 2), ' ') &&
        text_find_char(line, ':'))
        return read_annotation(reader, line);
    if (in_chain && perf_chain_push_known(&reader->chain, line))
        return true;
    if (*line.at == '\t')
        return add_frame(reader, line);
    const PerfHeader header = perf_header_parse(line);
    if (perf_is_side_band(&header)) {
        perf_read_facts(reader->import, line);
        close_sample(reader);
        read_switch(reader, &header);
        return true;
    }
    const Input *input = reader->import->input;
    if (is_header(&reader->style, &header, line, *input->at == '\t' || !input->ended)) {
        open_sample(reader, &header);
        return true;
    }
    /* Editors and other tools change the tab before a frame. */
    NativeFrame frame;
    if (native_parse_frame(line, &frame) && frame.symbol.length)
        return add_frame(reader, line);
    return read_annotation(reader, line);
}

/* Passes over comments and other text, and opens the first sample. */
static void find_first_sample(Reader *reader)
{
    Buffer previous = {0};
    PerfHeader header = {0};
    for (Text line; input_line(reader->import->input, &line);) {
        perf_read_facts(reader->import, line);
        const bool is_frame = perf_starts_chain(&header, line);
        if (!is_frame) {
            header = perf_header_parse(buffer_set(&previous, line));
            read_switch(reader, &header);
        }
        if (is_frame || (perf_is_evident(&header) && !perf_is_side_band(&header))) {
            reader->style.fields = header.fields;
            reader->style.has_headers = previous.count > 0;
            open_sample(reader, &header);
            if (is_frame)
                add_frame(reader, line);
            break;
        }
    }
    ARRAY_FREE(&previous);
}

/* True when the sample ends in the middle of a line, or of a compressed stream. */
static bool last_sample_is_cut(const Reader *reader)
{
    const Input *input = reader->import->input;
    const PerfChain *chain = &reader->chain;
    if (input->origin->cut_short && !reader->sample.frame_is_inline &&
        (chain->frames.count || reader->has_chains))
        return true;
    if (!input->last_line_open)
        return false;
    if (!chain->frames.count)
        return reader->has_chains || reader->style.fields & PERF_FRAME;
    if (import_is_incomplete(reader->import)) /* Its last line was not even a frame. */
        return !reader->sample.frame_is_inline;
    return !ARRAY_LAST(&chain->frames).frame.has_dso &&
           (reader->has_dsos || chain->frames.at[0].frame.has_dso);
}

/* True when the sample ends with a line, but not where others do. */
static bool last_sample_seems_cut(const Reader *reader)
{
    enum { KERNEL_DEPTH_LIMIT = 127 };
    const size_t depth = reader->chain.frames.count;
    if (!depth)
        return reader->has_chains;
    return !reader->import->input->last_line_open && !reader->sample.frame_is_inline &&
           depth < KERNEL_DEPTH_LIMIT && perf_chain_lacks_usual_callers(&reader->chain);
}

/* People drop the last blank line, and perf does lose a stack's outer frames, so a sample that may
 * be whole is kept. */
static void close_last_sample(Reader *reader)
{
    if (last_sample_is_cut(reader)) {
        import_incomplete(reader->import, "its last sample is cut short, and was left out");
        return;
    }
    if (last_sample_seems_cut(reader))
        import_incomplete(reader->import, "its last sample lacks its usual callers and the blank "
                                          "line that would show it to be whole");
    close_sample(reader);
}

/* Pasting can put blank lines inside call chains, so it takes what follows a blank line to show
 * that one has ended. */
static bool blank_line_ends_sample(const Reader *reader, const char *next)
{
    return !reader->style.has_headers || (unsigned char)*next >= ' ';
}

static bool accepts_header(const void *context, const PerfHeader *header, Text line)
{
    const HeaderStyle *style = context;
    return line.length ? !perf_is_side_band(header) && is_header(style, header, line, true)
                       : !style->has_headers;
}

static void add_plain_sample(Reader *reader, const PerfPlainSample *sample)
{
    CallPath *path = perf_chain_take(&reader->chain, &sample->chain);
    open_sample(reader, &sample->header);
    reader->chain.frames.count = 0;
    reader->has_chains = true;
    add_sample(reader, path);
}

/* At the start of a line that follows a blank one. */
static void take_plain_samples(Reader *reader)
{
    /* A copy, since the producer's core reads it while this one writes the reader. */
    const HeaderStyle style = reader->style;
    PerfPlainScan scan = {
        .accepts = accepts_header, .context = &style, .has_headers = reader->style.has_headers};
    Relay *relay = relay_start(reader->import, perf_produce_plain_samples, &scan);
    scan.relay = relay;
    for (Text batch; relay_next(relay, &batch);) {
        Text records = perf_plain_records(batch);
        PerfPlainSample sample = perf_take_plain_sample(batch, &records);
        perf_chain_expect(&reader->chain, &sample.chain);
        while (records.length) {
            const PerfPlainSample next = perf_take_plain_sample(batch, &records);
            perf_chain_expect(&reader->chain, &next.chain);
            add_plain_sample(reader, &sample);
            sample = next;
        }
        add_plain_sample(reader, &sample);
    }
    relay_stop(relay);
    perf_plain_scan_free(&scan);
}

static void read_samples(Reader *reader)
{
    Input *input = reader->import->input;
    bool is_spaced = false; /* A call chain has had a blank line in it. */
    bool after_blank = false;
    for (Text line; input_line(input, &line); after_blank = !line.length) {
        if (line.length) {
            if (after_blank && *line.at != '\t')
                close_sample(reader);
            is_spaced |= after_blank && reader->sample.is_open;
            if (!read_line(reader, line))
                import_skip_line(reader->import);
            import_check_depth(reader->import, reader->chain.frames.count);
        } else if (blank_line_ends_sample(reader, input->at) ||
                   (!is_spaced && input_is_stalled(input))) {
            close_sample(reader);
            take_plain_samples(reader);
        }
    }
    if (after_blank)
        close_sample(reader);
    else if (reader->sample.is_open)
        close_last_sample(reader);
}

static void read_perf_script(Import *import)
{
    Reader reader = {.import = import,
                     .chain.import = import,
                     .events.import = import,
                     .switches.import = import};
    /* Unless it must be unpacked, the text is best read on the core that scans it. */
    import->input->may_read_ahead &= import->input->beneath != NULL;
    find_first_sample(&reader);
    read_samples(&reader);
    perf_switches_finish(&reader.switches);
    perf_chain_free(&reader.chain);
    perf_events_free(&reader.events);
    dict_free(&reader.tasks);
    ARRAY_FREE(&reader.labels_of_task);
}

const Format perf_script_format = {
    .id = "perf-script",
    .description = "The text of Linux perf script, with any fields; also simpleperf's",
    .probe_text = perf_probe,
    .read = read_perf_script,
};
