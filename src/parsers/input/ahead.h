/* Fills batches on a second core, so that reading, unpacking or scanning overlaps with what is
 * done with the result. It is only for regular files, which never block. */
#ifndef PARSERS_INPUT_AHEAD_H
#define PARSERS_INPUT_AHEAD_H

#include "parsers/input/stream.h"

/* What a thread writes often is aligned to this, or the two cores fight over each line of it. */
enum { CACHE_LINE = 64 };

typedef struct {
    _Alignas(CACHE_LINE) Buffer bytes; /* Empty at the end. */
    size_t lines;
    Buffer notes;
    bool has_notes;
    bool has_time; /* Others are waiting to be taken, so this one need not hurry. */
} Batch;

/* Gets an empty batch, and the thread's stand-in for the input, which it may read beneath. */
typedef void FillBatch(Input *input, Batch *batch);

/* Takes over the input's state and all beneath it, until ahead_stop(). NULL when there is no
 * second core, or no thread to be had. */
ReadAhead *ahead_start(const Input *input, FillBatch *fill);
void ahead_stop(ReadAhead *ahead, Origin *origin);

/* Lends the next batch, which lasts until the call after the next. It brings the origin up to
 * date, at the end also with any failure. */
const Batch *ahead_next(ReadAhead *ahead, Origin *origin);

#endif
