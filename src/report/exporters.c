#include "report/report.h"

#include "base/source_mark.h"

const Exporter exporters[] = {
    {"folded", ".folded", write_folded, false}, {"speedscope", ".json", write_speedscope, false},
    {"pprof", ".pb.gz", write_pprof, true},     {"svg", ".svg", write_svg, false},
    {"markdown", ".md", write_markdown, false}, {0},
};

static bool has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    return length >= strlen(extension) &&
           strcasecmp(path + length - strlen(extension), extension) == 0;
}

const Exporter *exporter_for_path(const char *path)
{
    for (const Exporter *exporter = exporters; exporter->id; exporter++) {
        if (has_extension(path, exporter->extension))
            return exporter;
    }
    return NULL;
}

bool check_text_path(const char *path, Error *error)
{
    static const char *const others[] = {
        ".html",      ".htm",  ".xml", ".csv", ".tsv", ".pdf",   ".png",
        ".jpg",       ".jpeg", ".gif", ".dot", ".pb",  ".pprof", ".speedscope",
        ".collapsed", ".svgz", ".gz",  ".zst", ".xz",  ".bz2",   ".zip"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (!has_extension(path, others[i]))
            continue;
        Buffer known = {0};
        for (const Exporter *exporter = exporters; exporter->id; exporter++)
            buffer_format(&known, "%s, ", exporter->extension);
        error_set(error, "%s: flametop writes no %s files; end the name in %sor .txt", path,
                  others[i], buffer_string(&known));
        ARRAY_FREE(&known);
        return false;
    }
    return true;
}

void mark_as_export(FILE *out, const Profile *profile)
{
    if (fflush(out) == 0 && profile->recordings.count)
        source_mark_set(fileno(out), profile_text(profile, profile->recordings.at[0].file).at);
}
