#include "tui/loading.h"

#include "report/units.h"
#include "tui/chrome.h"

/* Negative when there is no telling. */
static double fraction_done(const LoadStatus *status)
{
    if (status->file_count > 1)
        return (double)status->file_index / (double)status->file_count;
    return status->size ? (double)status->bytes_read / (double)status->size : -1;
}

void loading_describe(char *into, size_t size, const LoadStatus *status)
{
    if (status->is_comparing)
        snprintf(into, size, "comparing");
    else if (status->file_count > 1)
        snprintf(into, size, "loading %zu/%zu", status->file_index + 1, status->file_count);
    else if (status->size)
        snprintf(into, size, "loading %.0f%%", MIN(fraction_done(status), 1) * 100);
    else
        snprintf(into, size, "loading %s",
                 human_value((double)status->bytes_read, UNIT_BYTES).text);
}

static void draw_last_output(Canvas row, Console *console)
{
    Buffer storage = {0};
    canvas_write(&row, STYLE(DIM), console_last_line(console, "", &storage));
    ARRAY_FREE(&storage);
}

void loading_draw(Canvas screen, const LoadStatus *status, const char *activity, Console *console)
{
    static const Hint hints[] = {{ACTION_QUIT, "quit"}, {ACTION_NONE, NULL}};
    static const Hint stop[] = {{ACTION_STOP, "stop"}, {ACTION_NONE, NULL}};
    enum { BOX_WIDTH = 60 };
    chrome_draw_hints(canvas_take_bottom(&screen, screen.height > 1), console ? stop : NULL, NULL,
                      hints);
    Canvas box = canvas_part(screen, (screen.width - BOX_WIDTH) / 2, MAX(screen.height / 2 - 1, 0),
                             BOX_WIDTH, 2);
    Canvas label = canvas_take_top(&box, 1);
    canvas_print(&label, STYLE(ACCENT), "%s  ", activity);
    canvas_write_tail(&label, STYLE(PLAIN), text_of(status->name));
    if (console) {
        draw_last_output(box, console);
    } else if (fraction_done(status) >= 0) {
        canvas_fill(box, GLYPH_RULE, STYLE(DIM));
        canvas_bar(box, STYLE(ACCENT), fraction_done(status));
    }
}

void loading_draw_work(Canvas screen, Work work)
{
    Canvas row = canvas_take_bottom(&screen, 1);
    Buffer text = {0};
    buffer_format(&text, " %s %.1f s  %s%s quit ", work.is_cancelled ? "cancelling" : "working",
                  (double)work.milliseconds / 1000,
                  work.can_cancel && !work.is_cancelled ? "Esc cancel  " : "",
                  work.is_typing ? "Ctrl-C" : "q");
    /* What is being typed stays in sight. */
    if (!work.is_typing)
        canvas_fill(row, ' ', STYLE(BAND));
    canvas_write_right(&row, STYLE(CHOSEN), buffer_text(&text));
    ARRAY_FREE(&text);
}
