#include "base/thread.h"
#include "support/test.h"

static void note_cores(void *cores)
{
    sched_getaffinity(0, sizeof(cpu_set_t), cores);
}

/* A command that it starts, such as one to record, inherits them. */
TEST_EACH(a_thread_may_use_all_cores_of_its_creator, 2)
{
    if (_i)
        keep_to_one_core();
    cpu_set_t own;
    note_cores(&own);
    cpu_set_t seen;
    Thread thread;
    ck_assert(thread_start(&thread, note_cores, &seen));
    thread_join(&thread);
    ck_assert(CPU_EQUAL(&seen, &own));
}
