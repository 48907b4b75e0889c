#include "parsers/input/origin.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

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

bool origin_poll(const Origin *origin, bool wait)
{
    if (origin->poll_ui && !origin_failed(origin) && !origin->poll_ui(origin, wait))
        error_set(origin->error, "%s: cancelled", origin->name);
    return !origin_failed(origin);
}

static bool is_readable_within(const Origin *origin, int milliseconds)
{
    return poll(&(struct pollfd){.fd = origin->fd, .events = POLLIN}, 1, milliseconds) > 0;
}

size_t origin_read(Origin *origin, char *into, size_t room)
{
    enum { FOREVER = -1 };
    while (origin_poll(origin, !origin->is_regular)) {
        const ssize_t length = read(origin->fd, into, room);
        if (length >= 0) {
            origin->bytes_read += (size_t)length;
            return (size_t)length;
        }
        if (errno == EAGAIN)
            is_readable_within(origin, FOREVER);
        else if (errno != EINTR)
            error_set(origin->error, "%s: %s", origin->name, strerror(errno));
    }
    return 0;
}

bool origin_has_more_by(const Origin *origin, int64_t deadline)
{
    const int64_t patience = deadline - clock_milliseconds();
    return patience > 0 && is_readable_within(origin, (int)patience);
}
