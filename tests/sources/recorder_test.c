/* Most of these use a stand-in for perf that prints folded stacks, so they run anywhere. */
#include "support/programs.h"
#include "support/pty.h"

#include <signal.h>
#include <sys/wait.h>

#define RUNS_PROGRAM \
    "\"$@\" >&2; s=$?; echo 'main;work 7'; echo '[ perf record: Woken up 1 times ]' >&2; exit $s"
/* It keeps writing, since ThreadSanitizer holds a signal back until read() returns. */
#define UNTIL_STOPPED                                          \
    "trap 'echo \"main;late 2\"; exit' INT; echo $$ >$T/pid; " \
    "while :; do echo 'main;work 1'; sleep 0.01; done"

TEST(the_programs_output_and_status_go_to_standard_error)
{
    fake_perf(RUNS_PROGRAM);
    const Outcome run = shell(WITH_FAKE_PERF "echo in | flametop --record --export folded -- "
                                             "sh -c 'cat; echo \"$1\" >&2; exit 3' sh '$x --json'");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "main;work 7\n");
    ck_assert_str_eq(run.err, "in\n$x --json\nflametop: sh exited with status 3\n");
    assert_contains(output_of("cat $T/options"), "--call-graph=dwarf");
}

TEST(a_gate_does_not_pass_a_program_that_failed)
{
    fake_perf(RUNS_PROGRAM);
    scratch_file("base", "main;work 7\n");
    ck_assert_int_eq(
        shell(WITH_FAKE_PERF "flametop --base $T/base --fail-above 5 --record true").status, 0);
    ck_assert_int_eq(
        shell(WITH_FAKE_PERF "flametop --base $T/base --fail-above 5 --record false").status, 1);
}

TEST(the_recording_is_saved_as_perf_wrote_it)
{
    fake_perf(RUNS_PROGRAM);
    ck_assert_str_eq(
        output_of(WITH_FAKE_PERF "flametop -o $T/perf.data --record true; cat $T/perf.data"),
        "main;work 7\n");
}

TEST(ctrl_c_ends_the_recording_and_the_report_is_still_written)
{
    fake_perf(UNTIL_STOPPED);
    Pty *pty = pty_start(80, WITH_FAKE_PERF "exec flametop --export folded --record app");
    await_pid("pid");
    pty_type(pty, "\003");
    pty_expect(pty, "app was stopped");
    pty_expect(pty, "main;late 2");
    ck_assert_int_eq(pty_finish(pty), 0);
}

TEST(a_duration_stops_even_a_program_that_would_never_end)
{
    fake_perf("exec sleep 1000");
    const Outcome run = shell(WITH_FAKE_PERF "flametop --duration 0.05 --record app");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "was stopped");
}

TEST_EACH(nothing_that_was_started_outlives_flametop, 3)
{
    static const int signals[] = {0, SIGHUP, SIGKILL};
    fake_perf("echo 'main;work 7'; echo 'main;work 7'; sleep 1000 & echo $! >$T/pid; wait");
    Pty *pty = pty_start(80, WITH_FAKE_PERF "exec flametop --record app");
    const pid_t grandchild = await_pid("pid");
    pty_expect(pty, "work");
    ck_assert(is_alive(grandchild));
    if (signals[_i])
        kill(pty->child, signals[_i]);
    else
        pty_type(pty, "q");
    pty_finish(pty);
    await_death(grandchild);
}

static const struct {
    const char *perf, *command, *message;
} failures[] = {
    {"", "F=$(command -v flametop); PATH=$T $F --record app", "install linux-perf"},
    {"echo 'WARNING: perf not found for kernel 6.8' >&2; exit 2", "flametop --record app",
     "linux-tools-"},
    {"echo 'perf_event_paranoid setting is 4:' >&2; exit 255", "flametop --record app",
     "sudo sysctl kernel.perf_event_paranoid="},
    {"echo 'no such event' >&2; exit 255", "flametop --record app",
     "perf record exited with status 255: no such event"},
    {"echo; echo 'Workload failed: Permission denied' >&2; exit 255", "flametop --record ./app",
     "cannot run ./app: Permission denied"},
    {"echo; echo 'usage: app FILE' >&2; exit 2", "flametop --record app",
     "app exited with status 2: usage: app FILE"},
    {"echo", "flametop --record app", "app did not use the CPU for long enough"},
    {"", "flametop --pid 2147483647", "there is no process 2147483647"},
};

TEST_EACH(a_failure_says_what_to_do, COUNT_OF(failures))
{
    fake_perf(failures[_i].perf);
    const Outcome run =
        shell(keep_string(string_format(WITH_FAKE_PERF "%s", failures[_i].command)));
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, failures[_i].message);
}

/* Where perf is missing or not permitted, the advice is all that can be checked. */
static bool can_record(Outcome run)
{
    if (run.status)
        ck_assert_msg(strstr(run.err, "perf is not"), "%s", run.err);
    return run.status == 0;
}

TEST(real_perf_records_a_child_and_opens_what_was_saved)
{
    const Outcome run = shell("flametop -o $T/perf.data --record -- sh -c "
                              "'(i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done); exit 4'");
    if (!can_record(run))
        return;
    assert_contains(run.err, "sh exited with status 4");
    assert_lacks(run.err, "incomplete");
    const double samples = grand_total(load_file(scratch_file("perf.data", NULL)), "samples");
    ck_assert_double_gt(samples, 0);
    ck_assert_double_eq(
        strtod(output_of("perf script -G -F tid -i $T/perf.data | grep -c '[0-9]'"), NULL),
        samples);
}

TEST(real_perf_leaves_an_attached_process_running)
{
    Pty *busy = pty_start(80, "echo $$ >$T/pid; while :; do :; done");
    const pid_t pid = await_pid("pid");
    Pty *pty = pty_start(80, "exec flametop --pid $(cat $T/pid)");
    if (can_record(shell(
            "flametop --record -- sh -c 'i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done'"))) {
        pty_expect(pty, "Flame");
        pty_type(pty, "q");
    }
    pty_finish(pty);
    ck_assert(is_alive(pid));
    kill(pid, SIGKILL);
    pty_finish(busy);
}
