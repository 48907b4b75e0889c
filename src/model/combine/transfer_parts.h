/* Private to a transfer: what a string, function, place or row of figures becomes. */
#ifndef MODEL_COMBINE_TRANSFER_PARTS_H
#define MODEL_COMBINE_TRANSFER_PARTS_H

#include "model/combine/transfer.h"

StringId transfer_string(const Transfer *transfer, StringId string);

/* For a function without a counterpart. That of a base gets an id that no other has. */
FunctionId transfer_add_function(const Transfer *transfer, FunctionId id);

static inline FunctionId transfer_function(const Transfer *transfer, FunctionId id)
{
    if (transfer->functions[id] == NONE)
        transfer->functions[id] = transfer_add_function(transfer, id);
    return transfer->functions[id];
}

/* A row has all that any tool knows of its function, in whichever order the files come. That also
 * keeps a second overload, or a namesake in another file, from joining it later. */
void transfer_complete_functions(const Transfer *transfer);

/* A line of its function's own file goes to the file that the function has in `into`, which may
 * lie in another build directory. */
Place transfer_place(const Transfer *transfer, Place place);

/* Adds each figure to the column that its metric goes to. */
void transfer_row(const Transfer *transfer, Matrix *into, size_t into_row, const Matrix *from,
                  size_t from_row);

#endif
