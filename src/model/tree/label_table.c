#include "model/tree/label_table.h"

#include "base/intmap.h"
#include "model/query/select.h"

/* The costs by set of labels, from which each key's table is a short sum. */
typedef struct {
    IdArray used; /* In order of first use. */
    bool *is_used;
    Matrix totals;
} SetTotals;

static void use_set(SetTotals *sets, LabelSetId set)
{
    if (!sets->is_used[set])
        ARRAY_PUSH(&sets->used, set);
    sets->is_used[set] = true;
}

static LabelTable sum_key(const Profile *profile, const Query *query, const SetTotals *sets,
                          StringId key)
{
    bool *is_kept = select_label_sets(profile, query, profile_text(profile, key).at);
    LabelTable table = {.key = key};
    IntMap row_of_value = {0};
    ARRAY_EACH (set, &sets->used) {
        if (!is_kept[*set])
            continue;
        const StringId value = labels_value(&profile->labels, *set, key);
        uint32_t *row = intmap_slot(&row_of_value, value);
        if (*row == NONE) {
            *row = (uint32_t)table.values.count;
            ARRAY_PUSH(&table.values, value);
        }
        matrix_add_row(&table.totals, *row, &sets->totals, *set);
    }
    intmap_free(&row_of_value);
    free(is_kept);
    return table;
}

static void set_totals_free(SetTotals *sets)
{
    ARRAY_FREE(&sets->used);
    free(sets->is_used);
    matrix_free(&sets->totals);
}

static LabelTables sum_records(const CallTree *tree, const IdArray *places, const Weights *weights,
                               bool leaves_out_idle)
{
    const Profile *profile = tree->profile;
    LabelTables tables = {0};
    SetTotals sets = {.is_used = NEW(bool, labels_set_count(&profile->labels))};
    for (size_t record = 0; record < tree->shape.slots.record_count; record++) {
        if (places->at[record] == NONE)
            continue;
        const LabelSetId set = profile->records.at[record].labels;
        use_set(&sets, set);
        if (leaves_out_idle && record_is_idle(profile, record))
            tables.left_out_idle = true;
        else
            weights_add_to_row(&sets.totals, set, weights, record);
    }
    IdArray keys = profile_label_keys(profile, ids_slice(&sets.used));
    ARRAY_EACH (key, &keys)
        ARRAY_PUSH(&tables.keys, sum_key(profile, &tree->query, &sets, *key));
    ARRAY_FREE(&keys);
    set_totals_free(&sets);
    return tables;
}

LabelTables label_tables_of_tree(const CallTree *tree)
{
    return sum_records(tree, &tree->shape.slots.places, tree->shape.weights, false);
}

LabelTables label_tables_to_choose(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    Slots slots = slots_new(profile);
    Weights ranged = {0};
    Error error = {0}; /* None is expected, since the tree was made with these patterns. */
    select_stacks(&slots.places, profile, &tree->query, &error);
    error_clear(&error);
    const bool has_range = select_range(&slots.places, profile, &tree->query, &ranged);
    const LabelTables tables =
        sum_records(tree, &slots.places, has_range ? &ranged : &profile->weights, true);
    weights_free(&ranged);
    slots_free(&slots);
    return tables;
}

void label_tables_free(LabelTables *tables)
{
    ARRAY_EACH (table, &tables->keys) {
        ARRAY_FREE(&table->values);
        matrix_free(&table->totals);
    }
    ARRAY_FREE(&tables->keys);
}

typedef struct {
    const LabelTable *table;
    const Profile *profile;
    MetricId metric;
} Order;

static int compare_rows(const void *left, const void *right, void *context)
{
    const Order *by = context;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const Matrix *totals = &by->table->totals;
    const int order = ORDER(matrix_get(totals, b, by->metric), matrix_get(totals, a, by->metric));
    return order ? order
                 : strverscmp(profile_text(by->profile, by->table->values.at[a]).at,
                              profile_text(by->profile, by->table->values.at[b]).at);
}

IdArray label_table_order(const LabelTable *table, const Profile *profile, MetricId metric)
{
    IdArray rows = {0};
    for (uint32_t row = 0; row < table->values.count; row++)
        ARRAY_PUSH(&rows, row);
    const Order order = {table, profile, metric};
    ARRAY_SORT(&rows, compare_rows, &order);
    return rows;
}
