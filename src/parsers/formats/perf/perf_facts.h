/* What `perf script` says of the recording: the comments of --header, and the records of
 * --show-lost-events. */
#ifndef PARSERS_FORMATS_PERF_PERF_FACTS_H
#define PARSERS_FORMATS_PERF_PERF_FACTS_H

#include "parsers/core/import.h"

/* Adds to import->recording, unless the line is neither. */
void perf_read_facts(Import *import, Text line);

#endif
