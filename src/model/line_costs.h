/* Cost by line for formats that state it beside their stacks or call graph, and so cannot say it
 * of each record. A line's cost is a part of its function's, or of one of its calls'. */
#ifndef MODEL_LINE_COSTS_H
#define MODEL_LINE_COSTS_H

#include "model/matrix.h"
#include "model/stacks.h"

/* A line of source inside a function. With inlining, the file need not be the function's. */
typedef struct {
    FunctionId function;
    StringId file;
    uint32_t line;
    StackId stack; /* The one stack that the cost was spent on, or ROOT for all the function's. */
} Place;

typedef struct {
    Place place;
    FunctionId callee; /* The cost is that of the line's calls to this; NONE for self cost. */
} CostedLine;

/* Starts zeroed. */
typedef struct {
    ARRAY(CostedLine) lines;
    HashIndex index;
    uint32_t latest; /* A line's metrics come one after another, so it is tried first. */
    Matrix costs;    /* A row for each line. */
} LineCosts;

/* NONE when the table lacks the line. */
uint32_t line_costs_find(const LineCosts *table, CostedLine line);
/* Finds or adds the line's row in `costs`. */
uint32_t line_costs_row(LineCosts *table, CostedLine line);
void line_costs_free(LineCosts *table);

#endif
