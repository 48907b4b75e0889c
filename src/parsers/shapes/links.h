/* A file's own table of stacks, in which each row names a function and its caller's row. Rows may
 * be filled in any order; they become the profile's stacks when a sample first needs them. */
#ifndef PARSERS_SHAPES_LINKS_H
#define PARSERS_SHAPES_LINKS_H

#include "parsers/core/import.h"

/* As a row's function: the row adds no frame to its caller's stack. */
#define NO_FRAME (NONE - 1)

/* As a row: that of the empty stack, which no table lists. */
#define NO_STACK_ROW (NONE - 2)

typedef struct {
    uint32_t parent;     /* NONE for an outermost frame. */
    FunctionId function; /* NONE if the file does not define it. */
    StackId stack;       /* Private. */
} Link;

typedef struct {
    LocationId location;
    bool is_inlined; /* Its location is inlined into that of its caller's row. */
    TraceId trace;   /* Private. */
} LinkLine;

/* Starts zeroed. */
typedef struct {
    ARRAY(Link) rows;
    ARRAY(LinkLine) lines; /* One for each row, or none if the file has no lines. */
    IdArray path;
} Links;

/* Returns the new row. */
uint32_t links_add(Links *links, uint32_t parent, FunctionId function);
/* The row's stack. NONE when the row or one of its callers is missing, which is a fault as
 * import_dangling() sees it, or when the callers form a circle, which fails the input. */
StackId links_stack(Import *import, Links *links, uint32_t row);
/* Optional, and quicker for a table that lists callers first and is mostly sampled: builds the
 * stacks of such rows in one pass. */
void links_place(Import *import, Links *links);

enum { LINKS_BATCH = 128 };

/* Optional, after links_place(): fetches into the cache what adding to these rows will need. */
void links_expect(const Import *import, const Links *links, const uint32_t rows[LINKS_BATCH]);

/* import_add() and import_sample() for a row, with its lines if it has any. They pass over a row
 * that has no stack. */
void links_add_cost(Import *import, Links *links, uint32_t row, MetricId metric, double value);
void links_add_sample(Import *import, Links *links, uint32_t row, Sample sample);

/* What each of a file's frame numbers means. A function may be NO_FRAME, and a line 0. */
typedef ARRAY(Location) LinkFrames;

/* A row for each of these stacks, whose "functions" are numbers in `frames`. */
Links links_of_stacks(Import *import, const Stacks *stacks, const LinkFrames *frames);
void links_free(Links *links);

/* A number from the file as a row; one that no table has if it cannot be a row. */
static inline uint32_t row_of_number(double number)
{
    const uint32_t nowhere = NONE - 1;
    return number >= 0 && number < NO_STACK_ROW ? (uint32_t)number : nowhere;
}

/* Fails the input for a reference to `what` that the file lacks, unless the file was cut short,
 * which explains it. */
void import_dangling(Import *import, const char *what);

#endif
