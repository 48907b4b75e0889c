#include "base/unicode.h"

#include <unistr.h>
#include <uniwidth.h>

enum { REPLACEMENT = 0xfffd, LONGEST_SEQUENCE = 4 };

static bool is_plain_ascii(uint32_t character)
{
    return character >= ' ' && character <= '~';
}

static bool is_unsafe(uint32_t character)
{
    const bool control = character < ' ' || (character >= 0x7f && character <= 0x9f);
    const bool separator_or_override = character >= 0x2028 && character <= 0x202e;
    const bool isolate = character >= 0x2066 && character <= 0x2069;
    return control || separator_or_override || isolate || character == 0xfffe ||
           character == 0xffff;
}

static uint32_t take_character(Text *text)
{
    ucs4_t character = (unsigned char)*text->at;
    const int length =
        is_plain_ascii(character) ? 1 : u8_mbtouc(&character, (const void *)text->at, text->length);
    *text = text_after(*text, (size_t)length);
    return character;
}

uint32_t unicode_take_printable(Text *text)
{
    const uint32_t character = take_character(text);
    if (character == '\t')
        return ' ';
    return is_unsafe(character) ? REPLACEMENT : character;
}

int unicode_width(uint32_t character)
{
    if (is_plain_ascii(character))
        return 1;
    const int width = uc_width(character, "UTF-8");
    return MAX(width, 0);
}

/* How many bytes at the start are printable ASCII, which needs no decoding. */
static size_t plain_length(Text text)
{
    size_t length = 0;
    while (length < text.length && is_plain_ascii((unsigned char)text.at[length]))
        length++;
    return length;
}

size_t unicode_text_width(Text text)
{
    size_t width = plain_length(text);
    text = text_after(text, width);
    while (text.length)
        width += (size_t)unicode_width(unicode_take_printable(&text));
    return width;
}

void unicode_append(Buffer *buffer, uint32_t character)
{
    ARRAY_RESERVE(buffer, buffer->count + LONGEST_SEQUENCE);
    uint8_t *into = (uint8_t *)buffer->at + buffer->count;
    const int length = u8_uctomb(into, character, LONGEST_SEQUENCE);
    buffer->count += (size_t)(length > 0 ? length : u8_uctomb(into, REPLACEMENT, LONGEST_SEQUENCE));
}

static void append_each(Buffer *buffer, Text text, uint32_t (*take)(Text *))
{
    while (text.length) {
        const size_t plain = plain_length(text);
        buffer_append(buffer, text_first(text, plain));
        text = text_after(text, plain);
        if (text.length)
            unicode_append(buffer, take(&text));
    }
}

void unicode_append_printable(Buffer *buffer, Text text)
{
    append_each(buffer, text, unicode_take_printable);
}

void unicode_append_valid(Buffer *buffer, Text text)
{
    append_each(buffer, text, take_character);
}
