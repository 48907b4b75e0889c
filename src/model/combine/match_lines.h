/* Follows functions that only their place tells apart across an edit of their file. Such a function
 * is expected to have moved as far as a landmark before or after it: a function that was matched
 * by name. In minified code it moves along its line in the same way. */
#ifndef MODEL_COMBINE_MATCH_LINES_H
#define MODEL_COMBINE_MATCH_LINES_H

#include "model/combine/description.h"

static inline bool is_matched_by_line(const Description *function)
{
    return function->by_line && function->paths[PATH_FILE];
}

/* Settles `by_line` for a comparison. A name that its file has only once in each version needs no
 * line, so it is found wherever it moved. Namesakes all go by line if any of them has a place. */
void mark_namesakes(Descriptions *from, Descriptions *into);

/* `counterparts` has the matches of the other functions, and gains these. The paths in `from` must
 * be those of `into` already. */
void match_lines(const Descriptions *from, const Descriptions *into, FunctionId *counterparts);

#endif
