#include "base/memo.h"

#include <assert.h>

enum { FIRST_SIZE = 64 };

static Memo *place(const MemoTable *table, Memo memo)
{
    uint32_t position = hash_integer(memo.key) & table->mask;
    while (table->slots[position].id)
        position = (position + 1) & table->mask;
    table->slots[position] = memo;
    return &table->slots[position];
}

static void grow(MemoTable *table)
{
    Memo *old_slots = table->slots;
    const size_t old_size = old_slots ? (size_t)table->mask + 1 : 0;
    const size_t size = MAX(old_size * 2, (size_t)FIRST_SIZE);
    table->slots = NEW(Memo, size);
    table->mask = (uint32_t)(size - 1);
    for (size_t i = 0; i < old_size; i++) {
        if (old_slots[i].id)
            place(table, old_slots[i]);
    }
    free(old_slots);
}

Memo *memo_add(MemoTable *table, Memo memo)
{
    assert(memo.id);
    if (table->count >= table->mask / 4 * 3)
        grow(table);
    table->count++;
    return place(table, memo);
}

void memo_table_free(MemoTable *table)
{
    free(table->slots);
    *table = (MemoTable){0};
}
