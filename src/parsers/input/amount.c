#include "parsers/input/amount.h"

#include <math.h>

enum { GROUP = 3, MOST_DIGITS = 30 };

static const struct {
    const char *symbol;
    Unit unit;
    double size;
} units[] = {
    {"ms", UNIT_NANOSECONDS, 1e6},
    {"s", UNIT_NANOSECONDS, 1e9},
    {"\u00b5s", UNIT_NANOSECONDS, 1e3},
    {"\u03bcs", UNIT_NANOSECONDS, 1e3},
    {"us", UNIT_NANOSECONDS, 1e3},
    {"ns", UNIT_NANOSECONDS, 1},
    {"min", UNIT_NANOSECONDS, 60e9},
    {"h", UNIT_NANOSECONDS, 3600e9},
    {"cycle", UNIT_CYCLES, 1},
    {"cycles", UNIT_CYCLES, 1},
    {"Kc", UNIT_CYCLES, 1e3},
    {"Mc", UNIT_CYCLES, 1e6},
    {"Gc", UNIT_CYCLES, 1e9},
    {"Tc", UNIT_CYCLES, 1e12},
    {"Byte", UNIT_BYTES, 1},
    {"Bytes", UNIT_BYTES, 1},
    {"bytes", UNIT_BYTES, 1},
    {"KB", UNIT_BYTES, 0x1p10},
    {"KiB", UNIT_BYTES, 0x1p10},
    {"MB", UNIT_BYTES, 0x1p20},
    {"MiB", UNIT_BYTES, 0x1p20},
    {"GB", UNIT_BYTES, 0x1p30},
    {"GiB", UNIT_BYTES, 0x1p30},
    {"TB", UNIT_BYTES, 0x1p40},
    {"TiB", UNIT_BYTES, 0x1p40},
};

static size_t count_digits(Text text)
{
    size_t count = 0;
    while (count < text.length && is_digit(text.at[count]))
        count++;
    return count;
}

static void take_digits(Text *text, size_t count, double *value)
{
    for (size_t i = 0; i < count; i++)
        *value = *value * 10 + (text->at[i] - '0');
    *text = text_after(*text, count);
}

/* Returns how many digits follow the separator that comes next; 0 if none does. */
static size_t digits_after(Text text, const char *separators)
{
    return text.length && text_find_char(text_of(separators), *text.at)
               ? count_digits(text_after(text, 1))
               : 0;
}

bool amount_take_number(Text *text, Amount *amount)
{
    Text rest = text_trim_start(*text);
    *amount = (Amount){.unit = UNIT_COUNT};
    if (text_is(text_take_word(&(Text){rest.at, rest.length}), "-")) {
        *text = text_after(rest, 1);
        return true;
    }
    const size_t leading = count_digits(rest);
    if (!leading || leading > MOST_DIGITS)
        return false;
    take_digits(&rest, leading, &amount->value);
    if (leading <= GROUP && amount->value > 0 && digits_after(rest, ".,' ") == GROUP) {
        const char separator[] = {*rest.at, '\0'};
        while (digits_after(rest, separator) == GROUP) {
            rest = text_after(rest, 1);
            take_digits(&rest, GROUP, &amount->value);
        }
    }
    const size_t decimals = digits_after(rest, ".,");
    if (decimals > MOST_DIGITS)
        return false;
    if (decimals) {
        rest = text_after(rest, 1);
        take_digits(&rest, decimals, &amount->value);
        double power = 1;
        for (size_t i = 0; i < decimals; i++)
            power *= 10;
        amount->value /= power;
        amount->margin = amount->value > 0 ? 0.5 / power : 0;
    }
    *text = rest;
    return true;
}

bool amount_take_unit(Text *text, Amount *amount)
{
    Text rest = *text;
    const Text word = text_take_word(&rest);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_is(word, units[i].symbol)) {
            const bool is_whole = amount->margin == 0 && amount->value > 0;
            amount->margin = (is_whole ? 0.5 : amount->margin) * units[i].size;
            amount->value = round(amount->value * units[i].size);
            amount->unit = units[i].unit;
            *text = rest;
            return true;
        }
    }
    return false;
}
