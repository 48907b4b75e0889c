/* Copies one profile into another, which is what summing and comparing have in common. */
#ifndef MODEL_COMBINE_TRANSFER_H
#define MODEL_COMBINE_TRANSFER_H

#include "model/combine/match.h"
#include "model/combine/transfer_ids.h"

/* Once cancelled (base/cancel.h) it leaves out the records, and `into` is good only for freeing. */
void transfer_all(Transfer *transfer, Matcher *matcher);

#endif
