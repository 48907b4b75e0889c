#include "base/thread.h"

#include <signal.h>

enum {
    /* As much as a main thread usually has. Some C libraries give other threads far less. */
    STACK_SIZE = 8 << 20,
    HANDLER_STACK_SIZE = 1 << 16,
};

static void *run(void *argument)
{
    /* The handler that restores the terminal needs this when the stack itself has run out. */
    char handler_stack[HANDLER_STACK_SIZE];
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &earlier);

    const Thread *thread = argument;
    thread->work(thread->context);
    sigaltstack(&earlier, NULL);
    return NULL;
}

bool thread_start(Thread *thread, void (*work)(void *context), void *context)
{
    *thread = (Thread){.work = work, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    const bool has_started = pthread_create(&thread->id, &attributes, run, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->id, NULL);
}
