#include "tui/save.h"

#include "report/output.h"
#include "report/report.h"
#include "tui/print.h"

static const Exporter *exporter_for(const char *path)
{
    for (const Exporter *exporter = exporters; exporter->id; exporter++) {
        if (text_ends(text_of(path), exporter->extension))
            return exporter;
    }
    return NULL;
}

bool save_view(Session *session, void *state, int width, const char *path, Error *error)
{
    FILE *out = output_open(path, error);
    if (!out)
        return false;
    const Exporter *exporter = exporter_for(path);
    session->settings->width = MAX(width, 1);
    if (exporter)
        exporter->write(out, session->tree, session->metric);
    else
        print_view(session, state, out, error);
    return output_close(out, error);
}
