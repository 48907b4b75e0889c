#include "tui/busy.h"

#include "base/clock.h"
#include "tui/loading.h"
#include "tui/terminal/terminal.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* The cleanup removes a half-written file. Closing the terminal would forget it. */
void busy_quit(void)
{
    const Cleanup cleanup = fatal_set_cleanup(NULL);
    terminal_close();
    if (cleanup)
        cleanup();
    _exit(EXIT_SUCCESS);
}

static void show_progress(const Busy *busy, const Grid *shown, Grid *screen)
{
    int width;
    int height;
    terminal_size(&width, &height);
    const Canvas whole = grid_reset(screen, width, height);
    for (int y = 0; y < MIN(height, shown->height); y++) {
        for (int x = 0; x < MIN(width, shown->width); x++)
            *grid_cell(screen, x, y) = *grid_cell(shown, x, y);
    }
    const Work work = {
        .milliseconds = clock_milliseconds() - busy->started_at,
        .can_cancel = busy->waiting.can_cancel,
        .is_cancelled = busy->is_cancelled,
        .is_typing = typeahead_is_typing(busy->keys, busy->waiting),
    };
    loading_draw_work(whole, work);
    terminal_show(screen);
}

/* Waits for an event, and then takes all that there are. */
static void read_keys(Busy *busy, int milliseconds)
{
    Event event;
    Wake wake;
    while ((wake = terminal_wait(busy->job.job_fd, milliseconds, &event)) == WAKE_EVENT) {
        typeahead_add(busy->keys, event);
        milliseconds = 0;
    }
    if (wake == WAKE_HANGUP)
        busy_quit();
    if (wake == WAKE_DATA)
        job_sleep(&busy->job, -1);
}

static void obey_keys(Busy *busy)
{
    const Interrupt interrupt = typeahead_interrupt(busy->keys, busy->waiting);
    if (interrupt == INTERRUPT_QUIT)
        busy_quit();
    if (interrupt == INTERRUPT_CANCEL) {
        /* The keys so far were meant for a result that will not come. */
        typeahead_clear(busy->keys);
        busy->waiting = (Waiting){.mode = MODE_VIEW, .can_cancel = true};
        busy->is_cancelled = true;
    }
}

static void take_over(Busy *busy)
{
    /* If this fails, so does the main thread's attempt, which can report it. */
    Error error = {0};
    const bool is_open = terminal_is_open() || terminal_open(&error);
    error_clear(&error);
    if (!is_open)
        return;
    Grid shown = terminal_screenshot();
    Grid screen = {0};
    read_keys(busy, 0);
    busy->waiting.blind_count = typeahead_count(busy->keys);
    while (busy->is_working) {
        obey_keys(busy);
        show_progress(busy, &shown, &screen);
        read_keys(busy, PROGRESS_MILLISECONDS);
    }
    grid_free(&screen);
    grid_free(&shown);
}

static void watch(void *context)
{
    Busy *busy = context;
    while (!cancel_requested()) {
        uint64_t expirations;
        if (!job_sleep(&busy->job, busy->timer) ||
            read(busy->timer, &expirations, sizeof expirations) < 0)
            continue;
        /* If the step has just ended, this waits for the next, which may be a quick one. */
        pthread_mutex_lock(&busy->lock);
        if (busy->is_working && clock_milliseconds() - busy->started_at >= PROGRESS_MILLISECONDS)
            take_over(busy);
        pthread_mutex_unlock(&busy->lock);
    }
}

void busy_start(Busy *busy, Typeahead *keys)
{
    *busy = (Busy){
        .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .keys = keys,
    };
    if (busy->timer < 0)
        fatal(strerror(errno));
    pthread_mutex_lock(&busy->lock);
    job_start(&busy->job, watch, busy);
}

void busy_stop(Busy *busy)
{
    pthread_mutex_unlock(&busy->lock);
    job_cancel(&busy->job);
    job_join(&busy->job);
    close(busy->timer);
}

/* 0 stops the timer. */
static void set_timer(const Busy *busy, long milliseconds)
{
    enum { NANOSECONDS_EACH = 1000000 };
    const struct itimerspec once = {.it_value.tv_nsec = milliseconds * NANOSECONDS_EACH};
    timerfd_settime(busy->timer, 0, &once, NULL);
}

void busy_begin(Busy *busy, Waiting waiting)
{
    busy->waiting = waiting;
    busy->started_at = clock_milliseconds();
    busy->is_cancelled = false;
    busy->is_working = true;
    cancel_watch(&busy->is_cancelled);
    set_timer(busy, PROGRESS_MILLISECONDS);
    pthread_mutex_unlock(&busy->lock);
}

void busy_end(Busy *busy)
{
    busy->is_working = false;
    cancel_watch(NULL);
    set_timer(busy, 0);
    if (pthread_mutex_trylock(&busy->lock) != 0) {
        job_wake(&busy->job);
        pthread_mutex_lock(&busy->lock);
    }
}
