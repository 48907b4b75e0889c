#include <cstdio>
#include <vector>

#include "point.h"

int main()
{
    std::vector<Point> corners;
    for (int degrees = 0; degrees < 360; degrees += 10)
        corners.push_back(rotate(on_circle(1000, degrees), 45));
    std::printf("%ld\n", area(corners.data(), static_cast<int>(corners.size())));
}
