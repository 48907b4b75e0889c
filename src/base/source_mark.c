#include "base/source_mark.h"

#include "base/text.h"

#include <limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#define ATTRIBUTE "user.flametop.source"

/* A mark is the file's time of last change, and then the path. */
static char *format_mark(const struct stat *status, const char *source)
{
    return string_format("%jd.%09ld %s", (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                         source);
}

void source_mark_set(int fd, const char *source)
{
    struct stat status;
    char *whole_path = realpath(source, NULL);
    if (whole_path && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        char *mark = format_mark(&status, whole_path);
        fsetxattr(fd, ATTRIBUTE, mark, strlen(mark), 0);
        free(mark);
    }
    free(whole_path);
}

char *source_mark_get(const char *path)
{
    char bytes[2 * PATH_MAX];
    struct stat status;
    const ssize_t length = getxattr(path, ATTRIBUTE, bytes, sizeof bytes);
    if (length <= 0 || stat(path, &status) != 0)
        return NULL;
    Text mark = {bytes, (size_t)length};
    char *time = format_mark(&status, "");
    char *source = text_skip(&mark, time) ? text_copy(mark) : NULL;
    free(time);
    return source;
}
