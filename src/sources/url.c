#include "sources/url.h"

#include "base/number.h"
#include "parsers/input/bounds.h"
#include "sources/process.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

enum {
    /* A server may be silent for this long, beyond the time that it was asked to profile for. */
    SILENCE_SECONDS = 15,
    TRANSFER_SECONDS = 600,
    GO_PROFILE_SECONDS = 30, /* What Go's /debug/pprof/profile takes by default. */
    LONGEST_PROFILE_SECONDS = 24 * 60 * 60,
    LONGEST_SHOWN_NUMBER = 3,
    LONGEST_EXPLANATION = 200,
};

bool is_url(const char *input)
{
    return strncasecmp(input, "http://", strlen("http://")) == 0 ||
           strncasecmp(input, "https://", strlen("https://")) == 0;
}

/* The last `@` counts, since people do not escape the `/` or `#` in a password. */
static Text after_password(const char *url)
{
    const char *at = strrchr(url, '@');
    Text rest = text_of(at ? at + 1 : strstr(url, "//") + 2);
    return text_take_until(&rest, '#');
}

char *url_shown(const char *url)
{
    Text query = after_password(url);
    Buffer shown = {0};
    buffer_append(&shown, text_take_until(&query, '?'));
    for (char separator = '?'; query.length; separator = '&') {
        Text value = text_take_until(&query, '&');
        const Text key = text_take_until(&value, '=');
        const bool is_harmless =
            value.length <= LONGEST_SHOWN_NUMBER && number_parse(value, &(double){0});
        const Text masked = is_harmless ? value : text_of("...");
        if (value.length)
            buffer_format(&shown, "%c%.*s=%.*s", separator, TEXT_ARGS(key), TEXT_ARGS(masked));
        else
            buffer_format(&shown, "%c...", separator);
    }
    buffer_string(&shown);
    return shown.at;
}

/* How long the server will profile before it answers. */
static unsigned profiling_seconds(const char *url)
{
    Text query = after_password(url);
    const Text path = text_take_until(&query, '?');
    while (query.length) {
        Text parameter = text_take_until(&query, '&');
        uint64_t seconds;
        if (text_skip(&parameter, "seconds=") && number_take_unsigned(&parameter, &seconds))
            return (unsigned)MIN(seconds, LONGEST_PROFILE_SECONDS);
    }
    return text_ends(path, "/profile") ? GO_PROFILE_SECONDS : 0;
}

/* curl reads its options from a file, since any user can see a command line. The headers go among
 * its messages. */
static bool write_options(FILE *options, const char *url)
{
    const unsigned silence = profiling_seconds(url) + SILENCE_SECONDS;
    fprintf(options,
            "silent\nshow-error\ngloboff\nlocation\nmax-redirs 5\nproto \"=http,https\"\n"
            "dump-header /dev/stderr\nconnect-timeout %d\nspeed-limit 1\nspeed-time %u\n"
            "max-time %u\nmax-filesize %zu\nurl \"",
            SILENCE_SECONDS, silence, silence + TRANSFER_SECONDS, WHOLE_FILE_LIMIT);
    for (const char *c = url; *c; c++) {
        if ((unsigned char)*c <= ' ' || *c == '"' || *c == '\\')
            fprintf(options, "%%%02X", (unsigned)*c);
        else
            fputc(*c, options);
    }
    fputs("\"\n", options);
    return fseek(options, 0, SEEK_SET) == 0;
}

/* The first line of a response, unless it is a web page. */
static Text explanation_in(FILE *response, char *storage, size_t size)
{
    const ssize_t length = pread(fileno(response), storage, size, 0);
    Text rest = {storage, (size_t)MAX(length, 0)};
    const Text line = text_trim(text_take_until(&rest, '\n'));
    return text_starts(line, "<") ? (Text){0} : line;
}

/* A status line is "HTTP/1.1 404 Not Found", and the last one is that of the response. */
static Text last_status(Console *console, Buffer *storage)
{
    console_read(console, storage);
    Text status = {0};
    for (Text rest = buffer_text(storage), line; text_take_line(&rest, &line);) {
        if (text_starts(text_take_word(&line), "HTTP/"))
            status = text_trim(line);
    }
    return status;
}

static void check_response(const Process *curl, const char *url, const char *name, FILE *response,
                           Error *error)
{
    Buffer storage = {0};
    char start[LONGEST_EXPLANATION];
    const Text status = last_status(curl->console, &storage);
    if (curl->status) {
        /* curl takes part of a password for the host if it has an unescaped `/`, `?` or `#`. */
        const char *host = strstr(url, "//") + 2;
        const bool may_leak = strchr(host + strcspn(host, "/?#"), '@') != NULL;
        const Text message = may_leak ? text_of("curl failed; percent-encode the password")
                                      : console_last_line(curl->console, "curl: ", &storage);
        error_set(error, "%s: %.*s", name,
                  TEXT_ARGS(message.length ? message : text_of("curl failed")));
    } else if (status.length && status.at[0] != '2') {
        const Text explanation = explanation_in(response, start, sizeof start);
        error_set(error, "%s: the server says %.*s%s%.*s", name, TEXT_ARGS(status),
                  explanation.length ? ": " : "", TEXT_ARGS(explanation));
    }
    ARRAY_FREE(&storage);
}

static void run_curl(const char *url, const char *name, FILE *options, FILE *response,
                     const Watcher *watcher, Error *error)
{
    Process curl = {
        .arguments = (const char *[]){"curl", "--disable", "--config", "-", NULL},
        .input = fileno(options),
        .output = fileno(response),
        .console = console_new(false),
    };
    const int fault = process_start(&curl);
    if (fault) {
        error_set(error, "%s: %s", name,
                  fault == ENOENT ? "fetching it needs curl; install that" : strerror(fault));
    } else {
        if (!process_await(&curl, name, watcher))
            error_set(error, "%s: cancelled", name);
        process_end(&curl);
        check_response(&curl, url, name, response, error);
    }
    console_free(curl.console);
}

int url_fetch(const char *url, const Watcher *watcher, Error *error)
{
    char *name = url_shown(url);
    FILE *options = open_temporary_file();
    FILE *response = open_temporary_file();
    if (options && response && write_options(options, url))
        run_curl(url, name, options, response, watcher, error);
    else
        error_set(error, "%s: cannot write to /tmp: %s", name, strerror(errno));
    free(name);
    if (options)
        fclose(options);
    const int fd = error->message ? -1 : fcntl(fileno(response), F_DUPFD_CLOEXEC, 0);
    if (fd >= 0)
        lseek(fd, 0, SEEK_SET);
    else
        error_set(error, "%s", strerror(errno));
    if (response)
        fclose(response);
    return fd;
}
