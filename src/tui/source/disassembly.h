/* A function's machine code, with the cost of each instruction and its source lines between. */
#ifndef TUI_SOURCE_DISASSEMBLY_H
#define TUI_SOURCE_DISASSEMBLY_H

#include "tui/source/listing.h"

/* A function that was inlined is shown within the code that holds it. */
Listing listing_of_machine_code(const CallTree *tree, FunctionId function, MetricId metric,
                                SourceFiles *files, const Directories *directories);

#endif
