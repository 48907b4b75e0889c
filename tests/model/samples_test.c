#include "model/samples.h"
#include "support/test.h"

#include <math.h>

/* The same as before, a small step, a step that no float holds, or anything at all. */
static double next_number(Random *random, double previous)
{
    const double choices[] = {previous,
                              previous + random_below(random, 1000),
                              previous + 123456789.125,
                              1.8e18 + random_below(random, 1 << 30),
                              -1.0 / (1 + random_below(random, 9)),
                              0};
    return choices[random_below(random, COUNT_OF(choices))];
}

static bool is_same(const Sample *a, const Sample *b)
{
    return a->start == b->start && a->duration == b->duration && a->amount == b->amount &&
           a->record == b->record && a->metric == b->metric && a->counter == b->counter &&
           a->measured == b->measured;
}

TEST_EACH(samples_come_back_exactly_as_they_were_added, 8)
{
    enum { COUNT = 500 };
    Random random = random_seeded(_i);
    Sample added[COUNT], last = {0};
    Samples original = {0};
    double earliest = INFINITY, latest = -INFINITY;
    for (size_t i = 0; i < COUNT; i++) {
        last.start = next_number(&random, last.start);
        last.duration = next_number(&random, last.duration);
        last.amount = next_number(&random, last.amount);
        last.record =
            random_below(&random, 2) ? original.new_record : random_below(&random, 9 * i + 1);
        last.metric = (uint8_t)random_below(&random, 2);
        last.counter = random_below(&random, 2) ? NO_COUNTER : 0;
        last.measured = random_below(&random, 2);
        added[i] = last;
        samples_add(&original, &last);
        earliest = fmin(earliest, last.start);
        latest = fmax(latest, last.start);
    }
    Samples copy = samples_copy(&original);
    samples_free(&original);

    size_t count = 0;
    SAMPLES_EACH (sample, &copy)
        ck_assert(count < COUNT && is_same(sample, &added[count++]));
    ck_assert_uint_eq(count, COUNT);
    ck_assert_uint_eq(copy.count, COUNT);
    ck_assert_double_eq(copy.earliest, earliest);
    ck_assert_double_eq(copy.latest, latest);
    samples_free(&copy);
}

TEST(a_sample_of_a_steady_clock_and_a_new_record_takes_five_bytes)
{
    enum { COUNT = 1000 };
    Samples samples = {0};
    Sample sample = {.start = 8.7e13 + 1, .amount = 250000, .metric = 1};
    samples_add(&samples, &sample);
    const size_t first_size = samples.packed.count;
    for (sample.record = 1; sample.record <= COUNT; sample.record++) {
        sample.start += sample.amount + sample.record;
        samples_add(&samples, &sample);
    }
    ck_assert_uint_eq(samples.packed.count - first_size, (size_t)5 * COUNT);
    samples_free(&samples);
}
