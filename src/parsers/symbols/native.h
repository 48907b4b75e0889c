/* Frames of machine code, as perf prints them and as the tracers that imitate it do. */
#ifndef PARSERS_SYMBOLS_NATIVE_H
#define PARSERS_SYMBOLS_NATIVE_H

#include "parsers/core/import.h"

#define NATIVE_KERNEL "[kernel.kallsyms]"

/* Any part may be missing. */
typedef struct {
    uint64_t address;
    Text symbol; /* Without its offset. */
    Text dso;    /* The path of the binary, or a name such as "[vdso]". */
} NativeFrame;

static inline bool native_is_in_kernel(const NativeFrame *frame)
{
    const uint64_t lowest_kernel_address = 0xffff000000000000U;
    return frame->address >= lowest_kernel_address;
}

/* Removes `+0x1f` or `+31` from the end. */
Text native_without_offset(Text symbol);
/* Parses `SYMBOL+OFFSET (DSO)`. */
NativeFrame native_parse_symbol(Text text);
/* Parses the same after a hexadecimal address. False when there is no address. */
bool native_parse_frame(Text text, NativeFrame *frame);
/* True when that would succeed. */
bool native_is_frame(Text text);

/* The function's module is the same in every run: the binary's name without its directory, "[jit]"
 * for generated code, and a name that starts with "[kernel" for the kernel and its modules. */
Function native_describe(Import *import, const NativeFrame *frame);
/* Finds or adds the function so described. */
FunctionId native_function(Import *import, const NativeFrame *frame);

#endif
