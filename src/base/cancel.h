/* Lets one thread ask another to give up its work. Long computations ask now and then, and need
 * no parameter for it, since each thread has at most one flag to watch. */
#ifndef BASE_CANCEL_H
#define BASE_CANCEL_H

#include <stdatomic.h>
#include <stdbool.h>

/* Private to the two below, which are inline since loops over millions of stacks ask. */
extern _Thread_local const atomic_bool *cancel_flag;

/* Names the calling thread's flag, or with NULL makes its work run to the end. */
static inline void cancel_watch(const atomic_bool *flag)
{
    cancel_flag = flag;
}

static inline bool cancel_requested(void)
{
    return cancel_flag && *cancel_flag;
}

#endif
