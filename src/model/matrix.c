#include "model/matrix.h"

#include <assert.h>

static void widen(Matrix *matrix, size_t width)
{
    const size_t old_width = matrix->width;
    ARRAY_EXTEND(&matrix->cells, matrix->rows * width, 0);
    for (size_t row = matrix->rows; row--;) {
        double *cells = &matrix->cells.at[row * width];
        const double *old = &matrix->cells.at[row * old_width];
        for (size_t column = width; column--;)
            cells[column] = column < old_width ? old[column] : 0;
    }
    matrix->width = width;
}

void matrix_grow(Matrix *matrix, size_t rows, size_t width)
{
    enum { ROWS_AT_ONCE = 128 };
    assert(!matrix->owners.count);
    if (width > matrix->width)
        widen(matrix, width);
    if (rows > matrix->rows) {
        matrix->rows = (rows / ROWS_AT_ONCE + 1) * ROWS_AT_ONCE;
        ARRAY_EXTEND(&matrix->cells, MAX(matrix->rows * matrix->width, 1), 0);
    }
}

double matrix_sum(const Matrix *matrix, MetricId metric)
{
    double total = 0;
    for (size_t row = 0, rows = metric < matrix->width ? matrix->rows : 0; row < rows; row++)
        total += matrix->cells.at[row * matrix->width + metric];
    return total;
}

Matrix matrix_copy(const Matrix *matrix)
{
    Matrix copy = *matrix;
    if (!owners_join(copy.owners))
        ARRAY_DETACH(&copy.cells);
    return copy;
}

void matrix_free(Matrix *matrix)
{
    if (owners_leave(matrix->owners))
        free(matrix->cells.at);
    *matrix = (Matrix){0};
}
