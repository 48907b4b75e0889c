#include "support/simulation.h"

#include "model/combine/compare.h"
#include "model/combine/means.h"
#include "model/combine/merge.h"

enum { HANDLERS = 4 };

static double uniform(Random *random)
{
    enum { STEPS = 1 << 30 };
    return (random_below(random, STEPS) + 0.5) / STEPS;
}

static double normal(Random *random)
{
    const double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * M_PI * uniform(random));
}

/* A Poisson draw, which for a large mean is nearly normal. */
static double draw_samples(Random *random, double mean)
{
    enum { LARGE = 30 };
    if (mean > LARGE)
        return round(mean + sqrt(mean) * normal(random));
    unsigned count = 0;
    double time = -log(uniform(random));
    for (; time < mean; count++)
        time -= log(uniform(random));
    return count;
}

static StackId call(Profile *profile, StackId caller, const char *stem, uint32_t number,
                    const char *file)
{
    char name[32];
    snprintf(name, sizeof name, "%s%u", stem, number);
    const Function function = {.name = symbols_string(profile->symbols, text_of(name)),
                               .file = symbols_string(profile->symbols, text_of(file))};
    return stacks_call(&profile->stacks, caller, symbols_function(profile->symbols, function));
}

static Profile *simulate_run(Random *random, Program program)
{
    Profile *profile = profile_new();
    profile->metrics[profile->metric_count++] =
        (Metric){symbols_string(profile->symbols, text_of("samples")), UNIT_COUNT, METRIC_SAMPLES,
                 .format = ""};
    const Label thread = {KEY_THREAD, symbols_string(profile->symbols, text_of("main"))};
    const LabelSetId labels = labels_with(&profile->labels, NO_LABELS, thread);
    ARRAY_PUSH(&profile->recordings, (Recording){.format = "", .metrics = metric_bit(0)});
    const double speed = 1 + program.noise * normal(random);
    const double sum_of_weights = SIMULATED_STEPS * (SIMULATED_STEPS + 1) / 2.0;
    for (uint32_t step = 0; step < SIMULATED_STEPS; step++) {
        StackId stack = call(profile, ROOT, "main", 0, "app.py");
        stack = call(profile, stack, "handler", step % HANDLERS, "app.py");
        stack = call(profile, stack, "step", step, "app.py");
        const double share =
            (step + 1) / sum_of_weights + (step == program.planted ? program.growth : 0);
        for (uint32_t helper = 0; helper < SIMULATED_HELPERS; helper++) {
            const Record record = {.stack = call(profile, stack, "library", step + helper,
                                                 "/usr/lib/python3.11/re.py"),
                                   .labels = labels};
            const double mean = program.samples * share / SIMULATED_HELPERS * speed *
                                (1 + program.function_noise * normal(random));
            weights_add(&profile->weights, profile_record(profile, record), 0,
                        draw_samples(random, mean));
        }
    }
    return profile;
}

/* Takes over the run. `sum` may be NULL. */
static Profile *add_to_runs(Profile *sum, Profile *run)
{
    profile_make_run(run);
    if (!sum)
        return run;
    Merger *merger = merger_new(sum);
    ck_assert(merger_add(merger, run, NULL));
    merger_free(merger);
    profile_free(run);
    return sum;
}

Profile *simulate_runs(Random *random, Program program, uint32_t runs)
{
    Profile *sum = NULL;
    for (uint32_t i = 0; i < runs; i++)
        sum = add_to_runs(sum, simulate_run(random, program));
    profile_take_means(sum);
    return sum;
}

Profile *simulate_comparison(Random *random, Program program, uint32_t base_runs, uint32_t runs)
{
    Profile *profile = simulate_runs(random, program, runs);
    program.growth = 0;
    Profile *base = simulate_runs(random, program, base_runs);
    ck_assert(profile_compare(profile, base, NULL));
    profile_free(base);
    return profile;
}
