#include "parsers/native/tally.h"

#include "base/number.h"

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
    import_add(import, import_leaf_first(import, ROOT, &tally->frames), metric, value);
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
}
