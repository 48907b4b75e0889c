/* A speedscope file as it is written: shared frames, and profiles that are sampled or evented. The
 * frames and a profile's unit may come last, so stacks are gathered over the numbers of frames. */
#ifndef PARSERS_FORMATS_SPEEDSCOPE_SPEEDSCOPE_DOCUMENT_H
#define PARSERS_FORMATS_SPEEDSCOPE_SPEEDSCOPE_DOCUMENT_H

#include "parsers/core/import.h"

typedef struct {
    const char *name, *metric;
    Unit unit;
    double scale;
} FileUnit;

/* One of the file's profiles. Stack i has weight i. */
typedef struct {
    StringId name, thread, metric, metric_unit;
    const FileUnit *unit;
    double start, end;
    IdArray stacks;
    Numbers weights;
    Numbers starts; /* Only for an evented profile. */
    StackId open;   /* Its stack since the latest event, which was at `now`. */
    double now;
} Track;

/* The format does not say what a frame's line is, so that depends on who wrote the file. */
typedef enum {
    LINES_UNKNOWN, /* Where the function is defined, if there is a column too. */
    LINES_DEFINING,
    LINES_EXECUTING,
    LINES_MARKED, /* flametop marks each function that is placed. */
} LineMeaning;

typedef struct {
    Import *import;
    ARRAY(Function) frames;
    LineMeaning lines;
    Stacks stacks;    /* Over frame numbers. */
    IdArray previous; /* The stack at each depth of the previous sample. */
    ARRAY(Track) tracks;
    uint32_t active; /* The track to open on, or NONE. */
} SpeedscopeDocument;

void speedscope_document_read(SpeedscopeDocument *document, Import *import);
void speedscope_document_free(SpeedscopeDocument *document);

#endif
