/* The garbage collections of an eventlog. Each capability logs its own part in one, in blocks that
 * come in no order of time, so they are gathered first. A pause of the program then counts once. */
#ifndef PARSERS_FORMATS_GHC_GC_PAUSES_H
#define PARSERS_FORMATS_GHC_GC_PAUSES_H

#include "parsers/core/import.h"

typedef struct {
    double start, end;   /* The end is 0 while it lasts. */
    uint32_t generation; /* NONE but on the capability that led the collection. */
} GcPause;

/* Starts zeroed. */
typedef struct {
    uint16_t capability; /* Whose events are being read. */
    ARRAY(GcPause) all;
    IdArray latest; /* By capability. */
} GcPauses;

void gc_pauses_start(GcPauses *pauses, double time);
void gc_pauses_set_generation(GcPauses *pauses, uint32_t generation);
void gc_pauses_end(GcPauses *pauses, double time);
/* Adds them as samples of the metric `wait`. */
void gc_pauses_import(GcPauses *pauses, Import *import);
void gc_pauses_free(GcPauses *pauses);

#endif
