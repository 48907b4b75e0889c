/* Looks at SCAN_WIDTH bytes at once. The caller makes sure that all of them can be read. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCAN_WIDTH = 16 };

/* Bit i is set where block[i] is `c`. */
static inline uint32_t scan_for(const char *block, char c)
{
#ifdef __SSE2__
    const __m128i bytes = _mm_loadu_si128((const void *)block);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)));
#else
    uint32_t hits = 0;
    for (unsigned i = 0; i < SCAN_WIDTH; i++)
        hits |= (uint32_t)(block[i] == c) << i;
    return hits;
#endif
}

/* The position of the first of at least one hit. */
static inline size_t scan_first(uint32_t hits)
{
    return (size_t)__builtin_ctz(hits);
}

static inline bool scan_same(const char *a, const char *b)
{
    return memcmp(a, b, SCAN_WIDTH) == 0;
}

enum { SCAN_DIGITS = 8 };

/* Reads up to SCAN_DIGITS decimal digits, and returns how many; `value` means nothing for none. It
 * has no loop, whose end would be mispredicted at nearly every number. */
static inline size_t scan_digits(const char *at, uint64_t *value)
{
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word) ^ '0' * each_byte;
    const uint64_t others = (word | (word + 6 * each_byte)) & 0xf0 * each_byte;
    const size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : SCAN_DIGITS;
    /* Neighbours are joined into pairs, fours and eights. */
    word <<= (64 - 8 * count) % 64;
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    *value = word * (10000ULL << 32 | 1) >> 32;
    return count;
}

#endif
