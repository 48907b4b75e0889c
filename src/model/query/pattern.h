/* What the user types to pick functions or labels. It has one reading: plain text if it is part of
 * a name as it stands, like `f(int)` or `[unknown]`, and otherwise a regular expression. */
#ifndef MODEL_QUERY_PATTERN_H
#define MODEL_QUERY_PATTERN_H

#include "base/error.h"
#include "model/symbols.h"

typedef struct Pattern Pattern;

typedef enum {
    /* From the command line: case matters, and bad syntax is an error. */
    PATTERN_STRICT,
    /* From the keyboard: lower case matches either case, and bad syntax is plain text. */
    PATTERN_FORGIVING,
} PatternMode;

/* NULL on bad syntax, in strict mode only. */
Pattern *pattern_new(const char *source, PatternMode mode, Error *error);
void pattern_free(Pattern *pattern);

/* Makes the pattern plain text from now on if this name holds it as typed. Call it for every name
 * before matching any, so that all are matched alike. */
void pattern_consider(Pattern *pattern, Text name);
/* Nothing matches once the expression has proved too slow. */
bool pattern_matches(Pattern *pattern, Text text);

/* A flag for each function whose name, module or file matches; the caller frees it. NULL when
 * the pattern backtracks too much for an answer in reasonable time. */
bool *pattern_match_functions(Pattern *pattern, const Symbols *symbols, Error *error);

#endif
