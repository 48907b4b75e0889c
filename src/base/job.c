#include "base/job.h"

#include "base/error.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    /* As much as a main thread usually has. Some C libraries give other threads far less. */
    STACK_SIZE = 8 << 20,
    HANDLER_STACK_SIZE = 1 << 16,
};

static int new_event(void)
{
    const int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (fd < 0)
        fatal(strerror(errno));
    return fd;
}

static void *run(void *argument)
{
    /* The handler that restores the terminal needs this when the stack itself has run out. */
    char handler_stack[HANDLER_STACK_SIZE];
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &earlier);

    Job *job = argument;
    sched_setaffinity(0, sizeof job->cores, &job->cores);
    cancel_watch(&job->is_cancelled);
    job->work(job->context);
    job->has_ended = true;
    job_notify(job);
    sigaltstack(&earlier, NULL);
    return NULL;
}

/* Linux often queues a new thread behind its creator for some milliseconds, even beside an idle
 * core, and many jobs last no longer than that. Once it runs, a job may use every core again. */
static void start_elsewhere(Job *job, pthread_attr_t *attributes)
{
    sched_getaffinity(0, sizeof job->cores, &job->cores);
    cpu_set_t others = job->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

void job_start(Job *job, void (*work)(void *context), void *context)
{
    *job = (Job){.owner_fd = new_event(), .job_fd = new_event(), .work = work, .context = context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    start_elsewhere(job, &attributes);
    if (pthread_create(&job->thread, &attributes, run, job) != 0)
        fatal("cannot start a thread: too many processes, or too little memory");
    pthread_attr_destroy(&attributes);
}

void job_wake(Job *job)
{
    eventfd_write(job->job_fd, 1);
}

void job_cancel(Job *job)
{
    job->is_cancelled = true;
    job_wake(job);
}

bool job_has_ended(Job *job)
{
    eventfd_read(job->owner_fd, &(eventfd_t){0});
    return job->has_ended;
}

void job_join(Job *job)
{
    pthread_join(job->thread, NULL);
    close(job->owner_fd);
    close(job->job_fd);
}

void job_notify(Job *job)
{
    eventfd_write(job->owner_fd, 1);
}

bool job_sleep(Job *job, int fd)
{
    enum { AWAITED, OWNER };
    struct pollfd sources[] = {
        [AWAITED] = {.fd = fd, .events = POLLIN},
        [OWNER] = {.fd = job->job_fd, .events = POLLIN},
    };
    TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), -1));
    if (sources[OWNER].revents)
        eventfd_read(job->job_fd, &(eventfd_t){0});
    return sources[AWAITED].revents != 0;
}
