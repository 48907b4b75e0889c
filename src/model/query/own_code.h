/* Tells the user's own functions from those of runtimes and libraries. */
#ifndef MODEL_QUERY_OWN_CODE_H
#define MODEL_QUERY_OWN_CODE_H

#include "model/profile.h"

/* A flag for each of the profile's functions, for the caller to free. When the program itself is an
 * installed package, as a compiler is, all packages count as own and only runtimes do not. */
bool *own_code_find(const Profile *profile);
/* The same for the functions of a runtime or a standard library. */
bool *own_code_find_runtime(const Profile *profile);

/* Appends the modules or files that hold the flagged functions, those with the most first:
 * "shop, app.py and 3 more". */
void own_code_describe(Buffer *into, const Symbols *symbols, const bool *is_own, size_t most_named);

#endif
