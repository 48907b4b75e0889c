/* Keeps the terminal alive while the main thread is at work. A job sleeps on a timer, and takes the
 * terminal over when a step lasts too long: it shows progress, keeps the keys, cancels on Esc and
 * ends the program on `q`. So every step is covered, and a quick one pays for no thread switch. */
#ifndef TUI_BUSY_H
#define TUI_BUSY_H

#include "base/job.h"
#include "tui/typeahead.h"

/* Work that is over by then shows no progress, and later the progress moves this often. */
enum { PROGRESS_MILLISECONDS = 100 };

typedef struct {
    /* Private. */
    Job job;
    int timer;
    atomic_bool is_working, is_cancelled;

    /* The main thread holds this except during a step. It guards the terminal, and all below. */
    pthread_mutex_t lock;
    Typeahead *keys;
    Waiting waiting;
    int64_t started_at;
} Busy;

/* A step must touch neither the keys nor the terminal. */
void busy_start(Busy *busy, Typeahead *keys);
void busy_stop(Busy *busy);

/* These enclose a step, which learns of an Esc through base/cancel.h. */
void busy_begin(Busy *busy, Waiting waiting);
void busy_end(Busy *busy);

/* Restores the terminal and exits with success, whatever other threads are doing. */
_Noreturn void busy_quit(void);

#endif
