/* What makes a format: one file in src/parsers that defines a Format, and its row in formats.c. */
#ifndef PARSERS_CORE_FORMAT_H
#define PARSERS_CORE_FORMAT_H

#include "parsers/core/import.h"

/* The start of an input, after decoding. It grows until some format claims it. */
typedef struct {
    Text text;      /* Whole lines only, unless it is binary. */
    bool is_whole;  /* There is nothing more. */
    bool is_binary; /* It has control bytes that no text has. */
} Head;

enum { MOST_JSON_MARKS = 6 };

/* A format has at least one of the three ways to be recognised. They must be sure: whatever goes
 * wrong afterwards is reported as a fault in a file of this format. */
typedef struct {
    const char *id, *description;

    /* Tried first, on any input. Its reader gets the bytes from the start, as binary. */
    bool (*probe_binary)(const Head *head);
    /* Then JSON, which may have text before it. Each mark is a path of up to four keys, such as
     * "nodes.callFrame", in which arrays do not count. Any one mark is enough; one that lists
     * several paths, between blanks, needs them all. */
    const char *json_marks[MOST_JSON_MARKS];
    /* Last, text. The profile may start on any line; its reader passes over what comes before. */
    bool (*probe_text)(const Head *head);
    /* Its lines start with names, and it has no header: all kinds of text can pass for it. */
    bool is_free_text;
    /* It is drawn from a profile, so in a directory any real profile comes before it. */
    bool is_picture;

    void (*read)(Import *import);      /* For binary or text. */
    void (*read_json)(Import *import); /* Consumes one value from import->json. */
} Format;

/* In order of precedence, ending in NULL. */
extern const Format *const formats[];

/* NULL for an unknown ID. */
const Format *format_find(const char *id);

#endif
