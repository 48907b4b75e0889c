/* Looks at SCAN_WIDTH bytes at once. The caller makes sure that all of them can be read. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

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

#endif
