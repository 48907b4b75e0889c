/* A copy of a profile that is still being read, for another thread to look at. */
#ifndef MODEL_SNAPSHOT_H
#define MODEL_SNAPSHOT_H

#include "model/profile.h"

/* The copy has the same ids and shares no memory. Nothing may be added to it, as it lacks the
 * indexes that only adding needs. */
Profile *profile_snapshot(const Profile *profile);

#endif
