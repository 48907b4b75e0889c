/* The viewer without a terminal: keys go in, and cells come out. All that these functions return
 * is freed when the test ends. */
#ifndef TESTS_SUPPORT_SCREEN_H
#define TESTS_SUPPORT_SCREEN_H

#include "support/sketch.h"
#include "tui/app.h"

/* Opens at 80x24 as the program would with these blank-separated arguments. */
App *screen_run(const char *arguments);
/* The same on a profile at hand; `options` names no file. */
App *screen_of(const Profile *profile, const char *options);
/* The same on a small program in `time` and `alloc`, on the threads `front` and `back`:
 *
 *     main 100 ns, 100 B -+- parse  60, 10 -+- scan 40, 0
 *                         |                 +- copy 10, 10
 *                         +- render 30, 90 --- copy 25, 85
 *                         +- log    10, 0
 */
App *screen_of_example(const char *options);
/* Replaces the profile, as a reload does. */
void screen_reload(App *app, const Profile *profile);

/* Types each byte, and keys named as the help names them: "/make<Enter>n". */
void press(App *app, const char *keys);
/* Sends a mouse event to the first place where the text stands. */
void point_at(App *app, int key, const char *text);

/* All rows, or one; a negative row counts from the bottom. Glyphs are in ASCII. */
const char *screen_text(const App *app);
const char *screen_row(const App *app, int y);
/* The first row in which the text stands, with runs of blanks squeezed. */
const char *row_with(const App *app, const char *text);
/* The first cell of the text's first occurrence. */
const Cell *cell_at(const App *app, const char *text);
/* The name of the function under the cursor, or "". */
const char *cursor_name(App *app);

#define assert_shows(app, part) assert_contains(screen_text(app), part)
#define assert_hides(app, part) assert_lacks(screen_text(app), part)
#define assert_cursor(app, name)                                                                  \
    ck_assert_msg(strcmp(cursor_name(app), name) == 0, "the cursor is not on %s:\n%.3000s", name, \
                  screen_text(app))

#endif
