/* The values of a profile's records. A comparison has two sides, which are stored apart because
 * most records belong to only one. Its columns are the newer side's metrics and then the base's. */
#ifndef MODEL_WEIGHTS_H
#define MODEL_WEIGHTS_H

#include "model/matrix.h"

typedef uint32_t RecordId;

typedef enum { SIDE_NEWER, SIDE_BASE, SIDE_COUNT } Side;

/* Starts zeroed, as the weights of a profile without a base. */
typedef struct {
    Matrix sides[SIDE_COUNT];          /* Each has a column for each metric. */
    RecordId first_record[SIDE_COUNT]; /* The one in the side's first row. */
    MetricId base_column;              /* The base's first; 0 without a base. */
} Weights;

/* Empty weights for the same records and columns. */
Weights weights_like(const Weights *weights);
Weights weights_copy(const Weights *weights);
void weights_free(Weights *weights);

/* The sum of a column over all records. */
double weights_sum(const Weights *weights, MetricId column);
/* Adds all of a record's columns to a row of the matrix. */
void weights_add_to_row(Matrix *into, size_t row, const Weights *weights, size_t record);

static inline Side weights_side(const Weights *weights, MetricId column)
{
    return weights->base_column && column >= weights->base_column ? SIDE_BASE : SIDE_NEWER;
}

static inline MetricId weights_first_column(const Weights *weights, Side side)
{
    return side == SIDE_BASE ? weights->base_column : 0;
}

/* For a record before the side's first, this wraps around to a row that no matrix has. */
static inline size_t weights_row(const Weights *weights, Side side, size_t record)
{
    return record - weights->first_record[side];
}

static inline double weights_get(const Weights *weights, size_t record, MetricId column)
{
    const Side side = weights_side(weights, column);
    return matrix_get(&weights->sides[side], weights_row(weights, side, record),
                      column - weights_first_column(weights, side));
}

/* Only 0 may be added for a record before the side's first. */
static inline void weights_add(Weights *weights, size_t record, MetricId column, double value)
{
    const Side side = weights_side(weights, column);
    matrix_add(&weights->sides[side], weights_row(weights, side, record),
               column - weights_first_column(weights, side), value);
}

#endif
