#include "tui/widgets/picker.h"

#include "model/query/pattern.h"
#include "tui/widgets/line_edit.h"
#include "tui/widgets/paint.h"

void picker_add(Picker *picker, Choice choice)
{
    ARRAY_PUSH(&picker->shown, (uint32_t)picker->choices.count);
    ARRAY_PUSH(&picker->choices, choice);
}

void picker_close(Picker *picker)
{
    ARRAY_FREE(&picker->choices);
    ARRAY_FREE(&picker->typed);
    ARRAY_FREE(&picker->shown);
    *picker = (Picker){0};
}

static void narrow(Picker *picker)
{
    Pattern *pattern = pattern_new(buffer_string(&picker->typed), PATTERN_FORGIVING, NULL);
    ARRAY_EACH (choice, &picker->choices)
        pattern_consider(pattern, choice->name);
    picker->shown.count = 0;
    for (uint32_t index = 0; index < picker->choices.count; index++) {
        if (pattern_matches(pattern, picker->choices.at[index].name))
            ARRAY_PUSH(&picker->shown, index);
    }
    pattern_free(pattern);
    picker->scroller.cursor = 0;
}

static Choice *shown_choice(const Picker *picker, size_t row)
{
    return &picker->choices.at[picker->shown.at[row]];
}

void picker_resume(Picker *picker, const Picker *earlier)
{
    Dict marked = {0};
    ARRAY_EACH (choice, &earlier->choices) {
        if (choice->is_marked)
            dict_intern(&marked, choice->name);
    }
    ARRAY_EACH (choice, &picker->choices)
        choice->is_marked = dict_find(&marked, choice->name) != NONE;
    dict_free(&marked);
    if (earlier->typed.count) {
        ARRAY_COPY(&picker->typed, &earlier->typed);
        narrow(picker);
    }
    picker->scroller = earlier->scroller;
    picker->scroller.count = picker->shown.count;
    picker->scroller.cursor = 0;
    for (size_t row = 0; earlier->shown.count && row < picker->shown.count; row++) {
        if (text_equals(shown_choice(picker, row)->name,
                        shown_choice(earlier, earlier->scroller.cursor)->name))
            picker->scroller.cursor = row;
    }
}

static void mark_all_shown(Picker *picker)
{
    bool were_all_marked = true;
    for (size_t row = 0; row < picker->shown.count; row++)
        were_all_marked &= shown_choice(picker, row)->is_marked;
    for (size_t row = 0; row < picker->shown.count; row++)
        shown_choice(picker, row)->is_marked = !were_all_marked;
}

static PickerState choose(Picker *picker)
{
    ARRAY_EACH (choice, &picker->choices) {
        if (choice->is_marked)
            return PICKER_CHOSEN;
    }
    if (!picker->shown.count)
        return PICKER_OPEN;
    shown_choice(picker, picker->scroller.cursor)->is_marked = true;
    return PICKER_CHOSEN;
}

PickerState picker_handle(Picker *picker, Event event)
{
    Scroller *scroller = &picker->scroller;
    const uint32_t clicked =
        event.key == PRESS_CLICK ? scroller_row_at(scroller, event.x, event.y) : NONE;
    const bool marks = event.key == PRESS_TAB || (event.key == ' ' && !picker->typed.count);
    if (event.key == PRESS_ESCAPE || event.key == PRESS_RIGHT_CLICK)
        return PICKER_CANCELLED;
    if (event.key == PRESS_ENTER || clicked == scroller->cursor)
        return choose(picker);
    if (clicked != NONE) {
        scroller->cursor = clicked;
    } else if (picker->takes_several && event.key == CONTROL('a')) {
        mark_all_shown(picker);
    } else if (picker->takes_several && marks && picker->shown.count) {
        shown_choice(picker, scroller->cursor)->is_marked ^= true;
        scroller_act(scroller, ACTION_DOWN);
    } else if (event.key == '/' && !picker->typed.count) {
        return PICKER_OPEN; /* Typed from habit: the list is searching already. */
    } else if (line_edit(&picker->typed, event.key)) {
        narrow(picker);
    } else {
        scroller_act(scroller, action_of(event.key));
    }
    return PICKER_OPEN;
}

static void draw_choice(const Picker *picker, const Choice *choice, Canvas row)
{
    enum { BAR_WIDTH = 10 };
    if (picker->takes_several)
        canvas_print(&row, STYLE(ACCENT), " [%c]", choice->is_marked ? 'x' : ' ');
    canvas_print(&row, STYLE(PLAIN), " %9s ", choice->figure.text);
    if (choice->share >= 0) {
        canvas_print(&row, STYLE(PLAIN), "%6s ", human_share(choice->share).text);
        canvas_bar(canvas_take_left(&row, BAR_WIDTH), STYLE(ACCENT), choice->share);
    }
    canvas_take_left(&row, 1);
    canvas_write_tail(&row, STYLE(PLAIN), choice->name);
    if (choice->remark)
        canvas_print(&row, STYLE(DIM), "  %s", choice->remark);
}

void picker_draw(Picker *picker, Canvas canvas, Canvas bottom_line)
{
    Canvas title = canvas_take_top(&canvas, 1);
    canvas_print(&title, STYLE(ACCENT), " %s", picker->title);
    Scroller *scroller = &picker->scroller;
    scroller_show(scroller, picker->shown.count, canvas);
    for (size_t row = scroller->top; row < scroller_end(scroller); row++) {
        draw_choice(picker, shown_choice(picker, row), scroller_row(scroller, row));
        if (row == scroller->cursor)
            paint_cursor_row(scroller_row(scroller, row));
    }
    canvas_fill(bottom_line, ' ', STYLE(BAND));
    line_draw(&bottom_line, " Type to search: ", buffer_text(&picker->typed));
    canvas_write_right(&bottom_line, STYLE(BAND),
                       text_of(picker->takes_several
                                   ? "Enter choose  Tab mark  Ctrl-A all  Esc cancel "
                                   : "Enter choose  Esc cancel "));
}
