#include "model/weights.h"

Weights weights_like(const Weights *weights)
{
    Weights empty = *weights;
    memset(empty.sides, 0, sizeof empty.sides);
    return empty;
}

Weights weights_copy(const Weights *weights)
{
    Weights copy = *weights;
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++)
        copy.sides[side] = matrix_copy(&weights->sides[side]);
    return copy;
}

void weights_free(Weights *weights)
{
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++)
        matrix_free(&weights->sides[side]);
}

double weights_sum(const Weights *weights, MetricId column)
{
    const Side side = weights_side(weights, column);
    return matrix_sum(&weights->sides[side], column - weights_first_column(weights, side));
}

void weights_add_to_row(Matrix *into, size_t row, const Weights *weights, size_t record)
{
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++)
        matrix_add_columns(into, row, weights_first_column(weights, side), &weights->sides[side],
                           weights_row(weights, side, record));
}
