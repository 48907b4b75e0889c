#include "model/combine/means.h"

#include "base/cancel.h"
#include "model/combine/ambiguous.h"
#include "model/combine/merge.h"

void profile_make_run(Profile *profile)
{
    for (MetricId metric = 0; metric < profile->metric_count; metric++)
        runs_add(&profile->runs, &profile->weights.sides[SIDE_NEWER], metric);
}

typedef enum { TO_MEANS, TO_SUMS } Scaling;

static void scale(Profile *profile, Scaling scaling)
{
    Matrix *const figures[] = {&profile->weights.sides[SIDE_NEWER], &profile->lines.costs,
                               &profile->graph.edge_costs, &profile->graph.totals};
    for (MetricId metric = 0; metric < profile->metric_count; metric++) {
        const double count = profile_run_count(profile, metric);
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            Matrix *matrix = figures[i];
            for (size_t row = 0; metric < matrix->width && row < matrix->rows; row++) {
                double *cell = &matrix_row(matrix, row, matrix->width)[metric];
                *cell = scaling == TO_MEANS ? *cell / count : *cell * count;
            }
        }
    }
}

void profile_take_means(Profile *sum)
{
    scale(sum, TO_MEANS);
    if (!sum->has_base)
        ambiguous_join(sum);
}

static bool has_run(const Profile *profile, const Profile *run)
{
    size_t known = 0;
    ARRAY_EACH (new, &run->recordings) {
        bool is_known = false;
        ARRAY_EACH (old, &profile->recordings)
            is_known |= old->digest == new->digest;
        known += is_known;
    }
    return known == run->recordings.count;
}

static bool add_run(Profile *means, const Profile *run, Error *error)
{
    if (run->runs.all.count > run->metric_count)
        return error_set(error, "the input is several runs already; R reads them all again");
    /* Counted twice, a run would make the answer look firmer than it is. */
    if (has_run(means, run))
        return error_set(error, "this run is counted already; run the profiler again first");
    scale(means, TO_SUMS);
    Merger *merger = merger_new(means);
    const bool is_added = merger_add(merger, run, error);
    merger_free(merger);
    profile_take_means(means);
    return is_added;
}

Profile *profile_with_run(const Profile *profile, Profile *run, Error *error)
{
    Profile *means = profile_copy(profile);
    if (!means->runs.all.count)
        profile_make_run(means);
    if (!run->runs.all.count)
        profile_make_run(run);
    if (cancel_requested() || !add_run(means, run, error)) {
        profile_free(means);
        return NULL;
    }
    return means;
}
