/* Stack maps from BPF. Frames are leaf first.
 *
 *     bpftrace:  @name[key,         BCC:      frame
 *                    frame+12                 frame
 *                , key]: 3                    -      command (pid)
 *                                                 3
 */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/formats/tracers/tally.h"
#include "parsers/symbols/function_files.h"
#include "parsers/symbols/native.h"

#include <ctype.h>

/* An entry without frames. It counts only if other entries of its map have stacks, so it waits
 * until all are read. */
typedef struct {
    uint32_t map, keys;
    double value;
} Stackless;

typedef struct {
    Import *import;
    Tally tally;
    FunctionFiles files;
    Dict names; /* Of maps, and the keys of stackless entries. */
    IdArray metric_of_map;
    ARRAY(Stackless) stackless;
    uint32_t map;      /* Of the open entry, or NONE. */
    size_t last_stack; /* Where the entry's latest stack starts among its frames. */
} Maps;

/* Takes the `@FILE:LINE` that bpftrace adds where there is debug information. */
static void take_source(Import *import, Text *line, CallFrame *call)
{
    Text rest = *line;
    uint32_t number;
    if (!number_take_last(&rest, ':', &number))
        return;
    /* A symbol's version has an at sign too, and so may a directory. */
    const char *at = text_find(rest, "@/");
    at = at ? at : text_find_last_char(rest, '@');
    if (!at || text_find(text_between(rest.at, at), " /"))
        return;
    call->file = import_string(import, text_between(at + 1, text_end(rest)));
    call->line = number;
    *line = text_between(line->at, at);
}

/* An address comes first in bpftrace's perf mode, which has a tab, and with BCC's -v. The tools of
 * libbpf put the frame's number before it. */
static NativeFrame parse_symbol(Text line)
{
    Text rest = line;
    Text first = text_take_word(&rest);
    double number;
    if (text_skip(&first, "#") && tally_parse_value(first, &number)) {
        line = rest;
        first = text_take_word(&rest);
    }
    const bool may_have_address = text_starts(line, "\t") || first.length >= strlen("400000");
    NativeFrame frame;
    if (!may_have_address || !rest.length || !native_parse_frame(line, &frame))
        frame = native_parse_symbol(line);
    return frame;
}

static CallFrame frame_of(Import *import, FunctionFiles *files, Text line)
{
    CallFrame call = {0};
    take_source(import, &line, &call);
    NativeFrame frame = parse_symbol(line);
    call.is_inlined = text_skip(&frame.symbol, "[inlined] ");
    /* Some versions of BCC print Python's bytes literals. */
    if (text_ends(frame.symbol, "'") && text_skip(&frame.symbol, "b'"))
        text_skip_suffix(&frame.symbol, "'");
    if (text_skip_suffix(&frame.symbol, "_[k]"))
        frame.dso = text_of(NATIVE_KERNEL);
    Function function = native_describe(import, &frame);
    if (function.file != EMPTY_STRING) {
        call.function = import_function(import, function);
        return call;
    }
    function.file = call.file;
    function.line = call.line;
    call.function = function_files_find(files, import, function);
    return call;
}

/* Takes `@name[`. */
static bool take_map_name(Text *line, Text *name)
{
    Text rest = *line;
    text_skip(&rest, "^C");
    if (!text_skip(&rest, "@"))
        return false;
    size_t length = 0;
    while (length < rest.length &&
           (isalnum((unsigned char)rest.at[length]) || rest.at[length] == '_'))
        length++;
    *name = text_first(rest, length);
    rest = text_after(rest, length);
    if (!text_skip(&rest, "["))
        return false;
    *line = rest;
    return true;
}

/* Takes `]: VALUE` from the end. */
static bool take_map_value(Text *line, double *value)
{
    Text rest = *line;
    if (!tally_parse_value(text_take_last_word(&rest), value))
        return false;
    rest = text_trim_end(rest);
    if (!text_skip_suffix(&rest, "]:"))
        return false;
    *line = rest;
    return true;
}

static bool has_stack_map(Text text)
{
    bool is_open = false;
    bool has_frame = false;
    for (Text line, name; text_take_line(&text, &line);) {
        double value;
        if (take_map_name(&line, &name)) {
            is_open = !line.length || text_ends(line, ",");
            has_frame = false;
        } else if (is_open && line.length && is_blank(*line.at)) {
            has_frame = true;
        } else if (has_frame && take_map_value(&line, &value)) {
            return true;
        } else if (line.length && *line.at != ',') {
            is_open = has_frame = false;
        }
    }
    return false;
}

/* Where the processor enters the kernel, on x86 and on Arm. */
static bool is_kernel_entry(Text name)
{
    return text_starts(name, "entry_SYSCALL") || text_starts(name, "asm_") ||
           text_starts(name, "el0");
}

/* `@[ustack, kstack]` lists the user's stack first, although that is the one that calls the
 * kernel's. */
static void put_kernel_stack_first(Maps *maps)
{
    Tally *tally = &maps->tally;
    const Function outermost =
        import_known_function(maps->import, ARRAY_LAST(&tally->frames).function);
    if (!maps->last_stack || !is_kernel_entry(import_text(maps->import, outermost.name)))
        return;
    for (size_t i = 0; i < maps->last_stack; i++) {
        const CallFrame frame = tally->frames.at[i];
        ARRAY_PUSH(&tally->frames, frame);
    }
    tally->frames.count -= maps->last_stack;
    memmove(tally->frames.at, tally->frames.at + maps->last_stack,
            tally->frames.count * sizeof(CallFrame));
}

static void close_entry(Maps *maps, double value)
{
    if (maps->tally.frames.count) {
        const Text name = dict_text(&maps->names, maps->map);
        const MetricId metric = import_foreign_metric(
            maps->import, name.length ? name : text_of("samples"), UNIT_COUNT);
        maps->metric_of_map.at[maps->map] = metric;
        put_kernel_stack_first(maps);
        tally_commit(&maps->tally, maps->import, metric, value);
    } else {
        const uint32_t keys = dict_intern(&maps->names, buffer_text(&maps->tally.keys));
        ARRAY_PUSH(&maps->stackless, (Stackless){maps->map, keys, value});
    }
    maps->map = NONE;
}

static void open_entry(Maps *maps, Text name)
{
    if (maps->tally.frames.count)
        import_skip_line(maps->import);
    tally_clear(&maps->tally);
    maps->map = dict_intern(&maps->names, name);
    maps->last_stack = 0;
    ARRAY_EXTEND(&maps->metric_of_map, (size_t)maps->map + 1, ARRAY_FILL_NONE);
}

static void read_keys(Maps *maps, Text line)
{
    double value;
    const bool has_value = take_map_value(&line, &value);
    if (!has_value && text_find(line, "]:")) { /* A histogram or statistics. */
        if (maps->tally.frames.count)
            import_skip_line(maps->import);
        tally_clear(&maps->tally);
        maps->map = NONE;
        return;
    }
    while (line.length)
        tally_add_key(&maps->tally, text_take_until(&line, ','));
    if (has_value)
        close_entry(maps, value);
}

static void read_maps(Import *import)
{
    Maps maps = {.import = import, .files.lists_inlined_calls = true, .map = NONE};
    bool after_keys = false;
    for (Text line, name; input_line(import->input, &line);) {
        const bool opens = take_map_name(&line, &name);
        if (opens)
            open_entry(&maps, name);
        if (maps.map == NONE || !line.length)
            continue;
        const bool is_frame = !opens && is_blank(*line.at);
        if (is_frame && after_keys)
            maps.last_stack = maps.tally.frames.count;
        if (!is_frame)
            read_keys(&maps, line);
        else if (!tally_push_known_frame(&maps.tally, import, line))
            tally_push_frame(&maps.tally, import, line, frame_of(import, &maps.files, line));
        after_keys = !is_frame;
    }
    if (maps.map != NONE)
        import_incomplete(import, "its last entry has no value, and was left out");
    ARRAY_EACH (entry, &maps.stackless) {
        if (maps.metric_of_map.at[entry->map] != NONE) {
            import_thread(import, dict_text(&maps.names, entry->keys));
            import_add(import, ROOT, maps.metric_of_map.at[entry->map], entry->value);
        }
    }
    tally_finish(&maps.tally, import);
    function_files_free(&maps.files);
    dict_free(&maps.names);
    ARRAY_FREE(&maps.metric_of_map);
    ARRAY_FREE(&maps.stackless);
}

/* `-   command (pid)`, stackcount's `command [pid]`, or the `target: command` and `waker: command`
 * of wakeuptime and offwaketime. The line is left without the dash. */
static bool take_bcc_process(Text *line)
{
    Text rest = text_trim_start(*line);
    if (text_starts(rest, "target: ") || text_starts(rest, "waker: "))
        return true;
    const bool has_dash = text_skip(&rest, "- ");
    Text command = rest;
    Text pid = text_take_last_word(&command);
    double number;
    if (!text_skip(&pid, has_dash ? "(" : "[") || !text_skip_suffix(&pid, has_dash ? ")" : "]") ||
        !tally_parse_value(pid, &number))
        return false;
    *line = rest;
    return true;
}

static bool is_bcc_banner(Text line)
{
    return (text_starts(line, "Tracing ") || text_starts(line, "Sampling at ")) &&
           (text_find(line, " functions for ") || text_find(line, " stack") ||
            text_find(line, " time (us)"));
}

static bool has_bcc_stacks(Text text)
{
    bool has_banner = false;
    bool expects_value = false;
    for (Text line; text_take_line(&text, &line);) {
        if (!line.length)
            continue;
        double value;
        if (expects_value && (text_starts(line, "    ") || *line.at == '\t') &&
            tally_parse_value(line, &value))
            return true;
        has_banner |= is_bcc_banner(line);
        expects_value =
            (text_starts(line, "  ") || *line.at == '\t') &&
            (has_banner || (text_starts(text_trim_start(line), "- ") && take_bcc_process(&line)));
    }
    return false;
}

/* The line between the kernel's frames and the user's, or as `--  --` between a waker's and its
 * target's. */
static bool is_bcc_divider(Text line)
{
    return text_is(text_take_word(&line), "--");
}

static void read_bcc(Import *import)
{
    Tally tally = {0};
    FunctionFiles files = {0};
    bool is_microseconds = false;
    double value;
    for (Text line; input_line(import->input, &line);) {
        if (!line.length || tally_push_known_frame(&tally, import, line))
            continue;
        if (!is_blank(*line.at)) {
            is_microseconds |= is_bcc_banner(line) && text_find(line, " time (us)");
            if (import_is_empty(import))
                tally_clear(&tally);
            else if (tally.frames.count)
                import_skip_line(import);
        } else if (tally_parse_value(line, &value)) {
            const MetricId metric = is_microseconds
                                        ? import_metric(import, text_of("time"), UNIT_NANOSECONDS)
                                        : import_sample_count(import);
            tally_commit(&tally, import, metric,
                         is_microseconds ? value * NANOSECONDS_PER_MICROSECOND : value);
        } else if (take_bcc_process(&line)) {
            tally_add_key(&tally, line);
        } else if (!is_bcc_divider(line)) {
            tally_push_frame(&tally, import, line, frame_of(import, &files, line));
        }
    }
    tally_finish(&tally, import);
    function_files_free(&files);
}

static bool probe(const Head *head)
{
    return has_stack_map(head->text) || has_bcc_stacks(head->text);
}

static void read_bpftrace(Import *import)
{
    if (has_bcc_stacks(input_window(import->input)))
        read_bcc(import);
    else
        read_maps(import);
}

const Format bpftrace_format = {
    .id = "bpftrace",
    .description = "Stack maps of bpftrace, and of BCC's profile, offcputime and stackcount",
    .probe_text = probe,
    .read = read_bpftrace,
};
