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

enum { SCAN_WIDTH = 16, SCAN_STRIDE = 4 * SCAN_WIDTH };

/* Comparing two of these gives -1 in each lane that is equal, and 0 in the others. */
typedef signed char ScanBytes __attribute__((vector_size(SCAN_WIDTH), aligned(1), may_alias));

static inline ScanBytes scan_load(const char *block)
{
    return *(const ScanBytes *)block;
}

/* Reads no more than `length` bytes, and leaves the other lanes 0. */
static inline ScanBytes scan_load_part(const char *block, size_t length)
{
    if (length >= SCAN_WIDTH)
        return scan_load(block);
    ScanBytes part = {0};
    memcpy(&part, block, length);
    return part;
}

/* scan_hits() for any processor. Each lane keeps another bit, and the product adds up eight lanes
 * in its top byte. */
static inline uint32_t scan_hits_portably(ScanBytes comparison)
{
    const uint64_t lane_bits = 0x8040201008040201;
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t halves[2];
    memcpy(halves, &comparison, sizeof halves);
    const uint64_t low = (le64toh(halves[0]) & lane_bits) * each_byte >> 56;
    const uint64_t high = (le64toh(halves[1]) & lane_bits) * each_byte >> 56;
    return (uint32_t)(high << 8 | low);
}

/* Bit i is set where lane i of a comparison is true. */
static inline uint32_t scan_hits(ScanBytes comparison)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)comparison);
#else
    return scan_hits_portably(comparison);
#endif
}

static inline uint32_t scan_for(const char *block, char c)
{
    return scan_hits(scan_load(block) == (signed char)c);
}

/* The same for SCAN_STRIDE bytes. */
static inline uint64_t scan_stride_for(const char *block, char c)
{
    uint64_t hits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < SCAN_STRIDE; i += SCAN_WIDTH)
        hits |= (uint64_t)scan_for(block + i, c) << i;
    return hits;
}

static inline uint32_t scan_differences(const char *a, const char *b)
{
    return scan_hits(scan_load(a) == scan_load(b)) ^ ((1U << SCAN_WIDTH) - 1);
}

/* The position of the first, or the last, of at least one hit. */
static inline size_t scan_first(uint32_t hits)
{
    return (size_t)__builtin_ctz(hits);
}

static inline size_t scan_last(uint32_t hits)
{
    return 31 - (size_t)__builtin_clz(hits);
}

/* Compares SCAN_STRIDE bytes. */
static inline bool scan_same_stride(const char *a, const char *b)
{
    ScanBytes same = scan_load(a) == scan_load(b);
#pragma GCC unroll 4
    for (size_t i = SCAN_WIDTH; i < SCAN_STRIDE; i += SCAN_WIDTH)
        same &= scan_load(a + i) == scan_load(b + i);
    return scan_hits(same) == (1U << SCAN_WIDTH) - 1;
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
