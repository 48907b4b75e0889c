/* The little of XML and HTML that flame graphs use. Many that people have are not well-formed, as
 * their tools did not escape every name, so a real XML parser would refuse them. */
#ifndef PARSERS_FORMATS_PICTURES_MARKUP_H
#define PARSERS_FORMATS_PICTURES_MARKUP_H

#include "parsers/input/input.h"

/* These are valid until the next read. */
typedef struct {
    Text name; /* An end tag's starts with its slash. */
    Text attributes;
    bool is_empty; /* It closes itself. */
} Tag;

/* Moves past the next tag, and past any comments and scripts before it. False at the end. */
bool markup_next_tag(Input *input, Tag *tag);
/* Takes what stands before `end`, and consumes both. False when the input ends first. */
bool markup_take_until(Input *input, const char *end, Text *text);
/* Empty when the tag lacks the attribute. */
Text markup_attribute(const Tag *tag, const char *name);
/* Without the blanks and line breaks around it. */
Text markup_trim(Text text);
/* Replaces `into` with the text, whose entities become characters. */
Text markup_unescape(Buffer *into, Text text);

#endif
