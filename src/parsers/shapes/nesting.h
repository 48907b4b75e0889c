/* Finds each line's parent in a tree that is printed with indentation. Any deeper indent makes a
 * child, so the width of a step and of the left margin do not matter. */
#ifndef PARSERS_SHAPES_NESTING_H
#define PARSERS_SHAPES_NESTING_H

#include "base/text.h"

typedef struct {
    size_t indent;
    uint32_t id; /* Whatever the reader knows the line by. */
} OpenLine;

/* Starts zeroed; free with ARRAY_FREE. */
typedef ARRAY(OpenLine) Nesting;

/* Closes the lines that a line at this indent ends. Returns its parent's id, or `outside`. */
static inline uint32_t nesting_parent(Nesting *nesting, size_t indent, uint32_t outside)
{
    while (nesting->count && ARRAY_LAST(nesting).indent >= indent)
        nesting->count--;
    return nesting->count ? ARRAY_LAST(nesting).id : outside;
}

/* Follows nesting_parent(), to make the line a parent of those beneath it. */
static inline void nesting_open(Nesting *nesting, size_t indent, uint32_t id)
{
    ARRAY_PUSH(nesting, (OpenLine){indent, id});
}

/* Removes the leading blanks, and counts them. */
static inline size_t nesting_take_indent(Text *line)
{
    const size_t length = line->length;
    *line = text_trim_start(*line);
    return length - line->length;
}

#endif
