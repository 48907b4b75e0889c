/* Reads and compares profiles on a thread of its own. The screen never looks at the profile that
 * grows there: it asks for news, and the job answers between two reads, if there is any. */
#ifndef TUI_LOAD_JOB_H
#define TUI_LOAD_JOB_H

#include "tui/loader.h"

#include <limits.h>

typedef enum {
    LOAD_FIRST,   /* The profile, and the loader's base if it has one. */
    LOAD_AGAIN,   /* The profile, compared with the base that is given, if any. */
    LOAD_AS_RUN,  /* The same, as one more run beside those that are shown. */
    LOAD_AS_BASE, /* The profile that is given, compared with itself. */
} LoadKind;

/* Where a job stands; the figures are those of Progress. */
typedef struct {
    bool is_comparing;
    char name[PATH_MAX];
    uint64_t bytes_read, size;
    size_t file_index, file_count;
} LoadStatus;

typedef enum { ASK_PROGRESS = 1, ASK_SNAPSHOT = 2 } Ask;

/* The receiver frees the profiles and the error. */
typedef struct {
    bool has_progress, has_ended;
    Profile *profile; /* A snapshot, or at the end the result; or NULL. */
    Profile *base;    /* A new base, with the result. */
    Error error;
    int64_t copy_milliseconds; /* What the snapshot cost. */
} LoadNews;

typedef struct LoadJob LoadJob;

/* The loader and `given` must outlive the job. */
LoadJob *load_job_start(const Loader *loader, LoadKind kind, const Profile *given);
/* For LOAD_AS_RUN. `base` may be NULL. */
LoadJob *load_job_start_run(const Loader *loader, const Profile *shown, const Profile *base);
/* Readable when there is news. */
int load_job_fd(const LoadJob *load);
/* The question stands until something has changed, so a quiet pipe wakes nobody. */
void load_job_ask(LoadJob *load, Ask ask);
/* The job still has to end, which it soon does. */
void load_job_cancel(LoadJob *load);
/* Updates `status` if there is progress. After the news of its end, the job is freed. */
LoadNews load_job_take_news(LoadJob *load, LoadStatus *status);

void load_news_free(LoadNews *news);

#endif
