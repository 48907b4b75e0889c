/* Joins the functions that two profiles cannot tell apart. Pairing them by guess would show one as
 * new and blame another, while their sum is right whichever is which. They are:
 *
 * - Namesakes, where a profile has only their name. A folded export gives a function its place only
 *   if a namesake was sampled too, so one run's `step` is another's `step (a.c:4)`.
 * - The closures of one function, where a side does not say on which lines they are defined, and
 *   the sides differ in their numbers. Adding a closure renumbers those after it. */
#ifndef MODEL_COMBINE_AMBIGUOUS_H
#define MODEL_COMBINE_AMBIGUOUS_H

#include "model/combine/renumber.h"

/* Joins namesakes that came from different runs. Like the next, it may change all ids. */
void ambiguous_join(Profile *profile);

/* Joins those of `profile` in place. Returns a view of the base with its own joined, or NULL if it
 * has none. */
RenumberedView *ambiguous_join_sides(Profile *profile, const Profile *base);
void ambiguous_free_base(RenumberedView *joined);

#endif
