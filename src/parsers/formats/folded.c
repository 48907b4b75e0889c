/* Folded stacks: `main;parse;lex 42`, a stack and its count on each line. difffolded writes two
 * counts, before and after, which open as a comparison. */
#include "parsers/core/format.h"

#include "base/number.h"

typedef struct {
    Text stack;
    double count, base_count;
} Line;

/* A frame of the previous line. */
typedef struct {
    size_t end; /* The offset of the semicolon after it. */
    StackId stack;
} Level;

/* Lines mostly come sorted, so one comparison with the previous line settles most frames. */
typedef struct {
    Buffer text;
    ARRAY(Level) levels;
} Previous;

static bool is_comment(Text line)
{
    line = text_trim_start(line);
    /* "#draw;run 3" starts with a JavaScript private method. */
    return !line.length || text_starts(line, "// ") ||
           (*line.at == '#' && (text_starts(line, "# ") || !text_find_char(line, ';')));
}

static bool take_count(Text *text, double *count)
{
    const Text word = text_take_last_word(text);
    return text->length && number_parse(word, count);
}

static bool parse_line(Text text, bool has_base, Line *line)
{
    if (!take_count(&text, &line->count) || (has_base && !take_count(&text, &line->base_count)))
        return false;
    line->stack = text_trim(text);
    /* stackcollapse scripts can leave a frame that is nothing but a blank. */
    if (text_ends(line->stack, ";"))
        line->stack = text_between(line->stack.at, text_end(text) - 1);
    return true;
}

/* What the lines at the start of a text look like. */
typedef struct {
    size_t nested; /* With a count and several frames. */
    size_t flat;   /* With a count and one word, or py-spy's `name (file:line)`. */
    size_t wordy;  /* Prose that ends in a number. */
    size_t with_two_counts;
    size_t preamble, others; /* Without a count: above the first stack, and below it. */
} Census;

/* Not a row of a table. */
static bool is_lone_frame(Text text)
{
    double number;
    const bool is_word = text.length && !text_find_char(text, ' ') && !text_find_char(text, '\t');
    return text_ends(text, ")") || (is_word && !number_parse(text, &number));
}

static Census take_census(Text head)
{
    Census census = {0};
    Line line;
    for (Text text; text_take_line(&head, &text);) {
        if (is_comment(text))
            continue;
        if (!parse_line(text, false, &line)) {
            if (census.nested + census.flat)
                census.others++;
            else
                census.preamble++;
            continue;
        }
        const bool has_two_counts = parse_line(text, true, &line);
        const char *semicolon = text_find_char(line.stack, ';');
        if (semicolon && !is_blank(semicolon[1]))
            census.nested++;
        else if (is_lone_frame(line.stack))
            census.flat++;
        else {
            census.wordy++;
            continue;
        }
        census.with_two_counts += has_two_counts;
    }
    return census;
}

/* Much ordinary text ends in a number, so most lines must, and look like stacks too. */
static bool probe(const Head *head)
{
    const Census census = take_census(head->text);
    const size_t stacks = census.nested + census.flat;
    if (census.nested)
        return stacks + census.wordy >= census.others && stacks * 4 >= census.wordy &&
               stacks * 16 >= census.preamble;
    return head->is_whole && stacks > (census.wordy + census.preamble + census.others) * 2;
}

/* A name can end in a number, so only two counts on every whole line make a comparison. */
static bool has_base_counts(Text head)
{
    const char *last_newline = text_find_last_char(head, '\n');
    const Census census = take_census(last_newline ? text_between(head.at, last_newline) : head);
    return census.with_two_counts && census.with_two_counts == census.nested + census.flat;
}

/* Above the first sure stack, whatever comes before a line without a count is prose, even if it
 * ends in a number. A blank line counts too, unless the stacks themselves are double-spaced. */
static size_t count_title_lines(Text head)
{
    size_t until_prose = 0;
    size_t until_blank = 0;
    Line line;
    Text text;
    for (size_t seen = 1; text_take_line(&head, &text); seen++) {
        if (is_comment(text)) {
            until_blank = text.length ? until_blank : seen;
        } else if (!parse_line(text, false, &line)) {
            until_prose = seen;
        } else if (text_find_char(line.stack, ';') || is_lone_frame(line.stack) ||
                   !line.stack.length) {
            const bool is_single_spaced = text_take_line(&head, &text) && text.length;
            return MAX(until_prose, is_single_spaced ? until_blank : 0);
        }
    }
    return 0;
}

static StackId read_stack(Import *import, Previous *previous, Text text)
{
    const size_t shared = text_common_prefix(buffer_text(&previous->text), text);
    while (previous->levels.count && ARRAY_LAST(&previous->levels).end >= shared)
        previous->levels.count--;
    previous->text.count = shared;
    buffer_append(&previous->text, text_after(text, shared));

    StackId stack = ROOT;
    Text rest = text;
    if (previous->levels.count) {
        stack = ARRAY_LAST(&previous->levels).stack;
        rest = text_after(text, ARRAY_LAST(&previous->levels).end + 1);
    }
    while (rest.length && !input_failed(import->input)) {
        const Text name = text_take_until(&rest, ';');
        if (name.length)
            stack = import_call(import, stack, import_name(import, name));
        ARRAY_PUSH(&previous->levels, (Level){(size_t)(text_end(name) - text.at), stack});
    }
    return stack;
}

static void read_folded(Import *import)
{
    const MetricId samples = import_sample_count(import);
    const bool has_base = has_base_counts(input_window(import->input));
    import->profile->has_base = has_base;
    size_t title_lines = count_title_lines(input_window(import->input));
    Previous previous = {0};
    Line line;
    for (Text text; input_line(import->input, &text);) {
        const bool is_title = title_lines && title_lines--;
        const bool is_stack = parse_line(text, has_base, &line);
        /* "#draw 3" could be either, so it is left out but not in silence. */
        if (is_comment(text) && !(is_stack && is_lone_frame(line.stack) && line.stack.length > 2))
            continue;
        if (!is_stack || is_comment(text) || is_title) {
            import_skip_line(import);
            continue;
        }
        const StackId stack = read_stack(import, &previous, line.stack);
        import_add(import, stack, samples, line.count);
        if (has_base)
            import_add(import, stack, profile_base_column(import->profile, samples),
                       line.base_count);
    }
    ARRAY_FREE(&previous.text);
    ARRAY_FREE(&previous.levels);
}

const Format folded_format = {
    .id = "folded",
    .description = "Folded stacks, from stackcollapse scripts, py-spy and others; also difffolded",
    .probe_text = probe,
    .is_free_text = true,
    .read = read_folded,
};
