/* The anatomy of a function's name, across the languages that profilers report. */
#ifndef MODEL_NAME_H
#define MODEL_NAME_H

#include "base/text.h"

#define NAME_ELLIPSIS "\u2026"

/* `ns::f<T>(int) const` gives `ns::f<T>`. */
Text name_without_parameters(Text name);

/* `void ns::f<T>(int)` gives `ns::f<T>(int)`. Only templates are spelled with a return type. */
Text name_without_return_type(Text name);

/* Replaces `into` with what the instances of a template have in common: `ns::Set<>::add` for
 * `void ns::Set<int>::add(int)`. Empty for any other name. */
Text name_template(Buffer *into, Text name);

/* True when the name may have template arguments or parameters. */
bool name_has_brackets(Text name);
/* Takes the text up to the next list of template arguments, and that list too, which is empty when
 * there is none. */
Text name_take_to_arguments(Text *name, Text *list);
/* Replaces `into` with the name without its template arguments and parameters. */
Text name_skeleton(Buffer *into, Text name);
/* Takes `InstantiateClass` from a trace's `InstantiateClass std::pair<A, B>`; else nothing. */
Text name_take_kind(Text *name);

/* What profilers make up, such as "[unknown]" and "(garbage collector)". */
bool name_is_bookkeeping(Text name);

/* What qualifies the name: `v8::internal` of `v8::internal::Heap::Collect`, `net/http` of
 * `net/http.(*conn).serve`, `libc.so` of "libc.so`write". Empty when nothing does. */
Text name_namespace(Text name);

bool name_fits(Text name, size_t width);
/* Drops leading qualifiers until the name fits, but none that has template arguments. */
Text name_drop_qualifiers(Text name, size_t width);

/* `end` is what name_drop_qualifiers() left of `name`. A short one, such as `Run`, belongs to many
 * classes, so this puts the start of its class before it if there is room: `Inlin…Run`. */
Text name_hint_qualifier(Buffer *name, Text end, size_t width);

/* Replaces `into` with a form of the name that fits `width` columns if any does: first without
 * parameters and template arguments, then without leading qualifiers, one by one. */
Text name_shorten(Buffer *into, Text name, size_t width);

bool module_is_kernel(Text module);

#endif
