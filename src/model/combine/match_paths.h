/* Follows files and binaries from one version of a program to another: to a new directory by how
 * their paths end, and to a new name by the functions in them. */
#ifndef MODEL_COMBINE_MATCH_PATHS_H
#define MODEL_COMBINE_MATCH_PATHS_H

#include "model/combine/description.h"

/* Rewrites each path of one kind in `from` that has a counterpart in `into`. Files come first,
 * since they help to pair the modules. */
void match_paths(const Dict *texts, Descriptions *from, const Descriptions *into, PathKind kind);

/* True when one path is the other with directories before it. */
bool path_extends(Text a, Text b);

#endif
