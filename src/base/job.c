#include "base/job.h"

#include "base/error.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int new_event(void)
{
    const int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (fd < 0)
        fatal(strerror(errno));
    return fd;
}

static void run(void *argument)
{
    Job *job = argument;
    cancel_watch(&job->is_cancelled);
    job->work(job->context);
    job->has_ended = true;
    job_notify(job);
}

void job_start(Job *job, void (*work)(void *context), void *context)
{
    *job = (Job){.owner_fd = new_event(), .job_fd = new_event(), .work = work, .context = context};
    if (!thread_start(&job->thread, run, job))
        fatal("cannot start a thread: too many processes, or too little memory");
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
    thread_join(&job->thread);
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
