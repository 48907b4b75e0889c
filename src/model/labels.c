#include "model/labels.h"

#include <assert.h>

void labels_init(Labels *labels)
{
    *labels = (Labels){0};
    id_lists_add(&labels->sets, (IdSlice){0});
}

void labels_free(Labels *labels)
{
    id_lists_free(&labels->sets);
    ARRAY_FREE(&labels->scratch);
}

static void push_label(IdArray *pairs, Label label)
{
    if (label.value == EMPTY_STRING)
        return;
    ARRAY_PUSH(pairs, label.key);
    ARRAY_PUSH(pairs, label.value);
}

/* The result lasts until the next call. */
static IdSlice list_with(Labels *labels, LabelSetId set, Label label)
{
    IdArray *pairs = &labels->scratch;
    pairs->count = 0;
    const size_t size = labels_size(labels, set);
    size_t i = 0;
    for (; i < size && labels_at(labels, set, i).key < label.key; i++)
        push_label(pairs, labels_at(labels, set, i));
    push_label(pairs, label);
    for (; i < size; i++) {
        if (labels_at(labels, set, i).key != label.key)
            push_label(pairs, labels_at(labels, set, i));
    }
    return ids_slice(pairs);
}

LabelSetId labels_with(Labels *labels, LabelSetId set, Label label)
{
    assert(set < labels_set_count(labels));
    if (labels_value(labels, set, label.key) == label.value)
        return set;
    return id_lists_intern(&labels->sets, list_with(labels, set, label));
}

void labels_replace_values(Labels *labels, StringId key, const StringId *values)
{
    IdLists replaced = {0};
    id_lists_add(&replaced, (IdSlice){0});
    for (LabelSetId set = NO_LABELS + 1; set < labels_set_count(labels); set++)
        id_lists_add(&replaced, list_with(labels, set, (Label){key, values[set]}));
    id_lists_free(&labels->sets);
    labels->sets = replaced;
}
