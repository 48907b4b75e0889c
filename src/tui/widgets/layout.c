#include "tui/widgets/layout.h"

#include "report/units.h"

#include <math.h>

/* A frame needs a column for its edge and one for a letter. */
static const double narrowest_frame = 1.75;

/* No block is wider than this part of the screen, so that zooming into one always gets nearer. */
enum { BLOCKS_PER_SCREEN = 4 };

void layout_free(Layout *layout)
{
    ARRAY_FREE(&layout->boxes);
    ARRAY_FREE(&layout->row_ends);
    layout->outline = NULL;
}

static double width_of(const Layout *layout, FrameId frame)
{
    return outline_width(layout->outline, frame, layout->metric);
}

static double sum_widths(const Layout *layout, Children children, uint32_t first, uint32_t end)
{
    double sum = 0;
    for (uint32_t rank = first; rank < end; rank++)
        sum += width_of(layout, children.at[rank]);
    return sum;
}

/* The zoomed frame and its ancestors each fill a row. */
static void place_ancestors(Layout *layout)
{
    const uint32_t depth = outline_frame(layout->outline, layout->zoom.frame)->depth;
    layout->boxes.count = layout->row_ends.count = 0;
    ARRAY_EXTEND(&layout->boxes, (size_t)depth + 1, 0);
    FrameId frame = layout->zoom.frame;
    for (uint32_t row = depth + 1; row--; frame = outline_frame(layout->outline, frame)->parent)
        layout->boxes.at[row] =
            (Box){.frame = frame, .count = 1, .parent = row - 1, .right = layout->width};
    for (uint32_t row = 0; row <= depth; row++)
        ARRAY_PUSH(&layout->row_ends, row + 1);
}

void layout_prepare(Layout *layout, Outline *outline, MetricId metric, Zoom zoom, int width)
{
    if (layout->outline == outline && measure_equals(layout->order, outline->order) &&
        layout->metric == metric && layout->width == width &&
        memcmp(&layout->zoom, &zoom, sizeof zoom) == 0)
        return;
    layout->outline = outline;
    layout->order = outline->order;
    layout->metric = metric;
    layout->zoom = zoom;
    layout->width = width;
    const double whole =
        zoom.end == NONE
            ? width_of(layout, zoom.frame)
            : sum_widths(layout, outline_children(outline, zoom.frame), zoom.first, zoom.end);
    layout->columns_per_unit = share_of(width, whole);
    place_ancestors(layout);
}

/* Each box starts where its predecessor ends, and wants at least one column. That can push the
 * last ones out of their parent, so the others give way; where they cannot, the last ones join.
 * A parent that has itself given way gives no more, or the error would grow with every row: its
 * last sliver then has no column, and shows only under the cursor. */
static void fit_within_parent(Layout *layout, size_t first, const Box *parent)
{
    const double exact = width_of(layout, parent->frame) * layout->columns_per_unit;
    const bool gives_way =
        parent->right - parent->left > exact - 0.5 || parent->frame == layout->zoom.frame;
    Box *boxes = layout->boxes.at;
    while (layout->boxes.count - first > (size_t)(parent->right - parent->left)) {
        const Box last = ARRAY_POP(&layout->boxes);
        Box *block = &ARRAY_LAST(&layout->boxes);
        block->end = last.end;
        block->count += last.count;
        block->is_shut = true;
    }
    int edge = parent->left;
    for (size_t i = first; i < layout->boxes.count; i++) {
        const int still_to_come = gives_way ? (int)(layout->boxes.count - i - 1) : 0;
        boxes[i].left = edge;
        boxes[i].right = edge = MIN(MAX(boxes[i].right, edge + 1), parent->right - still_to_come);
        boxes[i].is_shut |= boxes[i].left == edge;
    }
}

static void place_children(Layout *layout, uint32_t parent_index)
{
    const Box parent = *layout_box(layout, parent_index);
    const Children children = outline_children(layout->outline, parent.frame);
    const bool is_block_zoom = parent.frame == layout->zoom.frame && layout->zoom.end != NONE;
    const uint32_t first = is_block_zoom ? layout->zoom.first : 0;
    const uint32_t end = is_block_zoom ? layout->zoom.end : children.count;
    /* Children share out what their parent got after rounding. In a call graph's cycles they can
     * add up to more than it. */
    const double sum = sum_widths(layout, children, first, end);
    const double whole = is_block_zoom ? sum : fmax(sum, width_of(layout, parent.frame));
    const double scale = share_of(parent.right - parent.left, whole);
    const double widest_block = fmax((double)layout->width / BLOCKS_PER_SCREEN, 1);

    const size_t first_box = layout->boxes.count;
    double position = parent.left;
    double block_start = -INFINITY;
    for (uint32_t rank = first; rank < end; rank++) {
        const double weight = width_of(layout, children.at[rank]);
        if (weight <= 0)
            continue;
        const bool is_narrow = weight * layout->columns_per_unit < narrowest_frame;
        if (!is_narrow || position - block_start >= widest_block) {
            block_start = is_narrow ? position : -INFINITY;
            ARRAY_PUSH(&layout->boxes, (Box){.frame = children.at[rank],
                                             .first = rank,
                                             .parent = parent_index,
                                             .is_shut = is_narrow});
        }
        position += weight * scale;
        Box *box = &ARRAY_LAST(&layout->boxes);
        box->end = rank + 1;
        box->count++;
        box->right = (int)(position + 0.5);
    }
    fit_within_parent(layout, first_box, &parent);
}

static LayoutRow row_at(const Layout *layout, size_t depth)
{
    return (LayoutRow){depth ? layout->row_ends.at[depth - 1] : 0, layout->row_ends.at[depth]};
}

LayoutRow layout_row(Layout *layout, uint32_t depth)
{
    while (layout->row_ends.count <= depth) {
        const LayoutRow last = row_at(layout, layout->row_ends.count - 1);
        if (last.first == last.end || !layout->width)
            return (LayoutRow){0};
        for (uint32_t index = last.first; index < last.end; index++) {
            if (!layout_box(layout, index)->is_shut)
                place_children(layout, index);
        }
        ARRAY_PUSH(&layout->row_ends, (uint32_t)layout->boxes.count);
    }
    return row_at(layout, depth);
}

uint32_t layout_depth(Layout *layout, uint32_t most)
{
    layout_row(layout, most);
    uint32_t depth = MIN(most, (uint32_t)layout->row_ends.count - 1);
    if (depth && row_at(layout, depth).first == row_at(layout, depth).end)
        depth--;
    return depth;
}

static bool block_holds(const Layout *layout, const Box *box, FrameId frame)
{
    const FrameId parent = outline_frame(layout->outline, frame)->parent;
    if (box->count == 1 || outline_frame(layout->outline, box->frame)->parent != parent)
        return false;
    const Children siblings = outline_children(layout->outline, parent);
    for (uint32_t rank = box->first; rank < box->end; rank++) {
        if (siblings.at[rank] == frame)
            return true;
    }
    return false;
}

uint32_t layout_find(Layout *layout, FrameId frame)
{
    for (;; frame = outline_frame(layout->outline, frame)->parent) {
        const LayoutRow row = layout_row(layout, outline_frame(layout->outline, frame)->depth);
        for (uint32_t index = row.first; index < row.end; index++) {
            if (layout_box(layout, index)->frame == frame)
                return index;
        }
        for (uint32_t index = row.first; index < row.end; index++) {
            if (block_holds(layout, layout_box(layout, index), frame))
                return index;
        }
    }
}
