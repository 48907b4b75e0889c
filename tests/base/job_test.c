#include "base/job.h"
#include "support/test.h"

#include <poll.h>
#include <unistd.h>

typedef struct {
    Job job;
    int input;
    pthread_t thread;
    int readings;
} Reader;

static void read_until_cancelled(void *context)
{
    Reader *reader = context;
    reader->thread = pthread_self();
    while (!cancel_requested()) {
        if (job_sleep(&reader->job, reader->input)) {
            reader->readings += (int)read(reader->input, &(char){0}, 1);
            job_notify(&reader->job);
        }
    }
}

static bool ends_with_next_notice(Job *job)
{
    ck_assert_int_eq(poll(&(struct pollfd){.fd = job->owner_fd, .events = POLLIN}, 1, -1), 1);
    return job_has_ended(job);
}

TEST(a_job_runs_on_another_thread_until_it_alone_is_cancelled)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    Reader reader = {.input = ends[0]};
    job_start(&reader.job, read_until_cancelled, &reader);
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(write(ends[1], "x", 1), 1);
        ck_assert(!ends_with_next_notice(&reader.job));
    }
    job_cancel(&reader.job);
    ck_assert(!cancel_requested());
    ck_assert(ends_with_next_notice(&reader.job));
    job_join(&reader.job);
    ck_assert_int_eq(reader.readings, 3);
    ck_assert(!pthread_equal(reader.thread, pthread_self()));
}
