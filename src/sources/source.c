#include "sources/source.h"

#include "base/clock.h"
#include "sources/process.h"
#include "sources/recorder.h"
#include "sources/url.h"

#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* For the signal handler. */
static Console *_Atomic interruptible;

static char *name_of_process(pid_t pid)
{
    char name[32] = "";
    char *path = string_format("/proc/%d/comm", pid);
    FILE *file = fopen(path, "re");
    const bool is_known = file && fgets(name, sizeof name, file);
    if (file)
        fclose(file);
    free(path);
    name[strcspn(name, "\n")] = '\0';
    return string_format("%s %d", is_known ? name : "process", pid);
}

/* Only the program is named, since the rest of a command may hold a password. So may the value of a
 * variable that is set before it. */
static char *name_of_command(const char *command)
{
    Text rest = text_trim(text_of(command));
    const Text word = text_take_word(&rest);
    return text_find_char(word, '=') ? string_copy("command") : text_copy(text_base_name(word));
}

static bool check_repeats(const Source *source, const Paths *paths, Error *error)
{
    const char *option = source->watch ? "--watch" : "--every";
    if (source->watch && source->name)
        return error_set(error, "--watch follows files; --every runs a command again");
    if (source->every > 0 && source_records(source) && source->duration <= 0)
        return error_set(error, "a recording is live already; with --duration, --every repeats it");
    if (!source->name && !paths->count)
        return error_set(error, "%s needs a profile to read again", option);
    ARRAY_EACH (path, paths) {
        struct stat status;
        if (strcmp(*path, "-") == 0 || (stat(*path, &status) == 0 && S_ISFIFO(status.st_mode)))
            return error_set(error, "%s cannot read a pipe again; --from runs its command", option);
        if (source->watch && is_url(*path))
            return error_set(error, "--watch follows files; --every fetches a URL again");
    }
    return true;
}

bool source_settle(Source *source, Paths *paths, Error *error)
{
    if (source->record + (source->pid != 0) + (source->from != NULL) > 1)
        return error_set(error, "choose one of --record, --pid and --from");
    if (source->record && !paths->count)
        return error_set(error, "--record needs a command, as in: flametop --record -- ./app ARGS");
    if (source->record) {
        source->command = *paths;
        *paths = (Paths){0};
        source->name = text_copy(text_base_name(text_of(source->command.at[0])));
    } else if (source->pid) {
        source->name = name_of_process(source->pid);
    } else if (source->from) {
        source->name = name_of_command(source->from);
    }
    if (source->name && paths->count)
        return error_set(error, "%s takes the place of files; --base compares with one",
                         source->pid ? "--pid" : "--from");
    if (source->duration > 0 && !source->name)
        return error_set(error, "--duration needs --record, --pid or --from");
    return !source_repeats(source) || check_repeats(source, paths, error);
}

static void stop_on_interrupt(int number)
{
    (void)number;
    console_stop(interruptible);
}

bool source_prepare(Source *source, const Paths *paths, Purpose purpose, Error *error)
{
    source->must_succeed = purpose == FOR_GATE;
    source->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (source->name)
        source->console = console_new(purpose != FOR_SCREEN);
    if (purpose != FOR_SCREEN && source_repeats(source))
        return error_set(error, "--watch and --every are for the screen; a report is written once");
    if (source_repeats(source))
        source->heap = heap_history_new();
    if (source->watch)
        source->changes = watch_new(paths, error);
    return !error->message;
}

void source_free(Source *source)
{
    console_free(source->console);
    watch_free(source->changes);
    heap_history_free(source->heap);
    ARRAY_FREE(&source->command);
    free(source->name);
}

static Profile *read_output(const Source *source, Process *shell, int output, const Format *format,
                            const Watcher *watcher, Error *error)
{
    Error failure = {0};
    Profile *profile =
        load_open_input((OpenInput){.name = source->name, .fd = output}, format, watcher, &failure);
    /* If the command has closed its output, how it ends may be the cause of the failure. */
    const bool is_ending = poll(&(struct pollfd){.fd = output}, 1, 0) > 0;
    const bool has_ended = is_ending && process_await(shell, source->name, watcher);
    close(output);
    process_end(shell);
    if (has_ended && shell->status && !(shell->was_stopped && profile))
        process_fail(shell, source->name, error);
    else if (!profile || cancel_requested())
        error_set(error, "%s", failure.message ? failure.message : "cancelled");
    error_clear(&failure);
    if (!error->message)
        return profile;
    profile_free(profile);
    return NULL;
}

static Profile *run_command(const Source *source, int input, const Format *format,
                            const Watcher *watcher, Error *error)
{
    int output[2];
    open_pipe(output);
    Process shell = {
        .arguments = (const char *[]){"/bin/sh", "-c", source->from, NULL},
        .input = input,
        .output = output[1],
        .console = source->console,
        .seconds = source->duration,
    };
    const int fault = process_start(&shell);
    close(output[1]);
    if (!fault)
        return read_output(source, &shell, output[0], format, watcher, error);
    close(output[0]);
    error_set(error, "cannot run the shell: %s", strerror(fault));
    return NULL;
}

/* Each run reads a file on standard input from the same place. A terminal is the screen's. */
static int prepare_input(const Source *source, bool is_on_screen)
{
    if (source->input_start >= 0)
        lseek(STDIN_FILENO, source->input_start, SEEK_SET);
    return is_on_screen && isatty(STDIN_FILENO) ? -1 : STDIN_FILENO;
}

Profile *source_run(const Source *source, const Format *format, const Watcher *watcher,
                    Error *error)
{
    const Recorder recorder = {
        .name = source->name,
        .command = &source->command,
        .pid = source->pid,
        .input = prepare_input(source, watcher != NULL),
        .seconds = source->duration,
        .must_succeed = source->must_succeed,
        .console = source->console,
    };
    /* A second Ctrl-C ends flametop. */
    const struct sigaction stop = {.sa_handler = stop_on_interrupt,
                                   .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    struct sigaction earlier;
    interruptible = source->console;
    if (!watcher)
        sigaction(SIGINT, &stop, &earlier);
    Profile *profile = source->from ? run_command(source, recorder.input, format, watcher, error)
                                    : recorder_run(&recorder, watcher, error);
    if (!watcher)
        sigaction(SIGINT, &earlier, NULL);
    if (!watcher && profile && source_records(source))
        error_print(console_ending(source->console).sentence);
    return profile;
}

Profile *source_read_paths(const Paths *paths, const Format *format, Joining joining,
                           const Watcher *watcher, Error *error)
{
    Paths names = {0};
    OpenInputs fetched = {0};
    ARRAY_EACH (path, paths) {
        const int response =
            is_url(*path) && !error->message ? url_fetch(*path, watcher, error) : -1;
        ARRAY_PUSH(&names, response >= 0 ? url_shown(*path) : *path);
        if (response >= 0)
            ARRAY_PUSH(&fetched, (OpenInput){.name = ARRAY_LAST(&names), .fd = response});
    }
    Profile *profile =
        error->message ? NULL : load_opened(&names, &fetched, format, joining, watcher, error);
    ARRAY_EACH (input, &fetched) {
        close(input->fd);
        free((char *)input->name);
    }
    ARRAY_FREE(&fetched);
    ARRAY_FREE(&names);
    return profile;
}

Profile *source_add_reading(const Source *source, Profile *reading)
{
    if (!source->heap || !reading)
        return reading;
    const double date = reading->recordings.at[0].date;
    const double time = date > 0 ? date * NANOSECONDS_PER_SECOND
                                 : (double)clock_milliseconds() * NANOSECONDS_PER_MILLISECOND;
    if (!heap_history_add(source->heap, reading, time))
        return reading;
    Profile *heap = heap_history_profile(source->heap);
    heap->files = reading->files;
    reading->files = (Dict){0};
    profile_free(reading);
    return heap;
}
