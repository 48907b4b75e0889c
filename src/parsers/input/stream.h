/* What an input is made of. parsers/input/input.h reads from one, and parsers/input/ahead.h fills
 * one on a second thread. */
#ifndef PARSERS_INPUT_STREAM_H
#define PARSERS_INPUT_STREAM_H

#include "base/error.h"
#include "base/text.h"

/* Where the bytes come from. All the inputs of a stack share one. */
typedef struct Origin Origin;
struct Origin {
    const char *name; /* For messages. */
    int fd;           /* -1 for bytes in memory. */
    bool is_regular;  /* A file that can be opened again by name, and never blocks. */
    uint64_t size, bytes_read;
    bool cut_short; /* A compressed stream ended early. */
    unsigned notices;
    Error *error;

    /* Optional. Called before each read, and now and then during long work; with `wait` it
     * returns only once `fd` is readable. False cancels the load. */
    bool (*poll_ui)(const Origin *origin, bool wait);
    void *context;
};

typedef struct Input Input;
typedef struct ReadAhead ReadAhead;

typedef struct {
    /* Produces at most `room` bytes, which is never under INPUT_PADDING. 0 ends the stream. */
    size_t (*fill)(Input *input, char *into, size_t room);
    void (*release)(void *state); /* Optional. */
} InputSource;

/* Appends notes on a stretch of the input, which may start and end anywhere and is followed by
 * INPUT_PADDING. It runs on whichever core has time, so it must depend on nothing else, and a
 * reader must come to the same result with a note as without. */
typedef void Annotate(Text text, Buffer *notes);

struct Input {
    /* The unread bytes. Readers advance `at`; pointers into the window last until it is refilled.
     */
    const char *at, *end;
    bool ended;          /* Nothing will follow `end`. */
    bool may_read_ahead; /* Only for the top of a stack, once nothing more will go on it. */
    bool is_binary;      /* Messages give a byte offset instead of a line. */
    bool has_no_places;  /* They give neither, as its bytes are not the file's. */
    bool last_line_open; /* The latest line had no newline. */
    Origin *origin;

    Annotate *annotate; /* Optional; a reader sets it before it reads. */
    Text notes;         /* See input_notes(). */
    bool has_notes;
    Buffer own_notes;

    const InputSource *source;
    void *state;
    Input *beneath;
    ReadAhead *ahead;

    char *buffer; /* Where the window starts: in `storage`, or in a block that `ahead` lent. */
    char *storage;
    size_t capacity;
    size_t lines_in_window; /* Kept only while reading ahead. */
    uint64_t bytes_dropped, lines_dropped;
    bool dropped_newline_last;
};

static inline bool input_failed(const Input *input)
{
    return input->origin->error->message != NULL;
}

#endif
