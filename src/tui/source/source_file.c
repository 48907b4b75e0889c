#include "tui/source/source_file.h"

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

static void find(SourceFile *file, Text name, const Directories *directories)
{
    for (Text rest = name; rest.length && !file->path; text_take_until(&rest, '/')) {
        for (size_t i = 0; i < directories->count && !file->path; i++)
            file->path = try_path(directories->at[i], rest);
        if (!file->path && rest.at[0] == '/')
            file->path = try_path("", rest);
        file->is_guess = file->path && rest.length < name.length && !text_find_char(rest, '/');
    }
}

static void read_whole(const char *path, Buffer *into)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct stat status;
    if (fstat(fd, &status) == 0 && is_source(&status)) {
        ARRAY_RESERVE(into, (size_t)status.st_size);
        const ssize_t length = read(fd, into->at, (size_t)status.st_size);
        into->count = (size_t)MAX(length, 0);
    }
    close(fd);
}

const SourceFile *source_files_open(SourceFiles *files, Text name, const Directories *directories)
{
    ARRAY_EACH (known, files) {
        if (text_is(name, (*known)->name))
            return *known;
    }
    SourceFile *file = NEW(SourceFile, 1);
    ARRAY_PUSH(files, file);
    file->name = text_copy(name);
    while (text_skip(&name, "./"))
        continue;
    if (name.length < PATH_MAX)
        find(file, name, directories);
    if (file->path)
        read_whole(file->path, &file->text);
    for (Text rest = buffer_text(&file->text), line; text_take_line(&rest, &line);)
        ARRAY_PUSH(&file->lines, line);
    return file;
}

void source_files_trim(SourceFiles *files)
{
    enum { MOST_FILES = 256 };
    size_t bytes = 0;
    ARRAY_EACH (file, files)
        bytes += (*file)->text.count;
    if (bytes > LARGEST_SOURCE || files->count > MOST_FILES)
        source_files_free(files);
}

void source_files_free(SourceFiles *files)
{
    ARRAY_EACH (file, files) {
        free((*file)->name);
        free((*file)->path);
        ARRAY_FREE(&(*file)->text);
        ARRAY_FREE(&(*file)->lines);
        free(*file);
    }
    ARRAY_FREE(files);
}
