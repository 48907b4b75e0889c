/* Machine code as text, from the installed objdump. */
#ifndef PARSERS_SYMBOLS_OBJDUMP_H
#define PARSERS_SYMBOLS_OBJDUMP_H

#include "base/dict.h"
#include "base/error.h"

typedef struct {
    uint64_t address;
    Text text;
} Instruction;

typedef ARRAY(Instruction) Instructions;

/* Appends the instructions from `start` up to `end`, in order. Their texts are kept in `texts`. */
bool objdump_disassemble(const char *path, uint64_t start, uint64_t end, Instructions *into,
                         Dict *texts, Error *error);

#endif
