/* The module of a function for which the profile gives only a path, as Python's profilers do. It is
 * worked out on demand and is no part of a function's identity, since tools shorten paths
 * differently and their functions must still match. */
#ifndef MODEL_PACKAGE_H
#define MODEL_PACKAGE_H

#include "model/symbols.h"

bool path_is_javascript(Text path);
/* Go, its assembly, or a wrapper that its compiler made. */
bool path_is_go(Text path);
/* Python, JavaScript or Ruby. */
bool path_is_script(Text path);

/* The installed package or standard module that a script belongs to, or else its file's name.
 * Empty when the path is not a script's. */
Text path_package(Text path);
/* The same for a path or URL that is known to be JavaScript's, whatever it ends in. */
Text javascript_package(Text path);

/* The function's module; for a script's function without a telling one, its package. */
Text function_package(const Symbols *symbols, FunctionId function);

#endif
