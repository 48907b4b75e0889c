/* Makes a profile follow symbols_reindex(), which gives functions other ids and makes one of some.
 * Copying the profile would do that too, but takes as long as adding a base to it. */
#ifndef MODEL_COMBINE_RENUMBER_H
#define MODEL_COMBINE_RENUMBER_H

#include "model/profile.h"

/* For a profile whose own symbols were reindexed. `ids` has the new id of each function. This may
 * change all other ids too. */
void profile_renumber(Profile *profile, IdSlice ids);

typedef struct {
    Profile profile;
    bool *may_repeat; /* By stack; NULL when none does. */
} RenumberedView;

/* For a profile that must not change, with a reindexed branch of its symbols. Both must outlive the
 * view. It may repeat stacks, lines and edges, so it is good only as the source of a transfer
 * (transfer.h), which adds those up. */
RenumberedView *renumbered_view_new(const Profile *profile, Symbols *symbols, IdSlice ids);
void renumbered_view_free(RenumberedView *view);

#endif
