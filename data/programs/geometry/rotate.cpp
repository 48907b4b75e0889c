#include "point.h"
#include "sine_table.h"

Point rotate(Point point, int degrees)
{
    return {times_sine(point.x, degrees + 90) - times_sine(point.y, degrees),
            times_sine(point.x, degrees) + times_sine(point.y, degrees + 90)};
}
