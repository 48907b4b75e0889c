#include "tui/save.h"

#include "base/cancel.h"
#include "report/output.h"
#include "report/report.h"
#include "tui/print.h"

void expand_home(Buffer *path)
{
    const char *typed = buffer_string(path);
    const char *home = getenv("HOME");
    if (!home || typed[0] != '~' || (typed[1] && typed[1] != '/'))
        return;
    char *expanded = string_format("%s%s", home, typed + 1);
    buffer_set(path, text_of(expanded));
    free(expanded);
}

/* Writers stop at the first error of their stream, so cancelling needs only to cause one. */
static ssize_t write_unless_cancelled(void *file, const char *bytes, size_t length)
{
    return cancel_requested() ? 0 : (ssize_t)fwrite(bytes, 1, length, file);
}

bool save_view(Session *session, void *state, int width, const char *path, Error *error)
{
    const Exporter *exporter = exporter_for_path(path);
    FILE *file = exporter || check_text_path(path, error) ? output_open(path, error) : NULL;
    if (!file)
        return false;
    FILE *out = memory_checked(
        fopencookie(file, "w", (cookie_io_functions_t){.write = write_unless_cancelled}));
    if (exporter)
        exporter->write(out, &(Report){.tree = session->tree, .metric = session->metric});
    else
        print_view(session, state, (PrintSize){session->print.limit, MAX(width, 1)}, out, error);
    fclose(out);
    if (exporter)
        mark_as_export(file, session->profile);
    if (cancel_requested())
        error_set(error, "Cancelled; nothing was written.");
    return output_close(file, error);
}
