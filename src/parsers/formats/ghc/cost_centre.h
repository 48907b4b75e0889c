/* GHC's cost centres, named alike in each of its formats so that their profiles compare. */
#ifndef PARSERS_FORMATS_GHC_COST_CENTRE_H
#define PARSERS_FORMATS_GHC_COST_CENTRE_H

#include "parsers/core/import.h"

/* How GHC's reports print the time at which the run ended, for strptime(). */
#define GHC_DATE_FORMAT "%a %b %d %H:%M %Y"

/* The function `Module.label`. The span is as GHC prints it: `A.hs:8:1-44`, `A.hs:(8,1)-(9,5)`,
 * or a note such as `<built-in>`. Its start tells apart the cost centres of one label. */
FunctionId cost_centre_function(Import *import, Text label, Text module, Text span);

#endif
