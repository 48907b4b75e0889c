/* Everything a key can do. One table yields dispatch, the help screen, the hints and the manual. */
#ifndef TUI_ACTIONS_H
#define TUI_ACTIONS_H

#include "base/text.h"

#define CONTROL(letter) ((letter)&0x1f)

/* A byte as it was typed, or one of these. */
typedef enum {
    PRESS_NOTHING = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x100,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_RIGHT_CLICK,
    PRESS_CLICK,
} Press;

typedef struct {
    int key;
    int x, y; /* Of the mouse. */
} Event;

typedef enum {
    ACTION_NONE,
    /* In the order of ViewId. */
    ACTION_FLAME,
    ACTION_TOP,
    ACTION_SANDWICH,
    ACTION_TREE,
    ACTION_TIMELINE,
    ACTION_HEAP,

    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_SCROLL_UP,
    ACTION_SCROLL_DOWN,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ZOOM_RESET,
    ACTION_NEXT_PANE,
    ACTION_HEAVIEST_PATH,
    ACTION_UNFOLD,
    ACTION_WHOLE_SCREEN,

    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,

    ACTION_NEXT_METRIC,
    ACTION_CHOOSE_METRIC,
    ACTION_COMPARE,
    ACTION_CHOOSE_PAIR,
    ACTION_NEXT_SORT,
    ACTION_PREVIOUS_SORT,
    ACTION_BY_NAME,

    ACTION_FOCUS,
    ACTION_HIDE,
    ACTION_DROP,
    ACTION_FOCUS_MATCHES,
    ACTION_HIDE_MATCHES,
    ACTION_DROP_MATCHES,
    ACTION_LABELS,
    ACTION_UNDO,

    ACTION_OWN_CODE,
    ACTION_INVERT,
    ACTION_FLATTEN,
    ACTION_GROUP,
    ACTION_THREAD_ROWS,

    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_RANGE_START,
    ACTION_RANGE_END,
    ACTION_RANGE_VISIBLE,

    ACTION_RELOAD,
    ACTION_ADD_RUN,
    ACTION_SET_BASE,
    ACTION_BY_SHARE,

    ACTION_FREEZE,
    ACTION_RECENT,
    ACTION_OUTPUT,
    ACTION_STOP,

    ACTION_DETAILS,
    ACTION_SOURCE,
    ACTION_DISASSEMBLY,
    ACTION_EDIT,
    ACTION_COPY_NAME,
    ACTION_COPY_STACK,
    ACTION_WRITE,

    ACTION_MESSAGES,
    ACTION_REDRAW,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_COUNT,
} Action;

enum { KEYS_PER_ACTION = 3 };

typedef struct {
    int keys[KEYS_PER_ACTION];
    const char *help;
    const char *heading; /* Set on the first action of a group. */
} Binding;

extern const Binding bindings[ACTION_COUNT];

Action action_of(int key);

/* "Enter", "Ctrl-L" or "q". */
typedef struct {
    char text[16];
} KeyName;

KeyName name_of_key(int key);
/* The name of the first key that is bound to an action. */
KeyName action_key_name(Action action);
/* Appends an action's first key, and as many more as fit in `room` bytes: "Up k". */
void action_describe_keys(Action action, size_t room, Buffer *into);

/* A key worth mentioning on the bottom line. Lists end with ACTION_NONE. */
typedef struct {
    Action action;
    const char *label;
} Hint;

#endif
