/* Writes a call tree for other programs. Write errors stay in the stream, for whoever closes it. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/tree/verdict.h"

#include <stdio.h>

/* What is to be written. */
typedef struct {
    const CallTree *tree;
    MetricId metric;        /* It sets the order, or the weights where a format has only one. */
    const Verdict *verdict; /* Of --fail-above, or NULL. */
    size_t limit;           /* Of a table's rows; 0 for the writer's own default. */
} Report;

typedef void Writer(FILE *out, const Report *report);

/* The function table, as --json. */
Writer write_json;
/* A comparison's totals and causes, or the summary of one profile. */
Writer write_markdown;
Writer write_folded;
/* These two hold every metric and thread, and open on the report's. */
Writer write_speedscope;
Writer write_pprof;
Writer write_svg;

typedef struct {
    const char *id;
    const char *extension;
    Writer *write;
    bool is_binary;
} Exporter;

/* Ends in a row without an ID. */
extern const Exporter exporters[];

/* By the path's extension; NULL for any other. */
const Exporter *exporter_for_path(const char *path);
/* False for a name whose extension promises something other than plain text. */
bool check_text_path(const char *path, Error *error);
/* Notes on a finished export which profile it was made from (base/source_mark.h). */
void mark_as_export(FILE *out, const Profile *profile);

#endif
