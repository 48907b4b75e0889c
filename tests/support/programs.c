#include "support/programs.h"

#include <poll.h>
#include <sys/stat.h>

enum { CHECK_MILLISECONDS = 5 };

void fake_perf(const char *commands)
{
    mkdir(scratch_file("bin", NULL), S_IRWXU);
    const char *script = keep_string(string_format(
        "#!/bin/sh\n[ \"$1\" = record ] || exit 0\necho \"$@\" >\"$T/options\"\n"
        "while [ $# -gt 0 ] && [ \"$1\" != -- ]; do shift; done\n[ $# = 0 ] || shift\n%s\n",
        commands));
    chmod(scratch_file("bin/perf", script), S_IRWXU);
}

static bool read_line(const char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    const bool has_line = file && fgets(line, size, file) && strchr(line, '\n');
    if (file)
        fclose(file);
    return has_line;
}

pid_t await_pid(const char *name)
{
    char line[32];
    for (const char *path = scratch_file(name, NULL); !read_line(path, line, sizeof line);)
        poll(NULL, 0, CHECK_MILLISECONDS);
    return (pid_t)strtol(line, NULL, 10);
}

bool is_alive(pid_t pid)
{
    char line[1024];
    return read_line(keep_string(string_format("/proc/%d/stat", pid)), line, sizeof line) &&
           !strstr(line, ") Z ");
}

void await_death(pid_t pid)
{
    while (is_alive(pid))
        poll(NULL, 0, CHECK_MILLISECONDS);
}
