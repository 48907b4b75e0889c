#pragma once

struct Point {
    long x, y;
};

long cross(Point a, Point b);
long area(const Point *corners, int count);
Point rotate(Point point, int degrees);
Point on_circle(long radius, int degrees);
