/* Undoes what happened to a profile on its way here. Each function looks at the start of the
 * input, and returns either that input or a new one stacked on it. */
#ifndef PARSERS_INPUT_DECODE_H
#define PARSERS_INPUT_DECODE_H

#include "parsers/input/input.h"

/* How much of the start these functions, and at first the probes, get to see. */
enum { HEAD_SIZE = 64 << 10 };

/* gzip, zstd, xz and bzip2. */
Input *decode_compression(Input *input);
/* Byte order marks: UTF-8's is dropped, and UTF-16 becomes UTF-8. */
Input *decode_byte_order_mark(Input *input);
/* Lines that end in a lone CR, as classic Mac OS wrote them and some clipboards still do. */
Input *decode_line_endings(Input *input);

#endif
