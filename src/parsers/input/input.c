#include "parsers/input/input.h"

#include "base/clock.h"
#include "parsers/input/ahead.h"
#include "parsers/input/bounds.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

enum {
    /* Small enough to be parsed while it is still in the second-level cache. */
    WINDOW_SIZE = 128 << 10,
    /* A shorter stream is over before a thread would pay. */
    READ_AHEAD_AFTER = 256 << 10,
    BLOCK_SIZE = 192 << 10,
    /* Before a block that was read ahead, for what is left of the one before. */
    HEADROOM = 32 << 10,
    GLANCE_MILLISECONDS = 300,
    STALL_MILLISECONDS = 5,
};

static void set_window(Input *input, char *start, size_t length)
{
    input->at = input->buffer = start;
    input->end = start + length;
    input->has_notes = false;
    memset(start + length, 0, INPUT_PADDING);
}

static Input *new_input(Origin *origin, const InputSource *source, size_t capacity)
{
    Input *input = NEW(Input, 1);
    input->origin = origin;
    input->source = source;
    input->capacity = capacity;
    input->storage = NEW_UNSET(char, capacity + INPUT_PADDING);
    set_window(input, input->storage, 0);
    return input;
}

const char *notice_text(Notice notice)
{
    switch (notice) {
    case NOTICE_TRAILING_BYTES:
        return "ignored the bytes that follow its compressed data";
    case NOTICE_REMOVED_LINE_NUMBERS:
        return "ignored the line number before each line";
    case NOTICE_REMOVED_TIME_STAMPS:
        return "ignored the time stamp before each line";
    case NOTICE_REMOVED_WIDE_BLANKS:
        return "read its non-breaking spaces as blanks";
    case NOTICE_REMOVED_COLOURS:
        return "ignored its terminal colours";
    case NOTICE_KEPT_LINE_NUMBERS:
        return "its lines start with rising numbers, which were read as part of the names";
    case NOTICE_KEPT_TIME_STAMPS:
        break;
    }
    return "its lines start with dates, which were read as part of the names";
}

static bool poll_ui(Input *input, bool wait)
{
    const Origin *origin = input->origin;
    if (origin->poll_ui && !input_failed(input) && !origin->poll_ui(origin, wait))
        input_refuse(input, "cancelled");
    return !input_failed(input);
}

bool input_poll(Input *input)
{
    return poll_ui(input, false);
}

static size_t read_fd(Input *input, char *into, size_t room)
{
    Origin *origin = input->origin;
    while (poll_ui(input, !origin->is_regular)) {
        const ssize_t length = read(origin->fd, into, room);
        if (length >= 0) {
            origin->bytes_read += (size_t)length;
            return (size_t)length;
        }
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = origin->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            input_refuse(input, "%s", strerror(errno));
    }
    return 0;
}

Input *input_from_fd(Origin *origin)
{
    static const InputSource from_fd = {.fill = read_fd};
    return new_input(origin, &from_fd, WINDOW_SIZE);
}

Input *input_from_text(Origin *origin, Text text)
{
    Input *input = new_input(origin, NULL, text.length);
    if (text.length)
        memcpy(input->buffer, text.at, text.length);
    set_window(input, input->storage, text.length);
    input->ended = true;
    return input;
}

Input *input_stack(Input *beneath, const InputSource *source, void *state)
{
    Input *input = new_input(beneath->origin, source, WINDOW_SIZE);
    input->beneath = beneath;
    input->state = state;
    return input;
}

Input *input_unstack(Input *input)
{
    Input *beneath = input->beneath;
    if (input->ahead)
        ahead_stop(input->ahead, input->origin);
    if (input->source && input->source->release)
        input->source->release(input->state);
    if (beneath && input_failed(input))
        beneath->at = beneath->end;
    ARRAY_FREE(&input->own_notes);
    free(input->storage);
    free(input);
    return beneath;
}

void input_free(Input *input)
{
    while (input)
        input = input_unstack(input);
}

static size_t count_consumed_lines(const Input *input, Text consumed)
{
    const Text unread = input_window(input);
    if (input->is_binary)
        return 0;
    if (input->ahead && unread.length < consumed.length)
        return input->lines_in_window - text_count_char(unread, '\n');
    return text_count_char(consumed, '\n');
}

static void forget_consumed(Input *input)
{
    const Text consumed = text_between(input->buffer, input->at);
    if (!consumed.length)
        return;
    const size_t lines = count_consumed_lines(input, consumed);
    input->bytes_dropped += consumed.length;
    input->lines_dropped += lines;
    input->lines_in_window -= lines;
    input->dropped_newline_last = input->at[-1] == '\n';
}

/* Moves the unread bytes to the start of the storage, with at least `room` after them. */
static void make_room(Input *input, size_t room)
{
    const Text unread = input_window(input);
    if (unread.length + room > input->capacity && unread.at != input->storage) {
        char *larger = NEW_UNSET(char, unread.length + room + INPUT_PADDING);
        memcpy(larger, unread.at, unread.length);
        free(input->storage);
        input->storage = larger;
        input->capacity = unread.length + room;
    } else if (unread.length + room > input->capacity) {
        input->capacity = MAX(input->capacity * 2, unread.length + room);
        input->storage = memory_resize(input->storage, input->capacity + INPUT_PADDING, 1);
    } else if (unread.at != input->storage) {
        memmove(input->storage, unread.at, unread.length);
    }
    set_window(input, input->storage, unread.length);
}

static size_t fill_directly(Input *input)
{
    make_room(input, input->capacity / 4);
    const size_t kept = input_window(input).length;
    const size_t added = input->source->fill(input, input->storage + kept, input->capacity - kept);
    set_window(input, input->storage, kept + added);
    return added;
}

static void read_block(Input *input, Batch *batch)
{
    ARRAY_RESERVE(&batch->bytes, HEADROOM + BLOCK_SIZE + INPUT_PADDING);
    char *block = batch->bytes.at + HEADROOM;
    const size_t length = input->source->fill(input, block, BLOCK_SIZE);
    batch->bytes.count = length ? HEADROOM + length : 0;
    batch->lines = input->is_binary ? 0 : text_count_char((Text){block, length}, '\n');
    batch->has_notes = input->annotate && batch->has_time;
    if (batch->has_notes) {
        memset(block + length, 0, INPUT_PADDING);
        batch->notes.count = 0;
        input->annotate((Text){block, length}, &batch->notes);
    }
}

/* What is unread is usually the start of one line, which goes in front of the block. */
static size_t fill_from_ahead(Input *input)
{
    const Text unread = input_window(input);
    const Batch *batch = ahead_next(input->ahead, input->origin);
    char *block = batch->bytes.at + HEADROOM;
    const size_t length = batch->bytes.count ? batch->bytes.count - HEADROOM : 0;
    input->lines_in_window += length ? batch->lines : 0;
    if (unread.length <= HEADROOM) {
        set_window(input, memcpy(block - unread.length, unread.at, unread.length),
                   unread.length + length);
        input->has_notes = length && batch->has_notes;
        input->notes = buffer_text(&batch->notes);
    } else {
        make_room(input, length);
        memcpy(input->storage + unread.length, block, length);
        set_window(input, input->storage, unread.length + length);
    }
    input_poll(input);
    return length;
}

static bool fail_as_too_long(Input *input, size_t limit)
{
    return input_fail(input, "a %s is longer than the limit of %zu MiB",
                      input->is_binary ? "block of data" : "line or value", limit / MEBIBYTES(1));
}

static bool read_more(Input *input, size_t limit)
{
    if (input->ended || input_failed(input))
        return false;
    if (input_window(input).length > limit)
        return fail_as_too_long(input, limit);
    forget_consumed(input);
    if (input->may_read_ahead && input->bytes_dropped >= READ_AHEAD_AFTER) {
        input->may_read_ahead = false;
        input->ahead = ahead_start(input, read_block);
        input->lines_in_window = text_count_char(input_window(input), '\n');
    }
    input->ended =
        !(input->ahead ? fill_from_ahead(input) : fill_directly(input)) || input_failed(input);
    if (input_failed(input))
        input->at = input->end;
    return !input->ended;
}

bool input_more(Input *input)
{
    return read_more(input, LINE_LIMIT);
}

Text input_peek(Input *input, size_t length)
{
    while (input_window(input).length < length && input_more(input))
        continue;
    return input_window(input);
}

static bool arrives_by(const Input *input, int64_t deadline)
{
    for (const Input *lower = input->beneath; lower; lower = lower->beneath) {
        if (lower->at < lower->end)
            return true;
    }
    const int64_t patience = deadline - clock_milliseconds();
    struct pollfd pipe = {.fd = input->origin->fd, .events = POLLIN};
    return patience > 0 && poll(&pipe, 1, (int)patience) > 0;
}

static bool is_watched_pipe(const Input *input)
{
    return !input->origin->is_regular && input->origin->poll_ui;
}

bool input_is_stalled(const Input *input)
{
    return input->at == input->end && is_watched_pipe(input) &&
           !arrives_by(input, clock_milliseconds() + STALL_MILLISECONDS);
}

Text input_glance(Input *input, size_t length)
{
    if (!is_watched_pipe(input))
        return input_peek(input, length);
    input_peek(input, 1);
    const int64_t deadline = clock_milliseconds() + GLANCE_MILLISECONDS;
    while (input_window(input).length < length && arrives_by(input, deadline) && input_more(input))
        continue;
    return input_window(input);
}

Text *input_notes(Input *input)
{
    if (!input->has_notes) {
        input->own_notes.count = 0;
        input->annotate(input_window(input), &input->own_notes);
        input->notes = buffer_text(&input->own_notes);
        input->has_notes = true;
    }
    return &input->notes;
}

bool input_gather(Input *input, size_t length)
{
    while (input_window(input).length < length) {
        if (length > WHOLE_FILE_LIMIT)
            return fail_as_too_long(input, WHOLE_FILE_LIMIT);
        if (!read_more(input, WHOLE_FILE_LIMIT))
            return false;
    }
    return true;
}

Text input_take_rest(Input *input)
{
    while (read_more(input, WHOLE_FILE_LIMIT))
        continue;
    const Text rest = input_window(input);
    input->at = input->end;
    return rest;
}

bool input_line_slowly(Input *input, Text *line)
{
    size_t searched = input_window(input).length;
    while (input_more(input)) {
        const Text window = input_window(input);
        const char *newline = text_find_char(text_after(window, searched), '\n');
        if (newline) {
            *line = text_trim_end(text_between(window.at, newline));
            input->at = newline + 1;
            return true;
        }
        searched = window.length;
    }
    *line = text_trim_end(input_window(input));
    input->at = input->end;
    /* The end of a Markdown code block shows that nothing was cut. */
    input->last_line_open |= line->length && !text_is(*line, "```");
    /* Where the stream is known to be cut, a number on the last line may have lost digits. */
    return line->length && !input->origin->cut_short && !input_failed(input);
}

uint64_t input_line_number(const Input *input)
{
    const Text consumed = text_between(input->buffer, input->at);
    const bool after_newline =
        consumed.length ? input->at[-1] == '\n' : input->dropped_newline_last;
    return input->lines_dropped + text_count_char(consumed, '\n') + !after_newline;
}

static void stop(Input *input, const char *place, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

static void stop(Input *input, const char *place, const char *format, va_list arguments)
{
    char *cause = string_vformat(format, arguments);
    error_set(input->origin->error, "%s%s: %s", input->origin->name, place, cause);
    free(cause);
    input->at = input->end;
    input->ended = true;
}

bool input_fail(Input *input, const char *format, ...)
{
    if (input_failed(input)) {
        input->at = input->end;
        return false;
    }
    const uint64_t offset = input->bytes_dropped + (uint64_t)(input->at - input->buffer);
    char *place = input->has_no_places ? string_copy("")
                  : input->is_binary   ? string_format(": byte %" PRIu64, offset)
                                       : string_format(":%" PRIu64, input_line_number(input));
    va_list arguments;
    va_start(arguments, format);
    stop(input, place, format, arguments);
    va_end(arguments);
    free(place);
    return false;
}

bool input_refuse(Input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(input, "", format, arguments);
    va_end(arguments);
    return false;
}
