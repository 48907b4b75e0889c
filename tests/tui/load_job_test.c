#include "support/recording.h"
#include "tui/load_job.h"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

typedef struct {
    Loader loader;
    const char *path;
    int writer;
    pthread_t thread;
    LoadStatus status;
} Pipe;

static Profile *load_pipe(void *context, const Watcher *watcher, Error *error)
{
    Pipe *source = context;
    source->thread = pthread_self();
    return load_joined(&(Paths){&source->path, 1, 1}, NULL, JOIN_FILES, watcher, error);
}

static Pipe *open_pipe(void)
{
    Pipe *source = keep(NEW(Pipe, 1), free);
    source->loader = (Loader){.load = load_pipe, .context = source};
    source->path = scratch_pipe(text_of(""), &source->writer);
    return source;
}

/* A snapshot, or the end. */
static LoadNews next_profile(LoadJob *job, Pipe *source)
{
    LoadNews news = {0};
    while (!news.profile && !news.has_ended) {
        poll(&(struct pollfd){.fd = load_job_fd(job), .events = POLLIN}, 1, -1);
        news = load_job_take_news(job, &source->status);
    }
    return news;
}

static const Profile *snapshot_with(LoadJob *job, Pipe *source, double samples)
{
    const Profile *snapshot;
    do {
        load_job_ask(job, ASK_SNAPSHOT);
        snapshot = keep_profile(next_profile(job, source).profile);
    } while (grand_total(snapshot, "samples") < samples);
    return snapshot;
}

TEST(a_snapshot_has_all_that_a_quiet_pipe_sent_and_never_changes)
{
    Pipe *source = open_pipe();
    LoadJob *job = load_job_start(&source->loader, LOAD_FIRST, NULL);
    dprintf(source->writer, "main;a 1\nmain;b 2\n");
    const Profile *first = snapshot_with(job, source, 3);
    dprintf(source->writer, "main;a 4\nmain;c 8\n");
    const Profile *second = snapshot_with(job, source, 15);
    ck_assert_uint_eq(source->status.bytes_read, 36);
    dprintf(source->writer, "main;a 16\n");
    close(source->writer);
    const LoadNews end = next_profile(job, source);
    ck_assert(end.has_ended && !pthread_equal(source->thread, pthread_self()));
    ck_assert_str_eq(stacks_of(first, "samples"), "main;a 1\nmain;b 2\n");
    ck_assert_str_eq(stacks_of(second, "samples"), "main;a 5\nmain;b 2\nmain;c 8\n");
    ck_assert_double_eq(grand_total(keep_profile(end.profile), "samples"), 31);
}

TEST_EACH(a_snapshot_outlives_a_load_that_fails_or_is_cancelled, 2)
{
    Pipe *source = open_pipe();
    LoadJob *job = load_job_start(&source->loader, LOAD_FIRST, NULL);
    dprintf(source->writer, "main;a 1\nmain;b 2\n");
    const Profile *snapshot = snapshot_with(job, source, 3);
    if (_i) {
        load_job_cancel(job);
    } else {
        dprintf(source->writer, "main;a -1\n");
        close(source->writer);
    }
    LoadNews end = next_profile(job, source);
    ck_assert(end.has_ended && !end.profile);
    assert_contains(end.error.message, _i ? "cancelled" : "negative");
    ck_assert_str_eq(stacks_of(snapshot, "samples"), "main;a 1\nmain;b 2\n");
    load_news_free(&end);
}

TEST(a_snapshot_of_a_recording_has_its_costs_beside_the_base)
{
    Tape *tape = tape_new();
    tape_sample(tape, (TapeSample){.period = 5, .chain = USER_CHAIN(1)});
    const Profile *base = tape_load(tape);
    tape_sample(tape, (TapeSample){.period = 2, .chain = USER_CHAIN(1)});
    tape_round(tape);
    const Text bytes = tape_as_pipe(tape);
    Pipe *source = open_pipe();
    ck_assert_int_eq(write(source->writer, bytes.at, bytes.length), (ssize_t)bytes.length);
    LoadJob *job = load_job_start(&source->loader, LOAD_AGAIN, base);
    load_job_ask(job, ASK_SNAPSHOT);
    const Profile *snapshot = keep_profile(next_profile(job, source).profile);
    close(source->writer);
    keep_profile(next_profile(job, source).profile);
    const MetricId time = profile_find_metric(snapshot, text_of("cpu-clock"));
    ck_assert_double_eq(profile_total(snapshot, profile_base_column(snapshot, time)), 5);
    ck_assert_double_eq(profile_total(snapshot, time), 7);
}

TEST(a_base_is_made_while_its_profile_is_being_read_here)
{
    Pipe *source = open_pipe();
    const Profile *shown = load_text("main;a 1\nmain;b 2\n");
    LoadJob *job = load_job_start(&source->loader, LOAD_AS_BASE, shown);
    ck_assert_double_eq(total_of(shown, "main", "samples"), 3);
    LoadNews end = next_profile(job, source);
    ck_assert(end.profile->has_base && !end.base->has_base && !shown->has_base);
    ck_assert_double_eq(profile_total(end.profile, profile_base_column(end.profile, 0)), 3);
    load_news_free(&end);
}
