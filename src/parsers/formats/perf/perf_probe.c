#include "parsers/formats/perf/perf_probe.h"

#include "parsers/formats/perf/perf_switches.h"
#include "parsers/symbols/native.h"

bool perf_is_side_band(const PerfHeader *header)
{
    return text_starts(header->event, "PERF_RECORD_") ||
           text_starts(header->command, "PERF_RECORD_") ||
           text_starts(text_trim_start(header->details), "PERF_RECORD_");
}

static bool is_padded_frame(Text line)
{
    Text rest = line;
    const Text address = text_take_word(&rest);
    NativeFrame frame;
    return text_starts(line, "\t") && text_end(address) - line.at == PERF_ADDRESS_WIDTH + 1 &&
           !(*address.at >= 'A' && *address.at <= 'F') && native_parse_frame(line, &frame);
}

/* A change log has "1234 topic: text (remark)" too, so without a time a DSO must look like one. */
static bool ends_in_dso(const PerfHeader *header, Text frame)
{
    return text_ends(frame, ")") && ((header->fields & PERF_TIME) || text_find(frame, " (/") ||
                                     text_find(frame, " ([") || text_ends(frame, " (inlined)"));
}

bool perf_is_evident(const PerfHeader *header)
{
    /* A string in source code, or a table of numbers. */
    if (text_find_char(header->command, '"') ||
        (text_find_char(header->command, '\t') && !(header->fields & PERF_ANCHORS)))
        return false;
    const bool has_thread_and_time = (header->fields & PERF_IDS) && (header->fields & PERF_TIME);
    if (has_thread_and_time && ((header->fields & PERF_EVENT) || !header->details.length))
        return true;
    /* Tables of addresses pad with zeros or hold short numbers. */
    Text frame = header->frame;
    const Text address = text_take_word(&frame);
    return address.length >= sizeof "400000" - 1 && *address.at != '0' &&
           ((text_ends(frame, ")") ? ends_in_dso(header, frame) : header->fields & PERF_ANCHORS) ||
            address.length >= sizeof "550000000000" - 1);
}

bool perf_starts_chain(const PerfHeader *header, Text line)
{
    /* bpftrace can print the stacks of its maps in perf's manner. */
    if (text_starts(header->command, "@") || text_starts(header->command, ","))
        return false;
    NativeFrame frame;
    return is_padded_frame(line) ||
           ((header->fields & PERF_ANCHORS) && (header->fields & PERF_IDS) &&
            native_parse_frame(line, &frame) && frame.dso.length && ends_in_dso(header, line));
}

/* What -F +srcline and +srccode put beneath a sample. */
static bool is_source(Text line)
{
    return text_starts(line, "|") ||
           (text_skip(&line, "  ") && line.length && !is_blank(*line.at) &&
            (text_find_char(line, ':') || text_ends(line, "]")));
}

/* Without times, registers and tables of `name: number` pass for samples, each of another event. */
static bool confirms(const PerfHeader *header, const PerfHeader *earlier)
{
    if (header->fields & PERF_TIME)
        return earlier->fields || text_ends(header->frame, ")");
    double number;
    return earlier->fields && !number_parse(header->frame, &number) &&
           (text_equals(header->event, earlier->event) || ends_in_dso(header, header->frame));
}

bool perf_probe(const Head *head)
{
    Text rest = head->text;
    PerfHeader previous = {0};
    PerfHeader evident = {0}; /* The latest, unless more than its source line has followed. */
    for (Text line; text_take_line(&rest, &line);) {
        if (perf_starts_chain(&previous, line))
            return true;
        if (is_padded_frame(line))
            return false;
        previous = perf_header_parse(line);
        if (perf_is_switch_record(&previous))
            return true;
        if (perf_is_evident(&previous) &&
            (previous.fields & PERF_TIME || !text_starts(line, "\t"))) {
            if (confirms(&previous, &evident))
                return true;
            evident = previous;
        } else if (!is_source(line)) {
            evident = (PerfHeader){0};
        }
    }
    return evident.fields && head->is_whole && previous.fields & PERF_TIME;
}
