/* What a running source shares with the screen: the program's output, how it ended, its recording,
 * and a way to stop it. Any thread may call these. */
#ifndef SOURCES_CONSOLE_H
#define SOURCES_CONSOLE_H

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

typedef struct Console Console;

/* With `echoes`, the output also goes to standard error. */
Console *console_new(bool echoes);
void console_free(Console *console);

/* Forgets the last run's output and ending, and any request to stop it. */
void console_begin_run(Console *console);
void console_write(Console *console, Text output);
/* Replaces `into` with the newest output as plain lines, without colours or overwritten text. */
void console_read(Console *console, Buffer *into);
/* The last line that is not blank and holds `part`, in `storage`; empty if there is none. */
Text console_last_line(Console *console, const char *part, Buffer *storage);

/* Both are empty while the run lasts. */
typedef struct {
    char text[32];      /* Such as "exit 3". */
    char sentence[160]; /* For a recording that succeeded: "app exited with status 3". */
} Ending;

void console_set_ending(Console *console, Ending ending);
Ending console_ending(Console *console);

/* Asks the run to stop and hand over what it has. Safe in a signal handler. */
void console_stop(Console *console);
/* Readable once console_stop() has been called. */
int console_stop_fd(const Console *console);

/* Takes over the file that holds the last good run's perf.data, or NULL if it was not kept. */
void console_keep_recording(Console *console, FILE *recording);
/* Writes all of it or nothing. */
bool console_save_recording(Console *console, const char *path, Error *error);

#endif
