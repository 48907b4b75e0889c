/* Gives each node of a call tree its self and total rows. */
#ifndef MODEL_TREE_CALLTREE_ROWS_H
#define MODEL_TREE_CALLTREE_ROWS_H

#include "model/tree/calltree.h"

/* For a tree that has its nodes, slots and weights. */
void calltree_sum_rows(CallTree *tree);

#endif
