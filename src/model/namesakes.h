/* Labels that tell a function from the others of its name, in the room there is. */
#ifndef MODEL_NAMESAKES_H
#define MODEL_NAMESAKES_H

#include "model/lookalikes.h"

typedef enum __attribute__((packed)) {
    DISTINCT_BY_NAME,
    DISTINCT_BY_FILE,
    DISTINCT_BY_LINE,
    DISTINCT_BY_COLUMN,
} Distinction;

typedef struct {
    const Symbols *symbols;
    Distinction *distinctions; /* By function. */
    Lookalikes *lookalikes;    /* NULL until a name is too long. */
    struct RecentName *recent; /* Every key draws the same names at the same widths again. */
} Namesakes;

/* The symbols must outlive the result. */
Namesakes *namesakes_new(const Symbols *symbols);
void namesakes_free(Namesakes *namesakes);

/* Each of these replaces `into` with a text that fits `width` columns if any does, and returns it
 * or its end. The function's own name is the last thing to go, and the caller cuts what is left. */

/* The name alone. What the result leaves of `into` before it are the qualifiers that it dropped. */
Text namesakes_name(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width);
/* The name, and the place if the name does not identify the function: `run app.js:12`. Where room
 * is short that becomes `run:12`, or for an anonymous function `app.js:12` and then `:12`. */
Text namesakes_label(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width);

/* Appends the function's file and line, or else its module, unless the name says as much. */
void namesakes_append_place(const Namesakes *namesakes, Buffer *into, FunctionId function);
/* Appends `:line`, and the column too for namesakes on one line. */
void namesakes_append_position(const Namesakes *namesakes, Buffer *into, FunctionId function);

#endif
