/* What perf calls an event. */
#ifndef PARSERS_FORMATS_PERF_DATA_EVENT_NAME_H
#define PARSERS_FORMATS_PERF_DATA_EVENT_NAME_H

#include "parsers/formats/perf/data/metadata.h"

/* Replaces `into` with the name. A file that was cut short has lost the names, and an old one never
 * had them; then it is made up from the event's attributes. */
Text event_name(Buffer *into, const DataEvent *event);

#endif
