/* The model's answers, worked out the slow and obvious way, for the profiles of random_sketch().
 * A stack is a string with a letter for each function, outermost first. */
#ifndef TESTS_SUPPORT_NAIVE_H
#define TESTS_SUPPORT_NAIVE_H

#include "support/sketch.h"

enum { NAIVE_STACKS = 32, NAIVE_DEPTH = 16 };

typedef struct {
    char frames[NAIVE_DEPTH];
    double weight;
} NaiveStack;

typedef struct {
    NaiveStack at[NAIVE_STACKS];
    size_t count;
} Naive;

/* A stack for each record, with its time. */
Naive naive_of(const Profile *profile);

/* The weight of the stacks that are, or that start with, these frames. */
double naive_self(const Naive *naive, const char *frames);
double naive_total(const Naive *naive, const char *frames);

void naive_reverse(char *frames);

/* The letters of functions. */
const char *naive_spell(const Symbols *symbols, const IdArray *functions);

/* Asserts that each node has the time of its stack, and that none is missing. */
void assert_tree_is(const CallTree *tree, const Naive *naive);

#endif
