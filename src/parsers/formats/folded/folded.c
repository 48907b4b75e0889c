/* Folded stacks: `main;parse;lex 42`, a stack and its count on each line. difffolded writes two
 * counts, before and after, which open as a comparison. */
#include "parsers/core/format.h"

#include "parsers/formats/folded/austin.h"
#include "parsers/formats/folded/folded_line.h"
#include "parsers/formats/folded/folded_stack.h"

/* A line that may be a stack of one frame, or else prose that ends in a number. Between two stacks
 * it is taken as a stack. Above or below them all, it is judged at the end of the file. */
typedef struct {
    uint32_t text;
    double count, base_count;
    uint64_t line_number;
    uint64_t blanks, others; /* How many of each came before it; see Reader. */
} Doubtful;

typedef struct {
    Import *import;
    MetricId samples, base; /* The base is NONE unless lines have two counts. */
    FoldedStack stack;
    double total;
    Dict roots; /* The outermost frames of the stacks, and the texts of doubtful lines. */
    ARRAY(bool) is_root;

    ARRAY(Doubtful) doubtful;
    size_t doubtful_above; /* How many of them lie above the first stack. */
    /* The lines so far that were blank, and the others that had no count. */
    uint64_t blanks, others;
    Doubtful first, latest; /* Where the first and the latest stack were. */
    uint64_t stack_count;
    bool is_single_spaced; /* Two stacks have had no blank line between them. */
} Reader;

static void add_line(Reader *reader, const FoldedLine *line)
{
    folded_stack_read(&reader->stack, reader->import, line->stack);
    call_path_add(&reader->stack.path, reader->import, reader->samples, line->count);
    if (reader->base != NONE)
        call_path_add(&reader->stack.path, reader->import, reader->base, line->base_count);
    reader->total += line->count;
}

static FoldedLine line_of(const Reader *reader, const Doubtful *doubtful)
{
    return (FoldedLine){dict_text(&reader->roots, doubtful->text), doubtful->count,
                        doubtful->base_count};
}

static uint32_t root_id(Reader *reader, Text text)
{
    const uint32_t id = dict_intern(&reader->roots, text);
    ARRAY_EXTEND(&reader->is_root, (size_t)id + 1, 0);
    return id;
}

static void read_stack(Reader *reader, const FoldedLine *line)
{
    const Doubtful here = {.blanks = reader->blanks, .others = reader->others};
    if (!reader->stack_count++) {
        reader->first = here;
        reader->doubtful_above = reader->doubtful.count;
    } else {
        reader->is_single_spaced |= reader->latest.blanks == here.blanks;
    }
    reader->latest = here;
    for (size_t i = reader->doubtful_above; i < reader->doubtful.count; i++) {
        const FoldedLine between = line_of(reader, &reader->doubtful.at[i]);
        add_line(reader, &between);
    }
    reader->doubtful.count = reader->doubtful_above;
    add_line(reader, line);
    Text frames = line->stack;
    const uint32_t root = root_id(reader, folded_take_frame(&frames));
    reader->is_root.at[root] = true;
}

static void hold(Reader *reader, const FoldedLine *line, uint64_t line_number)
{
    import_check_weight(reader->import, line->count);
    ARRAY_PUSH(&reader->doubtful,
               (Doubtful){root_id(reader, line->stack), line->count, line->base_count, line_number,
                          reader->blanks, reader->others});
}

static void read_line(Reader *reader, Text text, uint64_t line_number)
{
    FoldedLine line = {0};
    const bool has_count = folded_parse_line(text, reader->base != NONE, &line);
    const FoldedShape shape = has_count ? folded_shape(line.stack) : FOLDED_CAPTION;
    if (folded_is_comment(text)) {
        reader->blanks += !text.length;
        /* "#draw 3" could be either, so it is left out but not in silence. */
        if (shape == FOLDED_NAME && line.stack.length > strlen("//"))
            import_skip_line(reader->import);
    } else if (shape == FOLDED_CAPTION) {
        reader->others++;
        import_skip_line(reader->import);
    } else if (shape == FOLDED_STACK) {
        read_stack(reader, &line);
    } else {
        hold(reader, &line, line_number);
    }
}

/* `total` is that of all the lines, this one included. */
static bool is_prose(const Reader *reader, const Doubtful *line, bool is_above, double total)
{
    const Text text = dict_text(&reader->roots, line->text);
    if (reader->is_root.at[line->text])
        return false;
    if (folded_names_sum(text) && line->count > 0 && line->count * 2 == total)
        return true;
    if (!reader->stack_count)
        return false;
    const Doubtful *stack = is_above ? &reader->first : &reader->latest;
    const bool blanks_part = reader->is_single_spaced || reader->stack_count == 1;
    const FoldedShape shape = folded_shape(text);
    if (shape == FOLDED_NAME)
        return false;
    return shape == FOLDED_SENTENCE || line->others != stack->others ||
           (blanks_part && line->blanks != stack->blanks);
}

static void settle_doubtful_lines(Reader *reader)
{
    double total = reader->total;
    ARRAY_EACH (doubtful, &reader->doubtful)
        total += doubtful->count;
    for (size_t i = 0; i < reader->doubtful.count; i++) {
        const Doubtful *doubtful = &reader->doubtful.at[i];
        const FoldedLine line = line_of(reader, doubtful);
        if (is_prose(reader, doubtful, i < reader->doubtful_above, total))
            import_add_skipped(reader->import, &(SkippedLines){1, doubtful->line_number, false});
        else
            add_line(reader, &line);
    }
}

static void read_folded(Import *import)
{
    const Text head = input_window(import->input);
    if (austin_has_header(head)) {
        austin_read(import);
        return;
    }
    Reader reader = {.import = import, .samples = import_sample_count(import), .base = NONE};
    if (folded_has_base(head))
        reader.base = import_base_metric(import, reader.samples);
    uint64_t line_number = 0;
    for (Text text; input_line(import->input, &text);)
        read_line(&reader, text, ++line_number);
    settle_doubtful_lines(&reader);
    symbols_mark_ambiguous(import->profile->symbols);
    folded_stack_free(&reader.stack);
    dict_free(&reader.roots);
    ARRAY_FREE(&reader.is_root);
    ARRAY_FREE(&reader.doubtful);
}

static bool probe(const Head *head)
{
    return austin_has_header(head->text) || folded_probe(head);
}

const Format folded_format = {
    .id = "folded",
    .description = "Folded stacks, from stackcollapse scripts, py-spy and others; also difffolded",
    .probe_text = probe,
    .is_free_text = true,
    .read = read_folded,
};
