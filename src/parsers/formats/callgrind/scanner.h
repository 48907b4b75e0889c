/* The syntax of a callgrind file: turns its lines into statements. Most lines are costs of single
 * instructions, and a run of those at one source line becomes one statement. */
#ifndef PARSERS_FORMATS_CALLGRIND_SCANNER_H
#define PARSERS_FORMATS_CALLGRIND_SCANNER_H

#include "parsers/core/relay.h"

typedef enum {
    /* With numbers. */
    SAYS_SELF_COST,
    SAYS_CALL_COST,
    SAYS_TOTALS,
    SAYS_CALLS, /* NaN if the line is damaged. */
    /* With the text after the key. */
    SAYS_CALLEE,
    SAYS_CALLEE_FILE,
    SAYS_CALLEE_OBJECT,
    SAYS_FUNCTION,
    SAYS_FILE,
    SAYS_OBJECT,
    SAYS_OTHER_FILE, /* These two matter only because they may define a name's id. */
    SAYS_OTHER_FUNCTION,
    SAYS_EVENTS,
    SAYS_COMMAND,
    SAYS_CREATOR,
} Saying;

/* The creator that is reported for cachegrind, whose files name none. */
#define CACHEGRIND "cachegrind"

/* A record is this, and then its text or a double for each of the first events. */
typedef struct {
    Saying says;
    uint32_t line; /* Of a cost. */
    size_t length; /* Of what follows. */
} Statement;

/* A cost line's numbers. Those left out at its end are 0. */
typedef struct {
    uint32_t count;
    double at[METRIC_LIMIT];
} Costs;

typedef struct {
    _Alignas(CACHE_LINE) Input *input;

    /* The header of the current part. */
    uint32_t event_count;
    uint32_t position_count, line_position; /* The latter is NONE without line numbers. */
    const char *closing_key; /* Of the line that this producer ends with; NULL when unknown. */
    bool is_open;            /* That line is still due. */
    bool has_preamble;       /* Lines that cachegrind never writes came before `cmd:`. */
    bool is_summary_due;     /* Xdebug writes one when the script ends. */
    bool totals_lack_newline;

    uint32_t line;
    bool has_function, has_callee, is_call_cost_next;
    Costs unsent; /* Self cost at `line`. */
    Costs lone;   /* Zeros, between statements. */

    bool saw_negative;
    SkippedLines skipped;
} Scanner;

#define SCANNER_START ((Scanner){.position_count = 1})

Produce scanner_produce;

#endif
