/* Sources that change, on a real terminal. */
#include "support/programs.h"
#include "support/pty.h"

/* Prints $T/profile, and more once it is stopped. */
#define SLOW_PROFILER                                                                        \
    "trap 'echo \"main;late 1\"; exit' INT; cat $T/profile; printf '\\033[2Jhello\\n' >&2; " \
    "echo $$ >$T/pid; while :; do sleep 0.01; done"

static void replace_profile(const char *contents)
{
    ck_assert_int_eq(rename(scratch_file("new", contents), scratch_file("profile", NULL)), 0);
}

TEST(stop_base_and_run_again_make_a_before_and_after)
{
    fake_perf(SLOW_PROFILER);
    replace_profile("main;slow 50\nmain;slow 49\n");
    Pty *pty = pty_start(80, WITH_FAKE_PERF "cd $T; exec flametop --record app");
    pty_await(pty, "", "recording");
    pty_await(pty, "", "slow");
    pty_await(pty, "O", "hello");
    pty_await(pty, " wa.data\r", "still running");
    pty_await(pty, "B", "This is the base now");
    pty_await(pty, "", "samples 100");
    replace_profile("main;slow 25\nmain;slow 24\n");
    pty_await(pty, "R", "samples 49");
    pty_await(pty, "K", "samples 50 -50");
    pty_await(pty, "wa.data\r", "Wrote a.data");
    pty_quit(pty);
    ck_assert_str_eq(output_of("cat $T/a.data"), "main;slow 25\nmain;slow 24\nmain;late 1\n");
}

TEST(the_exit_status_stays_on_screen)
{
    fake_perf("echo 'main;work 1'; exit 3");
    Pty *pty = pty_start(80, WITH_FAKE_PERF "exec flametop --record app");
    pty_await(pty, "", "app exited with status 3");
    pty_await(pty, "j", "exit 3");
    pty_quit(pty);
}

TEST(a_command_that_prints_only_at_its_end_can_be_stopped)
{
    scratch_file("command", SLOW_PROFILER);
    replace_profile("");
    Pty *pty = pty_start(80, "exec flametop --from 'exec sh $T/command'");
    await_pid("pid");
    pty_await(pty, "", "hello");
    pty_await(pty, "K", "late");
    pty_quit(pty);
}

static const char *const repeating[] = {
    "exec flametop --watch $T/profile",
    "exec flametop --every 0.05 $T/profile",
    "exec flametop --every 0.05 --from 'cat $T/profile'",
};

TEST_EACH(a_new_reading_keeps_the_filters_and_a_failed_one_the_profile, COUNT_OF(repeating))
{
    replace_profile("main;kept 10\nmain;noise 5\n");
    Pty *pty = pty_start(80, repeating[_i]);
    pty_await(pty, "", "kept");
    pty_await(pty, "/noise\rD", "[samples 10]");
    replace_profile("");
    pty_await(pty, "", "Kept what was loaded");
    pty_await(pty, "", "stale");
    pty_await(pty, "", "[samples 10]");
    pty_type(pty, "/ke");
    replace_profile("main;kept 20\nmain;noise 5\n");
    pty_await(pty, "", "[samples 20]");
    pty_await(pty, "pt\r", "/kept: 1 match");
    pty_quit(pty);
}

TEST(a_frozen_view_stays_until_it_resumes)
{
    replace_profile("main;work 10\n");
    Pty *pty = pty_start(80, "exec flametop --watch $T/profile");
    pty_await(pty, "", "work");
    pty_await(pty, "p", "frozen");
    replace_profile("main;work 20\n");
    pty_settle(pty);
    pty_await(pty, "2", "[2 Top]");
    pty_await(pty, "", "[samples 10]");
    pty_await(pty, "p", "[samples 20]");
    pty_quit(pty);
}

TEST(the_last_seconds_move_with_the_profile)
{
#define SAMPLE(time, name) "app 1 " time ": 1000000 cpu-clock:\n\t1 " name " (app)\n\n"
    replace_profile(SAMPLE("1.0", "early") SAMPLE("10.0", "middle") SAMPLE("11.0", "middle"));
    Pty *pty = pty_start(80, "exec flametop --metric samples --watch $T/profile");
    pty_await(pty, "", "[samples 3]");
    pty_await(pty, "W", "the last 5 s");
    pty_await(pty, "", "[samples 2]");
    replace_profile(SAMPLE("1.0", "early") SAMPLE("10.0", "middle") SAMPLE("11.0", "middle")
                        SAMPLE("30.0", "late"));
    pty_await(pty, "", "[samples 1]");
    pty_await(pty, "W", "[samples 4]");
    pty_quit(pty);
}
