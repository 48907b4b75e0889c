/* A call graph while it is being read. Importers use it through graph.h. */
#ifndef PARSERS_SHAPES_GRAPH_STATE_H
#define PARSERS_SHAPES_GRAPH_STATE_H

#include "base/intmap.h"
#include "parsers/core/import.h"

/* A row of the profile's edges. */
typedef uint32_t EdgeId;

typedef struct {
    Import *import;
    /* The file's edge costs were themselves derived from call counts, and then rounded. */
    bool splits_by_calls;
    /* The edges hold only a part of their callees' costs, so totals come from the inferred tree. */
    bool has_partial_edges;

    /* The rest is private to the graph's own files. */
    MetricId calls; /* NONE until a call is counted. */
    Matrix selves, stated_totals;
    IntMap edge_of_pair;
} Graph;

#endif
