#include "parsers/input/decode.h"

#include <unistr.h>

/* libunistring rather than iconv, whose UTF-16 lives in a module that a static binary lacks. */
static size_t recode(Input *input, char *into, size_t room, bool big_endian)
{
    enum { UNIT = 2, PAIR = 4, LONGEST_SEQUENCE = 4 };
    Input *beneath = input->beneath;
    Text rest = input_peek(beneath, PAIR);
    size_t length = 0;
    while (rest.length >= (beneath->ended ? UNIT : PAIR) && length + LONGEST_SEQUENCE <= room) {
        /* The window's padding makes a second unit readable, and NUL, at the very end. */
        const uint8_t *bytes = (const uint8_t *)rest.at;
        const uint16_t units[] = {(uint16_t)(bytes[!big_endian] << 8 | bytes[big_endian]),
                                  (uint16_t)(bytes[2 + !big_endian] << 8 | bytes[2 + big_endian])};
        ucs4_t character;
        rest = text_after(rest, UNIT * (size_t)u16_mbtouc(&character, units, COUNT_OF(units)));
        length += (size_t)u8_uctomb((uint8_t *)into + length, character, LONGEST_SEQUENCE);
    }
    beneath->at = rest.at;
    return length;
}

static size_t recode_little_endian(Input *input, char *into, size_t room)
{
    return recode(input, into, room, false);
}

static size_t recode_big_endian(Input *input, char *into, size_t room)
{
    return recode(input, into, room, true);
}

Input *decode_byte_order_mark(Input *input)
{
    static const InputSource little_endian = {.fill = recode_little_endian};
    static const InputSource big_endian = {.fill = recode_big_endian};
    Text start = input_peek(input, 3);
    const InputSource *source = NULL;
    if (text_skip(&start, "\xff\xfe"))
        source = &little_endian;
    else if (text_skip(&start, "\xfe\xff"))
        source = &big_endian;
    else
        text_skip(&start, "\xef\xbb\xbf");
    input->at = start.at;
    return source ? input_stack(input, source, NULL) : input;
}
