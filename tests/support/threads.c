#include "support/threads.h"

#include "support/test.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef int Create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument);

/* The linker sends the calls of pthread_create() here (mk/threads.mk). */
Create real_create __asm__("__real_pthread_create");
Create counted_create __asm__("__wrap_pthread_create");

static atomic_int started;

int counted_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    const int failure = real_create(thread, attributes, run, argument);
    started += !failure;
    return failure;
}

void assert_second_core_was_used(void)
{
    cpu_set_t cores;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    ck_assert_int_eq(started > 0, CPU_COUNT(&cores) > 1);
}
