/* Turns functions into the modules, files or templates that they belong to, and puts a label
 * above them. */
#ifndef MODEL_QUERY_GROUP_H
#define MODEL_QUERY_GROUP_H

#include "model/query/query.h"
#include "model/query/slots.h"

/* The stacks as the query groups them, for the caller to free. It moves the slots there, and adds
 * a function for each group to `symbols`. */
Stacks group_stacks(const StackArray *stacks, const Profile *profile, const Query *query,
                    Symbols *symbols, Slots *slots);

bool group_has_templates(const Symbols *symbols);

/* Finds or adds the function that takes what hiding leaves without a frame. */
FunctionId group_of_hidden(Symbols *symbols);
bool is_group_of_hidden(const Symbols *symbols, FunctionId function);

#endif
