#include "model/tree/rank.h"

#include <limits.h>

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

enum { DIGIT_BITS = 8, RADIX = 1 << DIGIT_BITS, FEWEST_FOR_RADIX = 64 };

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

static void sort_by_keys(Ranked *entries, Ranked *scratch, size_t count)
{
    Ranked *sorted = entries;
    sort_by_key(&sorted, &scratch, count, true);
    sort_by_key(&sorted, &scratch, count, false);
    if (sorted != entries)
        memcpy(entries, sorted, count * sizeof *entries);
}

static size_t end_of_run(const Ranked *entries, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && entries[end].key == entries[first].key &&
           entries[end].second_key == entries[first].second_key)
        end++;
    return end;
}

/* As many bytes of a name as a double holds exactly. */
enum { BYTES_PER_KEY = 6 };

/* The bytes from `offset` on, as a key that is larger for what comes first. */
static double key_of_name(Text name, size_t offset)
{
    uint64_t bits = 0;
    for (size_t i = offset; i < offset + BYTES_PER_KEY; i++)
        bits = bits << CHAR_BIT | (i < name.length ? UINT8_MAX - (uint8_t)name.at[i] : UINT8_MAX);
    return (double)bits;
}

static size_t common_prefix_length(const Ranked *entries, size_t count, const Symbols *symbols)
{
    Text prefix = function_name(symbols, entries->function);
    for (size_t i = 1; i < count && prefix.length; i++) {
        const Text name = function_name(symbols, entries[i].function);
        size_t length = 0;
        while (length < MIN(prefix.length, name.length) && prefix.at[length] == name.at[length])
            length++;
        prefix.length = length;
    }
    return prefix.length;
}

/* Puts each run of equal keys in order of name. Comparing two names means two cache misses, so a
 * long run first gets new keys from the bytes in which its names start to differ. */
static void sort_ties(Ranked *entries, Ranked *scratch, size_t count, const Symbols *symbols)
{
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_run(entries, first, count);
        Ranked *run = &entries[first];
        const size_t length = end - first;
        if (length >= FEWEST_FOR_RADIX) {
            const size_t offset = common_prefix_length(run, length, symbols);
            for (size_t i = 0; i < length; i++) {
                const Text name = function_name(symbols, run[i].function);
                run[i].key = key_of_name(name, offset);
                run[i].second_key = key_of_name(name, offset + BYTES_PER_KEY);
            }
            sort_by_keys(run, scratch, length);
        }
        for (size_t from = first, to; from < end; from = to) {
            to = end_of_run(entries, from, end);
            qsort_r(&entries[from], to - from, sizeof *entries, compare_entries, (void *)symbols);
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

void rank(Ranked *entries, size_t count, const Symbols *symbols, uint32_t *ids)
{
    if (count >= FEWEST_FOR_RADIX) {
        Ranked *scratch = NEW_UNSET(Ranked, count);
        sort_by_keys(entries, scratch, count);
        sort_ties(entries, scratch, count, symbols);
        free(scratch);
    } else if (count > 1) {
        qsort_r(entries, count, sizeof *entries, compare_entries, (void *)symbols);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
}
