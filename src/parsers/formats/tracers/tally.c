#include "parsers/formats/tracers/tally.h"

#include "base/number.h"

/* Lines differ by their offsets, so a long recording keeps bringing new ones. The cache of lines is
 * emptied when it reaches this size. */
enum { MOST_LINE_BYTES = 2 << 20 };

bool tally_parse_value(Text line, double *value)
{
    Text digits = text_trim_start(line);
    text_skip(&digits, "-");
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_digit(digits.at[i]))
            return false;
    }
    return number_parse(line, value);
}

static void push(Tally *tally, Import *import, CallFrame frame)
{
    ARRAY_PUSH(&tally->frames, frame);
    import_check_depth(import, tally->frames.count);
}

bool tally_push_known_frame(Tally *tally, Import *import, Text line)
{
    const uint32_t known = dict_find(&tally->lines, line);
    if (known != NONE)
        push(tally, import, tally->frame_of_line.at[known]);
    return known != NONE;
}

static void forget_lines(Tally *tally)
{
    dict_free(&tally->lines);
    ARRAY_FREE(&tally->frame_of_line);
    tally->line_bytes = 0;
}

void tally_push_frame(Tally *tally, Import *import, Text line, CallFrame frame)
{
    if (tally->line_bytes > MOST_LINE_BYTES)
        forget_lines(tally);
    tally->line_bytes += line.length;
    dict_intern(&tally->lines, line);
    ARRAY_PUSH(&tally->frame_of_line, frame);
    push(tally, import, frame);
}

void tally_add_key(Tally *tally, Text key)
{
    for (Text word; (word = text_take_word(&key)).length;) {
        if (tally->keys.count)
            ARRAY_PUSH(&tally->keys, ' ');
        buffer_append(&tally->keys, word);
    }
}

void tally_commit(Tally *tally, Import *import, MetricId metric, double value)
{
    import_thread(import, buffer_text(&tally->keys));
    tally->path.levels.count = 0;
    while (tally->frames.count)
        call_path_push(&tally->path, import, ARRAY_POP(&tally->frames), 0);
    call_path_add(&tally->path, import, metric, value);
    tally_clear(tally);
}

void tally_clear(Tally *tally)
{
    tally->frames.count = 0;
    tally->keys.count = 0;
}

void tally_finish(Tally *tally, Import *import)
{
    if (tally->frames.count)
        import_incomplete(import, "its last stack has no value, and was left out");
    ARRAY_FREE(&tally->frames);
    ARRAY_FREE(&tally->keys);
    call_path_free(&tally->path);
    forget_lines(tally);
}
