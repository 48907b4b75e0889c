/* Hands a recording that flametop cannot decode to the installed `perf script`. */
#ifndef PARSERS_FORMATS_PERF_DATA_DELEGATE_H
#define PARSERS_FORMATS_PERF_DATA_DELEGATE_H

#include "parsers/core/import.h"

/* `what` names the part that needs perf. False, with nothing done, when perf is not installed. */
bool delegate_to_perf(Import *import, const char *path, const char *what);

#endif
