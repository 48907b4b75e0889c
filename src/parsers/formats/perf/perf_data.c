/* perf.data holds addresses, which only the installed perf can turn into names. So this runs
 * `perf script` on the file and reads what it prints. */
#include "parsers/core/format.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The start of the file. In the kind that perf writes to a pipe, it ends after `size`. */
typedef struct {
    char magic[8];
    uint64_t size, attribute_size;
    uint64_t attributes_offset, attributes_size;
    uint64_t data_offset, data_size;
} FileHeader;

typedef struct {
    pid_t pid;
    int output;   /* A pipe. */
    int messages; /* A file in memory, which unlike a pipe never fills up and stalls perf. */
} Child;

static bool probe(const Head *head)
{
    return text_starts(head->text, "PERFILE2") || text_starts(head->text, "2ELIFREP");
}

/* `perf record` fills in the size of the data last. */
static bool is_unfinished(Input *input)
{
    FileHeader header;
    if (input_peek(input, sizeof header).length < sizeof header)
        return true;
    memcpy(&header, input->at, sizeof header);
    const bool is_readable = header.magic[0] == 'P' && header.size >= sizeof header;
    return is_readable &&
           (!header.data_size || header.data_offset + header.data_size > input->origin->size);
}

/* Returns 0 or an error number. */
static int spawn_perf(Child *child, const char *path, int output)
{
    /* Joined to its option, no path can be taken for another. */
    char *input_option = string_format("--input=%s", path);
    char *const arguments[] = {(char[]){"perf"}, (char[]){"--no-pager"}, (char[]){"script"},
                               input_option, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child->messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const int fault = posix_spawnp(&child->pid, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(input_option);
    return fault;
}

static int start_child(Child *child, const char *path)
{
    int ends[2];
    *child = (Child){.output = -1, .messages = memfd_create("perf messages", MFD_CLOEXEC)};
    if (child->messages < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    child->output = ends[0];
    const int fault = spawn_perf(child, path, ends[1]);
    close(ends[1]);
    return fault;
}

static void read_output(Import *import, const Child *child)
{
    Input *file = import->input;
    Origin origin = *file->origin;
    origin.fd = child->output;
    origin.is_regular = false;
    origin.size = origin.bytes_read = 0;
    import->input = input_from_fd(&origin);
    format_find("perf-script")->read(import);
    input_free(import->input);
    import->input = file;
}

/* The last line that perf wrote to standard error and that holds `part`; empty if none does. */
static Text last_message(const Child *child, const char *part, char *buffer, size_t size)
{
    const off_t start = lseek(child->messages, 0, SEEK_END) - (off_t)size;
    const ssize_t length = pread(child->messages, buffer, size, MAX(start, 0));
    Text rest = {buffer, (size_t)MAX(length, 0)};
    Text last = {0};
    for (Text line; text_take_line(&rest, &line);) {
        if (text_find(line, part))
            last = text_trim(line);
    }
    return last;
}

static void reap(Import *import, const Child *child)
{
    if (input_failed(import->input))
        kill(child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;

    char buffer[4096];
    const Text message = last_message(child, status ? "" : " lost ", buffer, sizeof buffer);
    const char *remark = import_is_incomplete(import) ? " on this incomplete file" : "";
    if (WIFSIGNALED(status))
        input_refuse(import->input, "perf script failed%s: %s", remark,
                     strsignal(WTERMSIG(status)));
    else if (status)
        input_refuse(import->input, "perf script failed%s with status %d%s%.*s", remark,
                     WEXITSTATUS(status), message.length ? ": " : "", TEXT_ARGS(message));
    else if (message.length)
        import_warn(import, "perf says: %.*s", TEXT_ARGS(message));
}

static void read_perf_data(Import *import)
{
    Input *input = import->input;
    if (input->beneath) {
        input_refuse(input, "perf cannot read a perf.data that was compressed afterwards; "
                            "unpack it to a file and open that");
        return;
    }
    if (!input->origin->is_regular) {
        input_refuse(input, "perf.data cannot be read from a pipe; give the file's name, "
                            "or run: perf script -i FILE | flametop");
        return;
    }
    if (is_unfinished(input))
        import_incomplete(import, "perf record did not finish it, or it was cut short");

    Child child;
    const int fault = start_child(&child, input->origin->name);
    if (fault == ENOENT) {
        input_refuse(input, "reading perf.data needs perf, which is not installed; install it, or "
                            "run where it was recorded: perf script > perf.txt");
    } else if (fault) {
        input_refuse(input, "cannot run perf: %s", strerror(fault));
    } else {
        read_output(import, &child);
        reap(import, &child);
    }
    if (child.output >= 0)
        close(child.output);
    if (child.messages >= 0)
        close(child.messages);
}

const Format perf_data_format = {
    .id = "perf-data",
    .description = "Linux perf.data, through the installed perf",
    .probe_binary = probe,
    .read = read_perf_data,
};
