/* A file is watched through its directory, since writers often replace it by another. */
#include "sources/watch.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <sys/inotify.h>
#include <unistd.h>

#define FINISHED_EVENTS \
    (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE | IN_DELETE_SELF | IN_MOVE_SELF)
#define EVENTS (FINISHED_EVENTS | IN_CREATE | IN_MODIFY | IN_ONLYDIR)

/* An entry of a directory, or with an empty name all of its entries. */
typedef struct {
    int directory; /* inotify's number for it. */
    char *name;
    bool is_being_written;
} Entry;

struct Watch {
    int fd;
    const Paths *paths;
    ARRAY(Entry) entries;
    Dict known; /* Their directories and names. */
};

static bool add_entry(Watch *watch, const char *directory, const char *name)
{
    const int number = inotify_add_watch(watch->fd, directory, EVENTS);
    if (number < 0)
        return false;
    char *key = string_format("%d/%s", number, name);
    if (dict_intern(&watch->known, text_of(key)) == watch->entries.count)
        ARRAY_PUSH(&watch->entries, (Entry){.directory = number, .name = string_copy(name)});
    free(key);
    return true;
}

/* Where the path's directory is missing, as after `make clean`, this waits for that instead. */
static bool add_name(Watch *watch, const char *path)
{
    bool is_added = false;
    char *missing = string_copy(path);
    for (bool can_climb = true; can_climb;) {
        char *scratch = string_copy(missing);
        char *parent = string_copy(dirname(scratch));
        is_added = add_entry(watch, parent, basename(missing));
        can_climb = !is_added && errno == ENOENT && strcmp(parent, missing) != 0;
        free(scratch);
        free(missing);
        missing = parent;
    }
    free(missing);
    return is_added;
}

/* False, with errno set, when the system's limit on watches is reached. */
static bool add_directories_in(Watch *watch, char *path)
{
    FTS *walk = memory_checked(fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    bool has_room = true;
    for (FTSENT *found; has_room && (found = fts_read(walk)) != NULL;) {
        if (found->fts_level && found->fts_name[0] == '.')
            fts_set(walk, found, FTS_SKIP);
        else if (found->fts_info == FTS_D)
            has_room = add_entry(watch, found->fts_path, "") || errno != ENOSPC;
    }
    fts_close(walk);
    errno = ENOSPC;
    return has_room;
}

/* Adding is harmless for what is watched already. Returns a path that failed, or NULL. */
static const char *add_paths(Watch *watch)
{
    ARRAY_EACH (path, watch->paths) {
        char *target = realpath(*path, NULL);
        const bool is_added =
            add_name(watch, *path) &&
            (!target || (add_name(watch, target) && add_directories_in(watch, target)));
        free(target);
        if (!is_added)
            return *path;
    }
    return NULL;
}

Watch *watch_new(const Paths *paths, Error *error)
{
    Watch *watch = NEW(Watch, 1);
    watch->paths = paths;
    watch->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    const char *failed = watch->fd < 0 ? paths->at[0] : add_paths(watch);
    if (!failed)
        return watch;
    error_set(error, "cannot watch %s: %s; --every reads it at an interval instead", failed,
              errno == ENOSPC ? "the limit fs.inotify.max_user_watches is reached"
                              : strerror(errno));
    watch_free(watch);
    return NULL;
}

void watch_free(Watch *watch)
{
    if (!watch)
        return;
    if (watch->fd >= 0)
        close(watch->fd);
    ARRAY_EACH (entry, &watch->entries)
        free(entry->name);
    ARRAY_FREE(&watch->entries);
    dict_free(&watch->known);
    free(watch);
}

int watch_fd(const Watch *watch)
{
    return watch->fd;
}

static Entry *find_entry(const Watch *watch, int directory, const char *name)
{
    char *key = string_format("%d/%s", directory, name);
    const uint32_t index = dict_find(&watch->known, text_of(key));
    free(key);
    return index != NONE ? &watch->entries.at[index] : NULL;
}

/* True for a change. Within a directory only finished files count, since a log there may stay open
 * for ever. */
static bool take_event(Watch *watch, const struct inotify_event *event)
{
    const bool is_finished = event->mask & (FINISHED_EVENTS | IN_ISDIR);
    Entry *named = event->len ? find_entry(watch, event->wd, event->name) : NULL;
    if (named) {
        named->is_being_written = event->mask & IN_MODIFY;
        return true;
    }
    if (event->mask & IN_Q_OVERFLOW) {
        ARRAY_EACH (entry, &watch->entries)
            entry->is_being_written = false;
        return true;
    }
    return is_finished && (!event->len || find_entry(watch, event->wd, ""));
}

WatchNews watch_take_news(Watch *watch)
{
    enum { BLOCK = 16 << 10 };
    _Alignas(struct inotify_event) char block[BLOCK];
    bool has_changed = false;
    bool has_new_names = false;
    for (ssize_t length; (length = read(watch->fd, block, sizeof block)) > 0;) {
        for (const char *at = block; at < block + length;) {
            const struct inotify_event *event = (const void *)at;
            const bool is_change = take_event(watch, event);
            has_changed |= is_change;
            has_new_names |= is_change && (!event->len || event->mask & (IN_ISDIR | IN_CREATE));
            at += sizeof *event + event->len;
        }
    }
    if (has_new_names)
        add_paths(watch);
    ARRAY_EACH (entry, &watch->entries) {
        if (has_changed && entry->is_being_written)
            return WATCH_WRITING;
    }
    return has_changed ? WATCH_CHANGED : WATCH_UNCHANGED;
}
