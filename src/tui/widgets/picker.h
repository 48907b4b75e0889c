/* A list to choose from, over the view. Typing narrows it. */
#ifndef TUI_WIDGETS_PICKER_H
#define TUI_WIDGETS_PICKER_H

#include "report/units.h"
#include "tui/widgets/scroller.h"

typedef enum {
    CHOICE_ITEM,
    CHOICE_HEADING, /* Starts a group. It can be chosen, but not together with others. */
    CHOICE_MORE,    /* Stands for the group's folded items, whose number is its id. */
} ChoiceKind;

typedef struct {
    ChoiceKind kind;
    uint32_t id;
    Text group;         /* Borrowed, or empty. Typing it finds all the group's items. */
    Text name;          /* Borrowed. */
    const char *remark; /* Or NULL. */
    Human figure;
    double share; /* Negative for none. */
    bool is_marked;
    bool is_folded; /* Shown only when it is searched for, or once its group is unfolded. */
} Choice;

/* Starts zeroed, which is closed. */
typedef struct {
    const char *title;
    bool takes_several;
    ARRAY(Choice) choices;
    Buffer typed;
    IdArray shown; /* Indices of `choices`. */
    Scroller scroller;
} Picker;

typedef enum { PICKER_OPEN, PICKER_CHOSEN, PICKER_CANCELLED } PickerState;

void picker_add(Picker *picker, Choice choice);
/* Takes on what was typed, marked and under the cursor in an earlier list, by the names. */
void picker_resume(Picker *picker, const Picker *earlier);
void picker_close(Picker *picker);

/* After PICKER_CHOSEN, what was chosen is marked. */
PickerState picker_handle(Picker *picker, Event event);
void picker_draw(Picker *picker, Canvas canvas, Canvas bottom_line);

#endif
