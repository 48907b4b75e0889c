/* Numbers read from text, in no locale. The `take` functions pass over leading blanks, shorten
 * their argument on success and leave it alone on failure. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

#include <math.h>

/* Digits only. False when they do not fit. */
bool number_take_unsigned(Text *text, uint64_t *value);
/* Hexadecimal digits, after an optional 0x. */
bool number_take_hex(Text *text, uint64_t *value);
/* A decimal with optional minus, fraction and exponent, rounded as strtod does. */
bool number_take(Text *text, double *value);

/* Takes the `:12` of `app.py:12`, for this separator. The value saturates. */
bool number_take_last(Text *text, char separator, uint32_t *value);

/* True when the whole text, blanks aside, is one decimal. */
bool number_parse(Text text, double *value);

/* Raw bytes, most significant first. */
static inline uint64_t number_big_endian(Text bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (unsigned char)bytes.at[i];
    return value;
}

/* Casts that saturate, with NaN as 0, where a plain cast would be undefined. */
static inline int64_t number_to_int64(double value)
{
    if (fabs(value) < 0x1p63)
        return (int64_t)value;
    return isnan(value) ? 0 : value < 0 ? INT64_MIN : INT64_MAX;
}

static inline uint32_t number_to_uint32(double value)
{
    const int64_t whole = number_to_int64(value);
    return (uint32_t)CLAMP(whole, 0, (int64_t)UINT32_MAX);
}

/* The fraction of the whole, or 0 when the whole is 0. */
static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

#endif
