/* For a table that has no end mark. A line that is no row counts as skipped only once another row
 * follows it; until then it may be the text after the profile. */
#ifndef PARSERS_SHAPES_TRAILING_LINES_H
#define PARSERS_SHAPES_TRAILING_LINES_H

#include "parsers/core/import.h"

/* Starts zeroed. */
typedef SkippedLines TrailingLines;

/* Notes the line just read. One that `begins_like_row` and ends the file in the middle of the
 * table, without a newline, means that the file was cut short. */
static inline void trailing_lines_note(TrailingLines *trailing, Import *import,
                                       bool begins_like_row)
{
    if (begins_like_row && !trailing->count && import->input->last_line_open)
        import_skip_line(import);
    else if (!trailing->count++ && !trailing->first)
        trailing->first = input_line_number(import->input);
}

/* Call at each row. */
static inline void trailing_lines_skip(TrailingLines *trailing, Import *import)
{
    if (trailing->count)
        import_add_skipped(import, trailing);
    trailing->count = 0;
}

#endif
