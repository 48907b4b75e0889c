/* Follows a closure that an edit renumbered, in profiles that do not say where it is defined. */
#ifndef MODEL_COMBINE_MATCH_CLOSURES_H
#define MODEL_COMBINE_MATCH_CLOSURES_H

#include "model/combine/description.h"

/* Pairs two closures that `counterparts` leaves over, if each is its function's only one. */
void match_leftover_closures(const Dict *texts, const Descriptions *from, const Descriptions *into,
                             FunctionId *counterparts);

#endif
