/* Where an input's bytes come from, and what befell them. All the inputs of a stack share one. */
#ifndef PARSERS_INPUT_ORIGIN_H
#define PARSERS_INPUT_ORIGIN_H

#include "base/error.h"
#include "base/text.h"

/* What the user should know of how the bytes were read. */
typedef enum {
    NOTICE_TRAILING_BYTES = 1,
    NOTICE_REMOVED_LINE_NUMBERS = 2,
    NOTICE_REMOVED_TIME_STAMPS = 4,
    NOTICE_REMOVED_WIDE_BLANKS = 8,
    NOTICE_REMOVED_COLOURS = 16,
    NOTICE_KEPT_LINE_NUMBERS = 32,
    NOTICE_KEPT_TIME_STAMPS = 64,
    LAST_NOTICE = NOTICE_KEPT_TIME_STAMPS,
} Notice;

const char *notice_text(Notice notice);

typedef struct Origin Origin;
struct Origin {
    const char *name;      /* For messages. */
    int fd;                /* -1 for bytes in memory. */
    bool is_regular;       /* A file that can be opened again by name, and never blocks. */
    bool is_recorded_here; /* flametop runs the profiler, which may go on for ever or be stopped. */
    uint64_t size, bytes_read;
    bool cut_short;   /* A compressed stream ended early. */
    unsigned notices; /* A set of Notices. */
    Error *error;

    /* Optional. Called before each read, and now and then during long work; with `wait` it
     * returns only once `fd` is readable. False cancels the load. */
    bool (*poll_ui)(const Origin *origin, bool wait);
    void *context;
};

static inline bool origin_failed(const Origin *origin)
{
    return origin->error->message != NULL;
}

/* Calls `poll_ui`. False once the load has failed or was cancelled. */
bool origin_poll(const Origin *origin, bool wait);
/* Reads at most `room` bytes from `fd`. 0 at the end, and after a failure. */
size_t origin_read(Origin *origin, char *into, size_t room);

/* True for a pipe that someone at the screen is waiting for. */
static inline bool origin_is_watched_pipe(const Origin *origin)
{
    return !origin->is_regular && origin->poll_ui;
}

/* Waits for more bytes, until a time of clock_milliseconds(). */
bool origin_has_more_by(const Origin *origin, int64_t deadline);

#endif
