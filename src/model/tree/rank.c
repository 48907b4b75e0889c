#include "model/tree/rank.h"

int rank_compare(const Ranked *a, const Ranked *b, const Symbols *symbols)
{
    if (a->key != b->key)
        return ORDER(b->key, a->key);
    if (a->second_key != b->second_key)
        return ORDER(b->second_key, a->second_key);
    return function_compare(symbols, a->function, b->function);
}

static int compare_entries(const void *a, const void *b, void *symbols)
{
    return rank_compare(a, b, symbols);
}

enum { DIGIT_BITS = 8, RADIX = 1 << DIGIT_BITS };

/* Doubles that are not negative order as their bits do; the complement puts the largest first. */
static inline uint64_t sort_bits(const Ranked *entry, bool is_second)
{
    uint64_t bits;
    memcpy(&bits, is_second ? &entry->second_key : &entry->key, sizeof bits);
    return ~bits;
}

/* A stable radix sort by one key, from `entries` into `entries` or `spare`, which it swaps. */
static void sort_by_key(Ranked **entries, Ranked **spare, size_t count, bool is_second)
{
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= sort_bits(&(*entries)[i], is_second) ^ sort_bits(*entries, is_second);
    for (; varying; varying &= ~((uint64_t)(RADIX - 1) << __builtin_ctzll(varying))) {
        const int shift = __builtin_ctzll(varying);
        Ranked *from = *entries;
        size_t starts[RADIX + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(sort_bits(&from[i], is_second) >> shift) % RADIX + 1]++;
        for (size_t digit = 1; digit < RADIX; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            (*spare)[starts[(sort_bits(&from[i], is_second) >> shift) % RADIX]++] = from[i];
        *entries = *spare;
        *spare = from;
    }
}

static void sort_ties(Ranked *entries, size_t count, const Symbols *symbols, size_t allowance)
{
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && entries[end].key == entries[first].key &&
                              entries[end].second_key == entries[first].second_key;)
            end++;
        if (end - first > 1 && end - first <= allowance) {
            allowance -= end - first;
            qsort_r(&entries[first], end - first, sizeof *entries, compare_entries,
                    (void *)symbols);
        }
    }
}

void rank_stably(Ranked *entries, size_t count, uint32_t *ids)
{
    Ranked *scratch = NEW_UNSET(Ranked, count);
    Ranked *spare = scratch;
    sort_by_key(&entries, &spare, count, false);
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
    free(scratch);
}

void rank(Ranked *entries, size_t count, const Symbols *symbols, Ties ties, uint32_t *ids)
{
    enum { FEWEST_FOR_RADIX = 64, FIRST_TIES = 4096 };
    Ranked *scratch = NULL;
    if (count >= FEWEST_FOR_RADIX) {
        Ranked *spare = scratch = NEW_UNSET(Ranked, count);
        sort_by_key(&entries, &spare, count, true);
        sort_by_key(&entries, &spare, count, false);
        sort_ties(entries, count, symbols, ties == TIES_BY_NAME ? count : FIRST_TIES);
    } else if (count > 1) {
        qsort_r(entries, count, sizeof *entries, compare_entries, (void *)symbols);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
    free(scratch);
}
