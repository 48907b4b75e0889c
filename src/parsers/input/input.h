/* A window that slides over a stream of bytes. Inputs stack: one that unpacks or recodes reads
 * from the one beneath it (parsers/input/decode.h).
 *
 * Failure is sticky. After input_fail() the stream seems to end, so a reader's loops wind down
 * and free what they hold without a check at each step. */
#ifndef PARSERS_INPUT_INPUT_H
#define PARSERS_INPUT_INPUT_H

#include "parsers/input/stream.h"

/* This many bytes past `end` can be read, and the first is NUL, so scans need no bounds. */
enum { INPUT_PADDING = 64 };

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

/* Reads origin->fd, which stays the caller's to close. */
Input *input_from_fd(Origin *origin);
/* Reads a copy of the text. */
Input *input_from_text(Origin *origin, Text text);
/* Takes over `beneath` and `state`. */
Input *input_stack(Input *beneath, const InputSource *source, void *state);
/* Frees the top of a stack, and returns the rest. */
Input *input_unstack(Input *input);
/* Frees the whole stack. */
void input_free(Input *input);

static inline Text input_window(const Input *input)
{
    return text_between(input->at, input->end);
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

/* What `annotate` says of the window, for the reader to consume. It lasts as the window does. */
Text *input_notes(Input *input);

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
uint64_t input_line_number(const Input *input);

/* Records "NAME:LINE: cause", ends the stream and returns false. */
bool input_fail(Input *input, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same for a fault of the file as a whole: "NAME: cause". */
bool input_refuse(Input *input, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
