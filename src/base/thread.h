/* A thread with as much stack as the main one, and a spare stack for signal handlers. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* All of it is private. */
typedef struct {
    pthread_t id;
    void (*work)(void *context);
    void *context;
} Thread;

/* False when there is no thread to be had. Else `thread` must not move until thread_join(). */
bool thread_start(Thread *thread, void (*work)(void *context), void *context);
void thread_join(Thread *thread);

#endif
