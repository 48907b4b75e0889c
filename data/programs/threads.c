/* Three named threads with unequal work. One of them causes page faults. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGE = 4096, IMAGE_BYTES = 32 << 20 };

struct job {
    const char *name;
    unsigned long (*work)(unsigned long);
    unsigned long amount, result;
    pthread_t thread;
};

static unsigned long collatz_steps(unsigned long n)
{
    unsigned long steps = 0;
    for (; n > 1; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}

static unsigned long sum_steps(unsigned long limit)
{
    unsigned long total = 0;
    for (unsigned long n = 1; n < limit; n++)
        total += collatz_steps(n);
    return total;
}

static unsigned long touch_pages(unsigned long bytes)
{
    char *image = malloc(bytes);
    if (!image)
        return 0;
    for (unsigned long at = 0; at < bytes; at += PAGE)
        image[at] = 1;
    free(image);
    return bytes / PAGE;
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    pthread_setname_np(pthread_self(), job->name);
    job->result = job->work(job->amount);
    return NULL;
}

int main(void)
{
    struct job jobs[] = {
        {.name = "solver 1", .work = sum_steps, .amount = 300000},
        {.name = "solver 2", .work = sum_steps, .amount = 100000},
        {.name = "loader", .work = touch_pages, .amount = IMAGE_BYTES},
    };
    size_t count = sizeof jobs / sizeof *jobs;

    for (size_t i = 0; i < count; i++)
        if (pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]) != 0)
            return 1;
    for (size_t i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, NULL);
        printf("%s: %lu\n", jobs[i].name, jobs[i].result);
    }
    return 0;
}
