/* Runs of a made-up program, whose true costs a test knows. */
#ifndef TESTS_SUPPORT_SIMULATION_H
#define TESTS_SUPPORT_SIMULATION_H

#include "support/fixture.h"

enum { SIMULATED_STEPS = 12, SIMULATED_HELPERS = 5 };

/* `main` calls four handlers, which call `step0` and on, each of which calls library functions. */
typedef struct {
    double samples;        /* In a typical run. */
    double noise;          /* The standard deviation of a whole run's speed, as a fraction. */
    double function_noise; /* The same for each stack alone. */
    uint32_t planted;      /* The step that grows. */
    double growth;         /* What it adds, as a fraction of the total. */
} Program;

/* The means of some runs, as --runs loads them. The caller frees the profile. */
Profile *simulate_runs(Random *random, Program program, uint32_t runs);
/* A comparison of the program without its growth and with it. The caller frees it. */
Profile *simulate_comparison(Random *random, Program program, uint32_t base_runs, uint32_t runs);

#endif
