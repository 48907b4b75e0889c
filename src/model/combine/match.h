/* Finds the same function in two profiles, though another tool, build directory or edit changed
 * how it is described: exactly, then by ever plainer forms of its name, within what module and file
 * allow. What is ambiguous stays unmatched, since two rows mislead less than a false sum. */
#ifndef MODEL_COMBINE_MATCH_H
#define MODEL_COMBINE_MATCH_H

#include "model/symbols.h"

typedef enum {
    /* Parts of one whole. Descriptions may lack things, but must not contradict each other. */
    MATCH_PARTS,
    /* Versions of one program, in which a function may have moved or changed its parameters. */
    MATCH_VERSIONS,
} MatchMode;

/* Looks functions up in `into`, which may grow between calls, and in which the functions that
 * were matched may gain details. */
typedef struct Matcher Matcher;

Matcher *matcher_new(const Symbols *into, MatchMode mode);
void matcher_free(Matcher *matcher);

/* Says whether another tool wrote the profiles that follow. Only then can a function that has no
 * file or module be one that has them, where both profiles know of files. */
void matcher_set_other_tool(Matcher *matcher, bool is_other_tool);

/* For each function of `from`, its counterpart or NONE, in an array for the caller to free. No
 * counterpart is given out twice. */
FunctionId *matcher_match(Matcher *matcher, const Symbols *from);

#endif
