#include <numeric>

#include "point.h"

long cross(Point a, Point b)
{
    return a.x * b.y - a.y * b.x;
}

long area(const Point *corners, int count)
{
    const long closing = cross(corners[count - 1], corners[0]);
    const auto add = [](long a, long b) { return a + b; };
    return std::inner_product(corners, corners + count - 1, corners + 1, closing, add, cross) / 2;
}
