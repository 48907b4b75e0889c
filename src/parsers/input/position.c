#include "parsers/input/position.h"

#include <inttypes.h>

InputPosition position_after(InputPosition position, Text passed)
{
    position.bytes += passed.length;
    if (passed.length && position.kind == POSITION_IN_LINES) {
        position.newlines += text_count_char(passed, '\n');
        position.is_after_newline = passed.at[passed.length - 1] == '\n';
    }
    return position;
}

char *position_describe(InputPosition position)
{
    if (position.kind == POSITION_IN_LINES)
        return string_format(":%" PRIu64, position_line(position));
    if (position.kind == POSITION_IN_BYTES)
        return string_format(": byte %" PRIu64, position.bytes);
    return string_copy("");
}
