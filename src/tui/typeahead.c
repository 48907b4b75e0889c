#include "tui/typeahead.h"

void typeahead_add(Typeahead *keys, Event event)
{
    ARRAY_PUSH(&keys->events, event);
}

bool typeahead_take(Typeahead *keys, Event *event)
{
    if (!typeahead_count(keys))
        return false;
    *event = keys->events.at[keys->first++];
    if (!typeahead_count(keys))
        typeahead_clear(keys);
    return true;
}

bool typeahead_remove(Typeahead *keys, Action action)
{
    const bool is_last =
        typeahead_count(keys) && action_of(ARRAY_LAST(&keys->events).key) == action;
    keys->events.count -= is_last;
    return is_last;
}

void typeahead_clear(Typeahead *keys)
{
    keys->events.count = keys->first = 0;
}

/* What will take a key, as far as it can be told without acting on the keys before it. */
typedef enum { TO_VIEW, TO_PROMPT, TO_PAGE } Recipient;

static Recipient recipient_in(Mode mode)
{
    if (mode == MODE_PAGER || mode == MODE_CONFIRM_OVERWRITE)
        return TO_PAGE;
    return mode == MODE_VIEW ? TO_VIEW : TO_PROMPT;
}

static Recipient recipient_after(Recipient recipient, int key)
{
    static const Recipient opened_by[ACTION_COUNT] = {
        [ACTION_SEARCH] = TO_PROMPT,      [ACTION_WRITE] = TO_PROMPT,
        [ACTION_LABELS] = TO_PROMPT,      [ACTION_CHOOSE_METRIC] = TO_PROMPT,
        [ACTION_CHOOSE_PAIR] = TO_PROMPT, [ACTION_HELP] = TO_PAGE,
        [ACTION_DETAILS] = TO_PAGE,       [ACTION_MESSAGES] = TO_PAGE,
        [ACTION_OUTPUT] = TO_PAGE,
    };
    if (key == PRESS_NOTHING)
        return recipient;
    if (recipient == TO_PROMPT)
        return key == PRESS_ENTER || key == PRESS_ESCAPE ? TO_VIEW : TO_PROMPT;
    if (recipient == TO_PAGE)
        return scroller_scroll(&(Scroller){0}, action_of(key)) ? TO_PAGE : TO_VIEW;
    return opened_by[action_of(key)];
}

typedef struct {
    Interrupt interrupt;
    Recipient recipient; /* Of a further key. */
} Forecast;

static Forecast forecast(const Typeahead *keys, Waiting waiting)
{
    /* A dialog that is still being opened takes only the keys of someone who typed straight on. */
    Recipient recipient = recipient_in(waiting.mode);
    if (recipient != TO_VIEW || waiting.blind_count)
        recipient = recipient_after(recipient, waiting.key);
    bool is_writing = waiting.mode == MODE_FILE_NAME || waiting.mode == MODE_CONFIRM_OVERWRITE;
    bool is_dialog_queued = false;
    Interrupt interrupt = INTERRUPT_NOTHING;
    for (size_t i = 0; i < typeahead_count(keys) && interrupt != INTERRUPT_QUIT; i++) {
        const int key = keys->events.at[keys->first + i].key;
        const Action action = recipient == TO_VIEW ? action_of(key) : ACTION_NONE;
        const bool is_blind = i < waiting.blind_count;
        if (action == ACTION_QUIT && !(is_writing && is_blind))
            interrupt = INTERRUPT_QUIT;
        if (key == PRESS_ESCAPE && waiting.can_cancel && !is_dialog_queued &&
            (!is_blind || typeahead_count(keys) == 1))
            interrupt = INTERRUPT_CANCEL;
        is_writing = action == ACTION_WRITE || (is_writing && action != ACTION_QUIT);
        const Recipient next = recipient_after(recipient, key);
        is_dialog_queued = next != TO_VIEW && (is_dialog_queued || recipient == TO_VIEW);
        recipient = next;
    }
    return (Forecast){interrupt, recipient};
}

Interrupt typeahead_interrupt(const Typeahead *keys, Waiting waiting)
{
    return forecast(keys, waiting).interrupt;
}

bool typeahead_is_typing(const Typeahead *keys, Waiting waiting)
{
    return forecast(keys, waiting).recipient == TO_PROMPT;
}
