/* One line of folded stacks, and how it is told from the text that people save around them. */
#ifndef PARSERS_FORMATS_FOLDED_FOLDED_LINE_H
#define PARSERS_FORMATS_FOLDED_FOLDED_LINE_H

#include "parsers/core/format.h"

typedef struct {
    Text stack;
    double count, base_count;
} FoldedLine;

/* What the text before a count looks like. */
typedef enum {
    FOLDED_STACK,    /* Several frames, or one with its file and line. */
    FOLDED_NAME,     /* One word, or a name with its parameters. */
    FOLDED_WORDS,    /* `VM Thread`, but also `Elapsed seconds`. */
    FOLDED_SENTENCE, /* `Recorded on host`, but also `wait for input`. */
    FOLDED_CAPTION,  /* `Total samples:`, which is no frame. */
} FoldedShape;

bool folded_is_comment(Text line);
/* False when the line lacks its count, or with `has_base` either of its two. */
bool folded_parse_line(Text text, bool has_base, FoldedLine *line);
FoldedShape folded_shape(Text stack);
/* True for a name such as `total`, whose count may be the sum of the other lines. */
bool folded_names_sum(Text stack);
/* Takes a frame and its semicolon. That depends on no more than FOLDED_LOOKAHEAD bytes after it. */
Text folded_take_frame(Text *stack);
enum { FOLDED_LOOKAHEAD = 2 };

bool folded_probe(const Head *head);
/* True when the lines have two counts, before and after, as difffolded writes them. */
bool folded_has_base(Text head);

#endif
