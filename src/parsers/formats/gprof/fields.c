#include "parsers/formats/gprof/fields.h"

#include "base/number.h"

bool gprof_take_decimal(Text *text, double *value)
{
    Text rest = *text;
    const Text word = text_take_word(&rest);
    if (!text_find_char(word, '.') || !number_parse(word, value))
        return false;
    *text = rest;
    return true;
}

double gprof_take_calls(Text *text)
{
    Text rest = *text;
    uint64_t calls = 0, other = 0;
    if (!number_take_unsigned(&rest, &calls))
        return 0;
    if (text_skip(&rest, "/") || text_skip(&rest, "+"))
        number_take_unsigned(&rest, &other);
    if (rest.length && !is_blank(*rest.at))
        return 0;
    *text = rest;
    return (double)calls;
}

/* Removes a number between `before` and `after` from the end, and returns it; else 0. */
static uint64_t take_suffix(Text *text, const char *before, const char *after)
{
    Text rest = *text;
    if (!text_skip_suffix(&rest, after))
        return 0;
    Text digits = rest;
    while (rest.length && is_digit(rest.at[rest.length - 1]))
        rest.length--;
    digits = text_after(digits, rest.length);
    uint64_t number = 0;
    if (text_skip_suffix(&rest, before) && number_take_unsigned(&digits, &number))
        *text = text_trim_end(rest);
    return number;
}

RowLabel gprof_parse_label(Text text)
{
    RowLabel label = {.index = take_suffix(&text, "[", "]")};
    if (!label.index)
        take_suffix(&text, " (", ")");
    take_suffix(&text, " <cycle ", ">");
    label.name = text = text_trim(text);

    const char *open = text_find_last_char(text, '(');
    if (!open || open == text.at || open[-1] != ' ' || !text_skip_suffix(&text, ")"))
        return label;
    Text place = text_between(open + 1, text_end(text));
    const bool has_address = text_find(place, " @ ") != NULL;
    place = text_trim_end(text_take_until(&place, '@'));
    label.line = number_to_uint32((double)take_suffix(&place, ":", ""));
    if (label.line) {
        label.file = place;
        label.is_one_line = has_address;
        label.name = text_between(text.at, open - 1);
    }
    return label;
}
