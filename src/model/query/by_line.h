/* Builds stacks anew from the locations within their functions: with a frame for each line, or
 * without the frames that were inlined. */
#ifndef MODEL_QUERY_BY_LINE_H
#define MODEL_QUERY_BY_LINE_H

#include "model/query/slots.h"

/* The stacks, for the caller to free; the slots move there. The functions that stand for lines
 * are added to `rows`; with NULL, the frames stay functions.
 *
 * Where a format states its lines beside the stacks (model/line_costs.h), a record's self cost is
 * divided among its function's lines, and a caller stands on the line whose call costs most. */
Stacks restack_by_location(const Profile *profile, Slots *slots, Symbols *rows,
                           bool merges_inlined);

/* How a line appears among the functions. */
Function line_row(const Symbols *symbols, Place place);

#endif
