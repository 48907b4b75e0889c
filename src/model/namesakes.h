/* What it takes to tell a function from the others of its name. */
#ifndef MODEL_NAMESAKES_H
#define MODEL_NAMESAKES_H

#include "model/symbols.h"

typedef enum __attribute__((packed)) {
    DISTINCT_BY_NAME,
    DISTINCT_BY_FILE,
    DISTINCT_BY_LINE,
    DISTINCT_BY_COLUMN,
} Distinction;

/* One for each function; the caller frees them. Only functions whose place of definition is known
 * count as namesakes. */
Distinction *namesakes_find(const Symbols *symbols);

#endif
