#include "support/recording.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A recording in the other byte order, which only perf decodes. */
static const char *foreign_recording(void)
{
    return scratch_file("foreign.data", keep_string(string_format("2ELIFREP%200s", "")));
}

/* Makes a shell script the only perf there is; NULL leaves none. */
static void install_perf(const char *script)
{
    const char *path =
        scratch_file("perf", script ? keep_string(string_format("#!/bin/sh\n%s\n", script)) : NULL);
    chmod(path, S_IRWXU);
    const Text directory = text_between(path, strrchr(path, '/'));
    setenv("PATH", keep_string(text_copy(directory)), 1);
}

static const char *refusal_with(const Watcher *watcher)
{
    const char *path = foreign_recording();
    const Paths paths = {.at = &path, .count = 1};
    Error error = {0};
    ck_assert_ptr_null(load_joined(&paths, NULL, JOIN_FILES, watcher, &error));
    return keep_string(error.message);
}

TEST(what_perf_prints_is_the_profile)
{
    install_perf("printf 'app 1 5.0: cycles:\\n\\t%16x %s (/bin/app)\\n\\n' 1 \"$*\"\n"
                 "echo 'Processed 9 events and lost 2 chunks!' >&2");
    const Profile *profile = load_file(foreign_recording());
    ck_assert_str_eq(profile->format, "perf-data");
    assert_contains(stacks_of(profile, "samples"), "--no-pager script --input=/");
    assert_contains(warnings_of(profile), "lost 2 chunks");
    ck_assert(!profile->incomplete);
}

TEST(a_failure_gives_the_last_message_of_perf)
{
    install_perf("echo first >&2; echo 'incompatible file format' >&2; echo >&2; exit 3");
    assert_contains(refusal_with(NULL),
                    ": perf script failed with status 3: incompatible file format");
}

TEST(a_missing_perf_is_named)
{
    install_perf(NULL);
    assert_contains(refusal_with(NULL), "only perf can decode");
}

static bool cancel_at_a_pipe(void *context, const Progress *progress)
{
    (void)context;
    return progress->wait_for < 0;
}

TEST(cancelling_ends_and_reaps_perf)
{
    install_perf("exec /bin/sleep 600");
    assert_contains(refusal_with(&(Watcher){.poll_ui = cancel_at_a_pipe}), "cancelled");
    ck_assert(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

TEST(advice_to_give_perf_an_option_is_not_passed_on)
{
    install_perf(
        "echo 'File x not owned by current user or root (use -f to override)' >&2; exit 1");
    ck_assert(text_ends(text_of(refusal_with(NULL)), "not owned by current user or root"));
}

static Tape *tape_of_arm_stacks(void)
{
    enum { ARCHITECTURE = 6 };
    Tape *tape = tape_new();
    tape_string_feature(tape, ARCHITECTURE, "aarch64");
    tape->events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    tape_tick(tape, 1);
    return tape;
}

TEST(stacks_of_another_architecture_go_to_perf_and_say_so)
{
    install_perf("echo 'app 1 5.0: cycles: 1 from_perf (/bin/app)'");
    const Profile *profile = tape_load(tape_of_arm_stacks());
    ck_assert_str_eq(stacks_of(profile, "samples"), "from_perf 1\n");
    assert_contains(warnings_of(profile), "read through perf script");
}

TEST(without_perf_their_innermost_frames_remain)
{
    install_perf(NULL);
    const Profile *profile = tape_load(tape_of_arm_stacks());
    ck_assert_double_eq(grand_total(profile, "samples"), 1);
    ck_assert(profile->incomplete);
    assert_contains(warnings_of(profile), "only perf can decode the DWARF stacks");
}
