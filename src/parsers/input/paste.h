/* What pasting and logging add to a text. Data can look the same, so whoever knows the format
 * decides which marks to remove (parsers/core/detect.c). */
#ifndef PARSERS_INPUT_PASTE_H
#define PARSERS_INPUT_PASTE_H

#include "parsers/input/input.h"

/* Each has the value of the Notice that reports its removal. */
typedef enum {
    PASTE_LINE_NUMBERS = NOTICE_REMOVED_LINE_NUMBERS,
    PASTE_TIME_STAMPS = NOTICE_REMOVED_TIME_STAMPS,
    PASTE_WIDE_BLANKS = NOTICE_REMOVED_WIDE_BLANKS,
    PASTE_COLOURS = NOTICE_REMOVED_COLOURS,
    PASTE_GUTTER = PASTE_LINE_NUMBERS | PASTE_TIME_STAMPS, /* What stands before each line. */
} PasteMark;

typedef struct {
    unsigned marks;        /* The PasteMarks that a text seems to have. */
    unsigned sure_marks;   /* Those that could hardly be part of a name. */
    const char *separator; /* What follows a line's number. */
    uint64_t first_number;
} Paste;

Paste paste_survey(Text head);
/* Sets `lines` to the head without its marks, leaving out the lines that lack the gutter. */
void paste_preview(const Paste *paste, Text head, Buffer *lines);
/* Stacks an input that removes the marks, and notes that in the origin. With no marks, it returns
 * `input`. */
Input *paste_clean(Input *input, const Paste *paste);

#endif
