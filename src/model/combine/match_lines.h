/* Follows functions that only their line tells apart across an edit of their file. Such a function
 * is expected to have moved as far as the named ones above or below it. */
#ifndef MODEL_COMBINE_MATCH_LINES_H
#define MODEL_COMBINE_MATCH_LINES_H

#include "model/combine/description.h"

static inline bool is_matched_by_line(const Description *function)
{
    return function->by_line && function->paths[PATH_FILE];
}

/* An importer may take the first of a file's namesakes as named and the rest by line, and which
 * comes first is chance. This marks them all as known by line. */
void mark_namesakes(Descriptions *from, Descriptions *into);

/* `counterparts` has the matches of the other functions, and gains these. The paths in `from` must
 * be those of `into` already. */
void match_lines(const Descriptions *from, const Descriptions *into, FunctionId *counterparts);

#endif
