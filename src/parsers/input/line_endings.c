#include "parsers/input/decode.h"

static size_t convert(Input *input, char *into, size_t room)
{
    Input *beneath = input->beneath;
    /* What a CR becomes depends on the byte after it. */
    const size_t available = input_peek(beneath, 2).length;
    const size_t length = MIN(available > 1 ? available - 1 : available, room);
    const char *from = beneath->at;
    for (size_t i = 0; i < length; i++)
        into[i] = (char)(from[i] == '\r' && from[i + 1] != '\n' ? '\n' : from[i]);
    beneath->at += length;
    return length;
}

Input *decode_line_endings(Input *input)
{
    static const InputSource converted = {.fill = convert};
    Text head = text_first(input_glance(input, HEAD_SIZE), HEAD_SIZE);
    /* An editor may have added a newline at the very end. */
    text_skip_suffix(&head, "\n");
    const bool ends_lines_with_cr = !text_find_char(head, '\n') && !text_find_char(head, '\0') &&
                                    text_find_char(text_trim_end(head), '\r');
    return ends_lines_with_cr ? input_stack(input, &converted, NULL) : input;
}
