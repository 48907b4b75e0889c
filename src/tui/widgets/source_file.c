#include "tui/widgets/source_file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 32 << 20 };

/* Files of /proc are regular but can block; they give their size as 0. */
static bool is_source(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > 0 && status->st_size <= LARGEST_SOURCE;
}

static char *try_path(const char *directory, Text name)
{
    char *path = string_format("%s/%.*s", directory, TEXT_ARGS(name));
    struct stat status;
    char *found = stat(path, &status) == 0 && is_source(&status) ? realpath(path, NULL) : NULL;
    free(path);
    return found;
}

char *source_find(Text name, const Directories *directories)
{
    if (name.length >= PATH_MAX)
        return NULL;
    char *found = NULL;
    for (Text rest = name; rest.length && !found; text_take_until(&rest, '/')) {
        for (size_t i = 0; i < directories->count && !found; i++)
            found = try_path(directories->at[i], rest);
        if (!found && rest.at[0] == '/')
            found = try_path("", rest);
    }
    return found;
}

bool source_read(const char *path, Buffer *into)
{
    into->count = 0;
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (fstat(fd, &status) == 0 && is_source(&status)) {
        ARRAY_RESERVE(into, (size_t)status.st_size);
        const ssize_t length = read(fd, into->at, (size_t)status.st_size);
        into->count = (size_t)MAX(length, 0);
    }
    close(fd);
    return into->count > 0;
}
