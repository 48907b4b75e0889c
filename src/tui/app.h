/* The viewer without a terminal or threads: events go in, and a grid of cells comes out. Any call
 * may be slow on a large profile, and heeds base/cancel.h. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "tui/rebuild.h"

void app_init(App *app, const Settings *settings, Query *query);
void app_free(App *app);

/* Shows a profile that the caller keeps and never changes. The cursor, zoom, filters and an open
 * dialog carry over from the profile before it, which must still be alive. False, with nothing
 * changed, when the query cannot be applied or the call is cancelled. */
bool app_show(App *app, const Profile *profile, Succession succession, Error *error);

/* Acts on the command line once the whole profile is shown. False when it asks for a metric that
 * is not there. */
bool app_start(App *app, Error *error);
/* Says the profile's last warning, if it has any. */
void app_mention_warnings(App *app);

/* Both leave the screen in app->grid. An event that is cancelled is taken back. */
void app_draw(App *app, int width, int height);
void app_handle(App *app, Event event);

#endif
