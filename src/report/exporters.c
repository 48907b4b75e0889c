#include "report/report.h"

const Exporter exporters[] = {
    {"folded", ".folded", write_folded, false},
    {"speedscope", ".json", write_speedscope, false},
    {"pprof", ".pb.gz", write_pprof, true},
    {"svg", ".svg", write_svg, false},
    {0},
};

const Exporter *exporter_find(const char *id)
{
    for (const Exporter *exporter = exporters; exporter->id; exporter++) {
        if (strcmp(exporter->id, id) == 0)
            return exporter;
    }
    return NULL;
}

const Exporter *exporter_for_path(const char *path)
{
    for (const Exporter *exporter = exporters; exporter->id; exporter++) {
        if (text_ends(text_of(path), exporter->extension))
            return exporter;
    }
    return NULL;
}
