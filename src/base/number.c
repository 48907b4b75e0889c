#include "base/number.h"

/* Up to here digits and powers of ten are exact in a double, so one division rounds correctly. */
enum { EXACT_DIGITS = 15 };
static const double powers_of_ten[EXACT_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
};

bool number_take_unsigned(Text *text, uint64_t *value)
{
    const Text rest = text_trim_start(*text);
    uint64_t sum = 0;
    size_t length = 0;
    for (; length < rest.length && is_digit(rest.at[length]); length++) {
        if (__builtin_mul_overflow(sum, 10U, &sum) ||
            __builtin_add_overflow(sum, (uint64_t)(rest.at[length] - '0'), &sum))
            return false;
    }
    if (!length)
        return false;
    *value = sum;
    *text = text_after(rest, length);
    return true;
}

/* 16 or more for what is no digit. A table, since digits and letters alternate unpredictably. */
static inline unsigned hex_digit(char c)
{
    static const uint8_t plus_one[UINT8_MAX + 1] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
        ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    };
    return plus_one[(uint8_t)c] - 1U;
}

bool number_take_hex(Text *text, uint64_t *value)
{
    Text rest = text_trim_start(*text);
    text_skip(&rest, "0x");
    uint64_t sum = 0;
    size_t length = 0;
    for (unsigned digit; length < rest.length && (digit = hex_digit(rest.at[length])) < 16;
         length++) {
        if (sum >> 60)
            return false;
        sum = sum << 4 | digit;
    }
    if (!length)
        return false;
    *value = sum;
    *text = text_after(rest, length);
    return true;
}

/* Wraps on overflow; the caller then has too many digits to use the sum anyway. */
static const char *add_digits(const char *at, const char *end, uint64_t *sum)
{
    for (; at < end && is_digit(*at); at++)
        *sum = *sum * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *skip_exponent(const char *at, const char *end)
{
    if (end - at < 2 || (*at != 'e' && *at != 'E'))
        return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    uint64_t ignored = 0;
    const char *after = add_digits(digits, end, &ignored);
    return after > digits ? after : at;
}

static double convert_slowly(Text numeral)
{
    char *copy = text_copy(numeral);
    const double value = strtod(copy, NULL);
    free(copy);
    return value;
}

bool number_take(Text *text, double *value)
{
    const Text rest = text_trim_start(*text);
    if (!rest.length)
        return false;
    const char *end = text_end(rest);
    const bool negative = rest.at[0] == '-';
    const char *start = rest.at + negative;
    uint64_t sum = 0;
    const char *point = add_digits(start, end, &sum);
    const char *at = point;
    size_t decimals = 0;
    if (end - at >= 2 && *at == '.' && is_digit(at[1])) {
        at = add_digits(at + 1, end, &sum);
        decimals = (size_t)(at - point - 1);
    }
    const size_t digits = (size_t)(point - start) + decimals;
    if (!digits)
        return false;

    const char *after = skip_exponent(at, end);
    double magnitude = (double)(int64_t)sum;
    if (after > at || digits > EXACT_DIGITS + (decimals ? 0U : 3U))
        magnitude = convert_slowly(text_between(start, after));
    else if (decimals)
        magnitude /= powers_of_ten[decimals];
    *value = negative ? -magnitude : magnitude;
    *text = text_between(after, end);
    return true;
}

bool number_parse(Text text, double *value)
{
    return number_take(&text, value) && !text_trim_end(text).length;
}

bool number_take_last(Text *text, char separator, uint32_t *value)
{
    const char *found = text_find_last_char(*text, separator);
    if (!found)
        return false;
    Text digits = text_between(found + 1, text_end(*text));
    uint64_t number;
    if (!number_take_unsigned(&digits, &number) || digits.length)
        return false;
    *value = (uint32_t)MIN(number, UINT32_MAX);
    *text = text_between(text->at, found);
    return true;
}
