/* Lets one thread ask another to give up its work. Long computations ask now and then, and need
 * no parameter for it, since each thread has at most one flag to watch. */
#ifndef BASE_CANCEL_H
#define BASE_CANCEL_H

#include <stdatomic.h>
#include <stdbool.h>

/* Names the calling thread's flag, or with NULL makes its work run to the end. */
void cancel_watch(const atomic_bool *flag);
bool cancel_requested(void);

#endif
