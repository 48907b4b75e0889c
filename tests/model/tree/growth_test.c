#include "model/tree/growth.h"

#include "base/memory.h"
#include "support/test.h"

#include <math.h>

enum { COUNT = 128 };

typedef enum {
    RAMP,
    RAMP_FREED_AT_EXIT,
    LATE_RAMP,
    RAMP_ON_A_LARGE_START,
    STAIRS,
    DOUBLING,
    FIRST_HARMLESS,
    FLAT = FIRST_HARMLESS,
    STEP,
    SPIKE,
    SAWTOOTH,
    FULL_CACHE,
    DECLINE,
    SHAPE_COUNT
} Shape;

static double level_of(Shape shape, int t)
{
    const double levels[SHAPE_COUNT] = {
        [RAMP] = t * 8,
        [RAMP_FREED_AT_EXIT] = t < 120 ? t * 8 : 0,
        [LATE_RAMP] = t < 112 ? 0 : (t - 112) * 64,
        [RAMP_ON_A_LARGE_START] = t ? 9000 + t * 8 : 0,
        [STAIRS] = floor(t / 16.0) * 140,
        [DOUBLING] = 8 * exp2(ceil(log2(t + 1))),
        [FLAT] = 1000,
        [STEP] = t < 60 ? 0 : 1000,
        [SPIKE] = t == 60 ? 1000 : 0,
        [SAWTOOTH] = t % 32 * 32,
        [FULL_CACHE] = MIN(t, 16) * 64,
        [DECLINE] = 1024 - t * 8,
    };
    return levels[shape];
}

/* Each shape is about 1000 high. It is tried plain, and then under noise of up to 2%. */
TEST_EACH(only_what_keeps_rising_grows, SHAPE_COUNT * 8)
{
    const Shape shape = (Shape)(_i % SHAPE_COUNT);
    Random random = random_seeded(_i);
    Reading readings[COUNT];
    for (int t = 0; t < COUNT; t++)
        readings[t] =
            (Reading){t, level_of(shape, t) + (_i < SHAPE_COUNT ? 0 : random_below(&random, 20))};
    const Growth growth = growth_find(readings, COUNT, 5);
    if (shape < FIRST_HARMLESS)
        ck_assert_double_eq_tol(growth.bytes, 1000, 100);
    else
        ck_assert_double_eq(growth.bytes, 0);
}

TEST(three_snapshots_can_show_growth_and_two_cannot)
{
    const Reading readings[] = {{0, 100}, {30, 210}, {60, 300}};
    const Growth growth = growth_find(readings, 3, 5);
    ck_assert_double_eq(growth.bytes, 200);
    ck_assert_double_eq(growth.to - growth.from, 60);
    ck_assert_double_eq(growth_find(readings, 2, 5).bytes, 0);
}
