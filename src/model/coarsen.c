#include "model/coarsen.h"

double profile_coarsen(Profile *profile, double nanoseconds)
{
    const double start = profile_start(profile);
    const double limit = profile->samples.latest - nanoseconds;
    if (limit <= start)
        return 0;

    Matrix sums = {0};
    Samples kept = {0};
    SAMPLES_EACH (sample, &profile->samples) {
        if (sample->start >= limit)
            samples_add(&kept, sample);
        else
            sample_weigh(sample, &sums);
    }
    samples_free(&profile->samples);
    profile->samples = kept;
    for (RecordId record = 0; record < profile->records.count; record++) {
        for (MetricId metric = 0; metric < profile->metric_count; metric++) {
            const double amount = matrix_get(&sums, record, metric);
            if (amount > 0)
                samples_add(&profile->samples,
                            &(Sample){start, limit - start, amount, record, (uint8_t)metric,
                                      NO_COUNTER, .measured = true});
        }
    }
    matrix_free(&sums);
    return limit - start;
}
