/* A heap over time, for an importer. It yields the profile's Series, and from that the metrics
 * `peak` and `live`. */
#ifndef PARSERS_SHAPES_SNAPSHOTS_H
#define PARSERS_SHAPES_SNAPSHOTS_H

#include "parsers/core/import.h"

/* Adds the two metrics, and the file's one series. That stays valid until the import ends. */
Series *snapshots_start(Import *import);
/* The record of a stack, or of a trace, under the import's labels. */
RecordId snapshots_record(Import *import, StackId stack);
RecordId snapshots_traced_record(Import *import, TraceId trace);
/* Gives the two metrics their values. The last level holds until `end`, if that is later. */
void snapshots_finish(Import *import, Series *series, double end);

#endif
