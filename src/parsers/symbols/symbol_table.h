/* The names of a stretch of machine code, wherever they were listed. */
#ifndef PARSERS_SYMBOLS_SYMBOL_TABLE_H
#define PARSERS_SYMBOLS_SYMBOL_TABLE_H

#include "base/text.h"
#include "parsers/symbols/ranges.h"

typedef enum { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL } Binding;

/* Starts zeroed. */
typedef struct {
    AddressRanges ranges; /* Their ids index `names`. */
    ARRAY(Text) names;    /* Borrowed. */
} SymbolTable;

/* A symbol of size 0 runs up to the next, or else to `limit`. */
typedef struct {
    Text name;
    uint64_t start, size, limit;
    Binding binding;
} Symbol;

void symbol_table_add(SymbolTable *table, const Symbol *symbol);
/* Makes the table ready for ranges_find(), with one name for each address. */
void symbol_table_finish(SymbolTable *table);
void symbol_table_free(SymbolTable *table);

#endif
