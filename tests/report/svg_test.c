#include "model/combine/compare.h"
#include "report/palette.h"
#include "support/shell.h"
#include "support/sketch.h"

#include <expat.h>

/* Also checks that it is well-formed. */
static const char *svg_of(const Profile *profile, const Query *query)
{
    const Text svg = written(write_svg, tree_of(profile, query), 0);
    XML_Parser parser = XML_ParserCreate(NULL);
    ck_assert_msg(XML_Parse(parser, svg.at, (int)svg.length, true) == XML_STATUS_OK, "%s",
                  XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return svg.at;
}

/* The box whose tooltip starts this way. */
static const char *box_of(const char *svg, const char *start)
{
    const char *box = strstr(svg, keep_string(string_format("<title>%s", start)));
    ck_assert_msg(box, "no box for %s", start);
    return keep_string(text_copy(text_between(box, strstr(box, "</g>"))));
}

TEST(boxes_are_as_wide_as_their_share_and_have_tooltips)
{
    const char *svg = svg_of(sketch("x", "time alloc", "a;b=1 0\na;c|m|c.c|7=3 2048"), NULL);
    assert_contains(box_of(svg, "c\n"),
                    "c.c:7\ntime 3 ns (75.0%), self 3 ns\nalloc 2.00 KiB (100%)");
    assert_contains(box_of(svg, "c\n"), "x=\"12.00\" y=\"94\" width=\"881.00\"");
    assert_contains(box_of(svg, "b\n"), "x=\"894.00\" y=\"94\" width=\"293.00\"");
}

TEST(filters_and_inversion_apply_and_are_named)
{
    Query *query = query_of(FILTER_DROP, "c");
    query->inverted = true;
    const char *svg = svg_of(sketch("x", "time", "a;b=1\na;c=3"), query);
    assert_contains(box_of(svg, "b\n"), "y=\"76\" width=\"1175.00\"");
    assert_contains(svg, "inverted: callers are below &#183; filtered");
}

TEST(names_stay_text)
{
    const char *svg = svg_of(sketch("x", "<m>", "</g><script>&\x01\xff]]>|<|&=1 @<t>"), NULL);
    assert_contains(svg, "&lt;/g&gt;&lt;script&gt;&amp;\ufffd\ufffd]]&gt;");
}

TEST(a_comparison_is_coloured_by_change)
{
    Profile *profile = sketch("x", "time", "up=3\ndown=1");
    ck_assert(profile_compare(profile, sketch("x", "time", "up=1\ndown=3\ngone=2"), &(Error){0}));
    const char *svg = svg_of(profile, NULL);
    assert_contains(box_of(svg, "gone\n"), "2 ns &#8594; 0 (-2 ns)");
    assert_contains(box_of(svg, "up\n"),
                    keep_string(string_format("#%06x", swatch_rgb(palette_change(1, 3)))));
    assert_contains(box_of(svg, "down\n"),
                    keep_string(string_format("#%06x", swatch_rgb(palette_change(3, 1)))));
}

TEST(noise_is_grey)
{
    Profile *profile = sketch("x", "samples", "same=100\nonce=1");
    ck_assert(profile_compare(profile, sketch("x", "samples", "same=100"), &(Error){0}));
    const char *box = box_of(svg_of(profile, NULL), "once\n");
    assert_contains(box, "(+1), noise");
    assert_contains(box, keep_string(string_format("#%06x", swatch_rgb(SWATCH_NEUTRAL))));
}

TEST(the_title_is_the_inputs_and_the_script_holds_nothing_of_it)
{
    scratch_file("one<two/a", "x 1\n");
    scratch_file("one<two/b", "]]>y 2\n");
    const char *svg = output_of("flametop $T/one* --export svg");
    assert_contains(svg, "\"bold\">one&lt;two</text>");
    ck_assert_str_eq(strstr(svg, "<script>"),
                     strstr(svg_of(sketch("x", "time", "z=1"), NULL), "<script>"));
}

TEST(a_wide_and_deep_profile_gives_a_bounded_file)
{
    enum { STACKS = 600, DEPTH = 500, MOST_BYTES = 3 << 20 };
    Buffer lines = {0};
    for (int stack = 0; stack < STACKS; stack++) {
        buffer_format(&lines, "f%d", stack);
        for (int depth = 0; depth < DEPTH; depth++)
            buffer_append(&lines, text_of(";g"));
        buffer_format(&lines, "=%d\n", stack ? 1 : STACKS);
    }
    const char *svg = svg_of(sketch("x", "time", buffer_string(&lines)), NULL);
    ARRAY_FREE(&lines);
    ck_assert_uint_lt(strlen(svg), MOST_BYTES);
    assert_contains(svg, "+599 too narrow to draw");
    assert_contains(svg, "+1 too deep to draw");
}
