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

/* Cuts the span down to its file, or to nothing if it names no place. */
static Function take_place(Text *span)
{
    Text start = take_last_field(span);
    Text column_text = start;
    if (text_skip(&start, "(")) {
        column_text = start;
        text_take_until(&column_text, ',');
    } else {
        start = take_last_field(span);
    }
    uint64_t line = 0;
    uint64_t column = 0;
    if (number_take_unsigned(&start, &line))
        number_take_unsigned(&column_text, &column);
    else
        span->length = 0;
    /* Column 1 goes without saying, as only one definition can start there. */
    return (Function){.line = (uint32_t)MIN(line, UINT32_MAX),
                      .column = column == 1 ? 0 : (uint32_t)MIN(column, UINT32_MAX),
                      .is_placed = line > 0};
}

FunctionId cost_centre_function(Import *import, Text label, Text module, Text span)
{
    Buffer name = {0};
    buffer_append(&name, module);
    if (module.length)
        ARRAY_PUSH(&name, '.');
    buffer_append(&name, label.length ? label : text_of("(anonymous)"));

    Function function = take_place(&span);
    function.name = import_string(import, buffer_text(&name));
    function.module = import_string(import, module);
    function.file = import_string(import, span);
    function.is_idle = text_is(buffer_text(&name), "IDLE.IDLE");
    ARRAY_FREE(&name);
    return import_function(import, function);
}
