/* The one way in which an import uses a second thread. That thread fills batches, so that reading,
 * unpacking or scanning overlaps with what is done with the result. It is only for regular files,
 * which never block. */
#ifndef PARSERS_INPUT_AHEAD_H
#define PARSERS_INPUT_AHEAD_H

#include "parsers/input/origin.h"

/* What a thread writes often is aligned to this, or the two cores fight over each line of it. */
enum { CACHE_LINE = 64 };

typedef struct ReadAhead ReadAhead;

/* Gets an empty batch. One that stays empty is the last. */
typedef void FillBatch(void *context, Buffer *batch);

ReadAhead *ahead_new(const Origin *origin);
/* The thread's own copy of the origin, so that it shares nothing with the parser or the screen. */
Origin *ahead_origin(ReadAhead *ahead);
/* Says whether two loads run at the same time from now on. */
void ahead_share_cores(bool has_second_load);
/* False while a second load leaves no core for another thread. */
bool ahead_has_core(void);
/* False when there is no thread to be had. */
bool ahead_start(ReadAhead *ahead, FillBatch *fill, void *context);
/* Waits for the thread to stop. */
void ahead_free(ReadAhead *ahead);

/* Lends the next batch, which lasts until the call after the next. It brings the origin up to
 * date, at the end also with any failure. */
const Buffer *ahead_next(ReadAhead *ahead, Origin *origin);

/* How many batches other threads have filled in this process. It lets a test prove that one ran. */
size_t ahead_batches_filled(void);

#endif
