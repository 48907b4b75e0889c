#include "parsers/formats/heap/valgrind_frame.h"

static FunctionId function_of_frame(Import *import, Text frame, uint32_t *line)
{
    const char *in = text_find(frame, " (in ");
    if (in && text_ends(frame, ")"))
        return import_symbol(import, text_between(frame.at, in),
                             text_between(in + strlen(" (in "), text_end(frame) - 1), (Text){0}, 0);

    Text rest = frame;
    const bool has_line = text_skip_suffix(&rest, ")") && number_take_last(&rest, ':', line);
    const char *opening = has_line ? text_find_last_char(rest, '(') : NULL;
    if (!opening) {
        *line = 0;
        return import_name(import, frame);
    }
    Text file = text_between(opening + 1, text_end(rest));
    uint32_t before_column;
    if (number_take_last(&file, ':', &before_column))
        *line = before_column;
    return import_symbol(import, text_trim_end(text_between(frame.at, opening)), (Text){0},
                         text_is(file, "???") ? (Text){0} : file, *line);
}

LocationId valgrind_frame(Import *import, Text frame)
{
    if (text_starts(frame, "0x"))
        text_take_word(&frame);
    Location location = {0};
    location.function = function_of_frame(import, text_trim_start(frame), &location.line);
    return import_location(import, location);
}
