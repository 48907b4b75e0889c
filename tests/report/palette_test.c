#include "report/palette.h"
#include "support/sketch.h"

static uint32_t red_of(Swatch swatch)
{
    return swatch_rgb(swatch) >> 16;
}

static uint32_t blue_of(Swatch swatch)
{
    return swatch_rgb(swatch) & 0xff;
}

TEST(a_hue_stands_for_a_module_and_made_up_frames_are_grey)
{
    const Profile *profile = sketch("x", "time", "a|one;b|one;c|two;[unknown]|one=1");
    Palette palette = {.symbols = profile->symbols};
    const Swatch first = palette_function(&palette, function_of(profile, "a"));
    const Swatch sibling = palette_function(&palette, function_of(profile, "b"));
    const Swatch stranger = palette_function(&palette, function_of(profile, "c"));
    const Swatch unknown = palette_function(&palette, function_of(profile, "[unknown]"));
    ck_assert_int_eq(swatch_ansi(sibling), swatch_ansi(first));
    ck_assert_int_ne(swatch_ansi(stranger), swatch_ansi(first));
    ck_assert_uint_eq(red_of(unknown), blue_of(unknown));
    ck_assert_int_eq(palette_function(&palette, function_of(profile, "a")), first);
    palette_free(&palette);
}

TEST(growth_is_orange_and_shrinkage_blue_and_both_deepen)
{
    ck_assert_int_eq(palette_change(0, 0), SWATCH_NEUTRAL);
    ck_assert_int_eq(palette_change(100, 101), SWATCH_NEUTRAL);
    ck_assert_uint_gt(red_of(palette_change(100, 110)), blue_of(palette_change(100, 110)));
    ck_assert_uint_lt(red_of(palette_change(110, 100)), blue_of(palette_change(110, 100)));
    ck_assert_uint_lt(blue_of(palette_change(0, 1)), blue_of(palette_change(100, 110)));
    ck_assert_uint_lt(red_of(palette_change(1, 0)), red_of(palette_change(110, 100)));
}

TEST(every_colour_is_light_enough_for_black_text)
{
    const Profile *profile = load_file("data/ghc-json/demo.prof.json");
    Palette palette = {.symbols = profile->symbols};
    for (FunctionId function = 0; function < symbols_count(profile->symbols); function++) {
        const Swatch swatch = palette_function(&palette, function);
        const uint32_t green = swatch_rgb(swatch) >> 8 & 0xff;
        ck_assert_uint_ge((299 * red_of(swatch) + 587 * green + 114 * blue_of(swatch)) / 1000, 128);
    }
    palette_free(&palette);
}
