#include "point.h"
#include "sine_table.h"

Point on_circle(long radius, int degrees)
{
    return {times_sine(radius, degrees + 90), times_sine(radius, degrees)};
}
