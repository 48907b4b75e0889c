/* Growable arrays of any type. They start zeroed; growth moves the items. The macros evaluate
 * their array argument more than once. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

/* The index that refers to nothing. */
#define NONE UINT32_MAX

#define ARRAY(type)             \
    struct {                    \
        type *at;               \
        size_t count, capacity; \
    }

typedef ARRAY(uint32_t) IdArray;

#define ARRAY_RESERVE(array, wanted)                                                            \
    ((wanted) > (array)->capacity || !(array)->at                                               \
         ? (void)((array)->at =                                                                 \
                      array_grow((array)->at, &(array)->capacity, wanted, sizeof *(array)->at)) \
         : (void)0)

/* The item is variadic so that compound literals need no extra parentheses. */
#define ARRAY_PUSH(array, ...)                                                              \
    (ARRAY_RESERVE(array, (array)->count + 1), (array)->at[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

/* Lengthens the array to at least `wanted` items, with each new byte set to `fill`:
 * 0 for zeros, ARRAY_FILL_NONE for ids. */
#define ARRAY_EXTEND(array, wanted, fill)                                                \
    ((wanted) > (array)->count                                                           \
         ? (ARRAY_RESERVE(array, wanted),                                                \
            array_fill((array)->at, &(array)->count, wanted, sizeof *(array)->at, fill)) \
         : (void)0)
#define ARRAY_FILL_NONE 0xff

/* Replaces the items of `array` with those of another array of its type. */
#define ARRAY_COPY(array, from)                                                                \
    (ARRAY_RESERVE(array, (from)->count), (array)->count = (from)->count,                      \
     (from)->count ? (void)memcpy((array)->at, (from)->at, (from)->count * sizeof *(from)->at) \
                   : (void)0)

/* Gives an array that shares its items with another a copy of them. */
#define ARRAY_DETACH(array)              \
    ((array)->capacity = (array)->count, \
     (void)((array)->at = array_duplicate((array)->at, (array)->count, sizeof *(array)->at)))

#define ARRAY_LAST(array) ((array)->at[(array)->count - 1])
#define ARRAY_POP(array) ((array)->at[--(array)->count])
#define ARRAY_FREE(array) (free((array)->at), (void)memset(array, 0, sizeof *(array)))

/* Declares `item` as a pointer to each element in turn. */
#define ARRAY_EACH(item, array)                          \
    for (__typeof__ (&*(array)->at)(item) = (array)->at; \
         (item) && (item) < (array)->at + (array)->count; (item)++)

/* `compare` takes two item pointers and the context. */
#define ARRAY_SORT(array, compare, context)                                                      \
    ((array)->count > 1                                                                          \
         ? qsort_r((array)->at, (array)->count, sizeof *(array)->at, compare, (void *)(context)) \
         : (void)0)

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));
void *array_duplicate(const void *items, size_t count, size_t size);
void array_fill(void *items, size_t *count, size_t wanted, size_t size, int fill);

/* A new array of ids that are all NONE, for the caller to free. */
uint32_t *ids_new(size_t count);
/* The first index from `start` on that holds the id, or `count`. */
size_t ids_find(const uint32_t *ids, size_t count, uint32_t id, size_t start);
void ids_reverse(IdArray *ids);

#endif
