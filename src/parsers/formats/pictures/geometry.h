/* Finds the tree of a flame graph from where its rectangles lie, in whatever order they come. */
#ifndef PARSERS_FORMATS_PICTURES_GEOMETRY_H
#define PARSERS_FORMATS_PICTURES_GEOMETRY_H

#include "parsers/shapes/boxes.h"

typedef struct {
    double left, width, top, height;
    FlameBox box; /* Its value is NaN where only the width tells it. */
} Rectangle;

typedef ARRAY(Rectangle) Rectangles;

/* Sorts the rectangles, and appends their boxes. The outermost row is that of a box without a
 * function, or else the wider of the top and bottom rows. Returns how many rectangles stand on
 * nothing; these are left out. */
size_t geometry_nest(Rectangles *rectangles, FlameBoxes *boxes);

#endif
