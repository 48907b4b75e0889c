/* The text of `perf script`. A sample is a header line and then, if call chains were recorded, its
 * frames, leaf first, and a blank line. The first sample shows which fields were chosen. */
#include "parsers/core/format.h"

#include "base/number.h"
#include "model/name.h"
#include "parsers/formats/perf/perf_chain.h"
#include "parsers/formats/perf/perf_events.h"
#include "parsers/formats/perf/perf_probe.h"
#include "parsers/symbols/native.h"

/* The sample being read. */
typedef struct {
    bool is_open;
    bool frame_is_inline; /* Its one frame is from the header, and yields to a call chain. */
    PerfCost cost;
    Place leaf; /* From -F +srcline. */
} Pending;

typedef struct {
    Import *import;
    PerfChain chain;
    PerfEvents events;
    Pending sample;
    unsigned fields; /* Of the first header. */
    bool has_headers, has_chains, has_dsos, has_annotations;
} Reader;

static void add_sample(Reader *reader, StackId stack)
{
    reader->sample.is_open = false;
    perf_add(&reader->events, stack, &reader->sample.cost);
    const PerfCost *cost = &reader->sample.cost;
    if (reader->sample.leaf.line && stack != ROOT) {
        Place place = reader->sample.leaf;
        place.function = stack_function(&reader->import->profile->stacks, stack);
        import_line_cost(reader->import, place, 0, cost->has_period ? cost->period : 1);
    }
}

static void close_sample(Reader *reader)
{
    if (!reader->sample.is_open)
        return;
    PerfChain *chain = &reader->chain;
    if (chain->frames.count) {
        reader->has_dsos = ARRAY_LAST(&chain->frames).has_dso;
        reader->has_chains |= !reader->sample.frame_is_inline;
    }
    add_sample(reader, perf_chain_finish(chain));
}

static void open_sample(Reader *reader, const PerfHeader *header)
{
    close_sample(reader);
    Text thread = header->ids;
    const Text process = text_take_until(&thread, '/');
    perf_label(reader->import, &(PerfTask){header->command, header->ids,
                                           thread.length ? process : (Text){0}, header->cpu});
    const Text event = header->event.length ? header->event : text_of("period");
    reader->sample = (Pending){
        .is_open = true,
        .frame_is_inline = header->frame.length && perf_chain_push(&reader->chain, header->frame),
        .cost = {perf_event(&reader->events, event), header->fields & PERF_PERIOD,
                 header->fields & PERF_TIME, (double)header->period, header->time},
    };
}

static bool add_frame(Reader *reader, Text line)
{
    if (!reader->sample.is_open && !reader->has_headers)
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
    text_skip_suffix(&line, " (inlined)");
    Place place = {0};
    if (number_take_last(&line, ':', &place.line) && place.line)
        place.file = import_string(reader->import, text_trim(line));
    perf_chain_locate(&reader->chain, place.file, place.line);
    if (reader->chain.frames.count == 1)
        reader->sample.leaf = place;
}

static bool is_header(const Reader *reader, const PerfHeader *header, Text line)
{
    if (reader->fields & PERF_ANCHORS)
        return (header->fields & PERF_ANCHORS) == (reader->fields & PERF_ANCHORS) &&
               (header->fields & PERF_IDS) >= (reader->fields & PERF_IDS);
    if (reader->fields & PERF_FRAME)
        return header->fields & PERF_FRAME;
    /* A bare command could be any line, so it takes a frame after it. */
    const Input *input = reader->import->input;
    return reader->has_headers && !text_starts(line, "#") &&
           (reader->fields ? header->fields == reader->fields
                           : !is_blank(*line.at) && (*input->at == '\t' || !input->ended));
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
        close_sample(reader);
        return true;
    }
    if (is_header(reader, &header, line)) {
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
        const bool is_frame = perf_starts_chain(&header, line);
        if (!is_frame)
            header = perf_header_parse(buffer_set(&previous, line));
        if (is_frame || (perf_is_evident(&header) && !perf_is_side_band(&header))) {
            reader->fields = header.fields;
            reader->has_headers = previous.count > 0;
            open_sample(reader, &header);
            if (is_frame)
                add_frame(reader, line);
            break;
        }
    }
    ARRAY_FREE(&previous);
}

/* True when the function has had callers, and has never been without. */
static bool is_never_outermost(const Stacks *stacks, FunctionId function)
{
    bool was_called = false;
    ARRAY_EACH (stack, &stacks->all) {
        if (stack->function == function && stack->parent == ROOT)
            return false;
        was_called |= stack->function == function;
    }
    return was_called;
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
        return reader->has_chains || reader->fields & PERF_FRAME;
    if (import_is_incomplete(reader->import)) /* Its last line was not even a frame. */
        return !reader->sample.frame_is_inline;
    return !ARRAY_LAST(&chain->frames).has_dso && (reader->has_dsos || chain->frames.at[0].has_dso);
}

/* True when the sample ends with a line, but not where others do. */
static bool last_sample_seems_cut(const Reader *reader)
{
    enum { KERNEL_DEPTH_LIMIT = 127 };
    const Profile *profile = reader->import->profile;
    const size_t depth = reader->chain.frames.count;
    if (!depth)
        return reader->has_chains;
    const FunctionId outermost = ARRAY_LAST(&reader->chain.frames).function;
    /* A process that is exiting has kernel frames alone. */
    return !reader->import->input->last_line_open && !reader->sample.frame_is_inline &&
           depth < KERNEL_DEPTH_LIMIT &&
           !module_is_kernel(function_module(profile->symbols, outermost)) &&
           is_never_outermost(&profile->stacks, outermost);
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
    return !reader->has_headers || (unsigned char)*next >= ' ';
}

/* False, with nothing consumed, if it has to be read line by line after all. */
static bool take_plain_sample(Reader *reader, const PerfSample *sample)
{
    Input *input = reader->import->input;
    const PerfHeader *header = &sample->header;
    input->at = sample->chain.at;
    const bool fits = sample->start == sample->chain.at
                          ? !reader->has_headers
                          : !perf_is_side_band(header) &&
                                is_header(reader, header, text_between(sample->start, input->at));
    const StackId stack = fits && blank_line_ends_sample(reader, sample->end)
                              ? perf_chain_take(&reader->chain, sample)
                              : NONE;
    if (stack != NONE) {
        open_sample(reader, header);
        reader->chain.frames.count = 0;
        reader->has_chains = true;
        add_sample(reader, stack);
    }
    input->at = input_failed(input) ? input->end : stack != NONE ? sample->end : sample->start;
    return stack != NONE;
}

/* At the start of a line that follows a blank one. */
static void take_plain_samples(Reader *reader)
{
    const Input *input = reader->import->input;
    for (Text *notes = input_notes(reader->import->input); notes->length;) {
        const PerfSample *sample = (const void *)notes->at;
        if (sample->start > input->at)
            return;
        *notes = text_after(*notes, perf_sample_size(sample));
        if (notes->length)
            perf_chain_expect(&reader->chain, (const void *)notes->at);
        if (sample->start < input->at || !take_plain_sample(reader, sample))
            perf_chain_pass_over(&reader->chain, sample);
    }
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
    Reader reader = {.import = import, .chain.import = import, .events.import = import};
    import->input->annotate = perf_annotate;
    find_first_sample(&reader);
    read_samples(&reader);
    perf_chain_free(&reader.chain);
    perf_events_free(&reader.events);
}

const Format perf_script_format = {
    .id = "perf-script",
    .description = "The text of Linux perf script, with any fields; also simpleperf's",
    .probe_text = perf_probe,
    .read = read_perf_script,
};
