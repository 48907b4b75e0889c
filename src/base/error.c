#include "base/error.h"

#include "base/unicode.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static _Atomic Cleanup pending_cleanup;

bool error_set(Error *error, const char *format, ...)
{
    if (!error->message) {
        va_list arguments;
        va_start(arguments, format);
        error->message = string_vformat(format, arguments);
        va_end(arguments);
    }
    return false;
}

void error_clear(Error *error)
{
    free(error->message);
    error->message = NULL;
}

void error_print(const char *message)
{
    Buffer line = {0};
    unicode_append_printable(&line, text_of(message));
    fprintf(stderr, "flametop: %s\n", buffer_string(&line));
    ARRAY_FREE(&line);
}

Cleanup fatal_set_cleanup(Cleanup cleanup)
{
    return atomic_exchange(&pending_cleanup, cleanup);
}

void fatal(const char *cause)
{
    const Cleanup cleanup = fatal_set_cleanup(NULL);
    if (cleanup)
        cleanup();
    fprintf(stderr, "flametop: %s\n", cause);
    _exit(EXIT_FAILURE); /* Not exit(): buffered output is half a report. */
}
