/* Loads profiles for tests and answers questions about them. All that these functions return is
 * freed when the test ends, and anything unexpected fails the test. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "model/tree/table.h"
#include "parsers/load.h"
#include "report/report.h"
#include "support/test.h"

/* Has `release` called on the object when the test ends, newest first. Returns the object. */
void *keep(void *object, void (*release)(void *));
const char *keep_string(char *string);
Profile *keep_profile(Profile *profile);

/* The input is named "test", and its format is detected. */
Profile *load_text(const char *text);
Profile *load_bytes(Text bytes);
/* Relative to the project's root: "data/folded/x.folded", or a directory. */
Profile *load_file(const char *path);
/* The same, but fails the test unless a second thread took part, as it does from a megabyte on. */
Profile *load_file_on_two_threads(const char *path);
/* The message with which the input is refused. */
const char *refusal_of(const char *text);
const char *refusal_of_bytes(Text bytes);

/* A file's bytes, unpacked, with a NUL after them. */
Text file_bytes(const char *path);
/* A path in a directory of this test's own; `contents` is written there unless it is NULL. */
const char *scratch_file(const char *name, const char *contents);
/* The path of a pipe that holds the bytes. It stays open until the caller closes `writer`. */
const char *scratch_pipe(Text bytes, int *writer);

/* NULL is the plain query. */
const CallTree *tree_of(const Profile *profile, const Query *query);
const Table *table_of(const CallTree *tree);
Blame *blame_of(const CallTree *tree);
MetricId metric_of(const Profile *profile, const char *name);
/* The one function of this name. */
FunctionId function_of(const Profile *profile, const char *name);

/* Threads are numbered in order of first use. */
size_t thread_count(const Profile *profile);
Text thread_name(const Profile *profile, size_t index);
/* Each value of a label with its total, sorted: "acme 3\nglobex 1\n". No value shows as "". */
const char *label_totals_of(const Profile *profile, const char *key, const char *metric);
/* A function's lines as "LINE SELF TOTAL", in order: "7 0 5\n9 2 2\n". A line of another file than
 * the function's is "FILE:LINE". */
const char *lines_of(const Profile *profile, const char *function, const char *metric);
const char *lines_of_tree(const CallTree *tree, const char *function, const char *metric);

Sample sample_at(const Profile *profile, size_t index);
double grand_total(const Profile *profile, const char *metric);
double self_of(const Profile *profile, const char *function, const char *metric);
double total_of(const Profile *profile, const char *function, const char *metric);
/* What a writer makes of a tree, with a NUL after it. */
Text written(Writer *write, const CallTree *tree, MetricId metric);
/* The folded export with its lines sorted: "a;b 1\na;c 2\n". */
const char *stacks_of(const Profile *profile, const char *metric);
const char *stacks_of_tree(const CallTree *tree, MetricId metric);
/* The warnings, a line each. */
const char *warnings_of(const Profile *profile);

/* Folded text of a few short stacks over the functions a to h, with recursion. */
const char *random_folded(Random *random);

#endif
