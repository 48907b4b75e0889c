/* What is on screen before an event, so that one that fails or is cancelled can be taken back.
 * The query's part is kept by tui/history.h. A view's own cursor and zoom are not kept. */
#ifndef TUI_CHECKPOINT_H
#define TUI_CHECKPOINT_H

#include "tui/state.h"

typedef struct {
    uint32_t trees_installed;
    Mode mode;
    ViewId view;
    MetricId metric, other;
    FunctionId selected;
    bool shows_other, by_name, by_share, unfolds, hides_heaviest, shows_source, opened_sandwich;
    Buffer search;
} Checkpoint;

Checkpoint checkpoint_take(const App *app);
/* Also closes any dialog. False when there was nothing that it could take back. */
bool checkpoint_restore(const Checkpoint *checkpoint, App *app);
void checkpoint_free(Checkpoint *checkpoint);

#endif
