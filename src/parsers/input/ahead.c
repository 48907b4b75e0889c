#include "parsers/input/ahead.h"

#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

enum {
    SLOTS = 8,
    LENT_SLOTS = 2,
    /* Waking a thread costs as much as parsing many lines, so one waking serves several. */
    FREE_SLOTS_TO_WAKE = 4,
};

typedef struct {
    _Alignas(CACHE_LINE) Buffer batch;
    uint64_t bytes_read; /* From the origin, once the batch was full. */
} BatchSlot;

static atomic_size_t batches_filled;
static atomic_bool is_shared;

struct ReadAhead {
    Origin origin;
    Error error;
    FillBatch *fill;
    void *context;

    bool is_running;
    Thread thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, taken;
    bool must_stop;

    BatchSlot slots[SLOTS];
};

static size_t free_slots(const ReadAhead *ahead)
{
    return SLOTS - LENT_SLOTS - (ahead->filled - ahead->taken);
}

/* False at the end. */
static bool fill_slot(ReadAhead *ahead, BatchSlot *slot)
{
    slot->batch.count = 0;
    ahead->fill(ahead->context, &slot->batch);
    if (origin_failed(&ahead->origin))
        slot->batch.count = 0;
    slot->bytes_read = ahead->origin.bytes_read;
    /* Relaxed, so that it hides no race from a sanitizer. */
    atomic_fetch_add_explicit(&batches_filled, 1, memory_order_relaxed);
    return slot->batch.count > 0;
}

size_t ahead_batches_filled(void)
{
    return atomic_load_explicit(&batches_filled, memory_order_relaxed);
}

static void work(void *argument)
{
    ReadAhead *ahead = argument;
    for (bool goes_on = true; goes_on;) {
        goes_on = fill_slot(ahead, &ahead->slots[ahead->filled % SLOTS]);
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        pthread_cond_signal(&ahead->changed);
        while (goes_on && !free_slots(ahead) && !ahead->must_stop)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        goes_on &= !ahead->must_stop;
        pthread_mutex_unlock(&ahead->lock);
    }
}

ReadAhead *ahead_new(const Origin *origin)
{
    ReadAhead *ahead = memory_checked(aligned_alloc(CACHE_LINE, sizeof *ahead));
    *ahead = (ReadAhead){
        .origin = *origin, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ahead->origin.error = &ahead->error;
    ahead->origin.poll_ui = NULL;
    return ahead;
}

Origin *ahead_origin(ReadAhead *ahead)
{
    return &ahead->origin;
}

void ahead_share_cores(bool has_second_load)
{
    is_shared = has_second_load;
}

/* Without one, handing batches from thread to thread only costs time and memory. */
bool ahead_has_core(void)
{
    enum { THREADS_OF_TWO_LOADS = 4 };
    cpu_set_t cores;
    return !is_shared || sched_getaffinity(0, sizeof cores, &cores) != 0 ||
           CPU_COUNT(&cores) >= THREADS_OF_TWO_LOADS;
}

bool ahead_start(ReadAhead *ahead, FillBatch *fill, void *context)
{
    ahead->fill = fill;
    ahead->context = context;
    /* Signals are for the thread that has the terminal. */
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    ahead->is_running = thread_start(&ahead->thread, work, ahead);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return ahead->is_running;
}

void ahead_free(ReadAhead *ahead)
{
    if (ahead->is_running) {
        pthread_mutex_lock(&ahead->lock);
        ahead->must_stop = true;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        thread_join(&ahead->thread);
    }
    error_clear(&ahead->error);
    for (size_t slot = 0; slot < SLOTS; slot++)
        ARRAY_FREE(&ahead->slots[slot].batch);
    free(ahead);
}

const Buffer *ahead_next(ReadAhead *ahead, Origin *origin)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->taken)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    const BatchSlot *slot = &ahead->slots[ahead->taken++ % SLOTS];
    const bool wakes = free_slots(ahead) >= FREE_SLOTS_TO_WAKE;
    pthread_mutex_unlock(&ahead->lock);
    if (wakes)
        pthread_cond_signal(&ahead->changed);

    origin->bytes_read = slot->bytes_read;
    if (!slot->batch.count) {
        origin->notices |= ahead->origin.notices;
        origin->cut_short |= ahead->origin.cut_short;
        if (ahead->error.message)
            error_set(origin->error, "%s", ahead->error.message);
    }
    return &slot->batch;
}
