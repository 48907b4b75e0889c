/* A thread that starts at once if a core is free, with as much stack as the main one. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* All of it is private. */
typedef struct {
    pthread_t id;
    void (*work)(void *context);
    void *context;
    cpu_set_t cores; /* Those that its creator may use. */
} Thread;

/* False when there is no thread to be had. Else `thread` must not move until thread_join(). */
bool thread_start(Thread *thread, void (*work)(void *context), void *context);
void thread_join(Thread *thread);

#endif
