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
/* To choose values from: each key's table is as if no values had been chosen for that key. Idle
 * time is left out, since it would make every thread look equally busy. */
LabelTables label_tables_to_choose(const CallTree *tree);
void label_tables_free(LabelTables *tables);

/* The table's rows, heaviest first. The caller frees them. */
IdArray label_table_order(const LabelTable *table, const Profile *profile, MetricId metric);

#endif
