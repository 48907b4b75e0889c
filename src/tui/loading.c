#include "tui/loading.h"

#include "report/units.h"
#include "tui/chrome.h"

/* Negative when there is no telling. */
static double fraction_done(const Progress *progress)
{
    if (progress->file_count > 1)
        return (double)progress->file_index / (double)progress->file_count;
    return progress->size ? (double)progress->bytes_read / (double)progress->size : -1;
}

void loading_describe(char *into, size_t size, const Progress *progress)
{
    if (progress->file_count > 1)
        snprintf(into, size, "loading %zu/%zu", progress->file_index + 1, progress->file_count);
    else if (progress->size)
        snprintf(into, size, "loading %.0f%%", MIN(fraction_done(progress), 1) * 100);
    else
        snprintf(into, size, "loading %s",
                 human_value((double)progress->bytes_read, UNIT_BYTES).text);
}

void loading_draw(Canvas screen, const Progress *progress)
{
    static const Hint hints[] = {{ACTION_QUIT, "quit"}, {ACTION_NONE, NULL}};
    enum { BOX_WIDTH = 60 };
    chrome_draw_hints(canvas_take_bottom(&screen, screen.height > 1), NULL, NULL, hints);
    Canvas box = canvas_part(screen, (screen.width - BOX_WIDTH) / 2, MAX(screen.height / 2 - 1, 0),
                             BOX_WIDTH, 2);
    Canvas label = canvas_take_top(&box, 1);
    char state[64];
    loading_describe(state, sizeof state, progress);
    canvas_print(&label, STYLE(ACCENT), "%s  ", state);
    canvas_write_tail(&label, STYLE(PLAIN), text_of(progress->name));
    if (fraction_done(progress) >= 0) {
        canvas_fill(box, GLYPH_RULE, STYLE(DIM));
        canvas_bar(box, STYLE(ACCENT), fraction_done(progress));
    }
}
