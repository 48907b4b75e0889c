#include "tui/widgets/picker.h"

#include "model/query/pattern.h"
#include "tui/widgets/line_edit.h"
#include "tui/widgets/paint.h"

void picker_add(Picker *picker, Choice choice)
{
    if (!choice.is_folded)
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

static Choice *shown_choice(const Picker *picker, size_t row)
{
    return &picker->choices.at[picker->shown.at[row]];
}

static bool is_shown(const Picker *picker, const Choice *choice, Pattern *pattern)
{
    if (!picker->typed.count)
        return !choice->is_folded && !(choice->kind == CHOICE_MORE && !choice[1].is_folded);
    return choice->kind == CHOICE_ITEM && (pattern_matches(pattern, choice->name) ||
                                           text_equals(choice->group, buffer_text(&picker->typed)));
}

/* Lists what matches, beneath the headings of its groups, and moves to the first item. */
static void narrow(Picker *picker)
{
    Pattern *pattern = pattern_new(buffer_string(&picker->typed), PATTERN_FORGIVING, NULL);
    ARRAY_EACH (choice, &picker->choices)
        pattern_consider(pattern, choice->name);
    picker->shown.count = 0;
    uint32_t heading = NONE;
    for (uint32_t index = 0; index < picker->choices.count; index++) {
        const Choice *choice = &picker->choices.at[index];
        if (choice->kind == CHOICE_HEADING) {
            heading = index;
        } else if (is_shown(picker, choice, pattern)) {
            if (heading != NONE && choice->group.length)
                ARRAY_PUSH(&picker->shown, heading);
            heading = NONE;
            ARRAY_PUSH(&picker->shown, index);
        }
    }
    pattern_free(pattern);
    picker->scroller.cursor =
        picker->shown.count && shown_choice(picker, 0)->kind == CHOICE_HEADING;
}

static void unfold(Picker *picker, Text group)
{
    const size_t cursor = picker->scroller.cursor;
    ARRAY_EACH (choice, &picker->choices)
        choice->is_folded &= !text_equals(choice->group, group);
    narrow(picker);
    picker->scroller.cursor = cursor;
}

/* What tells a choice from the others, until `key` is next used. */
static Text identify(Buffer *key, const Choice *choice)
{
    key->count = 0;
    buffer_format(key, "%d%.*s=%.*s", choice->kind, TEXT_ARGS(choice->group),
                  TEXT_ARGS(choice->name));
    return buffer_text(key);
}

void picker_resume(Picker *picker, const Picker *earlier)
{
    enum { ON_CURSOR = 0 };
    Buffer key = {0};
    Dict cursor = {0};
    Dict marked = {0};
    Dict unfolded = {0};
    if (earlier->shown.count)
        dict_intern(&cursor, identify(&key, shown_choice(earlier, earlier->scroller.cursor)));
    ARRAY_EACH (choice, &earlier->choices) {
        if (choice->is_marked)
            dict_intern(&marked, identify(&key, choice));
        if (choice->kind == CHOICE_MORE && !choice[1].is_folded)
            dict_intern(&unfolded, choice->group);
    }
    ARRAY_EACH (choice, &picker->choices) {
        choice->is_marked = dict_find(&marked, identify(&key, choice)) != NONE;
        choice->is_folded &= dict_find(&unfolded, choice->group) == NONE;
    }
    ARRAY_COPY(&picker->typed, &earlier->typed);
    picker->scroller = earlier->scroller;
    narrow(picker);
    picker->scroller.count = picker->shown.count;
    for (size_t row = 0; row < picker->shown.count; row++) {
        if (dict_find(&cursor, identify(&key, shown_choice(picker, row))) == ON_CURSOR)
            picker->scroller.cursor = row;
    }
    ARRAY_FREE(&key);
    dict_free(&cursor);
    dict_free(&marked);
    dict_free(&unfolded);
}

/* Marks or unmarks the items of the cursor's group: those that were found, or else all. */
static void mark_group(Picker *picker)
{
    const Text group = shown_choice(picker, picker->scroller.cursor)->group;
    const size_t count = picker->typed.count ? picker->shown.count : picker->choices.count;
    ARRAY(Choice *) items = {0};
    bool were_all_marked = true;
    for (size_t i = 0; i < count; i++) {
        Choice *choice = picker->typed.count ? shown_choice(picker, i) : &picker->choices.at[i];
        if (choice->kind == CHOICE_ITEM && text_equals(choice->group, group)) {
            ARRAY_PUSH(&items, choice);
            were_all_marked &= choice->is_marked;
        }
    }
    ARRAY_EACH (item, &items)
        (*item)->is_marked = !were_all_marked;
    ARRAY_FREE(&items);
}

static PickerState choose(Picker *picker)
{
    Choice *on_cursor = picker->shown.count ? shown_choice(picker, picker->scroller.cursor) : NULL;
    if (on_cursor && on_cursor->kind == CHOICE_MORE) {
        unfold(picker, on_cursor->group);
        return PICKER_OPEN;
    }
    ARRAY_EACH (choice, &picker->choices) {
        if (choice->is_marked)
            return PICKER_CHOSEN;
    }
    if (!on_cursor)
        return PICKER_OPEN;
    on_cursor->is_marked = true;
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
    } else if (picker->takes_several && event.key == CONTROL('a') && picker->shown.count) {
        mark_group(picker);
    } else if (picker->takes_several && marks && picker->shown.count) {
        Choice *choice = shown_choice(picker, scroller->cursor);
        choice->is_marked ^= choice->kind == CHOICE_ITEM;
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

static void draw_choice(const Picker *picker, const Choice *choice, Canvas row, bool is_on_cursor)
{
    enum { BAR_WIDTH = 10 };
    if (choice->kind == CHOICE_HEADING) {
        canvas_print(&row, STYLE(STRONG), " %.*s", TEXT_ARGS(choice->name));
        if (is_on_cursor)
            canvas_print(&row, STYLE(DIM), "  %s", choice->remark);
        return;
    }
    if (choice->kind == CHOICE_MORE) {
        canvas_print(&row, STYLE(DIM), "     %u more%s", choice->id,
                     is_on_cursor ? "  Enter: list them" : "");
        return;
    }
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
        draw_choice(picker, shown_choice(picker, row), scroller_row(scroller, row),
                    row == scroller->cursor);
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
