/* Keys that wait while the viewer is busy. Quitting and cancelling jump the queue, but a `q` or an
 * Esc that belongs to a prompt must keep its place, so the queue is read as the viewer would. */
#ifndef TUI_TYPEAHEAD_H
#define TUI_TYPEAHEAD_H

#include "tui/state.h"

typedef struct {
    ARRAY(Event) events;
    size_t first; /* Those before it have been taken. */
} Typeahead;

void typeahead_add(Typeahead *keys, Event event);
/* False when there is none. */
bool typeahead_take(Typeahead *keys, Event *event);
/* Takes the last key out of the queue if it stands for this action. */
bool typeahead_remove(Typeahead *keys, Action action);
void typeahead_clear(Typeahead *keys);

static inline size_t typeahead_count(const Typeahead *keys)
{
    return keys->events.count - keys->first;
}

/* What the keys wait for. */
typedef struct {
    Mode mode; /* When the work began. */
    int key;   /* That caused it, or PRESS_NOTHING. */
    bool can_cancel;
    /* So many keys were typed before the screen showed that it was busy. They are no answer to
     * that: an Esc among them only goes back, and a `q` lets a file be written first. */
    size_t blind_count;
} Waiting;

typedef enum { INTERRUPT_NOTHING, INTERRUPT_CANCEL, INTERRUPT_QUIT } Interrupt;

Interrupt typeahead_interrupt(const Typeahead *keys, Waiting waiting);
/* True when a `q` typed now would be text. */
bool typeahead_is_typing(const Typeahead *keys, Waiting waiting);

#endif
