/* Instances of a template and overloads of a function, whose names are the same once they lose
 * their arguments and parameters. */
#ifndef MODEL_LOOKALIKES_H
#define MODEL_LOOKALIKES_H

#include "model/symbols.h"

typedef struct Lookalikes Lookalikes;

/* The symbols must outlive the result. */
Lookalikes *lookalikes_new(const Symbols *symbols);
void lookalikes_free(Lookalikes *lookalikes);

/* Replaces `into` with the function's name, in whose brackets only the words remain that set it
 * apart from its lookalikes: `ns::Run<ParsePhase>` for `void ns::Run<ns::ParsePhase, int>(int)`.
 * The words are cut to `most_bytes` in all. Returns how many bytes they would take uncut. */
size_t lookalikes_brief(Lookalikes *lookalikes, Buffer *into, FunctionId function,
                        size_t most_bytes);

#endif
