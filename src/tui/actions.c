#include "tui/actions.h"

#include <stdio.h>

const Binding bindings[ACTION_COUNT] = {
    [ACTION_FLAME] = {{'1'}, "Flame: the flame graph", "Views"},
    [ACTION_TOP] = {{'2'}, "Top: the table of functions", NULL},
    [ACTION_SANDWICH] = {{'3'}, "Sandwich: callers, callees", NULL},
    [ACTION_TREE] = {{'4'}, "Tree: the call tree, to open", NULL},
    [ACTION_TIMELINE] = {{'5'}, "Timeline: in order of time", NULL},
    [ACTION_HEAP] = {{'6'}, "Heap: live bytes over time", NULL},

    [ACTION_UP] = {{PRESS_UP, 'k'}, "Up", "Move and zoom"},
    [ACTION_DOWN] = {{PRESS_DOWN, 'j'}, "Down", NULL},
    [ACTION_LEFT] = {{PRESS_LEFT, 'h'}, "Left; in Tree, close", NULL},
    [ACTION_RIGHT] = {{PRESS_RIGHT, 'l'}, "Right; in Tree, open", NULL},
    [ACTION_PAGE_UP] = {{PRESS_PAGE_UP, CONTROL('b')}, "A page up", NULL},
    [ACTION_PAGE_DOWN] = {{PRESS_PAGE_DOWN, CONTROL('f')}, "A page down", NULL},
    [ACTION_FIRST] = {{'g', PRESS_HOME}, "To the first row", NULL},
    [ACTION_LAST] = {{'G', PRESS_END}, "To the last row", NULL},
    [ACTION_SCROLL_UP] = {{CONTROL('y'), PRESS_WHEEL_UP}, "Scroll up", NULL},
    [ACTION_SCROLL_DOWN] = {{CONTROL('e'), PRESS_WHEEL_DOWN}, "Scroll down", NULL},
    [ACTION_OPEN] = {{PRESS_ENTER}, "Zoom in or open", NULL},
    [ACTION_BACK] = {{PRESS_ESCAPE, PRESS_BACKSPACE, PRESS_RIGHT_CLICK},
                     "Go back, or end the search",
                     NULL},
    [ACTION_ZOOM_IN] = {{'+'}, "Zoom in", NULL},
    [ACTION_ZOOM_OUT] = {{'-'}, "Zoom out", NULL},
    [ACTION_ZOOM_RESET] = {{'0'}, "Reset the zoom", NULL},
    [ACTION_NEXT_PANE] = {{PRESS_TAB}, "Heaviest list, pane or thread", NULL},
    [ACTION_HEAVIEST_PATH] = {{'*'}, "Follow the heaviest path", NULL},
    [ACTION_UNFOLD] = {{'z'}, "Unfold or fold all chains", NULL},
    [ACTION_WHOLE_SCREEN] = {{'Z'}, "Hide or show heaviest list", NULL},

    [ACTION_SEARCH] = {{'/'}, "Search names, modules, paths", "Search"},
    [ACTION_NEXT_MATCH] = {{'n'}, "Next match, heaviest first", NULL},
    [ACTION_PREVIOUS_MATCH] = {{'N'}, "Previous match", NULL},

    [ACTION_NEXT_METRIC] = {{'m'}, "Next metric", "Metrics and order"},
    [ACTION_CHOOSE_METRIC] = {{'M'}, "Choose the metric", NULL},
    [ACTION_COMPARE] = {{'c'}, "Compare two metrics", NULL},
    [ACTION_CHOOSE_PAIR] = {{'C'}, "Choose the second metric", NULL},
    [ACTION_NEXT_SORT] = {{'s'}, "Sort by the next column", NULL},
    [ACTION_PREVIOUS_SORT] = {{'S'}, "Sort by the previous column", NULL},
    [ACTION_BY_NAME] = {{'a'}, "Order by name, or by weight", NULL},

    [ACTION_FOCUS] = {{'f'}, "Focus: keep only its stacks", "Filter"},
    [ACTION_HIDE] = {{'x'}, "Hide: charge its callers", NULL},
    [ACTION_DROP] = {{'d'}, "Drop: remove its stacks", NULL},
    [ACTION_FOCUS_MATCHES] = {{'F'}, "Focus on all search matches", NULL},
    [ACTION_HIDE_MATCHES] = {{'X'}, "Hide all search matches", NULL},
    [ACTION_DROP_MATCHES] = {{'D'}, "Drop all search matches", NULL},
    [ACTION_LABELS] = {{'t'}, "Choose threads or labels", NULL},
    [ACTION_UNDO] = {{'u'}, "Undo a filter or reshaping", NULL},

    [ACTION_OWN_CODE] = {{'o'}, "Own code: hide libraries", "Reshape"},
    [ACTION_INVERT] = {{'i'}, "Invert: innermost first", NULL},
    [ACTION_FLATTEN] = {{'r'}, "Flatten recursion", NULL},
    [ACTION_GROUP] = {{'b'}, "Group by module, file, line", NULL},
    [ACTION_THREAD_ROWS] = {{'T'}, "Show threads as the top row", NULL},

    [ACTION_PAN_LEFT] = {{'H'}, "Pan to earlier", "In Timeline and Heap"},
    [ACTION_PAN_RIGHT] = {{'L'}, "Pan to later", NULL},
    [ACTION_RANGE_START] = {{'['}, "Keep the time from here on", NULL},
    [ACTION_RANGE_END] = {{']'}, "Keep the time up to here", NULL},
    [ACTION_RANGE_VISIBLE] = {{'='}, "Keep the time on screen", NULL},

    [ACTION_RELOAD] = {{'R'}, "Reload, or record again", "Before and after"},
    [ACTION_ADD_RUN] = {{'A'}, "Reload as one more run", NULL},
    [ACTION_SET_BASE] = {{'B'}, "Make this profile the base", NULL},
    [ACTION_BY_SHARE] = {{'%'}, "Change in share, or absolute", NULL},

    [ACTION_FREEZE] = {{'p'}, "Freeze the screen, or resume", "Live"},
    [ACTION_RECENT] = {{'W'}, "The last 5 seconds, or all", NULL},
    [ACTION_OUTPUT] = {{'O'}, "The program's output", NULL},
    [ACTION_STOP] = {{'K'}, "Stop recording", NULL},

    [ACTION_DETAILS] = {{' '}, "Whole name, figures and stack", "The selection"},
    [ACTION_SOURCE] = {{'v'}, "Show or hide the source", NULL},
    [ACTION_DISASSEMBLY] = {{'V'}, "Show or hide the disassembly", NULL},
    [ACTION_EDIT] = {{'e'}, "Open the source in the editor", NULL},
    [ACTION_COPY_NAME] = {{'y'}, "Copy the name", NULL},
    [ACTION_COPY_STACK] = {{'Y'}, "Copy the stack", NULL},

    [ACTION_WRITE] = {{'w'}, "Write the view or an export", "Other"},
    [ACTION_MESSAGES] = {{'!'}, "About the profile; warnings", NULL},
    [ACTION_REDRAW] = {{CONTROL('l')}, "Redraw the screen", NULL},
    [ACTION_HELP] = {{'?'}, "Help", NULL},
    [ACTION_QUIT] = {{'q'}, "Quit", NULL},
};

Action action_of(int key)
{
    for (Action action = 0; key != PRESS_NOTHING && action < ACTION_COUNT; action++) {
        for (size_t i = 0; i < KEYS_PER_ACTION; i++) {
            if (bindings[action].keys[i] == key)
                return action;
        }
    }
    return ACTION_NONE;
}

KeyName name_of_key(int key)
{
    static const struct {
        int key;
        KeyName name;
    } names[] = {
        {PRESS_TAB, {"Tab"}},
        {PRESS_ENTER, {"Enter"}},
        {PRESS_ESCAPE, {"Esc"}},
        {PRESS_BACKSPACE, {"Backspace"}},
        {' ', {"Space"}},
        {PRESS_UP, {"Up"}},
        {PRESS_DOWN, {"Down"}},
        {PRESS_LEFT, {"Left"}},
        {PRESS_RIGHT, {"Right"}},
        {PRESS_PAGE_UP, {"PgUp"}},
        {PRESS_PAGE_DOWN, {"PgDn"}},
        {PRESS_HOME, {"Home"}},
        {PRESS_END, {"End"}},
        {PRESS_WHEEL_UP, {"Wheel"}},
        {PRESS_WHEEL_DOWN, {"Wheel"}},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].key == key)
            return names[i].name;
    }
    KeyName name = {""};
    if (key > PRESS_NOTHING && key < ' ')
        snprintf(name.text, sizeof name.text, "Ctrl-%c", key + '@');
    else if (key < PRESS_BACKSPACE)
        name.text[0] = (char)key;
    return name;
}

KeyName action_key_name(Action action)
{
    return name_of_key(bindings[action].keys[0]);
}

void action_describe_keys(Action action, size_t room, Buffer *into)
{
    const size_t start = into->count;
    for (size_t i = 0; i < KEYS_PER_ACTION; i++) {
        const KeyName name = name_of_key(bindings[action].keys[i]);
        if (!i || (*name.text && into->count - start + 1 + strlen(name.text) <= room))
            buffer_format(into, "%s%s", i ? " " : "", name.text);
    }
}
