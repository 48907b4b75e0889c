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

/* Each box starts where the one before it ends, and wants at least one column. If there are more
 * boxes than the parent has columns, the last ones are joined into a block. Wide boxes then give up
 * columns to the narrow ones after them, unless the parent is already narrower than it should be:
 * the error would grow with every row. A box that is left with no column shows only under the
 * cursor. */
static void fit_within_parent(Layout *layout, size_t first, const Box *parent)
{
    const int columns = parent->last_right - parent->last_left;
    const double exact = width_of(layout, parent->last) * layout->columns_per_unit;
    const bool gives_way = columns > exact - 0.5 || parent->last == layout->zoom.frame;
    Box *boxes = layout->boxes.at;
    while (layout->boxes.count - first > (size_t)columns) {
        const Box last = ARRAY_POP(&layout->boxes);
        Box *block = &ARRAY_LAST(&layout->boxes);
        block->end = last.end;
        block->count += last.count;
        block->is_shut = true;
    }
    int edge = parent->last_left;
    for (size_t i = first; i < layout->boxes.count; i++) {
        const int still_to_come = gives_way ? (int)(layout->boxes.count - i - 1) : 0;
        boxes[i].left = edge;
        boxes[i].right = edge =
            MIN(MAX(boxes[i].right, edge + 1), parent->last_right - still_to_come);
        boxes[i].last_left = boxes[i].left;
        boxes[i].last_right = edge;
        boxes[i].is_shut |= boxes[i].left == edge;
    }
}

static void place_children(Layout *layout, uint32_t parent_index)
{
    const Box parent = *layout_box(layout, parent_index);
    const Children children = outline_children(layout->outline, parent.last);
    const bool is_block_zoom = parent.last == layout->zoom.frame && layout->zoom.end != NONE;
    const uint32_t first = is_block_zoom ? layout->zoom.first : 0;
    const uint32_t end = is_block_zoom ? layout->zoom.end : children.count;
    /* Children share out what their parent got after rounding. In a call graph's cycles they can
     * add up to more than it. */
    const double sum = sum_widths(layout, children, first, end);
    const double whole = is_block_zoom ? sum : fmax(sum, width_of(layout, parent.last));
    const double scale = share_of(parent.last_right - parent.last_left, whole);
    const double widest_block = fmax((double)layout->width / BLOCKS_PER_SCREEN, 1);

    const size_t first_box = layout->boxes.count;
    double position = parent.last_left;
    double block_start = -INFINITY;
    for (uint32_t rank = first; rank < end; rank++) {
        const double weight = width_of(layout, children.at[rank]);
        if (weight <= 0)
            continue;
        const bool is_narrow = weight * layout->columns_per_unit < narrowest_frame;
        if (!is_narrow || position - block_start >= widest_block) {
            block_start = is_narrow ? position : -INFINITY;
            ARRAY_PUSH(&layout->boxes, (Box){.frame = children.at[rank],
                                             .last = children.at[rank],
                                             .first = rank,
                                             .row = parent.row + 1,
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

/* Places each frame of the chain as if it had a row, so that folding changes no width. */
static void fold(Layout *layout, uint32_t index)
{
    const size_t count = layout->boxes.count;
    ChainWalk walk =
        chain_start(layout->folding, layout->outline, layout_box(layout, index)->frame);
    while (!layout_box(layout, index)->is_shut && chain_extend(&walk)) {
        place_children(layout, index);
        Box *box = &layout->boxes.at[index];
        box->last = walk.chain.last;
        box->is_shut = true;
        for (size_t i = count; i < layout->boxes.count; i++) {
            const Box *child = &layout->boxes.at[i];
            if (child->frame == box->last && child->count == 1) {
                box->last_left = child->left;
                box->last_right = child->right;
                box->is_shut = child->is_shut;
            }
        }
        layout->boxes.count = count;
    }
    /* A recursion can dwindle to nothing, but its count should be whole. */
    while (layout_box(layout, index)->last != walk.chain.first && chain_extend(&walk))
        layout->boxes.at[index].last = walk.chain.last;
}

static void push_full_row(Layout *layout, Chain chain)
{
    const uint32_t row = (uint32_t)layout->boxes.count;
    ARRAY_PUSH(&layout->boxes, (Box){.frame = chain.first,
                                     .last = chain.last,
                                     .count = 1,
                                     .parent = row - 1,
                                     .row = row,
                                     .right = layout->width,
                                     .last_right = layout->width});
    ARRAY_PUSH(&layout->row_ends, row + 1);
}

/* The zoomed frame fills a row, and so does each chain of its ancestors. */
static void place_ancestors(Layout *layout)
{
    const FrameId zoomed = layout->zoom.frame;
    IdArray path = outline_lineage(layout->outline, zoomed);
    const size_t ancestor_count = path.count - 1;
    layout->boxes.count = layout->row_ends.count = 0;
    for (size_t next = 0; next < ancestor_count;) {
        ChainWalk walk = chain_start(layout->folding, layout->outline, path.at[next++]);
        Chain chain = walk.chain;
        while (next < ancestor_count && chain_extend(&walk) && walk.chain.last == path.at[next])
            chain.last = path.at[next++];
        push_full_row(layout, chain);
    }
    ARRAY_FREE(&path);
    layout->zoom_row = (uint32_t)layout->boxes.count;
    push_full_row(layout, (Chain){zoomed, zoomed});
    if (layout->zoom.end == NONE && layout->width)
        fold(layout, layout->zoom_row);
}

void layout_prepare(Layout *layout, Outline *outline, const Folding *folding, MetricId metric,
                    Zoom zoom, int width)
{
    if (layout->outline == outline && measure_equals(layout->order, outline->order) &&
        layout->folding == folding && layout->folding_generation == folding->generation &&
        layout->metric == metric && layout->width == width &&
        memcmp(&layout->zoom, &zoom, sizeof zoom) == 0)
        return;
    layout->outline = outline;
    layout->folding = folding;
    layout->folding_generation = folding->generation;
    layout->order = outline->order;
    layout->metric = metric;
    layout->zoom = zoom;
    layout->width = width;
    layout->sought = NONE;
    const double whole =
        zoom.end == NONE
            ? width_of(layout, zoom.frame)
            : sum_widths(layout, outline_children(outline, zoom.frame), zoom.first, zoom.end);
    layout->columns_per_unit = share_of(width, whole);
    place_ancestors(layout);
}

static LayoutRow row_at(const Layout *layout, size_t row)
{
    return (LayoutRow){row ? layout->row_ends.at[row - 1] : 0, layout->row_ends.at[row]};
}

LayoutRow layout_row(Layout *layout, uint32_t row)
{
    while (layout->row_ends.count <= row) {
        const LayoutRow last = row_at(layout, layout->row_ends.count - 1);
        if (last.first == last.end || !layout->width)
            return (LayoutRow){0};
        for (uint32_t index = last.first; index < last.end; index++) {
            if (!layout_box(layout, index)->is_shut)
                place_children(layout, index);
        }
        for (uint32_t index = last.end; index < layout->boxes.count; index++)
            fold(layout, index);
        ARRAY_PUSH(&layout->row_ends, (uint32_t)layout->boxes.count);
    }
    return row_at(layout, row);
}

uint32_t layout_depth(Layout *layout, uint32_t most)
{
    layout_row(layout, most);
    uint32_t depth = MIN(most, (uint32_t)layout->row_ends.count - 1);
    if (depth && row_at(layout, depth).first == row_at(layout, depth).end)
        depth--;
    return depth;
}

static bool box_holds(const Layout *layout, const Box *box, FrameId frame)
{
    if (box->count == 1)
        return box->frame == frame;
    const Children siblings =
        outline_children(layout->outline, outline_frame(layout->outline, frame)->parent);
    for (uint32_t rank = box->first; rank < box->end; rank++) {
        if (siblings.at[rank] == frame)
            return true;
    }
    return false;
}

/* The box beneath `parent` that starts with a child of its last frame, or NONE. */
static uint32_t find_child(Layout *layout, uint32_t parent, FrameId child)
{
    const LayoutRow row = layout_row(layout, layout_box(layout, parent)->row + 1);
    for (uint32_t index = row.first; index < row.end; index++) {
        const Box *box = layout_box(layout, index);
        if (box->parent == parent && box_holds(layout, box, child))
            return index;
    }
    return NONE;
}

uint32_t layout_find(Layout *layout, FrameId frame)
{
    if (frame == layout->sought)
        return layout->found;
    IdArray path = outline_lineage(layout->outline, frame);
    uint32_t found = ROOT;
    for (;;) {
        const FrameId last = layout_box(layout, found)->last;
        const uint32_t depth = outline_frame(layout->outline, last)->depth;
        const bool goes_on = depth + 1 < path.count && path.at[depth] == last;
        const uint32_t child = goes_on ? find_child(layout, found, path.at[depth + 1]) : NONE;
        if (child == NONE)
            break;
        found = child;
    }
    ARRAY_FREE(&path);
    layout->sought = frame;
    return layout->found = found;
}
