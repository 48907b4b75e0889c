#include "tui/label_picker.h"

#include "model/tree/label_table.h"

static bool is_worth_listing(const LabelTable *table, const Session *session)
{
    const IdArray *varying = &session->tree->varying_keys;
    ARRAY_EACH (key, varying) {
        if (*key == table->key)
            return true;
    }
    return table->key != KEY_THREAD || !varying->count;
}

static void add_values(Picker *picker, const Session *session, const LabelTable *table,
                       size_t unfolded)
{
    const Profile *profile = session->profile;
    const Text key = profile_text(profile, table->key);
    const MetricId columns[] = {session->metric, profile_base_column(profile, session->metric)};
    const double wholes[] = {matrix_sum(&table->totals, columns[0]),
                             matrix_sum(&table->totals, columns[1])};
    picker_add(picker, (Choice){.kind = CHOICE_HEADING,
                                .id = table->key,
                                .group = key,
                                .name = key,
                                .remark = "Enter: as the top row"});
    IdArray rows = label_table_order(table, profile, session->metric);
    /* The row that says how many are left out would take the place of a last one. */
    unfolded += rows.count == unfolded + 1;
    for (size_t rank = 0; rank < rows.count; rank++) {
        const uint32_t row = rows.at[rank];
        const bool in_base = is_only_in_base(profile, &table->totals, row);
        const double total = matrix_get(&table->totals, row, columns[in_base]);
        if (rank == unfolded)
            picker_add(
                picker,
                (Choice){.kind = CHOICE_MORE, .group = key, .id = (uint32_t)(rows.count - rank)});
        picker_add(picker,
                   (Choice){.id = table->values.at[row],
                            .group = key,
                            .name = label_value_text(profile, table->values.at[row]),
                            .remark = in_base ? "only in the base" : NULL,
                            .figure = human_value(total, session_unit(session, session->metric)),
                            .share = share_of(total, wholes[in_base]),
                            .is_folded = rank >= unfolded});
    }
    ARRAY_FREE(&rows);
}

void label_picker_fill(Picker *picker, const Session *session, int height)
{
    enum { ROWS_AROUND = 5, ROWS_AROUND_KEY = 2, FEWEST_VALUES = 3 };
    LabelTables tables = label_tables_to_choose(session->tree);
    int key_count = 0;
    ARRAY_EACH (table, &tables.keys)
        key_count += is_worth_listing(table, session);
    /* Hundreds of threads must not bury the other keys. */
    const size_t unfolded =
        key_count > 1
            ? (size_t)MAX((height - ROWS_AROUND) / key_count - ROWS_AROUND_KEY, FEWEST_VALUES)
            : SIZE_MAX - 1;
    ARRAY_EACH (table, &tables.keys) {
        if (is_worth_listing(table, session))
            add_values(picker, session, table, unfolded);
    }
    if (query_find(session->query, FILTER_LABEL) != NONE)
        picker_add(picker, (Choice){.id = NONE, .name = text_of("[all]"), .share = -1});
    picker->title =
        tables.left_out_idle ? "Threads and labels, without idle time" : "Threads and labels";
    picker->takes_several = true;
    picker->scroller.cursor = 1;
    label_tables_free(&tables);
}

/* A key's values follow its heading. */
static void keep_marked_values(const Choice *heading, const Choice *end, Session *session)
{
    IdArray chosen = {0};
    size_t count = 0;
    for (const Choice *choice = heading + 1;
         choice < end && text_equals(choice->group, heading->group); choice++) {
        count += choice->kind == CHOICE_ITEM;
        if (choice->is_marked)
            ARRAY_PUSH(&chosen, choice->id);
    }
    if (chosen.count)
        query_add_label_values(session->query, session->profile, heading->id, ids_slice(&chosen),
                               count);
    ARRAY_FREE(&chosen);
}

static bool wants_all(const Picker *picker)
{
    bool is_all_marked = true;
    ARRAY_EACH (choice, &picker->choices) {
        if (choice->id == NONE && choice->is_marked)
            return true;
        is_all_marked &= choice->kind != CHOICE_ITEM || choice->id == NONE || choice->is_marked;
    }
    return is_all_marked;
}

void label_picker_apply(const Picker *picker, Session *session, History *history)
{
    if (wants_all(picker)) {
        history_remove(history, session->query, FILTER_LABEL);
        return;
    }
    ARRAY_EACH (choice, &picker->choices) {
        if (choice->kind != CHOICE_HEADING)
            continue;
        if (choice->is_marked) {
            query_add_split(session->query, choice->name);
            session->selected = NONE;
        }
        keep_marked_values(choice, picker->choices.at + picker->choices.count, session);
    }
}
