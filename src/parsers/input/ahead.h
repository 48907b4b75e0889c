/* The one way in which an import uses a second thread. That thread fills batches, so that reading,
 * unpacking or scanning overlaps with what is done with the result. It is only for regular files,
 * which never block. */
#ifndef PARSERS_INPUT_AHEAD_H
#define PARSERS_INPUT_AHEAD_H

#include "parsers/input/stream.h"

/* What a thread writes often is aligned to this, or the two cores fight over each line of it. */
enum { CACHE_LINE = 64 };

/* Gets an empty batch, and the thread's stand-in for the input, which it may read beneath. A batch
 * that stays empty is the last. */
typedef void FillBatch(Input *input, Buffer *batch);

/* Takes over the input's state and all beneath it, until ahead_stop(). NULL when there is no
 * thread to be had. */
ReadAhead *ahead_start(const Input *input, FillBatch *fill);
void ahead_stop(ReadAhead *ahead, Origin *origin);

/* Lends the next batch, which lasts until the call after the next. It brings the origin up to
 * date, at the end also with any failure. */
const Buffer *ahead_next(ReadAhead *ahead, Origin *origin);

/* How many batches other threads have filled in this process. It lets a test prove that one ran. */
size_t ahead_batches_filled(void);

#endif
