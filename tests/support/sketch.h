/* Profiles spelled out in a test, with what folded text cannot say. */
#ifndef TESTS_SUPPORT_SKETCH_H
#define TESTS_SUPPORT_SKETCH_H

#include "support/fixture.h"

/* Each line is `FRAME;FRAME=VALUE VALUE @THREAD`, with a value for each of the blank-separated
 * `metrics`, and each frame `NAME|MODULE|FILE|LINE`. What is not needed can be left off the end,
 * and an empty name is an anonymous function. LINE:COLUMN is a place of definition.
 * A frame that ends in `#LINE` is running that line, and one that starts with `^` was inlined into
 * the one before. Further labels follow the thread: `@main,tenant=acme`.
 * `time` is in nanoseconds and `alloc` in bytes. */
Profile *sketch(const char *format, const char *metrics, const char *lines);

/* A few short stacks with recursion, in `time` and `alloc`, on the threads t0 to t2. Functions a to
 * h share the modules m0 to m2 and the files f0 and f1. */
Profile *random_sketch(Random *random);

/* A query that is freed with the test, with one filter from the command line. */
Query *query_of(FilterKind kind, const char *pattern);

/* Every function with its figures in the blank-separated `metrics`, a line each, by name. */
const char *table_text(const CallTree *tree, const char *metrics);

#endif
