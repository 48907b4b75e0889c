/* The document of a Firefox profile, as it is written. Versions differ in whether tables belong to
 * a thread or are shared, so every level is read alike, and inherits what it lacks from the one
 * around it. */
#ifndef PARSERS_FORMATS_JAVASCRIPT_GECKO_SCOPE_H
#define PARSERS_FORMATS_JAVASCRIPT_GECKO_SCOPE_H

#include "parsers/formats/javascript/gecko_table.h"
#include "parsers/shapes/links.h"

typedef enum {
    GECKO_SAMPLES,
    GECKO_STACKS,
    GECKO_FRAMES,
    GECKO_FUNCTIONS,
    GECKO_RESOURCES,
    GECKO_SOURCES,
    GECKO_TABLES,
} GeckoTableId;

/* The whole profile, a process or a thread. */
typedef struct GeckoScope GeckoScope;
struct GeckoScope {
    GeckoScope *outer;
    GeckoTable tables[GECKO_TABLES];
    /* Most strings belong to markers, or are addresses, so they stay out of the profile. */
    Buffer strings;
    ARRAY(size_t) string_ends;
    uint32_t name, process, pid, tid; /* In the document's `names`. */
    double interval, start;           /* Milliseconds; 0 when inherited. */

    /* What gecko_link_stacks() makes of the stack table. */
    Links links;
    ARRAY(bool) is_idle; /* By row of `links`; those past its end are not idle. */
};

/* Starts zeroed. */
typedef struct {
    ARRAY(GeckoScope *) scopes; /* The outermost is first. */
    Dict names;
    uint32_t idle_category; /* NONE if there is none. */
    json_t *libraries;      /* NULL if the profile lists none. */
    bool is_vernier, is_from_perf;
} GeckoDocument;

void gecko_document_read(Import *import, GeckoDocument *document);
void gecko_document_free(GeckoDocument *document);

/* The nearest scope that has the table, or else the outermost. */
GeckoScope *gecko_owner(GeckoScope *scope, GeckoTableId table);
/* An empty table if no scope has it. */
const GeckoTable *gecko_table(GeckoScope *scope, GeckoTableId table);
/* Its `at` is NULL when there is no such string. */
Text gecko_string(const GeckoScope *scope, double index);

#endif
