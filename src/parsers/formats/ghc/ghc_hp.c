/* GHC's heap profile (+RTS -h...): a header, then a census of the heap at intervals.
 *
 *     BEGIN_SAMPLE 0.10
 *     (312)insert/tally/main    4096
 *     END_SAMPLE 0.10
 *
 * A line names whatever the mode groups by: a type, a module, or as here a numbered stack of cost
 * centres, innermost first and cut to the length that -L gives. */
#include "parsers/core/format.h"

#include "parsers/formats/ghc/cost_centre.h"
#include "parsers/shapes/snapshots.h"

typedef struct {
    Import *import;
    Series *series;
    HeapCensus census;
    bool in_census;
    double time;
    Dict labels;
    IdArray records; /* By label. */
    IdArray frames;
    bool has_cut_stacks, has_addresses;
} Reader;

static bool probe(const Head *head)
{
    return (text_starts(head->text, "JOB \"") || text_find(head->text, "\nJOB \"")) &&
           text_find(head->text, "\nSAMPLE_UNIT \"") && text_find(head->text, "\nVALUE_UNIT \"");
}

static bool is_operator_character(char c)
{
    return text_find_char(text_of("!#$%&*+./<=>?@\\^|-~:"), c) != NULL;
}

/* A slash separates cost centres, except at the start of one or within an operator, as in `</>`. */
static Text take_cost_centre(Text *stack)
{
    size_t length = 1;
    for (; length + 1 < stack->length; length++) {
        const char *c = &stack->at[length];
        if (*c == '/' && (!is_operator_character(c[-1]) || !is_operator_character(c[1])))
            break;
    }
    length += length + 1 == stack->length;
    const Text name = text_first(*stack, length);
    *stack = text_after(*stack, length + 1);
    return name;
}

static StackId stack_of_label(Reader *reader, Text label)
{
    Import *import = reader->import;
    Text stack = label;
    uint64_t number;
    if (!text_skip(&stack, "(") || !number_take_unsigned(&stack, &number) ||
        !text_skip(&stack, ")") || !stack.length) {
        reader->has_addresses |= text_starts(label, "0x");
        return import_call(import, ROOT, import_name(import, label));
    }
    reader->has_cut_stacks |= text_ends(stack, "...");
    reader->frames.count = 0;
    while (stack.length)
        import_push_frame(import, &reader->frames, import_name(import, take_cost_centre(&stack)));
    return import_leaf_first(import, ROOT, &reader->frames);
}

static void read_holding(Reader *reader, Text line)
{
    Import *import = reader->import;
    double bytes;
    if (!number_parse(text_take_last_word(&line), &bytes)) {
        import_skip_line(import);
        return;
    }
    const uint32_t label = dict_intern(&reader->labels, text_trim(line));
    if (label == reader->records.count)
        ARRAY_PUSH(&reader->records,
                   snapshots_record(import, stack_of_label(reader, text_trim(line))));
    if (import_check_weight(import, bytes))
        census_hold(&reader->census, reader->records.at[label], bytes);
}

/* The time is printed in the program's locale, so it may have a decimal comma. */
static void begin_census(Reader *reader, Text time)
{
    char *digits = text_copy(time);
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    double seconds = 0;
    if (reader->in_census)
        input_fail(reader->import->input, "a census begins before the last one has ended");
    else if (!number_parse(text_of(digits), &seconds))
        input_fail(reader->import->input, "expected a time after BEGIN_SAMPLE");
    else if (import_check_weight(reader->import, seconds))
        reader->time = round(seconds * NANOSECONDS_PER_SECOND);
    reader->in_census = true;
    free(digits);
}

static void read_header_line(Reader *reader, Text line)
{
    text_skip_suffix(&line, "\"");
    if (text_skip(&line, "JOB \""))
        import_command(reader->import, line);
    else if (text_skip(&line, "DATE \""))
        import_date(reader->import, line, GHC_DATE_FORMAT);
    else if (text_skip(&line, "VALUE_UNIT \"") && !text_is(line, "bytes"))
        input_fail(reader->import->input, "the values of this heap profile are not bytes");
}

static void read_line(Reader *reader, Text line)
{
    if (text_skip(&line, "BEGIN_SAMPLE ")) {
        begin_census(reader, line);
    } else if (!reader->in_census) {
        read_header_line(reader, line);
    } else if (text_starts(line, "END_SAMPLE")) {
        census_commit(&reader->census, reader->series, reader->time);
        reader->in_census = false;
    } else if (line.length) {
        read_holding(reader, line);
    }
}

static void read_hp(Import *import)
{
    Reader reader = {.import = import, .series = snapshots_start(import)};
    import_prefer_metric(import, reader.series->live);
    bool is_cut = false;
    for (Text line; input_line(import->input, &line);) {
        is_cut = import->input->last_line_open && !text_starts(line, "END_SAMPLE");
        if (!is_cut)
            read_line(&reader, line);
    }
    if (reader.in_census || is_cut)
        import_incomplete(import, "it ends inside a census, which is left out");
    else if (reader.census.held_before.count)
        import_incomplete(import, "it lacks the empty census that ends a run");
    if (!reader.series->changes.count)
        input_refuse(import->input, "this heap profile is empty: it has no census; for a short "
                                    "run, take them more often with +RTS -i0.01");
    if (reader.has_cut_stacks)
        import_warn(import, "GHC cut the longer stacks short; +RTS -L200 keeps more of them");
    if (reader.has_addresses)
        import_warn(import, "only the eventlog names the info tables of -hi; add +RTS -l");
    import->recording.duration = reader.series->end;
    snapshots_finish(import, reader.series, 0);
    census_free(&reader.census);
    dict_free(&reader.labels);
    ARRAY_FREE(&reader.records);
    ARRAY_FREE(&reader.frames);
}

const Format ghc_hp_format = {
    .id = "ghc-hp",
    .description = "GHC's heap profile (+RTS -hc, -hT and the others): the heap over time",
    .probe_text = probe,
    .read = read_hp,
};
