#include "model/tree/label_table.h"

#include "base/intmap.h"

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

static int compare_keys(const void *left, const void *right, void *profile)
{
    const StringId a = *(const StringId *)left;
    const StringId b = *(const StringId *)right;
    const int order = ORDER(a != KEY_THREAD, b != KEY_THREAD);
    return order ? order : text_compare(profile_text(profile, a), profile_text(profile, b));
}

static IdArray list_keys(const Profile *profile, const SetTotals *sets)
{
    IdArray keys = {0};
    bool *is_listed = NEW(bool, dict_count(&profile->symbols->strings));
    ARRAY_EACH (set, &sets->used) {
        for (size_t i = 0; i < labels_size(&profile->labels, *set); i++) {
            const StringId key = labels_at(&profile->labels, *set, i).key;
            if (!is_listed[key])
                ARRAY_PUSH(&keys, key);
            is_listed[key] = true;
        }
    }
    free(is_listed);
    ARRAY_SORT(&keys, compare_keys, profile);
    return keys;
}

static LabelTable sum_key(const Profile *profile, const SetTotals *sets, StringId key)
{
    LabelTable table = {.key = key};
    IntMap row_of_value = {0};
    ARRAY_EACH (set, &sets->used) {
        const StringId value = labels_value(&profile->labels, *set, key);
        uint32_t *row = intmap_slot(&row_of_value, value);
        if (*row == NONE) {
            *row = (uint32_t)table.values.count;
            ARRAY_PUSH(&table.values, value);
        }
        matrix_add_row(&table.totals, *row, &sets->totals, *set);
    }
    intmap_free(&row_of_value);
    return table;
}

/* Frees `sets`. */
static void sum_keys(LabelTables *tables, const Profile *profile, SetTotals *sets)
{
    IdArray keys = list_keys(profile, sets);
    ARRAY_EACH (key, &keys)
        ARRAY_PUSH(&tables->keys, sum_key(profile, sets, *key));
    ARRAY_FREE(&keys);
    ARRAY_FREE(&sets->used);
    free(sets->is_used);
    matrix_free(&sets->totals);
}

LabelTables label_tables_of_tree(const CallTree *tree)
{
    const Profile *profile = tree->profile;
    SetTotals sets = {.is_used = NEW(bool, labels_set_count(&profile->labels))};
    for (size_t record = 0; record < tree->slots.record_count; record++) {
        if (tree->slots.places.at[record] == NONE)
            continue;
        use_set(&sets, profile->records.at[record].labels);
        matrix_add_row(&sets.totals, profile->records.at[record].labels, tree->weights, record);
    }
    LabelTables tables = {0};
    sum_keys(&tables, profile, &sets);
    return tables;
}

LabelTables label_tables_of_busy(const Profile *profile)
{
    LabelTables tables = {0};
    SetTotals sets = {.is_used = NEW(bool, labels_set_count(&profile->labels))};
    for (size_t record = 0; record < profile->records.count; record++) {
        const LabelSetId set = profile->records.at[record].labels;
        use_set(&sets, set);
        if (record_is_idle(profile, record))
            tables.left_out_idle = true;
        else
            matrix_add_row(&sets.totals, set, &profile->weights, record);
    }
    sum_keys(&tables, profile, &sets);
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
