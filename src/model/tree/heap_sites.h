/* A heap as a query leaves it. A site is a reshaped stack's innermost function outside the runtime
 * and the standard library, or the label's value when a label is the top row. The levels cover all
 * time, so that a chart can show what lies outside a range too. */
#ifndef MODEL_TREE_HEAP_SITES_H
#define MODEL_TREE_HEAP_SITES_H

#include "model/tree/calltree.h"
#include "model/tree/growth.h"
#include "model/tree/levels.h"

/* Its figures are of the time that is kept. */
typedef struct {
    FunctionId function;    /* One of the tree's, and the site's number in the levels. */
    double peak, base_peak; /* Its own highest levels. */
    Growth growth;
    bool is_past; /* It grew, but was freed while another went on growing: a phase, not a leak. */
} HeapSite;

typedef struct {
    const Series *heap; /* The first of the runs, for its metrics and clock. */
    Levels levels, base;
    Period kept; /* The query's range, unless that is a moment or a growth; else all time. */
    /* Those that grow, the most first; then those whose growth is past; then the rest by peak. */
    ARRAY(HeapSite) sites;
    size_t growing_count; /* Without those whose growth is past. */
} HeapSites;

/* Of the heap that profile_heap() chooses for the metric. NULL when there is none. */
HeapSites *heap_sites_new(const CallTree *tree, MetricId metric);
void heap_sites_free(HeapSites *sites);

#endif
