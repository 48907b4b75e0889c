#include "tui/dialogs.h"

#include "base/file_set.h"
#include "sources/source.h"
#include "tui/label_picker.h"
#include "tui/live.h"
#include "tui/save.h"
#include "tui/summary.h"
#include "tui/widgets/line_edit.h"

void dialog_close(App *app)
{
    pager_close(&app->pager);
    picker_close(&app->picker);
    app->mode = MODE_VIEW;
}

void dialog_cancel(App *app)
{
    if (app->mode == MODE_SEARCH) {
        session_end_search(&app->session);
        app->session.selected = app->cursor_before_search;
    }
    dialog_close(app);
}

void dialog_search(App *app)
{
    const FunctionId cursor = app_selection(app, false).function;
    app->cursor_before_search = cursor != NONE ? cursor : app->session.selected;
    app->mode = MODE_SEARCH;
    session_end_search(&app->session);
}

static void show_first_match(App *app)
{
    Session *session = &app->session;
    if (session->search.matched && !app_view(app)->act(app_state(app), session, ACTION_SEARCH)) {
        const FunctionId first = session_next_match(session, NONE, 1);
        session->selected = first != NONE ? first : session->selected;
    }
}

static Action handle_search(App *app, int key)
{
    Buffer *text = &app->session.search.text;
    if (key == PRESS_ENTER) {
        dialog_close(app);
    } else if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && !text->count)) {
        dialog_cancel(app);
    } else if (line_edit(text, key)) {
        session_search(&app->session);
        show_first_match(app);
    } else if (key == PRESS_DOWN || key == PRESS_UP) {
        return key == PRESS_DOWN ? ACTION_NEXT_MATCH : ACTION_PREVIOUS_MATCH;
    }
    return ACTION_NONE;
}

void dialog_pick_metric(App *app, Mode mode)
{
    const Session *session = &app->session;
    Picker *picker = &app->picker;
    app->mode = mode;
    picker->title = mode == MODE_PICK_METRIC ? "Metric" : "Metric to compare with";
    for (MetricId metric = 0; metric < session->profile->metric_count; metric++) {
        if (metric == (mode == MODE_PICK_METRIC ? session->metric : session->other))
            picker->scroller.cursor = picker->choices.count;
        if ((mode == MODE_PICK_METRIC || metric != session->metric) &&
            calltree_knows(session->tree, metric))
            picker_add(picker, (Choice){.id = metric,
                                        .name = metric_name(session->profile, metric),
                                        .figure = human_value(session_total(session, metric),
                                                              session_unit(session, metric)),
                                        .share = -1});
    }
}

void dialog_pick_labels(App *app)
{
    label_picker_fill(&app->picker, &app->session, app->grid.height);
    app->mode = MODE_PICK_LABELS;
}

static void keep_metric(App *app)
{
    Session *session = &app->session;
    ARRAY_EACH (choice, &app->picker.choices) {
        if (choice->is_marked && app->mode == MODE_PICK_METRIC) {
            session_set_metric(session, choice->id);
        } else if (choice->is_marked) {
            session->other = choice->id;
            session->shows_other = session->chose_other = true;
        }
    }
}

static void handle_picker(App *app, Event event)
{
    const PickerState state = picker_handle(&app->picker, event);
    if (state == PICKER_CHOSEN && app->mode == MODE_PICK_LABELS)
        label_picker_apply(&app->picker, &app->session, &app->history);
    else if (state == PICKER_CHOSEN)
        keep_metric(app);
    if (state != PICKER_OPEN)
        dialog_close(app);
}

void dialog_refresh(App *app)
{
    Picker earlier = app->picker;
    app->picker = (Picker){0};
    if (app->mode == MODE_PICK_LABELS)
        dialog_pick_labels(app);
    else if (app->mode == MODE_PICK_METRIC || app->mode == MODE_PICK_OTHER)
        dialog_pick_metric(app, app->mode);
    picker_resume(&app->picker, &earlier);
    picker_close(&earlier);
}

void dialog_ask_file_name(App *app)
{
    app->file_name.count = 0;
    app->mode = MODE_FILE_NAME;
}

static void save(App *app)
{
    Error error = {0};
    const char *path = buffer_string(&app->file_name);
    if (app->live.records && is_recording_path(path)
            ? live_save_recording(app, path, &error)
            : save_view(&app->session, app_state(app), app->grid.width, path, &error))
        session_say(&app->session, "Wrote %s.", path);
    else
        session_say(&app->session, "%s", error.message);
    error_clear(&error);
}

static void handle_file_name(App *app, int key)
{
    if (line_edit(&app->file_name, key) || (key != PRESS_ENTER && key != PRESS_ESCAPE))
        return;
    dialog_close(app);
    if (key == PRESS_ESCAPE || !app->file_name.count)
        return;
    expand_home(&app->file_name);
    const char *path = buffer_string(&app->file_name);
    struct stat status;
    if (file_set_has(&app->session.profile->files, path))
        session_say(&app->session, "%s is an input, so it stays as it is.", path);
    else if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        session_say(&app->session, "%s is not a file to write to.", path);
    else if (lstat(path, &status) == 0)
        app->mode = MODE_CONFIRM_OVERWRITE;
    else
        save(app);
}

static Action handle_pager(App *app, int key)
{
    const Action action = action_of(key);
    if (scroller_scroll(&app->pager.scroller, action) || key == PRESS_CLICK)
        return ACTION_NONE;
    dialog_close(app);
    return action >= ACTION_FLAME && action <= ACTION_HEAP ? action : ACTION_NONE;
}

Action dialog_handle(App *app, Event event)
{
    switch (app->mode) {
    case MODE_VIEW:
        break;
    case MODE_SEARCH:
        return handle_search(app, event.key);
    case MODE_PAGER:
        return handle_pager(app, event.key);
    case MODE_PICK_METRIC:
    case MODE_PICK_OTHER:
    case MODE_PICK_LABELS:
        handle_picker(app, event);
        break;
    case MODE_FILE_NAME:
        handle_file_name(app, event.key);
        break;
    case MODE_CONFIRM_OVERWRITE:
        dialog_close(app);
        if (event.key == 'y')
            save(app);
        else
            session_say(&app->session, "Nothing was written.");
        break;
    }
    return ACTION_NONE;
}

static void draw_search(Session *session, Canvas row)
{
    line_draw(&row, " /", buffer_text(&session->search.text));
    Buffer status = {0};
    if (session->search.matched)
        summary_search(&status, session);
    else
        buffer_format(&status, "%s",
                      session->message ? session->message : "text or a regular expression");
    canvas_take_right(&row, 1);
    if (!canvas_write_right(&row, STYLE(BAND), buffer_text(&status)))
        canvas_write_tail(&row, STYLE(BAND), buffer_text(&status));
    ARRAY_FREE(&status);
}

void dialog_draw(App *app, Canvas body, Canvas bottom_line)
{
    static const Hint pager_hints[] = {
        {ACTION_PAGE_DOWN, "more"}, {ACTION_BACK, "close"}, {ACTION_NONE, NULL}};
    canvas_fill(bottom_line, ' ', STYLE(BAND));
    if (app->mode == MODE_SEARCH) {
        draw_search(&app->session, bottom_line);
    } else if (app->mode == MODE_FILE_NAME) {
        line_draw(&bottom_line, " Write to: ", buffer_text(&app->file_name));
        canvas_write_right(&bottom_line, STYLE(BAND),
                           text_of(app->live.records
                                       ? "text, or .data .svg .md .folded .json .pb.gz "
                                       : "text, or .svg .md .folded .json .pb.gz "));
    } else if (app->mode == MODE_CONFIRM_OVERWRITE) {
        canvas_print(&bottom_line, STYLE(WARNING), " Overwrite (y/n)? %s exists. ",
                     buffer_string(&app->file_name));
    } else {
        canvas_fill(body, ' ', STYLE(PLAIN));
        if (app->mode == MODE_PAGER) {
            pager_draw(&app->pager, body);
            const bool has_more = scroller_end(&app->pager.scroller) < app->pager.scroller.count;
            chrome_draw_hints(bottom_line, pager_hints + !has_more, NULL, NULL);
        } else {
            picker_draw(&app->picker, body, bottom_line);
        }
    }
}
