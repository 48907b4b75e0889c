/* The kernel queues an event before the call that caused it returns, so nothing here waits. */
#include "sources/watch.h"
#include "support/shell.h"

#include <fcntl.h>
#include <unistd.h>

static void release(void *watch)
{
    watch_free(watch);
}

static Watch *watch_of(const char *name)
{
    Paths *paths = keep(NEW(Paths, 1), free);
    ARRAY_PUSH(paths, scratch_file(name, NULL));
    keep(paths->at, free);
    Watch *watch = watch_new(paths, &(Error){0});
    ck_assert_ptr_nonnull(watch);
    return keep(watch, release);
}

static WatchNews after(Watch *watch, const char *command)
{
    output_of(keep_string(string_format("cd $T; %s", command)));
    return watch_take_news(watch);
}

TEST(a_file_has_changed_only_once_its_writer_has_closed_it)
{
    const char *path = scratch_file("p", "a 1\n");
    Watch *watch = watch_of("p");
    ck_assert_int_eq(after(watch, "cat p; echo >neighbour"), WATCH_UNCHANGED);
    const int writer = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    dprintf(writer, "a 2\n");
    ck_assert_int_eq(watch_take_news(watch), WATCH_WRITING);
    close(writer);
    ck_assert_int_eq(watch_take_news(watch), WATCH_CHANGED);
    ck_assert_int_eq(watch_take_news(watch), WATCH_UNCHANGED);
}

TEST(a_file_is_followed_through_renames_links_and_a_new_directory)
{
    output_of("cd $T; mkdir out; echo >out/p; ln -s out/p link");
    Watch *watch = watch_of("out/p");
    Watch *linked = watch_of("link");
    ck_assert_int_eq(after(watch, "echo >new; mv new out/p"), WATCH_CHANGED);
    ck_assert_int_eq(watch_take_news(linked), WATCH_CHANGED);
    ck_assert_int_eq(after(watch, "rm -r out"), WATCH_CHANGED);
    ck_assert_int_eq(after(watch, "mkdir out"), WATCH_CHANGED);
    ck_assert_int_eq(after(watch, "echo >out/p"), WATCH_CHANGED);
}

TEST(a_directory_changes_with_any_finished_file_beneath_it)
{
    output_of("mkdir -p $T/build/old");
    Watch *watch = watch_of("build");
    const int log = open(scratch_file("build/log", NULL), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU);
    dprintf(log, "still open\n");
    ck_assert_int_eq(watch_take_news(watch), WATCH_UNCHANGED);
    ck_assert_int_eq(after(watch, "echo >build/old/p"), WATCH_CHANGED);
    ck_assert_int_eq(after(watch, "mkdir build/new"), WATCH_CHANGED);
    ck_assert_int_eq(after(watch, "echo >build/new/p"), WATCH_CHANGED);
    close(log);
}
