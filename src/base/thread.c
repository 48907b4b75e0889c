#include "base/thread.h"

#include <signal.h>

enum {
    /* As much as a main thread usually has. Some C libraries give other threads far less. */
    STACK_SIZE = 8 << 20,
    HANDLER_STACK_SIZE = 1 << 16,
};

/* False in a sandbox that forbids choosing cores. */
static bool use_all_cores(const Thread *thread)
{
    return sched_setaffinity(0, sizeof thread->cores, &thread->cores) == 0;
}

static void *run(void *argument)
{
    /* The handler that restores the terminal needs this when the stack itself has run out. */
    char handler_stack[HANDLER_STACK_SIZE];
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &earlier);

    const Thread *thread = argument;
    use_all_cores(thread);
    thread->work(thread->context);
    sigaltstack(&earlier, NULL);
    return NULL;
}

/* Linux often queues a new thread behind its creator for some milliseconds, even beside an idle
 * core, and much work lasts no longer than that. So a thread starts on any core but this one. */
static void keep_off_this_core(Thread *thread, pthread_attr_t *attributes)
{
    sched_getaffinity(0, sizeof thread->cores, &thread->cores);
    cpu_set_t others = thread->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others) && use_all_cores(thread))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

bool thread_start(Thread *thread, void (*work)(void *context), void *context)
{
    *thread = (Thread){.work = work, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    keep_off_this_core(thread, &attributes);
    const bool has_started = pthread_create(&thread->id, &attributes, run, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->id, NULL);
}
