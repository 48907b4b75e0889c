#include "parsers/formats/perf/perf_modules.h"

#include "model/name.h"
#include "parsers/symbols/native.h"

/* How far a binary is taken to reach beyond the addresses that were seen in it. */
enum { MARGIN = 64 << 10 };

typedef struct PerfModule {
    StringId name;
    uint64_t lowest, highest;
} Module;

void perf_modules_note(PerfModules *modules, StringId module, uint64_t address)
{
    /* A search reads them all, so it knows only the first. */
    enum { MOST_MODULES = 4096 };
    if (module == EMPTY_STRING || modules->all.count == MOST_MODULES)
        return;
    uint32_t *index = intmap_slot(&modules->index, module);
    if (*index == NONE) {
        *index = (uint32_t)modules->all.count;
        ARRAY_PUSH(&modules->all, (Module){module, address, address});
    }
    Module *known = &modules->all.at[*index];
    known->lowest = MIN(known->lowest, address);
    known->highest = MAX(known->highest, address);
}

static uint64_t distance_to(const Module *module, uint64_t address)
{
    return address < module->lowest ? module->lowest - address
                                    : address - MIN(address, module->highest);
}

/* glibc's inner names are the usual case, and the usual one with a caller in another binary. */
static bool is_name_of_glibc(Text name)
{
    return (text_starts(name, "__") || text_starts(name, "_IO_")) && !text_find_char(name, '<') &&
           !text_find_char(name, ':');
}

/* Addresses are mostly offsets within each binary, so several may fit. The loader has its own copy
 * of some of glibc's functions. */
static StringId search(const PerfModules *modules, const Import *import, Text name,
                       uint64_t address, StringId caller)
{
    const bool may_be_in_libc = is_name_of_glibc(name) &&
                                !native_is_in_kernel(&(NativeFrame){.address = address}) &&
                                !text_starts(import_text(import, caller), "ld-");
    StringId nearest = caller;
    uint64_t least = UINT64_MAX;
    bool caller_fits = false;
    ARRAY_EACH (module, &modules->all) {
        const Text file = import_text(import, module->name);
        if (may_be_in_libc && (text_starts(file, "libc.so") || text_starts(file, "libc-")))
            return module->name;
        const uint64_t distance = distance_to(module, address);
        caller_fits |= module->name == caller && distance <= MARGIN;
        if (distance < least && (!text_starts(file, "[") || module_is_kernel(file))) {
            least = distance;
            nearest = module->name;
        }
    }
    return caller_fits || least > MARGIN ? caller : nearest;
}

StringId perf_modules_infer(PerfModules *modules, const Import *import, StringId name,
                            uint64_t address, StringId caller)
{
    uint32_t *module = intmap_slot(&modules->of_name, pair_key(name, (uint32_t)(address / MARGIN)));
    if (*module == NONE)
        *module = search(modules, import, import_text(import, name), address, caller);
    return *module;
}

void perf_modules_free(PerfModules *modules)
{
    ARRAY_FREE(&modules->all);
    intmap_free(&modules->index);
    intmap_free(&modules->of_name);
}
