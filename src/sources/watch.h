/* Notices when files or directories have changed, and their writer has finished. */
#ifndef SOURCES_WATCH_H
#define SOURCES_WATCH_H

#include "parsers/load.h"

typedef struct Watch Watch;

/* The paths need not exist, and must outlive the watch. NULL on failure. */
Watch *watch_new(const Paths *paths, Error *error);
void watch_free(Watch *watch);

/* Readable when something has happened. */
int watch_fd(const Watch *watch);

typedef enum {
    WATCH_UNCHANGED,
    WATCH_WRITING, /* A named file has changed, and is still open. */
    WATCH_CHANGED,
} WatchNews;

/* What has happened since the last call. It never waits. */
WatchNews watch_take_news(Watch *watch);

#endif
