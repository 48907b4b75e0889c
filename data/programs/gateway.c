/* A toy server with a leak that is hard to see. Its peak is a configuration that it reads and
 * frees at the start. Sessions then pile up for as long as it serves, and are freed at exit. */
#include <stdlib.h>
#include <unistd.h>

enum { KIB = 1024, CACHE_SLOTS = 24 };

typedef struct Session {
    struct Session *next;
    char state[4 * KIB];
} Session;

static Session *sessions;
static char *cache[CACHE_SLOTS];

static void load_config(void)
{
    char *text = calloc(3 * KIB, KIB);
    usleep(120000);
    free(text);
}

static char *build_routes(void)
{
    return calloc(300, KIB);
}

static void open_session(void)
{
    Session *session = calloc(1, sizeof *session);
    session->next = sessions;
    sessions = session;
}

static void cache_page(int request)
{
    char **slot = &cache[request % CACHE_SLOTS];
    free(*slot);
    *slot = calloc((size_t)(8 + request * 7 % 17), KIB);
}

static void send_reply(int request)
{
    char *reply = calloc((size_t)(100 + request / 40 % 3 * 120), KIB);
    usleep(2000);
    free(reply);
}

int main(void)
{
    char *routes = build_routes();
    load_config();
    for (int request = 0; request < 400; request++) {
        open_session();
        cache_page(request);
        send_reply(request);
    }
    for (Session *next; sessions; sessions = next) {
        next = sessions->next;
        free(sessions);
    }
    free(routes);
    return 0;
}
