/* Input past one of these is refused. The manual states them; METRIC_LIMIT is in model/matrix.h. */
#ifndef PARSERS_INPUT_BOUNDS_H
#define PARSERS_INPUT_BOUNDS_H

#include <stddef.h>

#define MEBIBYTES(count) ((size_t)(count) << 20)

#define DEPTH_LIMIT 1000000U
/* Where a file shares its stacks, deeper ones lose their lines, which would grow as the square. */
#define LINES_DEPTH_LIMIT 2000U
#define STACK_LIMIT 50000000U
#define FUNCTION_LIMIT 20000000U
#define NAME_LIMIT MEBIBYTES(1)
/* One line, or one JSON string or small value. */
#define LINE_LIMIT MEBIBYTES(64)
/* A binary format that must be in memory as a whole. */
#define WHOLE_FILE_LIMIT MEBIBYTES(2048)
#define SOURCE_MAP_LIMIT MEBIBYTES(256)
/* How far into a text a profile may start. */
#define PREAMBLE_LIMIT MEBIBYTES(32)
/* Unpacked bytes: this many, and EXPANSION_RATIO_LIMIT more for each packed byte. */
#define EXPANSION_ALLOWANCE MEBIBYTES(1024)
#define EXPANSION_RATIO_LIMIT 4000U
/* One value. */
#define WEIGHT_LIMIT 0x1p64

#endif
