#include "tui/save.h"

#include "report/output.h"
#include "report/report.h"
#include "tui/print.h"

bool save_view(Session *session, void *state, int width, const char *path, Error *error)
{
    FILE *out = output_open(path, error);
    if (!out)
        return false;
    const Exporter *exporter = exporter_for_path(path);
    if (exporter)
        exporter->write(out, session->tree, session->metric);
    else
        print_view(session, state, (PrintSize){session->print.limit, MAX(width, 1)}, out, error);
    return output_close(out, error);
}
