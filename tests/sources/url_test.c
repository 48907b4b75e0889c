#include "sources/url.h"
#include "support/shell.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <unistd.h>

/* Answers one request on the loopback interface. */
typedef struct {
    int socket;
    const char *response;
    char request[4096];
} Server;

static void *answer(void *context)
{
    Server *server = context;
    const int client = accept4(server->socket, NULL, NULL, SOCK_CLOEXEC);
    if (client < 0)
        return NULL;
    for (ssize_t length = 0, more; !strstr(server->request, "\r\n\r\n"); length += more) {
        if ((more = read(client, server->request + length,
                         sizeof server->request - 1 - (size_t)length)) <= 0)
            break;
    }
    dprintf(client, "%s", server->response);
    close(client);
    return NULL;
}

/* The command finds the server's address in $HOST. False where there is no curl. */
static bool fetch(Server *server, const char *command, Outcome *outcome)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(server->socket, (struct sockaddr *)&address, size) == 0 &&
              listen(server->socket, 1) == 0 &&
              getsockname(server->socket, (struct sockaddr *)&address, &size) == 0);
    pthread_t thread;
    pthread_create(&thread, NULL, answer, server);
    *outcome = shell(keep_string(string_format("cd $T; export no_proxy='*'; HOST=127.0.0.1:%d; %s",
                                               ntohs(address.sin_port), command)));
    shutdown(server->socket, SHUT_RDWR);
    pthread_join(thread, NULL);
    close(server->socket);
    return !strstr(outcome->err, "needs curl");
}

#define PROFILE "HTTP/1.0 200 OK\r\n\r\nmain;served 5\n"

TEST(a_url_is_an_input_like_any_other_and_its_password_reaches_only_the_server)
{
    Server server = {.response = PROFILE};
    Outcome run;
    scratch_file("local", "main;stored 1\n");
    if (!fetch(&server, "flametop --json local \"http://me:hunter2@$HOST/a[1] \\\"b?key=hunter2\"",
               &run))
        return;
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.out, "served");
    assert_contains(run.out, "stored");
    assert_lacks(run.out, "hunter2");
    assert_contains(server.request, "GET /a[1]%20%22b?key=hunter2 ");
    assert_contains(server.request, "Basic bWU6aHVudGVyMg==");
}

static const char *const faults[][2] = {
    {"HTTP/1.0 500 Oops\r\n\r\nprofiling already in use\n",
     "the server says 500 Oops: profiling already in use"},
    {"HTTP/1.0 404 Not Found\r\n\r\n<html>a;b 1\n", "/heap: the server says 404 Not Found\n"},
    {"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\na;b 1\n", "curl: (18)"},
    {"HTTP/1.0 200 OK\r\n\r\n", "empty"},
};

TEST_EACH(the_servers_error_is_shown, COUNT_OF(faults))
{
    Server server = {.response = faults[_i][0]};
    Outcome run;
    if (!fetch(&server, "flametop http://me:hunter2@$HOST/heap", &run))
        return;
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, faults[_i][1]);
    assert_lacks(run.err, "hunter2");
}

TEST(a_missing_curl_is_named)
{
    assert_contains(shell("F=$(command -v flametop); PATH=$T $F http://127.0.0.1/").err,
                    "needs curl");
}

static const char *const shown[][2] = {
    {"http://host:6060/debug/pprof/profile?seconds=30", "host:6060/debug/pprof/profile?seconds=30"},
    {"HTTPS://me:p@s/s#w?rd@host/heap#top", "host/heap"},
    {"https://host/heap?gc=1&token=abc&pin=123456&secret", "host/heap?gc=1&token=...&pin=...&..."},
};

TEST_EACH(a_url_is_shown_without_its_secrets, COUNT_OF(shown))
{
    ck_assert(is_url(shown[_i][0]));
    ck_assert_str_eq(keep_string(url_shown(shown[_i][0])), shown[_i][1]);
}
