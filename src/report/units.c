#include "report/units.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    double size;
    const char *suffix;
} Scale;

enum { MOST_SCALES = 7 };

static const Scale scales[][MOST_SCALES] = {
    [UNIT_NANOSECONDS] = {{1, " ns"},
                          {1e3, " us"},
                          {1e6, " ms"},
                          {1e9, " s"},
                          {6e10, " min"},
                          {3.6e12, " h"},
                          {8.64e13, " d"}},
    [UNIT_BYTES] = {{1, " B"},
                    {0x1p10, " KiB"},
                    {0x1p20, " MiB"},
                    {0x1p30, " GiB"},
                    {0x1p40, " TiB"},
                    {0x1p50, " PiB"},
                    {0x1p60, " EiB"}},
    [UNIT_CYCLES] = {{1, " c"},
                     {1e3, " Kc"},
                     {1e6, " Mc"},
                     {1e9, " Gc"},
                     {1e12, " Tc"},
                     {1e15, " Pc"},
                     {1e18, " Ec"}},
    [UNIT_COUNT] =
        {{1, ""}, {1e3, " k"}, {1e6, " M"}, {1e9, " G"}, {1e12, " T"}, {1e15, " P"}, {1e18, " E"}},
};

static Human scaled(const char *sign, double value, Unit unit)
{
    /* A count fits its column unrounded up to here. */
    const double exact_count_limit = 99999.5;
    /* A sum of means can miss a whole number by this share of itself. */
    const double rounding_error = 1e-9;
    const bool is_small_count = unit == UNIT_COUNT && value < exact_count_limit;
    const Scale *scale = scales[unit];
    while (!is_small_count && scale < &scales[unit][MOST_SCALES - 1] &&
           value / scale->size >= 999.5)
        scale++;
    value /= scale->size;
    int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
    if (scale->size == 1 && fabs(value - round(value)) <= value * rounding_error)
        decimals = 0;
    Human human;
    if (value > 0 && value < 0.01)
        snprintf(human.text, sizeof human.text, "%s%.1g%s", sign, value, scale->suffix);
    else
        snprintf(human.text, sizeof human.text, "%s%.*f%s", sign, decimals, value,
                 value > 0 ? scale->suffix : "");
    return human;
}

Human human_value(double value, Unit unit)
{
    return scaled(value < 0 ? "-" : "", fabs(value), unit);
}

Human human_change(double change, Unit unit)
{
    return scaled(change < 0 ? "-" : change > 0 ? "+" : "", fabs(change), unit);
}

Human human_share(double fraction)
{
    const double percent = fraction * 100;
    const double rounding_noise = 1e-9;
    Human human;
    if (percent < rounding_noise)
        return (Human){"0%"};
    if (percent < 0.05)
        return (Human){"<0.1%"};
    if (percent >= 99.95 && percent < 100 - rounding_noise)
        return (Human){"99.9%"};
    snprintf(human.text, sizeof human.text, "%.*f%%", percent < 99.95, fmin(percent, 1e20));
    return human;
}

Human human_share_change(double fraction)
{
    const Human size = human_share(fabs(fraction));
    Human human;
    if (strcmp(size.text, "0%") == 0)
        return size;
    snprintf(human.text, sizeof human.text, "%c%.30s", fraction < 0 ? '-' : '+',
             size.text[0] == '<' ? "0.0%" : size.text);
    return human;
}

Human human_spread(double fraction)
{
    const double percent = fraction * 100;
    Human human = {""};
    if (percent >= 0.05)
        snprintf(human.text, sizeof human.text, "+-%.*f%%", percent < 9.95, fmin(percent, 1e20));
    return human;
}

/* Reports write millions of whole numbers, which printf would spend most of their time on. */
Human exact_value(double value)
{
    Human human = {"-"};
    if (!is_whole_value(value)) {
        snprintf(human.text, sizeof human.text, "%.15g", value);
        return human;
    }
    uint64_t rest = (uint64_t)fabs(value);
    size_t length = value < 0 ? 2 : 1;
    for (uint64_t higher = rest / 10; higher; higher /= 10)
        length++;
    do
        human.text[--length] = (char)('0' + rest % 10);
    while (rest /= 10);
    return human;
}

Human change_ratio(Change change)
{
    if (change.before == 0)
        return change.after > 0 ? (Human){"new"} : (Human){"0%"};
    const double ratio = change.after / change.before;
    if (ratio < 2)
        return human_share_change(ratio - 1);
    Human human;
    snprintf(human.text, sizeof human.text, ratio < 1e3 ? "x%.1f" : "x%.2g", ratio);
    return human;
}

Human human_date(double seconds)
{
    const time_t time = number_to_int64(seconds);
    Human human = {"unknown"};
    struct tm parts;
    if (gmtime_r(&time, &parts))
        strftime(human.text, sizeof human.text, "%F %T UTC", &parts);
    return human;
}
