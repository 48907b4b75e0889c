/* The anatomy of a function's name, across the languages that profilers report. */
#ifndef MODEL_NAME_H
#define MODEL_NAME_H

#include "base/text.h"

/* `ns::f<T>(int) const` gives `ns::f<T>`. */
Text name_without_parameters(Text name);

/* What qualifies the name: `v8::internal` of `v8::internal::Heap::Collect`, `net/http` of
 * `net/http.(*conn).serve`, `libc.so` of "libc.so`write". Empty when nothing does. */
Text name_namespace(Text name);

/* Replaces `into` with a form of the name that fits `width` columns if any does: first without
 * parameters and template arguments, then without leading qualifiers, one by one. */
Text name_shorten(Buffer *into, Text name, size_t width);

bool module_is_kernel(Text module);

#endif
