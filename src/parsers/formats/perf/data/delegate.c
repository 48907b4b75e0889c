#include "parsers/formats/perf/data/delegate.h"

#include "base/child.h"
#include "parsers/core/format.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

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

/* The user cannot pass on the options that perf suggests, as in "(use -f to override)". */
static Text without_advice(Text line)
{
    const char *remark = text_find_last_char(line, '(');
    if (remark && text_find(text_between(remark, text_end(line)), " -"))
        line = text_trim(text_between(line.at, remark));
    return line;
}

static void reap(Import *import, const Child *child)
{
    if (input_failed(import->input))
        kill(child->pid, SIGKILL);
    const int status = child_wait(child);
    Buffer storage = {0};
    const Text message =
        without_advice(child_last_message(child, status ? "" : " lost ", &storage));
    const char *remark = import_is_incomplete(import) ? " on this incomplete file" : "";
    if (WIFSIGNALED(status))
        input_refuse(import->input, "perf script failed%s: %s", remark,
                     strsignal(WTERMSIG(status)));
    else if (status)
        input_refuse(import->input, "perf script failed%s with status %d%s%.*s", remark,
                     WEXITSTATUS(status), message.length ? ": " : "", TEXT_ARGS(message));
    else if (message.length)
        import_warn(import, "perf says: %.*s", TEXT_ARGS(message));
    ARRAY_FREE(&storage);
}

bool delegate_to_perf(Import *import, const char *path, const char *what)
{
    Child child;
    /* Joined to its option, no path can be taken for another. */
    char *input_option = string_format("--input=%s", path);
    const int fault =
        child_start(&child, (const char *[]){"perf", "--no-pager", "script", input_option, NULL});
    free(input_option);
    if (!fault) {
        import_warn(import, "read through perf script, since flametop does not decode %s", what);
        read_output(import, &child);
        reap(import, &child);
    } else if (fault != ENOENT) {
        input_refuse(import->input, "cannot run perf to decode %s: %s", what, strerror(fault));
    }
    child_close(&child);
    return fault != ENOENT;
}
