#include "parsers/formats/pictures/geometry.h"

/* Differences in position that are smaller than this come from adding decimals. */
static const double noise = 1e-6;

/* A stretch of the sorted rectangles. */
typedef struct {
    size_t start, end;
} Stretch;

typedef struct {
    const Rectangle *all;
    FlameBoxes *boxes;
    uint32_t *box_of; /* By rectangle; NONE for one that stands on nothing. */
    double *room;     /* By rectangle, what its children so far leave of its value. */
} Nester;

static bool has_root_on_top(const Rectangles *rectangles)
{
    double top = INFINITY, bottom = -INFINITY;
    ARRAY_EACH (rectangle, rectangles) {
        top = MIN(top, rectangle->top);
        bottom = MAX(bottom, rectangle->top);
    }
    double excess_on_top = 0;
    ARRAY_EACH (rectangle, rectangles) {
        const int side = (rectangle->top == top) - (rectangle->top == bottom);
        if (side && rectangle->box.function == NONE)
            return side > 0;
        excess_on_top += side * rectangle->width;
    }
    return excess_on_top > noise;
}

static int compare_rectangles(const void *left, const void *right, void *root_on_top)
{
    const Rectangle *a = left, *b = right;
    if (a->top != b->top)
        return *(const bool *)root_on_top ? ORDER(a->top, b->top) : ORDER(b->top, a->top);
    return a->left != b->left ? ORDER(a->left, b->left) : ORDER(a->width, b->width);
}

static double overlap(const Rectangle *a, const Rectangle *b)
{
    return MIN(a->left + a->width, b->left + b->width) - MAX(a->left, b->left);
}

/* The rectangle that the child overlaps most. Rounding can leave a narrow child with no width,
 * where several parents meet; it then goes to the first that has room for it. */
static size_t find_parent(const Nester *nester, const Rectangle *child, Stretch *row)
{
    enum { MOST_CANDIDATES = 256 };
    const Rectangle *all = nester->all;
    while (row->start < row->end &&
           all[row->start].left + all[row->start].width < child->left - noise)
        row->start++;
    size_t best = SIZE_MAX;
    double most = -noise;
    for (size_t i = row->start; i < MIN(row->end, row->start + MOST_CANDIDATES) &&
                                all[i].left <= child->left + child->width + noise;
         i++) {
        const double shared = overlap(&all[i], child);
        if (best == SIZE_MAX || shared > most + noise ||
            (shared > most - noise && nester->room[best] < child->box.value)) {
            best = i;
            most = shared;
        }
    }
    /* A wide child that merely touches a neighbour has lost its parent. */
    const double widest_rounding = 0.2;
    return most < child->width / 2 - widest_rounding ? SIZE_MAX : best;
}

static void add_box(Nester *nester, size_t index, size_t parent)
{
    const Rectangle *rectangle = &nester->all[index];
    FlameBox box = rectangle->box;
    box.parent = parent == SIZE_MAX ? NONE : nester->box_of[parent];
    if (isnan(box.value))
        box.value = box.parent == NONE
                        ? 0
                        : round(nester->boxes->at[box.parent].value *
                                share_of(rectangle->width, nester->all[parent].width));
    if (box.parent != NONE)
        nester->room[parent] -= box.value;
    nester->room[index] = box.value;
    nester->box_of[index] = (uint32_t)nester->boxes->count;
    ARRAY_PUSH(nester->boxes, box);
}

size_t geometry_nest(Rectangles *rectangles, FlameBoxes *boxes)
{
    const bool root_on_top = has_root_on_top(rectangles);
    ARRAY_SORT(rectangles, compare_rectangles, &root_on_top);
    const Rectangle *all = rectangles->at;
    Nester nester = {all, boxes, ids_new(rectangles->count), NEW(double, rectangles->count)};
    size_t lost = 0;
    for (Stretch outer = {0}, row = {0}; row.end < rectangles->count; outer = row) {
        row.start = row.end;
        while (row.end < rectangles->count && all[row.end].top == all[row.start].top)
            row.end++;
        /* A whole row can be missing from a file that was cut short. */
        if (fabs(all[row.start].top - all[outer.start].top) >= 2 * all[row.start].height)
            outer.start = outer.end;
        for (size_t i = row.start; i < row.end; i++) {
            const size_t parent = find_parent(&nester, &all[i], &outer);
            if (!row.start || (parent != SIZE_MAX && nester.box_of[parent] != NONE))
                add_box(&nester, i, parent);
            else
                lost++;
        }
    }
    free(nester.box_of);
    free(nester.room);
    return lost;
}
