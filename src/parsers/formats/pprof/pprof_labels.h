/* pprof's units, and the labels of its samples. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_LABELS_H
#define PARSERS_FORMATS_PPROF_PPROF_LABELS_H

#include "parsers/core/import.h"

/* A label has a text, or else a number. */
typedef struct {
    Text key, text, unit;
    int64_t number;
} PprofLabel;

/* The unit that a name stands for, and how many of that unit it is. */
Unit pprof_unit(Text name, double *scale);

/* Adds a sample's labels to import->labels, and returns that. */
LabelSetId pprof_import_labels(Import *import, const PprofLabel *labels, size_t count);

#endif
