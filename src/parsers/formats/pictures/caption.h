/* What a flame graph says in words: its heading, its unit, and the tooltip of each box. */
#ifndef PARSERS_FORMATS_PICTURES_CAPTION_H
#define PARSERS_FORMATS_PICTURES_CAPTION_H

#include "parsers/core/import.h"
#include "parsers/input/amount.h"

#define CAPTION_ONLY_WIDTHS                                               \
    "this picture is coloured by change, but only its widths were read; " \
    "to compare two profiles, use --base"

typedef struct {
    Text name, unit;
    double value;
    bool is_differential;
} Caption;

/* Takes apart flamegraph.pl's `parse (1,204 samples, 9.31%)`, which most tools imitate. False for
 * another text, which is then all name. */
bool caption_parse(Text text, Caption *caption);

/* A tooltip of flametop's own has lines: the name, perhaps a place, and then one for each metric,
 * such as `time 1.20 s (9.3%), self 0`. These take apart the first of those. */
Text caption_own_metric(Text line);
Amount caption_own_amount(Text figures);

/* The metric for a unit such as `samples` or `us`, and how much of it one of that unit is. */
MetricId caption_metric(Import *import, Text unit, double *scale);
/* Makes a heading the title, unless it is one that every picture has. */
void caption_heading(Import *import, Text heading);

#endif
