#include "support/sketch.h"
#include "tui/layout.h"

#include <math.h>

static double weight_of(const Layout *layout, const Box *box)
{
    const Children siblings =
        outline_children(layout->outline, outline_frame(layout->outline, box->frame)->parent);
    double weight = 0;
    for (uint32_t rank = box->first; rank < box->end; rank++)
        weight += outline_width(layout->outline, siblings.at[rank], layout->metric);
    return weight;
}

static void check_children(Layout *layout, uint32_t parent_index, Row row)
{
    const Box parent = *layout_box(layout, parent_index);
    const double whole = outline_width(layout->outline, parent.frame, layout->metric);
    double shown = outline_costs(layout->outline, parent.frame)[layout->metric].self;
    int widened = 0;
    for (uint32_t index = row.first; index < row.end; index++)
        widened +=
            layout_box(layout, index)->parent == parent_index && layout_box(layout, index)->is_shut;
    int edge = parent.left;
    for (uint32_t index = row.first; index < row.end; index++) {
        const Box *box = layout_box(layout, index);
        if (box->parent != parent_index)
            continue;
        ck_assert(box->left == edge && box->right > edge && box->right <= parent.right);
        edge = box->right;
        shown += weight_of(layout, box);
        /* Rounding costs a column, and so may each sliver that is given one of its own. */
        const double due = weight_of(layout, box) / whole * (parent.right - parent.left);
        ck_assert_double_le(fabs(box->right - box->left - due), 1 + widened);
    }
    ck_assert(parent.is_shut || shown == whole);
}

TEST_EACH(children_lie_within_their_parent_true_to_their_weights_and_none_is_lost, 60)
{
    Random random = random_seeded(_i);
    Outline *outline = outline_whole(tree_of(random_sketch(&random), NULL), TO_CALLEES);
    if (_i % 2)
        outline_set_order(outline, (Measure){.kind = MEASURE_WIDTH, .inclusive = true});
    Layout layout = {0};
    layout_prepare(&layout, outline, 0, zoom_on(ROOT), 1 + (int)random_below(&random, 300));
    const uint32_t deepest = layout_depth(&layout, UINT32_MAX);
    ck_assert_uint_gt(deepest, 0);
    for (uint32_t depth = 0; depth <= deepest; depth++) {
        const Row row = layout_row(&layout, depth);
        for (uint32_t index = row.first; index < row.end; index++)
            check_children(&layout, index, layout_row(&layout, depth + 1));
    }
    layout_free(&layout);
    outline_free(outline);
}
