#include "tui/load_job.h"

#include "base/clock.h"
#include "base/job.h"
#include "model/combine/compare.h"
#include "model/combine/means.h"
#include "model/combine/merge.h"
#include "model/snapshot.h"

#include <poll.h>
#include <stdio.h>

/* Input that comes as fast as it is parsed is soon read, and a copy would only cost time and
 * memory. So snapshots start once a load has lasted long, or has long waited for its pipe. */
enum { LONG_LOAD_MILLISECONDS = 2500, LONG_WAIT_MILLISECONDS = 100 };

struct LoadJob {
    Job job;
    const Loader *loader;
    LoadKind kind;
    const Profile *given, *earlier_runs;
    int64_t started_at, milliseconds_waited;
    atomic_uint asked;

    pthread_mutex_t lock; /* Guards these two. */
    LoadNews news;
    LoadStatus status;

    LoadNews result; /* The job's own until it has ended. */
};

static bool is_worth_a_snapshot(const LoadJob *load, const Progress *progress)
{
    if (!progress->partial || !progress->partial->records.count)
        return false;
    const bool is_long = clock_milliseconds() - load->started_at > LONG_LOAD_MILLISECONDS;
    /* The last snapshot and the whole profile are in memory together. */
    if (progress->size)
        return is_long && progress->bytes_read <= progress->size / 2;
    const int patience = (int)MAX(LONG_WAIT_MILLISECONDS - load->milliseconds_waited, 0);
    struct pollfd input = {.fd = progress->wait_for, .events = POLLIN};
    return is_long || (input.fd >= 0 && poll(&input, 1, patience) == 0);
}

static LoadStatus status_of(const Progress *progress)
{
    LoadStatus status = {
        .bytes_read = progress->bytes_read,
        .size = progress->size,
        .file_index = progress->file_index,
        .file_count = progress->file_count,
    };
    snprintf(status.name, sizeof status.name, "%s", progress->name);
    return status;
}

static Profile *take_snapshot(const LoadJob *load, const Profile *partial)
{
    const Profile *base = load->result.base ? load->result.base : load->given;
    if (!base)
        return profile_snapshot(partial);
    /* If they cannot be compared, the end of the load says why. */
    Error error = {0};
    Profile *comparison = profile_copy(partial);
    /* An input describes itself only at its end. */
    ARRAY_PUSH(&comparison->recordings,
               (Recording){.format = partial->format, .metrics = UINT64_MAX});
    if (!profile_compare(comparison, base, &error)) {
        profile_free(comparison);
        comparison = NULL;
    }
    error_clear(&error);
    return comparison;
}

static void publish(LoadJob *load, const LoadStatus *status, const Profile *partial)
{
    const int64_t start = clock_milliseconds();
    Profile *snapshot = partial ? take_snapshot(load, partial) : NULL;
    pthread_mutex_lock(&load->lock);
    load->status = *status;
    load->news.has_progress = true;
    if (snapshot) {
        profile_free(load->news.profile);
        load->news.profile = snapshot;
        load->news.copy_milliseconds = clock_milliseconds() - start;
    }
    pthread_mutex_unlock(&load->lock);
    job_notify(&load->job);
}

/* The importer has worked since the last call, so each question has one new answer. */
static bool answer_questions(void *context, const Progress *progress)
{
    LoadJob *load = context;
    unsigned unanswered = ASK_PROGRESS | ASK_SNAPSHOT;
    const int64_t start = progress->wait_for >= 0 ? clock_milliseconds() : 0;
    do {
        unsigned answers = load->asked & unanswered;
        if (answers & ASK_SNAPSHOT && !is_worth_a_snapshot(load, progress))
            answers &= ASK_PROGRESS;
        if (answers) {
            load->asked &= ~answers;
            unanswered &= ~answers;
            const LoadStatus status = status_of(progress);
            publish(load, &status, answers & ASK_SNAPSHOT ? progress->partial : NULL);
        }
    } while (!cancel_requested() && progress->wait_for >= 0 &&
             !job_sleep(&load->job, progress->wait_for));
    if (progress->wait_for >= 0)
        load->milliseconds_waited += clock_milliseconds() - start;
    return !cancel_requested();
}

static void read_profiles(LoadJob *load)
{
    const Loader *loader = load->loader;
    const Watcher watcher = {answer_questions, load};
    LoadNews *result = &load->result;
    if (load->kind == LOAD_FIRST)
        result->profile = loader_read(loader, &watcher, &result->base, &result->error);
    else
        result->profile = loader->load(loader->context, &watcher, &result->error);
}

static void work(void *context)
{
    LoadJob *load = context;
    LoadNews *result = &load->result;
    if (load->kind == LOAD_AS_BASE) {
        result->base = profile_copy(load->given);
        profile_trim_to_base(result->base, true);
        result->profile = cancel_requested() ? NULL : profile_copy(load->given);
    } else {
        read_profiles(load);
    }
    if (result->profile && load->earlier_runs) {
        Profile *run = result->profile;
        result->profile = profile_with_run(load->earlier_runs, run, &result->error);
        profile_free(run);
    }
    const Profile *base = result->base ? result->base : load->given;
    if (result->profile && base && !cancel_requested()) {
        publish(load, &(LoadStatus){.is_comparing = true}, NULL);
        profile_compare(result->profile, base, &result->error);
    }
    if (cancel_requested() || result->error.message) {
        profile_free(result->profile);
        profile_free(result->base);
        result->profile = result->base = NULL;
    }
}

static LoadJob *start_job(const Loader *loader, LoadKind kind, const Profile *given,
                          const Profile *earlier_runs)
{
    LoadJob *load = NEW(LoadJob, 1);
    load->loader = loader;
    load->kind = kind;
    load->given = given;
    load->earlier_runs = earlier_runs;
    load->started_at = clock_milliseconds();
    pthread_mutex_init(&load->lock, NULL);
    job_start(&load->job, work, load);
    return load;
}

LoadJob *load_job_start(const Loader *loader, LoadKind kind, const Profile *given)
{
    return start_job(loader, kind, given, NULL);
}

LoadJob *load_job_start_run(const Loader *loader, const Profile *shown, const Profile *base)
{
    return start_job(loader, LOAD_AS_RUN, base, shown);
}

int load_job_fd(const LoadJob *load)
{
    return load->job.owner_fd;
}

void load_job_ask(LoadJob *load, Ask ask)
{
    load->asked |= ask;
    job_wake(&load->job);
}

void load_job_cancel(LoadJob *load)
{
    job_cancel(&load->job);
}

LoadNews load_job_take_news(LoadJob *load, LoadStatus *status)
{
    const bool has_ended = job_has_ended(&load->job);
    pthread_mutex_lock(&load->lock);
    LoadNews news = load->news;
    load->news = (LoadNews){0};
    if (news.has_progress)
        *status = load->status;
    pthread_mutex_unlock(&load->lock);
    if (has_ended) {
        job_join(&load->job);
        load_news_free(&news);
        news = load->result;
        news.has_ended = true;
        pthread_mutex_destroy(&load->lock);
        free(load);
    }
    return news;
}

void load_news_free(LoadNews *news)
{
    profile_free(news->profile);
    profile_free(news->base);
    error_clear(&news->error);
}
