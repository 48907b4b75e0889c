/* Amounts as an application shows them to people: rounded, in a unit that suits their size, and
 * with the separators of the user's locale. `4,93 s`, `1,204.0ms`, `96.08 Gc`, `429.93 MB`. */
#ifndef PARSERS_INPUT_AMOUNT_H
#define PARSERS_INPUT_AMOUNT_H

#include "model/profile.h"

typedef struct {
    double value;  /* In `unit`. */
    double margin; /* Half of what its last digit is worth; 0 for a zero or a plain count. */
    Unit unit;     /* UNIT_COUNT when none is given. */
} Amount;

/* Takes a number, or `-` for zero. A separator before a last group of three digits is taken to
 * mark thousands, unless the number begins with 0 or another separator came before. */
bool amount_take_number(Text *text, Amount *amount);
/* Applies the unit that comes next, if it is one. */
bool amount_take_unit(Text *text, Amount *amount);

#endif
