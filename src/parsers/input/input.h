/* A window that slides over a stream of bytes. Inputs stack: one that unpacks or recodes reads
 * from the one beneath it (parsers/input/decode.h).
 *
 * Failure is sticky. After input_fail() the stream seems to end, so a reader's loops wind down
 * and free what they hold without a check at each step. */
#ifndef PARSERS_INPUT_INPUT_H
#define PARSERS_INPUT_INPUT_H

#include "parsers/input/ahead.h"
#include "parsers/input/position.h"
#include "parsers/input/storage.h"

typedef struct Input Input;

typedef struct {
    /* Produces at most `room` bytes, which is never under INPUT_PADDING. 0 ends the stream. */
    size_t (*fill)(Input *input, char *into, size_t room);
    void (*release)(void *state); /* Optional. */
} InputSource;

struct Input {
    /* The window of unread bytes. Readers advance `at`. Pointers into it last until a refill. */
    const char *at, *end;
    bool ended;          /* Nothing will follow `end`. */
    bool last_line_open; /* The latest line had no newline. */
    Origin *origin;

    /* Where the window began at the last refill: in `storage`, or in a block that `ahead` lent. */
    const char *buffer;
    InputPosition position; /* Of `buffer`, less the bytes in `uncounted`. */
    uint64_t uncounted;     /* A plain file's lines are counted only once a message needs them. */
    InputStorage storage;

    /* What refills it. */
    const InputSource *source;
    void *state;
    Input *beneath;
    bool may_read_ahead; /* Only for the top of a stack, once nothing more will go on it. */
    ReadAhead *ahead;
    Input *stand_in; /* Takes this input's place on the thread of `ahead`. */
};

/* Reads origin->fd, which stays the caller's to close. */
Input *input_from_fd(Origin *origin);
/* Reads a copy of the text. */
Input *input_from_text(Origin *origin, Text text);
/* Takes over `beneath` and `state`. */
Input *input_stack(Input *beneath, const InputSource *source, void *state);
/* Gives the input's state and all beneath it to a second thread, until the input is freed. `fill`
 * gets the stand-in as its context. It does nothing unless the input may read ahead, and a core is
 * free; a later call may find one. */
void input_start_ahead(Input *input, FillBatch *fill);
/* Frees the top of a stack, and returns the rest. */
Input *input_unstack(Input *input);
/* Frees the whole stack. */
void input_free(Input *input);

static inline Text input_window(const Input *input)
{
    return text_between(input->at, input->end);
}

static inline bool input_failed(const Input *input)
{
    return origin_failed(input->origin);
}

/* Keeps the unread bytes and reads more. False at the end, or with a failure if the window would
 * pass LINE_LIMIT. */
bool input_more(Input *input);
/* The window, holding at least `length` bytes unless the stream ends first. */
Text input_peek(Input *input, size_t length);
/* Like input_peek(), but when someone is watching a slow pipe, it settles for what has come. */
Text input_glance(Input *input, size_t length);
/* True when someone is watching a pipe that has nothing more for now. */
bool input_is_stalled(const Input *input);
/* Consumes all that is left, up to WHOLE_FILE_LIMIT. */
Text input_take_rest(Input *input);

/* Private to the two below. */
bool input_gather(Input *input, size_t length);
bool input_line_slowly(Input *input, Text *line);

/* Consumes exactly `length` bytes. False when the stream ends first. */
static inline bool input_take(Input *input, size_t length, Text *bytes)
{
    if (input_window(input).length < length && !input_gather(input, length))
        return false;
    *bytes = (Text){input->at, length};
    input->at += length;
    return true;
}

/* The next line, without its line ending or trailing blanks; valid until the next read. */
static inline bool input_line(Input *input, Text *line)
{
    const char *newline = memchr(input->at, '\n', (size_t)(input->end - input->at));
    if (!newline)
        return input_line_slowly(input, line);
    *line = text_trim_end(text_between(input->at, newline));
    input->at = newline + 1;
    return true;
}

/* Lets the screen breathe during long work that reads nothing. False once the load has failed or
 * was cancelled. */
bool input_poll(Input *input);

/* The same for each step of a loop, at a cost only now and then. */
static inline bool input_poll_at(Input *input, size_t step)
{
    enum { STEPS_PER_PAUSE = 1024 };
    return step % STEPS_PER_PAUSE != 0 || input_poll(input);
}

/* The line of the last byte consumed. It counts the window's lines, so it is not for every line. */
uint64_t input_line_number(Input *input);

/* Records "NAME:LINE: cause", ends the stream and returns false. */
bool input_fail(Input *input, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for a fault of the file as a whole: "NAME: cause". */
bool input_refuse(Input *input, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
