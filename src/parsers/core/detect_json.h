/* Recognises a JSON format by the paths of its keys (Format.json_marks). */
#ifndef PARSERS_CORE_DETECT_JSON_H
#define PARSERS_CORE_DETECT_JSON_H

#include "parsers/core/format.h"

/* True at `{"`, or at brackets before it, with any white space between. */
bool starts_like_json(Text text);

/* Tries each line that could start a document. For the first with a mark of one of the candidates,
 * it returns that format and sets `offset` to where the document starts. Otherwise NULL. */
const Format *detect_json(Text text, const Format *const *candidates, size_t *offset);

/* Fails the input if its window is JSON that goes wrong before it shows what it is. */
void refuse_damaged_json(const Input *input);

#endif
