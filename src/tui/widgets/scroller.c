#include "tui/widgets/scroller.h"

enum { WHEEL_ROWS = 3 };

static size_t page_of(const Scroller *scroller)
{
    return (size_t)MAX(scroller->window.height, 1);
}

static size_t moved(size_t from, ptrdiff_t rows, size_t last)
{
    return (size_t)CLAMP((ptrdiff_t)from + rows, 0, (ptrdiff_t)last);
}

static size_t last_top(const Scroller *scroller)
{
    return scroller->count - MIN(scroller->count, page_of(scroller));
}

void scroller_show(Scroller *scroller, size_t count, Canvas window)
{
    scroller->count = count;
    scroller->window = window;
    const size_t page = page_of(scroller);
    const size_t cursor = scroller->cursor = MIN(scroller->cursor, MAX(count, 1) - 1);
    if (cursor + 1 < scroller->top || cursor > scroller->top + page)
        scroller->top = cursor - MIN(cursor, page / 2);
    scroller->top = CLAMP(scroller->top, cursor - MIN(cursor, page - 1), cursor);
    scroller->top = MIN(scroller->top, last_top(scroller));
}

static ptrdiff_t rows_of(const Scroller *scroller, Action action)
{
    const ptrdiff_t page = (ptrdiff_t)page_of(scroller);
    const ptrdiff_t all = (ptrdiff_t)scroller->count + 1;
    const ptrdiff_t rows[ACTION_COUNT] = {
        [ACTION_UP] = -1,
        [ACTION_DOWN] = 1,
        [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = -all,
        [ACTION_LAST] = all,
        [ACTION_SCROLL_UP] = -WHEEL_ROWS,
        [ACTION_SCROLL_DOWN] = WHEEL_ROWS,
    };
    return rows[action];
}

bool scroller_act(Scroller *scroller, Action action)
{
    const ptrdiff_t rows = rows_of(scroller, action);
    if (action != ACTION_UP && action != ACTION_DOWN)
        scroller->top = moved(scroller->top, rows, last_top(scroller));
    scroller->cursor = moved(scroller->cursor, rows, MAX(scroller->count, 1) - 1);
    return rows != 0;
}

bool scroller_scroll(Scroller *scroller, Action action)
{
    const ptrdiff_t rows = rows_of(scroller, action);
    scroller->cursor = scroller->top = moved(scroller->top, rows, last_top(scroller));
    return rows != 0;
}

uint32_t scroller_row_at(const Scroller *scroller, int x, int y)
{
    if (!canvas_contains(scroller->window, x, y))
        return NONE;
    const size_t row = scroller->top + (size_t)(y - scroller->window.y);
    return row < scroller->count ? (uint32_t)row : NONE;
}
