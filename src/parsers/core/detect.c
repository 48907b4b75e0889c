#include "parsers/core/detect.h"

#include "parsers/core/foreign.h"
#include "parsers/input/decode.h"

enum {
    MARK_DEPTH = 4,
    NESTED_ARRAYS = 3,
    SURVEYED_ITEMS = 32,
    HEAD_GROWTH = 8,
    BINARY_PROBE_SIZE = 1024
};

/* The key paths of one JSON value, as far as the head shows it. */
typedef struct {
    Cursor json;
    Buffer path;
    Dict paths;
    const Format *favourite; /* Optional: its mark ends the survey, as no other could win. */
    bool is_settled;
} Survey;

/* A mark may list several paths, between blanks, which must all be there. */
static bool has_paths(Text mark, const Dict *paths)
{
    while (mark.length) {
        if (dict_find(paths, text_take_word(&mark)) == NONE)
            return false;
    }
    return true;
}

static bool has_mark(const Format *format, const Dict *paths)
{
    for (size_t i = 0; i < MOST_JSON_MARKS && format->json_marks[i]; i++) {
        if (has_paths(text_of(format->json_marks[i]), paths))
            return true;
    }
    return false;
}

static void note_path(Survey *survey)
{
    const uint32_t known = dict_count(&survey->paths);
    if (dict_intern(&survey->paths, buffer_text(&survey->path)) == known && survey->favourite)
        survey->is_settled = has_mark(survey->favourite, &survey->paths);
}

/* NOLINTNEXTLINE(misc-no-recursion): MARK_DEPTH and NESTED_ARRAYS bound it. */
static void survey_value(Survey *survey, int keys, int arrays)
{
    Cursor *json = &survey->json;
    const CursorKind kind = cursor_kind(json);
    if (kind == CURSOR_ARRAY && arrays < NESTED_ARRAYS) {
        size_t count = 0;
        CURSOR_EACH_ITEM (json) {
            if (count++ < SURVEYED_ITEMS)
                survey_value(survey, keys, arrays + 1);
            else
                cursor_skip(json);
            if (survey->is_settled)
                return;
        }
    } else if (kind == CURSOR_OBJECT && keys < MARK_DEPTH) {
        const size_t outer_length = survey->path.count;
        CURSOR_EACH_KEY (json, key) {
            if (keys)
                ARRAY_PUSH(&survey->path, '.');
            buffer_append(&survey->path, key);
            note_path(survey);
            if (!survey->is_settled)
                survey_value(survey, keys + 1, 0);
            if (survey->is_settled)
                return;
            survey->path.count = outer_length;
        }
    } else {
        cursor_skip(json);
    }
}

/* True at `{"`, or at brackets before it, with any white space between. */
static bool starts_like_json(Text text)
{
    bool in_object = false;
    int brackets = 0;
    for (; text.length; text = text_after(text, 1)) {
        const char c = *text.at;
        if (is_blank(c) || c == '\n')
            continue;
        if (in_object || (c != '{' && c != '[') || brackets++ > NESTED_ARRAYS)
            return in_object && c == '"';
        in_object = c == '{';
    }
    return false;
}

static bool opens_more_lines(Text line)
{
    line = text_trim_end(line);
    return text_ends(line, "{") || text_ends(line, "[") || text_ends(line, ",");
}

static void survey_free(Survey *survey)
{
    cursor_free(&survey->json);
    ARRAY_FREE(&survey->path);
    dict_free(&survey->paths);
}

/* Surveys the value at `offset`, and returns its length. A damaged one is measured by its
 * brackets, so that no part of it passes for a document; a lone damaged line has length 0. */
static size_t survey_text(Survey *survey, Input *copy, size_t offset, bool *is_damaged)
{
    Error fault = {0};
    const char *start = copy->buffer + offset;
    copy->origin->error = &fault;
    copy->at = start;
    copy->is_binary = true; /* Spares counting lines for a message that nobody reads. */
    survey->json = (Cursor){.input = copy};
    survey_value(survey, 0, 0);
    *is_damaged = fault.message != NULL;
    if (*is_damaged) {
        error_clear(&fault);
        copy->at = start;
        cursor_skip(&survey->json);
        Text rest = text_between(start, copy->end);
        if (survey->json.ran_out && !opens_more_lines(text_take_until(&rest, '\n')))
            copy->at = start;
    }
    copy->origin->error = NULL;
    error_clear(&fault);
    return (size_t)(copy->at - start);
}

static const Format *first_json_format(const Format *const *candidates)
{
    while (*candidates && !(*candidates)->json_marks[0])
        candidates++;
    return *candidates;
}

/* Tries each line that could start a document, and moves the input to the one that has a mark. */
static const Format *find_json(Input *input, Text window, const Format *const *candidates)
{
    /* A log of JSON lines is not worth surveying to its end. */
    enum { MOST_DOCUMENTS = 10000, MOST_DAMAGED_DOCUMENTS = 8 };
    Origin origin = {.name = "", .fd = -1};
    Input *copy = NULL;
    const Format *found = NULL;
    int documents = 0, damaged = 0;
    Text rest = window;
    while (rest.length && !found && documents < MOST_DOCUMENTS &&
           damaged < MOST_DAMAGED_DOCUMENTS) {
        rest = text_trim_start(rest);
        if (rest.length && *rest.at != '\n' && starts_like_json(text_first(rest, HEAD_SIZE / 64))) {
            if (!copy)
                copy = input_from_text(&origin, window);
            Survey survey = {.favourite = first_json_format(candidates)};
            bool is_damaged;
            const size_t length =
                survey_text(&survey, copy, (size_t)(rest.at - window.at), &is_damaged);
            for (const Format *const *format = candidates; *format && !found; format++)
                found = has_mark(*format, &survey.paths) ? *format : NULL;
            if (found)
                input->at = rest.at;
            survey_free(&survey);
            documents++;
            damaged += is_damaged;
            rest = text_after(rest, length);
        }
        text_take_until(&rest, '\n');
    }
    input_free(copy);
    return found;
}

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

static Head make_head(const Input *input, size_t size)
{
    const Text window = input_window(input);
    Head head = {text_first(window, size), input->ended && window.length <= size,
                 looks_binary(window)};
    if (!head.is_whole && !head.is_binary) {
        const char *newline = text_find_last_char(head.text, '\n');
        head.text.length = newline ? (size_t)(newline + 1 - window.at) : 0;
    }
    return head;
}

static Detected probe_binary(Input *input, const Format *const *candidates)
{
    const Text window = input_glance(input, HEAD_SIZE);
    const Head head = {text_first(window, HEAD_SIZE), input->ended && window.length <= HEAD_SIZE,
                       looks_binary(window)};
    for (const Format *const *format = candidates; *format; format++) {
        if ((*format)->probe_binary && (*format)->probe_binary(&head))
            return (Detected){*format, (*format)->read, false};
    }
    return (Detected){0};
}

static Detected probe_text(Input *input, const Format *const *candidates, size_t patience)
{
    for (size_t size = HEAD_SIZE;;) {
        const Text window = text_first(input_glance(input, size), size);
        const Head head = make_head(input, size);
        if (head.is_binary)
            break;
        const Format *json_format = find_json(input, window, candidates);
        if (json_format)
            return (Detected){json_format, json_format->read_json, true};
        for (const Format *const *format = candidates; *format; format++) {
            if ((*format)->probe_text && (*format)->probe_text(&head))
                return (Detected){*format, (*format)->read, false};
        }
        if (head.is_whole || input_failed(input) || window.length >= patience)
            break;
        if (window.length < size)
            input_more(input);
        else
            size = MIN(size * HEAD_GROWTH, patience);
    }
    return (Detected){0};
}

static Detected take_as_named(const Input *input, const Format *named)
{
    const bool is_json =
        named->read_json && (!named->read || starts_like_json(input_window(input)));
    return (Detected){named, is_json ? named->read_json : named->read, is_json};
}

/* Fails the input if it is JSON that goes wrong before it shows what it is. */
static void report_damaged_json(const Input *input)
{
    if (input_failed(input) || !starts_like_json(input_window(input)))
        return;
    Survey survey = {.json.input = input_from_text(input->origin, input_window(input))};
    survey_value(&survey, 0, 0);
    input_free(survey.json.input);
    survey_free(&survey);
}

Detected detect(Input **input, const Format *named, size_t patience)
{
    const Format *const only_named[] = {named, NULL};
    const Format *const *candidates = named ? only_named : formats;
    *input = decode_compression(*input);
    Detected detected = probe_binary(*input, candidates);
    if (detected.format || (named && named->probe_binary)) {
        (*input)->is_binary = true;
        return detected.format ? detected : take_as_named(*input, named);
    }
    *input = decode_paste(decode_line_endings(decode_byte_order_mark(*input)));
    detected = probe_text(*input, candidates, patience);
    if (detected.format)
        return detected;
    if (named && input_window(*input).length)
        return take_as_named(*input, named);
    report_damaged_json(*input);
    const Head head = make_head(*input, HEAD_SIZE);
    const Text window = input_window(*input);
    const char *advice = foreign_describe(window, head.is_binary);
    if (window.length >= patience)
        input_refuse(*input, "%s (the search stops at the limit of %zu MiB)", advice,
                     patience / MEBIBYTES(1));
    else
        input_refuse(*input, "%s", advice);
    return detected;
}
