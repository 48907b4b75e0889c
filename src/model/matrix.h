/* A table of values with a column for each metric. It grows on first use, and whatever was never
 * written reads as zero. A row lies together, as it is mostly read and written whole. Doubles keep
 * whole numbers exact up to 2^53. */
#ifndef MODEL_MATRIX_H
#define MODEL_MATRIX_H

#include "base/array.h"
#include "base/owners.h"

typedef uint32_t MetricId;

/* A comparison gives each metric a second column, for the base. */
enum { METRIC_LIMIT = 64, COLUMN_LIMIT = 2 * METRIC_LIMIT };

/* Starts zeroed. */
typedef struct {
    ARRAY(double) cells;
    size_t rows, width;
    Owners owners; /* Of the cells. */
} Matrix;

static inline double matrix_get(const Matrix *matrix, size_t row, MetricId metric)
{
    return row < matrix->rows && metric < matrix->width
               ? matrix->cells.at[row * matrix->width + metric]
               : 0;
}

/* Makes room for at least this much. A new column moves every row. */
void matrix_grow(Matrix *matrix, size_t rows, size_t width);

/* A row of at least `width` cells, valid until the matrix next grows. */
static inline double *matrix_row(Matrix *matrix, size_t row, size_t width)
{
    if (row >= matrix->rows || width > matrix->width)
        matrix_grow(matrix, row + 1, width);
    return &matrix->cells.at[row * matrix->width];
}

static inline void matrix_add(Matrix *matrix, size_t row, MetricId metric, double value)
{
    if (row < matrix->rows && metric < matrix->width)
        matrix->cells.at[row * matrix->width + metric] += value;
    else if (value != 0)
        matrix_row(matrix, row, (size_t)metric + 1)[metric] = value;
}

/* The cells of a row as far as the matrix is wide, or NULL for one of zeros. */
static inline const double *matrix_find_row(const Matrix *matrix, size_t row)
{
    return row < matrix->rows ? &matrix->cells.at[row * matrix->width] : NULL;
}

/* Adds a row of `from` to the columns of `into` that start at `first`. */
static inline void matrix_add_columns(Matrix *into, size_t into_row, MetricId first,
                                      const Matrix *from, size_t from_row)
{
    const double *cells = matrix_find_row(from, from_row);
    double *sums = cells ? matrix_row(into, into_row, first + from->width) : NULL;
    for (size_t metric = 0; cells && metric < from->width; metric++)
        sums[first + metric] += cells[metric];
}

static inline void matrix_add_row(Matrix *into, size_t into_row, const Matrix *from,
                                  size_t from_row)
{
    matrix_add_columns(into, into_row, 0, from, from_row);
}

double matrix_sum(const Matrix *matrix, MetricId metric);
/* It shares the cells if they are frozen. */
Matrix matrix_copy(const Matrix *matrix);
void matrix_free(Matrix *matrix);

#endif
