/* What each value of one label costs. */
#ifndef MODEL_TREE_LABEL_TABLE_H
#define MODEL_TREE_LABEL_TABLE_H

#include "model/tree/calltree.h"

typedef struct {
    StringId key;
    IdArray
        values;    /* In order of first use. EMPTY_STRING stands for the records without the key. */
    Matrix totals; /* A row for each value. */
} LabelTable;

/* A table for each key, threads first and the rest by name. */
typedef struct {
    ARRAY(LabelTable) keys;
    bool left_out_idle;
} LabelTables;

/* Of the costs that the tree holds. */
LabelTables label_tables_of_tree(const CallTree *tree);
/* Of the whole profile less its idle time, which would make every thread look equally busy. */
LabelTables label_tables_of_busy(const Profile *profile);
void label_tables_free(LabelTables *tables);

#endif
