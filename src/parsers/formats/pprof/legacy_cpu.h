/* gperftools' CPU profile: machine words in the profiled program's size and byte order. After the
 * header, each record is a count, a depth and the addresses. Then the mappings follow as text. */
#ifndef PARSERS_FORMATS_PPROF_LEGACY_CPU_H
#define PARSERS_FORMATS_PPROF_LEGACY_CPU_H

#include "parsers/core/format.h"

bool legacy_cpu_probe(const Head *head);
/* False, with nothing consumed, for an input of another kind. */
bool legacy_cpu_read(Import *import);

#endif
