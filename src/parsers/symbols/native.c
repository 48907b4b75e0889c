#include "parsers/symbols/native.h"

#include "base/number.h"
#include "model/name.h"
#include "parsers/symbols/frame_name.h"

#include <inttypes.h>

#define UNKNOWN "[unknown]"

Text native_without_offset(Text symbol)
{
    const char *plus = text_find_last_char(symbol, '+');
    if (!plus || plus == symbol.at)
        return symbol;
    Text offset = text_between(plus + 1, text_end(symbol));
    uint64_t ignored;
    const bool is_number = text_starts(offset, "0x") ? number_take_hex(&offset, &ignored)
                                                     : number_take_unsigned(&offset, &ignored);
    return is_number && !offset.length ? text_between(symbol.at, plus) : symbol;
}

NativeFrame native_parse_symbol(Text text)
{
    text = text_trim(text);
    const Text dso = native_without_offset(frame_name_take_parenthesis(&text));
    return (NativeFrame){.symbol = native_without_offset(text), .dso = dso};
}

static bool take_address(Text *text, uint64_t *address)
{
    return number_take_hex(text, address) && (!text->length || is_blank(*text->at));
}

bool native_is_frame(Text text)
{
    uint64_t address;
    return take_address(&text, &address);
}

bool native_parse_frame(Text text, NativeFrame *frame)
{
    uint64_t address;
    if (!take_address(&text, &address))
        return false;
    *frame = native_parse_symbol(text);
    frame->address = address;
    return true;
}

/* These files are named after the process: its map, and what `perf inject --jit` writes. */
static bool is_generated(Text file)
{
    return (text_starts(file, "perf-") && text_ends(file, ".map")) ||
           (text_starts(file, "jitted-") && text_ends(file, ".so"));
}

/* Empty unless the file is a kernel module: `ext4.ko.xz`, or `[ext4]` when it was not found. */
static Text kernel_module_name(Text file, bool in_kernel)
{
    if (text_ends(file, ".ko") || text_find(file, ".ko."))
        return text_take_until(&file, '.');
    const bool is_module = in_kernel && !module_is_kernel(file) && !text_is(file, "[vsyscall]") &&
                           text_skip(&file, "[") && text_skip_suffix(&file, "]");
    return is_module ? file : (Text){0};
}

static void name_module(Buffer *into, const NativeFrame *frame)
{
    const bool in_kernel = native_is_in_kernel(frame);
    Text file = text_starts(frame->dso, "[") ? frame->dso : text_base_name(frame->dso);
    text_skip_suffix(&file, " (deleted)");
    if (text_is(file, UNKNOWN) || text_is(file, "inlined"))
        return;
    const Text kernel_module = kernel_module_name(file, in_kernel);
    if (kernel_module.length)
        buffer_format(into, "[kernel %.*s]", TEXT_ARGS(kernel_module));
    else if (text_starts(file, "vmlinux") || (in_kernel && !file.length))
        buffer_set(into, text_of(NATIVE_KERNEL));
    else
        buffer_set(into, is_generated(file) ? text_of("[jit]") : file);
}

Function native_describe(Import *import, const NativeFrame *frame)
{
    Buffer module = {0};
    Buffer stand_in = {0};
    name_module(&module, frame);
    Text place = buffer_text(&module);
    if (text_skip(&place, "["))
        text_skip_suffix(&place, "]");
    if (!frame->symbol.length)
        buffer_format(&stand_in, "0x%" PRIx64, frame->address);
    else if (text_is(frame->symbol, UNKNOWN) && place.length)
        buffer_format(&stand_in, "[unknown in %.*s]", TEXT_ARGS(place));
    const FrameName name =
        frame_name_of_symbol(stand_in.count ? buffer_text(&stand_in) : frame->symbol);
    const Function function = frame_name_function(import, &name, buffer_text(&module));
    ARRAY_FREE(&module);
    ARRAY_FREE(&stand_in);
    return function;
}

FunctionId native_function(Import *import, const NativeFrame *frame)
{
    return import_function(import, native_describe(import, frame));
}
