#include "sources/recorder.h"

#include "base/child.h"
#include "sources/process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOW_TO_INSTALL                                                                      \
    "install linux-perf (Debian), linux-tools-$(uname -r) (Ubuntu) or perf (Fedora, RHEL, " \
    "Arch, Alpine)"

enum {
    /* perf writes after each sample. Passing them on in batches spares the reader's wake-ups. */
    BATCH_MILLISECONDS = 50,
    BATCH_SIZE = 64 << 10,
    LONGEST_VERSION = 1 << 20,
};

/* False when perf does not run. Some distributions build it without compression, which makes a
 * recording a hundred times smaller. */
static bool ask_perf(bool *can_compress, Error *error)
{
    Child child;
    Buffer options = {0};
    const int fault =
        child_start(&child, (const char *[]){"perf", "version", "--build-options", NULL});
    if (fault == ENOENT) {
        error_set(error, "perf is not installed; " HOW_TO_INSTALL);
    } else if (fault) {
        error_set(error, "cannot run perf: %s", strerror(fault));
    } else {
        child_read_all(&child, &options, LONGEST_VERSION);
        child_wait(&child);
    }
    *can_compress = text_find(buffer_text(&options), "zstd: [ on") != NULL;
    ARRAY_FREE(&options);
    child_close(&child);
    return !fault;
}

/* perf can fall back on user code by itself, but it still asks for the kernel's call chains, which
 * newer kernels refuse as well. */
static bool may_sample_kernel(void)
{
    struct perf_event_attr clock = {
        .size = sizeof clock, .type = PERF_TYPE_SOFTWARE, .disabled = true};
    const long fd = syscall(SYS_perf_event_open, &clock, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd >= 0)
        close((int)fd);
    return fd >= 0;
}

/* perf's usual buffer for each CPU holds only eight whole stacks, so a busy machine loses samples.
 * A larger one counts as locked memory. NULL when there is no room for one. */
static const char *buffer_option(void)
{
    static const char *const options[] = {"--mmap-pages=4M", "--mmap-pages=2M", "--mmap-pages=1M"};
    struct rlimit locked = {0};
    getrlimit(RLIMIT_MEMLOCK, &locked);
    const rlim_t each = locked.rlim_cur / (rlim_t)sysconf(_SC_NPROCESSORS_CONF);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (each > MEBIBYTES(4) >> i)
            return options[i];
    }
    return NULL;
}

/* The default event is cycles, or a clock where there are no hardware counters. The rate is odd, so
 * that it does not keep step with a program's timers. 65528 bytes is the most stack that the kernel
 * copies. */
static Paths perf_arguments(const Recorder *recorder, const char *pid, bool can_compress,
                            bool samples_kernel)
{
    const char *const options[] = {
        "perf",
        "record",
        "--output=-",
        "--freq=299",
        "--call-graph=dwarf,65528",
        "--no-buffering",
        "--no-bpf-event",
        buffer_option(),
        can_compress ? "-z" : NULL,
        samples_kernel ? NULL : "--all-user",
        samples_kernel ? NULL : "--user-callchains",
        recorder->pid ? "--pid" : "--",
        recorder->pid ? pid : NULL,
    };
    Paths arguments = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i])
            ARRAY_PUSH(&arguments, options[i]);
    }
    ARRAY_EACH (word, recorder->command)
        ARRAY_PUSH(&arguments, *word);
    ARRAY_PUSH(&arguments, NULL);
    return arguments;
}

/* Passes perf's output on to the reader, and keeps a copy that can be saved. */
typedef struct {
    Job job;
    int from, to;
    FILE *copy; /* NULL once it is too long or cannot be written. */
    size_t length;
    atomic_bool has_reached_end;
} Tee;

static void keep_copy(Tee *tee, Text bytes)
{
    tee->length += bytes.length;
    if (tee->copy && (tee->length > WHOLE_FILE_LIMIT ||
                      !fwrite(bytes.at, bytes.length, 1, tee->copy) || fflush(tee->copy) != 0)) {
        fclose(tee->copy);
        tee->copy = NULL;
    }
}

static void run_tee(void *context)
{
    Tee *tee = context;
    FILE *to = memory_checked(fdopen(tee->to, "w"));
    char batch[BATCH_SIZE];
    while (job_sleep(&tee->job, tee->from)) {
        const ssize_t length = read(tee->from, batch, sizeof batch);
        tee->has_reached_end = length <= 0;
        if (length <= 0 || !fwrite(batch, (size_t)length, 1, to) || fflush(to) != 0)
            break;
        keep_copy(tee, (Text){batch, (size_t)length});
        /* With no events to ask for, this returns early only when perf has ended. */
        if ((size_t)length < sizeof batch)
            poll(&(struct pollfd){.fd = tee->from}, 1, BATCH_MILLISECONDS);
    }
    fclose(to);
    close(tee->from);
}

static void explain_refusal(const Recorder *recorder, Error *error)
{
    enum { OWN_CODE_LEVEL = 2 };
    char level[16] = "";
    FILE *setting = fopen("/proc/sys/kernel/perf_event_paranoid", "re");
    const long paranoid =
        setting && fgets(level, sizeof level, setting) ? strtol(level, NULL, 10) : 0;
    if (setting)
        fclose(setting);
    if (paranoid > OWN_CODE_LEVEL)
        error_set(error,
                  "perf is not permitted, as kernel.perf_event_paranoid is %ld; run flametop with "
                  "sudo, or allow it with: sudo sysctl kernel.perf_event_paranoid=2",
                  paranoid);
    else if (recorder->pid && kill(recorder->pid, 0) != 0 && errno == EPERM)
        error_set(error,
                  "process %d belongs to another user; run flametop as that user, or with sudo",
                  recorder->pid);
    else
        error_set(error,
                  "perf is not permitted; run flametop with sudo, or allow it with: sudo sysctl "
                  "kernel.perf_event_paranoid=1. A container needs --cap-add PERFMON");
}

/* perf has ended without a sample. It writes nothing at all when it cannot start to record. */
static void explain_failure(const Recorder *recorder, const Process *perf, bool has_recorded,
                            Error *error)
{
    Console *console = recorder->console;
    Buffer storage = {0};
    Text line;
    /* "ermission" finds the word with either first letter. */
    if (!has_recorded && (console_last_line(console, "perf_event_paranoid", &storage).length ||
                          console_last_line(console, "ermission", &storage).length ||
                          console_last_line(console, "not permitted", &storage).length)) {
        explain_refusal(recorder, error);
    } else if (!has_recorded && console_last_line(console, "perf not found", &storage).length) {
        error_set(error, "perf is not installed for this kernel; " HOW_TO_INSTALL);
    } else if (!has_recorded) {
        process_fail(perf, "perf record", error);
    } else if ((line = console_last_line(console, "' workload: ", &storage)).length ||
               (line = console_last_line(console, "Workload failed: ", &storage)).length) {
        error_set(error, "cannot run %s%.*s", recorder->command->at[0],
                  TEXT_ARGS(text_between(text_find_last_char(line, ':'), text_end(line))));
    } else if (perf->status && !perf->was_stopped) {
        process_fail(perf, recorder->name, error);
    } else {
        error_set(error, "%s did not use the CPU for long enough to be sampled", recorder->name);
    }
    ARRAY_FREE(&storage);
}

/* perf ends as the program that it ran did. It cannot know how one that it attached to ended. */
static void note_ending(const Recorder *recorder, const Process *perf, Profile *profile)
{
    const bool has_failed = perf->status && !perf->was_stopped;
    const bool was_attached = recorder->pid && !has_failed;
    Ending ending = was_attached && !perf->was_stopped ? (Ending){.text = "ended"}
                                                       : console_ending(recorder->console);
    char *end = was_attached
                    ? string_copy(perf->was_stopped ? "is no longer being recorded" : "has ended")
                    : process_describe_end(perf);
    snprintf(ending.sentence, sizeof ending.sentence, "%s %s",
             recorder->pid && has_failed ? "perf" : recorder->name, end);
    console_set_ending(recorder->console, ending);
    profile->incomplete |= has_failed && recorder->must_succeed;
    free(end);
}

/* Takes over `output`, the pipe from perf. */
static Profile *read_recording(const Recorder *recorder, Process *perf, int output,
                               const Watcher *watcher, Error *error)
{
    int feed[2];
    open_pipe(feed);
    Tee tee = {.from = output, .to = feed[1], .copy = open_temporary_file()};
    job_start(&tee.job, run_tee, &tee);
    Error failure = {0};
    const OpenInput input = {recorder->name, feed[0], .is_recorded_here = true};
    Profile *profile = load_open_input(input, NULL, watcher, &failure);
    close(feed[0]);
    const bool has_ended = tee.has_reached_end && process_await(perf, recorder->name, watcher);
    process_end(perf);
    job_cancel(&tee.job);
    job_join(&tee.job);

    if (profile) {
        note_ending(recorder, perf, profile);
        console_keep_recording(recorder->console, tee.copy);
    } else if (has_ended) {
        explain_failure(recorder, perf, tee.length > 0, error);
    } else {
        error_set(error, "%s", failure.message);
    }
    if (!profile && tee.copy)
        fclose(tee.copy);
    error_clear(&failure);
    return profile;
}

Profile *recorder_run(const Recorder *recorder, const Watcher *watcher, Error *error)
{
    bool can_compress;
    if (recorder->pid && kill(recorder->pid, 0) != 0 && errno == ESRCH)
        error_set(error, "there is no process %d", recorder->pid);
    if (error->message || !ask_perf(&can_compress, error))
        return NULL;
    const bool samples_kernel = may_sample_kernel();
    char *pid = string_format("%d", recorder->pid);
    Paths arguments = perf_arguments(recorder, pid, can_compress, samples_kernel);
    int output[2];
    open_pipe(output);
    Process perf = {
        .arguments = arguments.at,
        .input = recorder->input,
        .output = output[1],
        .console = recorder->console,
        .noise = "[ perf record: ",
        .seconds = recorder->seconds,
    };
    const int fault = process_start(&perf);
    close(output[1]);
    if (fault) {
        close(output[0]);
        error_set(error, "cannot run perf: %s", strerror(fault));
    }
    Profile *profile = fault ? NULL : read_recording(recorder, &perf, output[0], watcher, error);
    ARRAY_FREE(&arguments);
    free(pid);
    return profile;
}
