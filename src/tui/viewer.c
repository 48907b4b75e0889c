#include "tui/viewer.h"

#include "tui/loading.h"
#include "tui/terminal/terminal.h"

void viewer_open_terminal(Viewer *viewer)
{
    if (!terminal_is_open() && !terminal_open(viewer->error))
        viewer_fail(viewer, RUN_FAILED);
}

void viewer_draw(Viewer *viewer)
{
    App *app = &viewer->app;
    int width;
    int height;
    terminal_size(&width, &height);
    if (!viewer->needs_drawing && width == app->grid.width && height == app->grid.height)
        return;
    viewer->needs_drawing = false;
    viewer->needs_showing = true;
    if (!viewer->profile) {
        loading_draw(grid_reset(&app->grid, width, height), &viewer->load.status, viewer->activity,
                     app->live.console);
        return;
    }
    busy_begin(&viewer->busy, (Waiting){.mode = app->mode});
    app_draw(app, width, height);
    busy_end(&viewer->busy);
}

void viewer_show(Viewer *viewer)
{
    viewer_draw(viewer);
    if (!viewer->needs_showing)
        return;
    viewer->needs_showing = false;
    terminal_show(&viewer->app.grid);
}
