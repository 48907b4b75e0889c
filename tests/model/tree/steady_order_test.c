#include "model/tree/outline.h"
#include "support/fixture.h"

/* The children of `main`, whose names are single letters. */
static const char *order_of(SteadyOrder *steady, const char *folded)
{
    Outline *outline = outline_whole(tree_of(load_text(folded), NULL), TO_CALLEES);
    outline->steady_order = steady;
    outline_set_order(outline, (Measure){.kind = MEASURE_WIDTH, .inclusive = true});
    const Children children = outline_children(outline, outline_children(outline, ROOT).at[0]);
    Buffer names = {0};
    for (uint32_t i = 0; i < children.count; i++)
        buffer_append(&names, function_name(outline->tree->symbols,
                                            outline_frame(outline, children.at[i])->function));
    outline_free(outline);
    buffer_string(&names);
    return keep_string(names.at);
}

TEST(frames_keep_their_places_until_one_is_clearly_heavier)
{
    SteadyOrder steady = {0};
    ck_assert_str_eq(order_of(&steady, "main;a 10\nmain;b 11\nmain;c 12\n"), "cba");
    ck_assert_str_eq(order_of(&steady, "main;d 25\nmain;a 24\nmain;b 22\nmain;c 20\n"), "cbad");
    ck_assert_str_eq(order_of(&steady, "main;d 25\nmain;a 90\nmain;b 22\nmain;c 20\n"), "acbd");
    ck_assert_str_eq(order_of(NULL, "main;d 25\nmain;a 90\nmain;b 22\nmain;c 20\n"), "adbc");
    steady_order_free(&steady);
}
