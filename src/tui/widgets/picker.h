/* A list to choose from, over the view. Typing narrows it. */
#ifndef TUI_WIDGETS_PICKER_H
#define TUI_WIDGETS_PICKER_H

#include "report/units.h"
#include "tui/widgets/scroller.h"

typedef struct {
    uint32_t id;
    Text name;          /* Borrowed. */
    const char *remark; /* Or NULL. */
    Human figure;
    double share; /* Negative for none. */
    bool is_marked;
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
