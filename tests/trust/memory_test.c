/* Fails the program's first allocation, then its second, and so on until a run needs no more. */
#include "trust/samples.h"

#include "cli/program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The status of a run that went on as if an allocation had not failed. */
enum { STATUS_OBLIVIOUS = 99 };

/* Negative when none is to fail. */
static _Atomic long allocations_left = -1;

static bool allocation_fails(void)
{
    if (allocations_left < 0 || allocations_left-- > 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker sends calls of each function in mk/trust.mk here. */
#define WRAP(type, name, failure, parameters, arguments)               \
    type real_##name parameters __asm__("__real_" #name);              \
    type wrapped_##name parameters __asm__("__wrap_" #name);           \
    type wrapped_##name parameters                                     \
    {                                                                  \
        return allocation_fails() ? (failure) : real_##name arguments; \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *block, size_t size), (block, size))
WRAP(void *, reallocarray, NULL, (void *block, size_t count, size_t size), (block, count, size))
WRAP(char *, strdup, NULL, (const char *string), (string))
WRAP(int, vasprintf, -1, (char **string, const char *format, va_list list), (string, format, list))

/* Returns the wait status. */
static int run_failing(long allocation, char **arguments, int count, const char *messages)
{
    const pid_t child = fork();
    if (!child) {
        dup2(open(messages, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR), STDERR_FILENO);
        allocations_left = allocation;
        const Status status = program_run(count, arguments);
        _exit(allocations_left < 0 ? STATUS_OBLIVIOUS : (int)status);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

static size_t count_files(const char *path)
{
    DIR *directory = opendir(path);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(directory)) != NULL;)
        count += entry->d_name[0] != '.';
    closedir(directory);
    return count;
}

static const char *const commands[] = {
    "data/written/sample/kiln.txt --json",
    "data/written/safari/chart.json --print --view flame",
    "data/written/xctrace --export svg",
    "data/written/chrome-timeline/chart.json --export speedscope",
    "data/gprof/flat.txt --export pprof",
    "data/written/dtrace/server.txt --base data/written/dtrace --hide main --export folded",
};

TEST_EACH(running_out_of_memory_is_said_and_leaves_no_output, COUNT_OF(commands))
{
    const char *messages = scratch_file("messages", NULL);
    const char *output = scratch_file("out/report", NULL);
    const char *directory = scratch_file("out", NULL);
    char *line = keep(string_format("flametop %s -o %s", commands[_i], output), free);
    char *arguments[16] = {0};
    int count = 0;
    while (line)
        arguments[count++] = strsep(&line, " ");

    long allocation = 0;
    for (int status; (status = run_failing(allocation, arguments, count, messages)) != 0;) {
        const Text said = file_bytes(messages);
        ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == STATUS_FAILURE &&
                          text_ends(said, "flametop: out of memory\n"),
                      "allocation %ld: wait status %#x after: %s", allocation, status, said.at);
        ck_assert_msg(!count_files(directory), "allocation %ld left a file", allocation);
        allocation++;
    }
    ck_assert_int_gt(allocation, 0);
    ck_assert_uint_gt(file_bytes(output).length, 0);
}
