#include "parsers/formats/pictures/markup.h"

#include "base/number.h"
#include "base/unicode.h"

bool markup_take_until(Input *input, const char *end, Text *text)
{
    const size_t length = strlen(end);
    size_t searched = 0;
    do {
        const Text window = input_window(input);
        const Text rest = text_after(window, searched);
        for (const char *at = rest.at;
             (at = text_find_char(text_between(at, input->end), *end)) != NULL; at++) {
            if (text_starts(text_between(at, input->end), end)) {
                *text = text_between(window.at, at);
                input->at = at + length;
                return true;
            }
        }
        searched = window.length - MIN(window.length, length);
    } while (input_more(input));
    return false;
}

static bool is_space(char c)
{
    return is_blank(c) || c == '\n';
}

Text markup_trim(Text text)
{
    while (text.length && is_space(*text.at))
        text = text_after(text, 1);
    while (text.length && is_space(text.at[text.length - 1]))
        text.length--;
    return text;
}

bool markup_next_tag(Input *input, Tag *tag)
{
    for (Text text; markup_take_until(input, "<", &text);) {
        if (text_starts(input_peek(input, strlen("!--")), "!--")) {
            markup_take_until(input, "-->", &text);
            continue;
        }
        if (!markup_take_until(input, ">", &text))
            break;
        tag->is_empty = text_skip_suffix(&text, "/");
        size_t length = 0;
        while (length < text.length && !is_space(text.at[length]))
            length++;
        tag->name = text_first(text, length);
        tag->attributes = text_after(text, length);
        if (tag->is_empty || !text_is(tag->name, "script"))
            return true;
        if (!markup_take_until(input, "</script>", &text))
            break;
    }
    return false;
}

Text markup_attribute(const Tag *tag, const char *name)
{
    for (Text rest = tag->attributes; rest.length > 1;) {
        Text key = text_take_until(&rest, '=');
        if (!rest.length)
            break;
        const char quote = *rest.at;
        rest = text_after(rest, 1);
        const Text value = text_take_until(&rest, quote);
        if (text_skip_suffix(&key, name) && key.length && is_space(key.at[key.length - 1]))
            return value;
    }
    return (Text){0};
}

/* Takes what follows an ampersand. 0 when that is no entity. */
static uint32_t take_entity(Text *text)
{
    enum { LAST_CHARACTER = 0x10ffff };
    static const struct {
        const char *name;
        char character;
    } named[] = {{"lt;", '<'}, {"gt;", '>'}, {"amp;", '&'}, {"quot;", '"'}, {"apos;", '\''}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (text_skip(text, named[i].name))
            return (uint32_t)named[i].character;
    }
    Text rest = *text;
    uint64_t number = 0;
    const bool is_number = text_skip(&rest, "#x")
                               ? number_take_hex(&rest, &number)
                               : text_skip(&rest, "#") && number_take_unsigned(&rest, &number);
    if (!is_number || !number || number > LAST_CHARACTER || !text_skip(&rest, ";"))
        return 0;
    *text = rest;
    return (uint32_t)number;
}

Text markup_unescape(Buffer *into, Text text)
{
    into->count = 0;
    while (text_find_char(text, '&')) {
        buffer_append(into, text_take_until(&text, '&'));
        const uint32_t character = take_entity(&text);
        unicode_append(into, character ? character : '&');
    }
    buffer_append(into, text);
    return buffer_text(into);
}
