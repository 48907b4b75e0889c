#include "tui/state.h"

Selection app_selection(App *app, bool with_stack)
{
    Selection selection = {.function = NONE};
    app_view(app)->describe(app_state(app), &app->session, &selection, with_stack);
    return selection;
}

void app_reset_view(App *app, ViewId view)
{
    views[view]->release(app->states[view]);
    memset(app->states[view], 0, views[view]->state_size);
}
