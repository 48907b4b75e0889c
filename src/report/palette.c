#include "report/palette.h"

#include "model/name.h"
#include "model/package.h"

#include <math.h>

enum { SHADES = 3 };
enum { HUE_GREY, HUE_KERNEL, HUE_GREW, HUE_SHRANK, FIRST_MODULE_HUE };

static const struct {
    uint8_t xterm[SHADES];
    uint8_t ansi;
} hues[] = {
    [HUE_GREY] = {{252, 250, 248}, ANSI_WHITE},
    [HUE_KERNEL] = {{138, 144, 181}, ANSI_RED},
    [HUE_GREW] = {{223, 215, 208}, ANSI_YELLOW},
    [HUE_SHRANK] = {{153, 117, 39}, ANSI_CYAN},
    [FIRST_MODULE_HUE] = {{215, 216, 209}, ANSI_YELLOW},
    {{79, 115, 122}, ANSI_CYAN},
    {{221, 222, 228}, ANSI_GREEN},
    {{211, 218, 217}, ANSI_MAGENTA},
    {{111, 117, 153}, ANSI_CYAN},
    {{149, 150, 113}, ANSI_GREEN},
    {{141, 147, 183}, ANSI_MAGENTA},
    {{179, 180, 186}, ANSI_YELLOW},
    {{80, 116, 74}, ANSI_CYAN},
    {{210, 174, 175}, ANSI_RED},
};

void palette_free(Palette *palette)
{
    dict_free(&palette->families);
    ARRAY_FREE(&palette->swatch_plus_one);
}

static Swatch swatch_of(size_t hue, size_t shade)
{
    return (Swatch)(hue * SHADES + shade);
}

/* GHC reports its own work under modules of its own, as in "GC.GC". */
static bool is_bookkeeping(Text name, Text module)
{
    static const char *const ghc_modules[] = {"GC", "SYSTEM", "PROFILING", "IDLE", "MAIN"};
    for (size_t i = 0; i < COUNT_OF(ghc_modules); i++) {
        if (text_is(module, ghc_modules[i]))
            return true;
    }
    return name_is_bookkeeping(name);
}

static uint32_t hash_of(Text text)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = hash_integer(pair_key(hash, (unsigned char)text.at[i]));
    return hash;
}

static Swatch choose(Palette *palette, FunctionId function)
{
    const size_t module_hues = COUNT_OF(hues) - FIRST_MODULE_HUE;
    const Text name = function_name(palette->symbols, function);
    const Text module = function_package(palette->symbols, function);
    const uint32_t hash = hash_of(name);
    if (module_is_kernel(module) || text_ends(name, "_[k]"))
        return swatch_of(HUE_KERNEL, hash % SHADES);
    if (is_bookkeeping(name, module))
        return swatch_of(HUE_GREY, hash % SHADES);

    /* One binary can be a whole program, so a namespace within it says more. */
    const Text file = function_file(palette->symbols, function);
    const bool goes_by_module =
        path_is_script(file) ||
        (module.length && text_common_prefix(name, module) == module.length);
    Text family = goes_by_module ? module : name_namespace(name);
    if (!family.length)
        family = module.length ? module : file;
    const size_t hue = family.length ? dict_intern(&palette->families, family) : hash / SHADES;
    return swatch_of(FIRST_MODULE_HUE + hue % module_hues, hash % SHADES);
}

Swatch palette_function(Palette *palette, FunctionId function)
{
    ARRAY_EXTEND(&palette->swatch_plus_one, (size_t)function + 1, 0);
    if (!palette->swatch_plus_one.at[function])
        palette->swatch_plus_one.at[function] = choose(palette, function) + 1;
    return palette->swatch_plus_one.at[function] - 1;
}

Swatch palette_change(double before, double after)
{
    const double noise = 0.02;
    const double clear = 0.15;
    const double large = 0.5;
    const double size = before == after ? 0 : fabs(after - before) / fmax(before, after);
    if (size < noise)
        return SWATCH_NEUTRAL;
    return swatch_of(after > before ? HUE_GREW : HUE_SHRANK, size >= large ? 2 : size >= clear);
}

Swatch palette_series(size_t index)
{
    return swatch_of(FIRST_MODULE_HUE + index % (COUNT_OF(hues) - FIRST_MODULE_HUE), 0);
}

int swatch_xterm(Swatch swatch)
{
    return hues[swatch / SHADES].xterm[swatch % SHADES];
}

int swatch_ansi(Swatch swatch)
{
    return hues[swatch / SHADES].ansi;
}

/* xterm's colours from 16 are a 6x6x6 cube, and from 232 a ramp of greys. */
uint32_t xterm_rgb(int colour)
{
    enum { CUBE = 16, GREYS = 232, SIDE = 6 };
    static const uint32_t levels[SIDE] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    const uint32_t index = (uint32_t)colour;
    if (index >= GREYS)
        return (8 + 10 * (index - GREYS)) * 0x010101;
    const uint32_t cell = index - CUBE;
    return levels[cell / SIDE / SIDE] << 16 | levels[cell / SIDE % SIDE] << 8 | levels[cell % SIDE];
}

uint32_t swatch_rgb(Swatch swatch)
{
    return xterm_rgb(swatch_xterm(swatch));
}
