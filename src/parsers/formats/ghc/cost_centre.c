#include "parsers/formats/ghc/cost_centre.h"

#include "base/number.h"

/* Paths may hold colons, so the span is read from the right. */
static Text take_last_field(Text *span)
{
    const char *colon = text_find_last_char(*span, ':');
    const Text field = colon ? text_between(colon + 1, text_end(*span)) : (Text){0};
    span->length -= field.length + (colon != NULL);
    return field;
}

FunctionId cost_centre_function(Import *import, Text label, Text module, Text span)
{
    Text position = take_last_field(&span);
    if (!text_skip(&position, "("))
        position = take_last_field(&span);
    uint64_t line = 0;
    if (!number_take_unsigned(&position, &line))
        span.length = 0;

    Buffer name = {0};
    buffer_append(&name, module);
    if (module.length)
        ARRAY_PUSH(&name, '.');
    buffer_append(&name, label);
    const FunctionId function =
        import_symbol(import, buffer_text(&name), module, span, (uint32_t)MIN(line, UINT32_MAX));
    ARRAY_FREE(&name);
    return function;
}
