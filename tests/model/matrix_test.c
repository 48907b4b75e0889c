#include "model/matrix.h"
#include "support/test.h"

TEST_EACH(cells_keep_their_sums_as_rows_and_columns_are_added, 8)
{
    enum { ROWS = 400, COLUMNS = 9, STEPS = 600 };
    static double expected[ROWS][COLUMNS];
    memset(expected, 0, sizeof expected);
    Random random = random_seeded(_i);
    Matrix matrix = {0};
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t row = random_below(&random, 1 + step * ROWS / STEPS);
        const MetricId column = random_below(&random, 1 + step * COLUMNS / STEPS);
        const double value = random_below(&random, 4);
        matrix_add(&matrix, row, column, value);
        expected[row][column] += value;
    }
    for (MetricId column = 0; column < COLUMNS; column++) {
        double sum = 0;
        for (size_t row = 0; row < ROWS; row++) {
            ck_assert_double_eq(matrix_get(&matrix, row, column), expected[row][column]);
            sum += expected[row][column];
        }
        ck_assert_double_eq(matrix_sum(&matrix, column), sum);
    }
    ck_assert_double_eq(matrix_get(&matrix, 0, COLUMNS), 0);
    matrix_free(&matrix);
}
