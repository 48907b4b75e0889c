#include "model/line_costs.h"

static bool is_same(const CostedLine *a, const CostedLine *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static uint32_t hash_line(const CostedLine *line)
{
    const Place *place = &line->place;
    return hash_integer(
        pair_key(place->function, place->line) ^
        pair_key(hash_integer(pair_key(line->callee, place->file)), hash_integer(place->stack)));
}

static uint32_t find(const LineCosts *table, const CostedLine *line, uint32_t hash)
{
    HashProbe probe = hash_probe(&table->index, hash);
    uint32_t row = hash_next(&probe);
    while (row != NONE && !is_same(&table->lines.at[row], line))
        row = hash_next(&probe);
    return row;
}

uint32_t line_costs_find(const LineCosts *table, CostedLine line)
{
    return find(table, &line, hash_line(&line));
}

uint32_t line_costs_row(LineCosts *table, CostedLine line)
{
    if (table->lines.count && is_same(&table->lines.at[table->latest], &line))
        return table->latest;
    const uint32_t hash = hash_line(&line);
    table->latest = find(table, &line, hash);
    if (table->latest == NONE) {
        table->latest = (uint32_t)table->lines.count;
        hash_insert(&table->index, hash, table->latest);
        ARRAY_PUSH(&table->lines, line);
    }
    return table->latest;
}

void line_costs_free(LineCosts *table)
{
    ARRAY_FREE(&table->lines);
    hash_free(&table->index);
    matrix_free(&table->costs);
}
