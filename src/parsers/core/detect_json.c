#include "parsers/core/detect_json.h"

enum { MARK_DEPTH = 4, NESTED_ARRAYS = 3, SURVEYED_ITEMS = 32 };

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

bool starts_like_json(Text text)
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
static size_t survey_text(Survey *survey, Input *copy, const char *start, bool *is_damaged)
{
    Error fault = {0};
    copy->origin->error = &fault;
    copy->at = start;
    copy->position.kind =
        POSITION_IN_BYTES; /* Spares counting lines for a message that nobody reads. */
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

const Format *detect_json(Text text, const Format *const *candidates, size_t *offset)
{
    /* A log of JSON lines is not worth surveying to its end. */
    enum { MOST_DOCUMENTS = 10000, MOST_DAMAGED_DOCUMENTS = 8, LONGEST_OPENING = 1024 };
    Origin origin = {.name = "", .fd = -1};
    Input *copy = NULL;
    const char *copied = NULL; /* Where the copy starts. */
    const Format *found = NULL;
    int documents = 0, damaged = 0;
    Text rest = text;
    while (rest.length && !found && documents < MOST_DOCUMENTS &&
           damaged < MOST_DAMAGED_DOCUMENTS) {
        rest = text_trim_start(rest);
        if (rest.length && *rest.at != '\n' &&
            starts_like_json(text_first(rest, LONGEST_OPENING))) {
            if (!copy) {
                copy = input_from_text(&origin, text);
                copied = copy->at;
            }
            Survey survey = {.favourite = first_json_format(candidates)};
            bool is_damaged;
            const size_t length =
                survey_text(&survey, copy, copied + (rest.at - text.at), &is_damaged);
            for (const Format *const *format = candidates; *format && !found; format++)
                found = has_mark(*format, &survey.paths) ? *format : NULL;
            if (found)
                *offset = (size_t)(rest.at - text.at);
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

void refuse_damaged_json(const Input *input)
{
    if (input_failed(input) || !starts_like_json(input_window(input)))
        return;
    Survey survey = {.json.input = input_from_text(input->origin, input_window(input))};
    survey_value(&survey, 0, 0);
    input_free(survey.json.input);
    survey_free(&survey);
}
