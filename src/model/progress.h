/* How a load tells a screen where it stands, without either knowing the other. */
#ifndef MODEL_PROGRESS_H
#define MODEL_PROGRESS_H

#include "model/profile.h"

typedef struct {
    const char *name;
    uint64_t bytes_read, size; /* The size of a pipe is 0. */
    size_t file_index, file_count;
    /* What has been read of a lone input, or NULL. It may be looked at only during the call. It
     * only grows, and the load returns this same profile, so its ids stay true. */
    const Profile *partial;
    int wait_for; /* A descriptor, or -1. */
} Progress;

/* Follows a load, on the thread that runs it. */
typedef struct {
    /* Called often. With `wait_for`, it returns only once that is readable. False cancels. */
    bool (*poll_ui)(void *context, const Progress *progress);
    void *context;
} Watcher;

#endif
