/* Values as people read them. Results are small structs, to be used as `human_value(...).text`. */
#ifndef REPORT_UNITS_H
#define REPORT_UNITS_H

#include "base/number.h"
#include "model/tree/change.h"

typedef struct {
    char text[32];
} Human;

/* Three significant digits: "798 ms", "1.79 GiB", "50.9 M". */
Human human_value(double value, Unit unit);
/* The same with a sign, except on zero. */
Human human_change(double change, Unit unit);
/* A fraction as "26.7%". What is not zero never shows as zero, nor a part as the whole. */
Human human_share(double fraction);
Human human_share_change(double fraction);
/* A standard deviation over its mean, as "+-4.2%" or "+-35%"; empty when it is next to nothing. */
Human human_spread(double fraction);
/* "+12.5%", or for a large growth "x9.6"; "new" when there was nothing before. */
Human change_ratio(Change change);
/* Seconds since 1970 as "2026-03-01 14:05:09 UTC". */
Human human_date(double seconds);
/* Every digit of a whole number, and up to 15 of any other. */
Human exact_value(double value);

/* True when an int64_t holds the value exactly. */
static inline bool is_whole_value(double value)
{
    return value > -0x1p63 && value < 0x1p63 && value == (double)(int64_t)value;
}

#endif
