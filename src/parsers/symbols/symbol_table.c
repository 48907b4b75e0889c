#include "parsers/symbols/symbol_table.h"

/* A rank's parts, from the one that decides first. */
enum { SIZED_BIT = 30, BINDING_SHIFT = 28, PLAINNESS_SHIFT = 24, MOST_UNDERSCORES = 15 };

/* Of several names for one address, perf shows the one that has a size, is global, has the fewest
 * leading underscores and is the longest. */
static uint32_t symbol_rank(const Symbol *symbol)
{
    uint32_t underscores = 0;
    while (underscores < MIN(symbol->name.length, MOST_UNDERSCORES) &&
           symbol->name.at[underscores] == '_')
        underscores++;
    return (uint32_t)(symbol->size > 0) << SIZED_BIT | (uint32_t)symbol->binding << BINDING_SHIFT |
           (MOST_UNDERSCORES - underscores) << PLAINNESS_SHIFT |
           (uint32_t)MIN(symbol->name.length, (1U << PLAINNESS_SHIFT) - 1);
}

static bool has_size(const AddressRange *range)
{
    return range->rank >> SIZED_BIT;
}

void symbol_table_add(SymbolTable *table, const Symbol *symbol)
{
    const uint64_t end = symbol->size ? symbol->start + symbol->size : symbol->limit;
    ARRAY_PUSH(&table->ranges, (AddressRange){symbol->start, end, (uint32_t)table->names.count,
                                              symbol_rank(symbol)});
    ARRAY_PUSH(&table->names, symbol->name);
}

void symbol_table_finish(SymbolTable *table)
{
    AddressRanges *ranges = &table->ranges;
    ranges_sort(ranges);
    size_t kept = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        AddressRange range = ranges->at[i];
        const uint64_t next = i + 1 < ranges->count ? ranges->at[i + 1].start : UINT64_MAX;
        if (!has_size(&range))
            range.end = MIN(range.end, next);
        /* A label inside a function, as assembly code has, does not start another. */
        const bool is_label = !has_size(&range) && kept && ranges->at[kept - 1].end > range.start;
        if (next != range.start && !is_label)
            ranges->at[kept++] = range;
    }
    ranges->count = kept;
    ranges_index(ranges);
}

void symbol_table_free(SymbolTable *table)
{
    ranges_free(&table->ranges);
    ARRAY_FREE(&table->names);
}
