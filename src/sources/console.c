#include "sources/console.h"

#include "base/cancel.h"
#include "report/output.h"

#include <errno.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 256 << 10, COPY_BLOCK = 64 << 10 };

struct Console {
    bool echoes;
    int stop_fd;

    pthread_mutex_t lock; /* Guards the rest. */
    Buffer output;
    bool has_dropped_output;
    Ending ending;
    FILE *recording;
};

Console *console_new(bool echoes)
{
    Console *console = NEW(Console, 1);
    console->echoes = echoes;
    console->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (console->stop_fd < 0)
        fatal(strerror(errno));
    pthread_mutex_init(&console->lock, NULL);
    return console;
}

void console_free(Console *console)
{
    if (!console)
        return;
    console_keep_recording(console, NULL);
    close(console->stop_fd);
    pthread_mutex_destroy(&console->lock);
    ARRAY_FREE(&console->output);
    free(console);
}

void console_begin_run(Console *console)
{
    eventfd_read(console->stop_fd, &(eventfd_t){0});
    pthread_mutex_lock(&console->lock);
    console->output.count = 0;
    console->has_dropped_output = false;
    console->ending = (Ending){0};
    pthread_mutex_unlock(&console->lock);
}

void console_write(Console *console, Text output)
{
    if (console->echoes)
        fwrite(output.at, 1, output.length, stderr);
    pthread_mutex_lock(&console->lock);
    Buffer *kept = &console->output;
    buffer_append(kept, output);
    if (kept->count > (size_t)2 * KEPT_OUTPUT) {
        memmove(kept->at, kept->at + kept->count - KEPT_OUTPUT, KEPT_OUTPUT);
        kept->count = KEPT_OUTPUT;
        console->has_dropped_output = true;
    }
    pthread_mutex_unlock(&console->lock);
}

/* A control sequence is ESC, '[', parameters, and one byte from '@' on. */
static void append_without_sequences(Buffer *into, Text line)
{
    while (line.length) {
        if (text_skip(&line, "\033[")) {
            while (line.length && line.at[0] < '@')
                line = text_after(line, 1);
        } else {
            ARRAY_PUSH(into, line.at[0] == '\t' ? ' ' : line.at[0] ? line.at[0] : '?');
        }
        line = text_after(line, MIN(line.length, 1));
    }
}

void console_read(Console *console, Buffer *into)
{
    pthread_mutex_lock(&console->lock);
    buffer_set(into, text_of(console->has_dropped_output ? "(Earlier output was dropped.)\n" : ""));
    for (Text rest = buffer_text(&console->output); rest.length;) {
        Text line = text_trim_end(text_take_until(&rest, '\n'));
        /* A progress bar redraws its line after a carriage return. */
        const char *last_return = text_find_last_char(line, '\r');
        if (last_return)
            line = text_between(last_return + 1, text_end(line));
        append_without_sequences(into, line);
        ARRAY_PUSH(into, '\n');
    }
    pthread_mutex_unlock(&console->lock);
}

Text console_last_line(Console *console, const char *part, Buffer *storage)
{
    console_read(console, storage);
    Text last = {0};
    for (Text rest = buffer_text(storage), line; text_take_line(&rest, &line);) {
        if (line.length && text_find(line, part))
            last = text_trim(line);
    }
    return last;
}

void console_set_ending(Console *console, Ending ending)
{
    pthread_mutex_lock(&console->lock);
    console->ending = ending;
    pthread_mutex_unlock(&console->lock);
}

Ending console_ending(Console *console)
{
    pthread_mutex_lock(&console->lock);
    const Ending ending = console->ending;
    pthread_mutex_unlock(&console->lock);
    return ending;
}

void console_stop(Console *console)
{
    eventfd_write(console->stop_fd, 1);
}

int console_stop_fd(const Console *console)
{
    return console->stop_fd;
}

void console_keep_recording(Console *console, FILE *recording)
{
    pthread_mutex_lock(&console->lock);
    if (console->recording)
        fclose(console->recording);
    console->recording = recording;
    pthread_mutex_unlock(&console->lock);
}

bool console_save_recording(Console *console, const char *path, Error *error)
{
    /* It holds the program's stacks and environment, so it is private, as perf's own file is. */
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    FILE *out = output_open(path, error);
    umask(mask);
    if (!out)
        return false;
    pthread_mutex_lock(&console->lock);
    FILE *recording = console->recording;
    if (recording) {
        char block[COPY_BLOCK];
        rewind(recording);
        for (size_t length; !cancel_requested() && !ferror(out) &&
                            (length = fread(block, 1, sizeof block, recording)) > 0;)
            fwrite(block, 1, length, out);
    }
    if (!recording || ferror(recording))
        error_set(error, "the recording was not kept: it passed 2 GiB, or /tmp is full");
    else if (cancel_requested())
        error_set(error, "Cancelled; nothing was written.");
    pthread_mutex_unlock(&console->lock);
    return output_close(out, error);
}
