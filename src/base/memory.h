/* Allocation that never returns NULL: when memory runs out, the program ends through fatal(). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
/* Negative, zero or positive, for comparators. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#define NEW(type, count) ((type *)memory_zeroed(count, sizeof(type)))
#define NEW_UNSET(type, count) ((type *)memory_unset(count, sizeof(type)))

/* Touching fresh memory page by page can take a third of a load, so large blocks ask for huge
 * pages. All blocks are released with free(). */
enum { HUGE_PAGE = 2 << 20 };

/* Call once, first. */
void memory_tune(void);

/* Gives the pages of freed small blocks back to the system, which is otherwise never done. */
void memory_trim(void);

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_unset(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Passes through what a library allocated, treating NULL as exhausted memory. */
void *memory_checked(void *block) __attribute__((returns_nonnull));

/* The caller frees these strings. */
char *string_copy(const char *string);
char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *string_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

#endif
