#include "parsers/formats/folded/folded_line.h"

#include "base/number.h"
#include "parsers/symbols/frame_name.h"

#include <ctype.h>
#include <strings.h>

bool folded_is_comment(Text line)
{
    line = text_trim_start(line);
    /* "#draw;run 3" starts with a JavaScript private method. */
    return !line.length || text_starts(line, "// ") ||
           (*line.at == '#' && (text_starts(line, "# ") || !text_find_char(line, ';')));
}

static bool take_count(Text *text, double *count)
{
    Text word = text_take_last_word(text);
    /* flamegraph.pl reads "6." as 6, but a sentence can end like that too. */
    if (text_ends(word, ".") && folded_shape(text_trim(*text)) <= FOLDED_NAME)
        word.length--;
    return text->length && number_parse(word, count);
}

bool folded_parse_line(Text text, bool has_base, FoldedLine *line)
{
    if (!take_count(&text, &line->count) || (has_base && !take_count(&text, &line->base_count)))
        return false;
    line->stack = text_trim(text);
    /* stackcollapse scripts can leave a frame that is nothing but a blank. */
    if (text_ends(line->stack, ";"))
        line->stack = text_between(line->stack.at, text_end(text) - 1);
    return true;
}

static bool is_any_of(Text word, const char *words)
{
    for (Text rest = text_of(words); rest.length;) {
        const Text other = text_take_word(&rest);
        if (other.length == word.length && strncasecmp(word.at, other.at, word.length) == 0)
            return true;
    }
    return false;
}

static bool is_sentence(Text text)
{
    for (Text word; (word = text_take_word(&text)).length;) {
        double number;
        if (is_any_of(word, "a at by for from in is of on the to took was were with") ||
            (text_ends(word, ":") && !text_ends(word, "::")) ||
            (!text.length && number_parse(word, &number)))
            return true;
    }
    return false;
}

FoldedShape folded_shape(Text stack)
{
    const char *semicolon = text_find_char(stack, ';');
    if (semicolon && (semicolon + 1 == text_end(stack) || !is_blank(semicolon[1])))
        return FOLDED_STACK;
    if (!semicolon && !text_find(stack, "operator") &&
        (text_ends(stack, ":") || text_ends(stack, " =")))
        return FOLDED_CAPTION;
    if (frame_name_of_folded(stack).file.length)
        return FOLDED_STACK;
    double number;
    const bool is_word = !text_find_char(stack, ' ') && !text_find_char(stack, '\t');
    if (text_ends(stack, ")") || text_ends(stack, "]") || text_ends(stack, ">") ||
        text_find(stack, "::") || (is_word && !number_parse(stack, &number)))
        return FOLDED_NAME;
    return is_sentence(stack) ? FOLDED_SENTENCE : FOLDED_WORDS;
}

bool folded_names_sum(Text stack)
{
    return is_any_of(text_take_word(&stack), "total totals sum samples");
}

/* True inside the parameters of a Java method, as in `put(Ljava/lang/String;I)V`. */
static bool ends_in_java_parameter(Text name)
{
    const char *open = text_find_last_char(name, '(');
    const Text list = open ? text_between(open + 1, text_end(name)) : (Text){0};
    return list.length && (isupper((unsigned char)*list.at) || *list.at == '[') &&
           !text_find_char(list, ')') && text_find_char(list, 'L') && text_find_char(list, '/') &&
           !text_find_char(list, ' ');
}

/* The format has no escapes, and BCC and others write names as they are. Java's classes end in a
 * semicolon, as in `Lorg/Dock;::lift`, and Rust's arrays hold one, as in `[u8; 32]`. */
static bool name_goes_on(Text name, Text rest)
{
    if (text_starts(rest, "::"))
        return name.length > 0;
    if (text_starts(rest, " "))
        return text_count_char(name, '[') > text_count_char(name, ']');
    if (text_starts(rest, ".") && text_starts(name, "L"))
        return text_find_char(name, '/');
    return ends_in_java_parameter(name);
}

Text folded_take_frame(Text *stack)
{
    /* Each test reads the name from its start, so their number is bounded. */
    enum { MOST_INNER_SEMICOLONS = 32 };
    Text name = text_take_until(stack, ';');
    for (int i = 0; i < MOST_INNER_SEMICOLONS && stack->length && name_goes_on(name, *stack); i++)
        name = text_between(name.at, text_end(text_take_until(stack, ';')));
    return name;
}

/* How many of the lines at the start of a text have each look. */
typedef struct {
    size_t of_shape[FOLDED_CAPTION + 1];
    size_t with_two_counts;
    size_t in_columns;       /* Set with tabs or several blanks, as the rows of a table are. */
    size_t preamble, others; /* Without a count: above the first stack, and below it. */
} Census;

static size_t count_stacks(const Census *census)
{
    return census->of_shape[FOLDED_STACK] + census->of_shape[FOLDED_NAME];
}

static Census take_census(Text head)
{
    Census census = {0};
    FoldedLine line;
    for (Text text; text_take_line(&head, &text);) {
        if (folded_is_comment(text))
            continue;
        if (!folded_parse_line(text, false, &line)) {
            census.others += count_stacks(&census) > 0;
            census.preamble += count_stacks(&census) == 0;
            continue;
        }
        if (!line.stack.length) /* py-spy's count of samples without a stack, or any number. */
            continue;
        const bool has_two_counts = folded_parse_line(text, true, &line);
        const FoldedShape shape = folded_shape(line.stack);
        census.of_shape[shape]++;
        census.with_two_counts += has_two_counts && shape <= FOLDED_NAME;
        census.in_columns += shape != FOLDED_STACK &&
                             (text_find_char(text, '\t') || text_find(text_trim_start(text), "  "));
    }
    return census;
}

/* Much ordinary text ends in a number, so most lines must, and look like stacks too. */
bool folded_probe(const Head *head)
{
    enum { MOST_WORDY_LINES_PER_STACK = 4, MOST_PREAMBLE_PER_STACK = 16 };
    /* JSON on one line that was cut short may happen to end in a number. */
    if (text_starts(head->text, "{\"") && !text_find_char(head->text, '\n'))
        return false;
    const Census census = take_census(head->text);
    const size_t stacks = count_stacks(&census);
    const size_t words = census.of_shape[FOLDED_WORDS];
    const size_t prose = census.of_shape[FOLDED_SENTENCE] + census.of_shape[FOLDED_CAPTION];
    if (census.of_shape[FOLDED_STACK])
        return stacks + words + prose >= census.others &&
               stacks * MOST_WORDY_LINES_PER_STACK >= words + prose &&
               stacks * MOST_PREAMBLE_PER_STACK >= census.preamble;
    /* Without any nesting, lists of names and numbers are too common to allow much else. */
    return head->is_whole && !census.preamble && census.others <= 1 && !census.in_columns &&
           (stacks > (words + prose + census.others) * 2 ||
            (stacks + words && !prose && !census.others));
}

/* A name can end in a number, so only two counts on every whole line make a comparison. */
bool folded_has_base(Text head)
{
    const char *last_newline = text_find_last_char(head, '\n');
    const Census census = take_census(last_newline ? text_between(head.at, last_newline) : head);
    return census.with_two_counts && census.with_two_counts == count_stacks(&census);
}
