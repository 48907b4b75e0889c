/* Private to a transfer: moves the records, with their stacks, labels, traces and weights. */
#ifndef MODEL_COMBINE_TRANSFER_RECORDS_H
#define MODEL_COMBINE_TRANSFER_RECORDS_H

#include "model/combine/transfer_ids.h"

/* Returns what each record became, or NONE, for the caller to free. Sets `transfer->stacks`. */
RecordId *transfer_records(Transfer *transfer);

#endif
