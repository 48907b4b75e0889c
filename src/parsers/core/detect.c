#include "parsers/core/detect.h"

#include "parsers/core/detect_json.h"
#include "parsers/core/foreign.h"
#include "parsers/input/decode.h"
#include "parsers/input/paste.h"

enum { HEAD_GROWTH = 8, BINARY_PROBE_SIZE = 1024 };

/* Formats in order of precedence, ending in NULL. */
typedef const Format *const *Candidates;

/* A stray control character in a name does not make a text binary; many of them do. */
static bool looks_binary(Text text)
{
    enum { ONE_IN = 16, FEWEST = 3 };
    const Text start = text_first(text, BINARY_PROBE_SIZE);
    size_t controls = 0;
    for (size_t i = 0; i < start.length; i++)
        controls += (unsigned char)start.at[i] < ' ' &&
                    !text_find_char(text_of("\a\b\t\n\f\r\x1b"), start.at[i]);
    return controls >= FEWEST && controls * ONE_IN > start.length;
}

static bool is_whole(const Input *input, size_t size)
{
    return input->ended && input_window(input).length <= size;
}

static Detected probe_binary(Input *input, Candidates candidates)
{
    const Text start = text_first(input_glance(input, HEAD_SIZE), HEAD_SIZE);
    const Head head = {start, is_whole(input, HEAD_SIZE), looks_binary(start)};
    for (Candidates format = candidates; *format; format++) {
        if ((*format)->probe_binary && (*format)->probe_binary(&head))
            return (Detected){*format, (*format)->read, false};
    }
    return (Detected){0};
}

/* Sets `offset` to where the format's reader should start. */
static Detected probe_text(Head head, Candidates candidates, size_t *offset)
{
    *offset = 0;
    const Format *json_format = detect_json(head.text, candidates, offset);
    if (json_format)
        return (Detected){json_format, json_format->read_json, true};
    if (!head.is_whole) {
        const char *newline = text_find_last_char(head.text, '\n');
        head.text.length = newline ? (size_t)(newline + 1 - head.text.at) : 0;
    }
    for (Candidates format = candidates; *format; format++) {
        if ((*format)->probe_text && (*format)->probe_text(&head))
            return (Detected){*format, (*format)->read, false};
    }
    return (Detected){0};
}

/* Looks at more and more of the input, and moves it to where the reader should start. */
static Detected search_text(Input *input, Candidates candidates, size_t patience)
{
    for (size_t size = HEAD_SIZE;;) {
        const Text text = text_first(input_glance(input, size), size);
        const Head head = {text, is_whole(input, size), looks_binary(text)};
        if (head.is_binary)
            return (Detected){0};
        size_t offset;
        const Detected detected = probe_text(head, candidates, &offset);
        input->at += offset;
        if (detected.format || head.is_whole || input_failed(input) || text.length >= patience)
            return detected;
        if (text.length < size)
            input_more(input);
        else
            size = MIN(size * HEAD_GROWTH, patience);
    }
}

/* Lower is surer, and no format at all comes last. */
static size_t precedence(Candidates candidates, const Format *format)
{
    size_t index = 0;
    while (candidates[index] && candidates[index] != format)
        index++;
    return index;
}

/* Decides which traces of pasting to remove. A file that is valid as it stands is never rewritten,
 * so line numbers go only if the text is recognised at least as surely without them. */
static unsigned marks_to_remove(const Paste *paste, Head head, Candidates candidates, bool is_named)
{
    size_t offset;
    const Detected as_it_stands = probe_text(head, candidates, &offset);
    Buffer lines = {0};
    paste_preview(paste, head.text, &lines);
    head.text = text_of(buffer_string(&lines));
    const Format *when_clean = probe_text(head, candidates, &offset).format;
    ARRAY_FREE(&lines);

    if (!as_it_stands.format && !when_clean && is_named)
        return paste->sure_marks & ~(unsigned)PASTE_LINE_NUMBERS;
    const Format *format = as_it_stands.format;
    const size_t standing = precedence(candidates, format);
    const size_t clean = precedence(candidates, when_clean);
    if (!format || clean < standing)
        return paste->marks;
    const unsigned marks =
        format->is_free_text || as_it_stands.is_json ? paste->sure_marks : paste->marks;
    return clean == standing ? marks : marks & ~(unsigned)PASTE_GUTTER;
}

static Input *decode_paste(Input *input, Candidates candidates, bool is_named)
{
    const Text text = text_first(input_glance(input, HEAD_SIZE), HEAD_SIZE);
    Paste paste = paste_survey(text);
    if (!paste.marks)
        return input;
    const unsigned found = paste.marks;
    paste.marks = marks_to_remove(&paste, (Head){text, is_whole(input, HEAD_SIZE), false},
                                  candidates, is_named);
    if (found & ~paste.marks & PASTE_LINE_NUMBERS)
        input->origin->notices |= NOTICE_KEPT_LINE_NUMBERS;
    if (found & ~paste.marks & PASTE_TIME_STAMPS)
        input->origin->notices |= NOTICE_KEPT_TIME_STAMPS;
    return paste_clean(input, &paste);
}

static Detected take_as_named(const Input *input, const Format *named)
{
    const bool is_json =
        named->read_json && (!named->read || starts_like_json(input_window(input)));
    return (Detected){named, is_json ? named->read_json : named->read, is_json};
}

static void refuse(Input *input, size_t patience)
{
    refuse_damaged_json(input);
    const Text window = input_window(input);
    const char *advice = foreign_describe(window, looks_binary(window));
    if (window.length >= patience && !foreign_is_known(window))
        input_refuse(input,
                     "%s (the search stops at the limit of %zu MiB; --format needs no search)",
                     advice, patience / MEBIBYTES(1));
    else
        input_refuse(input, "%s", advice);
}

Detected detect(Input **input, const Format *named, size_t patience)
{
    const Format *const only_named[] = {named, NULL};
    const Candidates candidates = named ? only_named : formats;
    *input = decode_compression(*input);
    Detected detected = probe_binary(*input, candidates);
    if (detected.format || (named && named->probe_binary)) {
        (*input)->position.kind = POSITION_IN_BYTES;
        return detected.format ? detected : take_as_named(*input, named);
    }
    *input = decode_line_endings(decode_byte_order_mark(*input));
    *input = decode_paste(*input, candidates, named != NULL);
    detected = search_text(*input, candidates, patience);
    if (!detected.format && named && input_window(*input).length)
        return take_as_named(*input, named);
    const bool is_free_text = detected.format && detected.format->is_free_text;
    /* In any other format, what was kept is plainly data, and wide blanks may be its own spacing.
     */
    if (!is_free_text)
        (*input)->origin->notices &=
            ~(unsigned)(NOTICE_KEPT_LINE_NUMBERS | NOTICE_KEPT_TIME_STAMPS |
                        NOTICE_REMOVED_WIDE_BLANKS);
    if (detected.format && (named || !is_free_text || !foreign_is_known(input_window(*input))))
        return detected;
    refuse(*input, patience);
    return (Detected){0};
}
