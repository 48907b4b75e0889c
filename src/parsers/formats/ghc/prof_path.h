/* The lines above the current one in GHC's report, each with the share that it inherits from lines
 * still to come. This shows where a line can belong when its indentation does not. */
#ifndef PARSERS_FORMATS_GHC_PROF_PATH_H
#define PARSERS_FORMATS_GHC_PROF_PATH_H

#include "parsers/formats/ghc/prof_line.h"

typedef struct {
    size_t indent;
    int64_t due[PROF_COSTS]; /* In thousandths of the total. */
    int64_t children;
} ProfAncestor;

/* From the root to the latest line. Starts zeroed; free with ARRAY_FREE. */
typedef ARRAY(ProfAncestor) ProfPath;

void prof_path_add(ProfPath *path, const ProfLine *line);
/* True when the line's indentation puts it beneath one that still has its shares due. */
bool prof_path_fits(const ProfPath *path, const ProfLine *line);
/* The deepest indentation at which the line fits. */
size_t prof_path_find_indent(const ProfPath *path, const ProfLine *line);
/* True when no more is due than rounding explains. */
bool prof_path_is_settled(const ProfPath *path);

#endif
