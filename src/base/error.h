/* Failures travel upwards as text; only the top level prints them. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

/* Starts zeroed. The first cause is kept, since later ones are usually its consequences. */
typedef struct {
    char *message;
} Error;

/* Returns false, so that `return error_set(...)` reports a failure. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_clear(Error *error);

/* Writes "flametop: MESSAGE" to standard error, with control characters made visible. */
void error_print(const char *message);

/* Exits with status 1 after running the cleanup, which must not allocate. */
_Noreturn void fatal(const char *cause);

/* Names what fatal() must undo first, or NULL. Returns the cleanup it replaces. */
typedef void (*Cleanup)(void);
Cleanup fatal_set_cleanup(Cleanup cleanup);

#endif
