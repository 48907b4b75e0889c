#include "parsers/input/input.h"

#include "base/clock.h"
#include "parsers/input/bounds.h"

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
    memset(start + length, 0, INPUT_PADDING);
}

static Input *new_input(Origin *origin, const InputSource *source, size_t capacity)
{
    Input *input = NEW(Input, 1);
    input->origin = origin;
    input->source = source;
    input->storage = storage_new(capacity);
    set_window(input, input->storage.bytes, 0);
    return input;
}

static bool end_stream(Input *input)
{
    input->at = input->end;
    input->ended = true;
    return false;
}

bool input_poll(Input *input)
{
    return origin_poll(input->origin, false) || end_stream(input);
}

static size_t read_fd(Input *input, char *into, size_t room)
{
    return origin_read(input->origin, into, room);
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
        memcpy(input->storage.bytes, text.at, text.length);
    set_window(input, input->storage.bytes, text.length);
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

/* What lies beneath an input that is itself read ahead belongs to that one's thread. */
static void point_at(Input *input, Origin *origin)
{
    for (; input; input = input->ahead ? NULL : input->beneath)
        input->origin = origin;
}

static void stop_ahead(Input *input)
{
    ahead_free(input->ahead);
    free(input->stand_in);
    input->ahead = NULL;
    input->stand_in = NULL;
    point_at(input->beneath, input->origin);
}

void input_start_ahead(Input *input, FillBatch *fill)
{
    if (!input->may_read_ahead || !ahead_has_core())
        return;
    input->may_read_ahead = false;
    input->ahead = ahead_new(input->origin);
    input->stand_in = NEW(Input, 1);
    *input->stand_in = (Input){.source = input->source,
                               .state = input->state,
                               .beneath = input->beneath,
                               .position.kind = input->position.kind};
    point_at(input->stand_in, ahead_origin(input->ahead));
    if (!ahead_start(input->ahead, fill, input->stand_in))
        stop_ahead(input);
}

Input *input_unstack(Input *input)
{
    Input *beneath = input->beneath;
    if (input->ahead)
        stop_ahead(input);
    if (input->source && input->source->release)
        input->source->release(input->state);
    if (beneath && input_failed(input))
        beneath->at = beneath->end;
    free(input->storage.bytes);
    free(input);
    return beneath;
}

void input_free(Input *input)
{
    while (input)
        input = input_unstack(input);
}

/* Reads again what was passed without counting. */
static void count_passed_lines(Input *input)
{
    char *block = NEW_UNSET(char, WINDOW_SIZE);
    while (input->uncounted) {
        const ssize_t length = pread(input->origin->fd, block, MIN(input->uncounted, WINDOW_SIZE),
                                     (off_t)input->position.bytes);
        if (length <= 0)
            break;
        input->position = position_after(input->position, (Text){block, (size_t)length});
        input->uncounted -= (size_t)length;
    }
    free(block);
}

static InputPosition current_position(Input *input)
{
    if (input->uncounted)
        count_passed_lines(input);
    return position_after(input->position, text_between(input->buffer, input->at));
}

/* Moves the unread bytes to the start of the storage, and returns the `room` or more after them. */
static char *make_room(Input *input, size_t room)
{
    const Text unread = input_window(input);
    storage_keep(&input->storage, unread, room);
    set_window(input, input->storage.bytes, unread.length);
    return input->storage.bytes + unread.length;
}

static size_t fill_directly(Input *input)
{
    const size_t kept = input_window(input).length;
    char *room = make_room(input, input->storage.capacity / 4);
    const size_t added = input->source->fill(input, room, input->storage.capacity - kept);
    set_window(input, input->storage.bytes, kept + added);
    return added;
}

static void read_block(void *stand_in, Buffer *batch)
{
    Input *input = stand_in;
    ARRAY_RESERVE(batch, HEADROOM + BLOCK_SIZE + INPUT_PADDING);
    const size_t length = input->source->fill(input, batch->at + HEADROOM, BLOCK_SIZE);
    batch->count = length ? HEADROOM + length : 0;
}

/* What is unread is usually the start of one line, which goes in front of the block. */
static size_t fill_from_ahead(Input *input)
{
    const Text unread = input_window(input);
    const Buffer *batch = ahead_next(input->ahead, input->origin);
    char *block = batch->at + HEADROOM;
    const size_t length = batch->count ? batch->count - HEADROOM : 0;
    if (unread.length <= HEADROOM) {
        set_window(input, memcpy(block - unread.length, unread.at, unread.length),
                   unread.length + length);
    } else {
        memcpy(make_room(input, length), block, length);
        set_window(input, input->storage.bytes, unread.length + length);
    }
    input_poll(input);
    return length;
}

static bool fail_as_too_long(Input *input, size_t limit)
{
    return input_fail(input, "a %s is longer than the limit of %zu MiB",
                      input->position.kind == POSITION_IN_BYTES ? "block of data" : "line or value",
                      limit / MEBIBYTES(1));
}

static bool read_more(Input *input, size_t limit)
{
    if (input->ended || input_failed(input))
        return false;
    if (input_window(input).length > limit)
        return fail_as_too_long(input, limit);
    if (input->origin->is_regular && !input->beneath && input->position.kind == POSITION_IN_LINES)
        input->uncounted += (size_t)(input->at - input->buffer);
    else
        input->position = current_position(input);
    const uint64_t delivered =
        input->position.bytes + input->uncounted + input_window(input).length;
    if (delivered >= READ_AHEAD_AFTER)
        input_start_ahead(input, read_block);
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
    return origin_has_more_by(input->origin, deadline);
}

bool input_is_stalled(const Input *input)
{
    return input->at == input->end && origin_is_watched_pipe(input->origin) &&
           !arrives_by(input, clock_milliseconds() + STALL_MILLISECONDS);
}

Text input_glance(Input *input, size_t length)
{
    if (!origin_is_watched_pipe(input->origin))
        return input_peek(input, length);
    input_peek(input, 1);
    const int64_t deadline = clock_milliseconds() + GLANCE_MILLISECONDS;
    while (input_window(input).length < length && arrives_by(input, deadline) && input_more(input))
        continue;
    return input_window(input);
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

uint64_t input_line_number(Input *input)
{
    return position_line(current_position(input));
}

static void stop(Input *input, const char *place, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

static void stop(Input *input, const char *place, const char *format, va_list arguments)
{
    char *cause = string_vformat(format, arguments);
    error_set(input->origin->error, "%s%s: %s", input->origin->name, place, cause);
    free(cause);
    end_stream(input);
}

bool input_fail(Input *input, const char *format, ...)
{
    if (input_failed(input))
        return end_stream(input);
    char *place = position_describe(current_position(input));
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
