#include "base/memory.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

void *memory_checked(void *block)
{
    if (!block)
        fatal("out of memory");
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(MAX(count, 1), size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_checked(reallocarray(block, MAX(count, 1), size));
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
