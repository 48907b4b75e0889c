#include "support/screen.h"
#include "support/sketch.h"
#include "tui/widgets/layout.h"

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

static void check_children(Layout *layout, uint32_t parent_index, LayoutRow row)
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
        ck_assert(box->left == edge && box->right <= parent.right);
        ck_assert(box->right > edge || (box->is_shut && edge == parent.right));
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
    layout_prepare(&layout, outline, &(Folding){0}, 0, zoom_on(ROOT),
                   1 + (int)random_below(&random, 300));
    const uint32_t deepest = layout_depth(&layout, UINT32_MAX);
    ck_assert_uint_gt(deepest, 0);
    for (uint32_t depth = 0; depth <= deepest; depth++) {
        const LayoutRow row = layout_row(&layout, depth);
        for (uint32_t index = row.first; index < row.end; index++)
            check_children(&layout, index, layout_row(&layout, depth + 1));
    }
    layout_free(&layout);
    outline_free(outline);
}

TEST(slivers_on_every_row_do_not_wear_a_wide_frame_down)
{
    Buffer text = {0};
    Buffer stack = {0};
    for (int depth = 0; depth < 15; depth++) {
        buffer_format(&stack, "f%d;", depth);
        buffer_format(&text, "%ssliver 1\n", buffer_string(&stack));
    }
    buffer_format(&text, "%sleaf 100000\n", buffer_string(&stack));
    App *app = screen_of(load_bytes(buffer_text(&text)), "");
    press(app, "Zg");
    ck_assert_uint_ge(strlen(row_with(app, "leaf")), 79);
    press(app, "jjjjl");
    assert_cursor(app, "sliver");
    ck_assert_int_eq(grid_cell(&app->grid, 78, 6)->style.role, ROLE_CURSOR);
    ARRAY_FREE(&text);
    ARRAY_FREE(&stack);
}
