/* Work on a thread of its own. The job and its owner wake each other through descriptors, so
 * either can sleep in poll() beside its other inputs. */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include "base/cancel.h"
#include "base/thread.h"

typedef struct {
    int owner_fd; /* Readable after job_notify(), and when the work has ended. */
    int job_fd;   /* Readable after job_wake() or job_cancel(). */

    /* Private. */
    void (*work)(void *context);
    void *context;
    Thread thread;
    atomic_bool is_cancelled, has_ended;
} Job;

/* For the owner. The job must not move until job_join(). */
void job_start(Job *job, void (*work)(void *context), void *context);
void job_wake(Job *job);
/* Makes cancel_requested() true within the job, and wakes it. */
void job_cancel(Job *job);
/* Also takes the notifications so far, so look for the job's news after this call. */
bool job_has_ended(Job *job);
/* Waits for the work to end. */
void job_join(Job *job);

/* For the work. */
void job_notify(Job *job);
/* Sleeps until `fd` is readable, which returns true, or until the owner wakes the job. */
bool job_sleep(Job *job, int fd);

#endif
