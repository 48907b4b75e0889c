#include "base/memory.h"

#include "base/error.h"

#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *memory_checked(void *block)
{
    if (!block)
        fatal("out of memory");
    return block;
}

static void advise_huge_pages(uintptr_t start, size_t length)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address, and may be no object's. */
    madvise((void *)(start - start % (size_t)getpagesize()), length, MADV_HUGEPAGE);
}

/* Small blocks come from a heap that is laid out once and never given back, so that they reuse
 * its pages. Large ones get mappings of their own, which grow without copying. A second thread
 * shares that heap, as one of its own would take 128 MB of a limited address space. */
void memory_tune(void)
{
    enum { HEAP = 4 * HUGE_PAGE };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP);
    mallopt(M_MMAP_THRESHOLD, HEAP + HUGE_PAGE);
    char *heap = malloc(HEAP);
    if (heap)
        advise_huge_pages((uintptr_t)heap, HEAP);
    free(heap);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE / 2);
}

/* Where a sanitizer replaces malloc(), the first call sets glibc's own heap up, and a second call
 * at the same time would crash. */
void memory_trim(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    malloc_trim(0);
    pthread_mutex_unlock(&lock);
}

static size_t bytes_of(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        fatal("out of memory");
    return MAX(bytes, 1);
}

void *memory_unset(size_t count, size_t size)
{
    const size_t bytes = bytes_of(count, size);
    /* A last page that would be more than half empty stays small. */
    const size_t huge_bytes = (bytes + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE;
    if (!huge_bytes)
        return memory_checked(malloc(bytes));
    void *block = memory_checked(memalign(HUGE_PAGE, MAX(bytes, huge_bytes)));
    advise_huge_pages((uintptr_t)block, huge_bytes);
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    const size_t bytes = bytes_of(count, size);
    return bytes < HUGE_PAGE / 2 ? memory_checked(calloc(1, bytes))
                                 : memset(memory_unset(1, bytes), 0, bytes);
}

/* Linux aligns a mapping whose length is a multiple of a huge page, so the size leaves room for
 * malloc's header. What is touched before the advice stays in small pages, as that header does, so
 * a block that becomes large moves to start a page after it. The advice covers the whole mapping,
 * since one that is split cannot grow; where it reaches into a neighbour, it is only a hint. */
void *memory_resize(void *block, size_t count, size_t size)
{
    enum { HEADER = 128 };
    const size_t bytes = bytes_of(count, size);
    if (bytes <= HUGE_PAGE / 2)
        return memory_checked(realloc(block, bytes));
    const size_t length = (bytes + HEADER + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - HEADER;
    const size_t old_length = malloc_usable_size(block);
    const bool moves = old_length <= HUGE_PAGE;
    void *resized = memory_checked(moves ? memalign(HUGE_PAGE, length) : realloc(block, length));
    advise_huge_pages((uintptr_t)resized - HUGE_PAGE, HUGE_PAGE + malloc_usable_size(resized));
    if (moves && block) {
        memcpy(resized, block, MIN(old_length, bytes));
        free(block);
    }
    return resized;
}

char *string_copy(const char *string)
{
    return memory_checked(strdup(string));
}

char *string_vformat(const char *format, va_list arguments)
{
    char *string = NULL;
    return memory_checked(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = string_vformat(format, arguments);
    va_end(arguments);
    return string;
}
