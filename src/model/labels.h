/* What a cost is tagged with besides its stack: a thread, an input file, a tenant. A record has a
 * set of labels with at most one value for each key, and each set is stored once. */
#ifndef MODEL_LABELS_H
#define MODEL_LABELS_H

#include "base/id_lists.h"
#include "model/symbols.h"

typedef uint32_t LabelSetId;

enum { NO_LABELS = 0 };

typedef struct {
    StringId key, value;
} Label;

/* Each set is a list of key, value, key, value..., in the order of the keys' ids. */
typedef struct {
    IdLists sets;
    IdArray scratch;
} Labels;

void labels_init(Labels *labels);
void labels_free(Labels *labels);

/* The set with this label in place of the key's earlier value. An empty value removes the key. */
LabelSetId labels_with(Labels *labels, LabelSetId set, Label label);
/* Gives the key a new value in every set, by the set's id. The ids stay, so no record changes. */
void labels_replace_values(Labels *labels, StringId key, const StringId *values);

static inline uint32_t labels_set_count(const Labels *labels)
{
    return id_lists_count(&labels->sets);
}

static inline size_t labels_size(const Labels *labels, LabelSetId set)
{
    return id_lists_get(&labels->sets, set).count / 2;
}

static inline Label labels_at(const Labels *labels, LabelSetId set, size_t index)
{
    const IdSlice pairs = id_lists_get(&labels->sets, set);
    return (Label){pairs.at[2 * index], pairs.at[2 * index + 1]};
}

/* EMPTY_STRING when the set lacks the key. */
static inline StringId labels_value(const Labels *labels, LabelSetId set, StringId key)
{
    for (size_t i = 0, size = labels_size(labels, set); i < size; i++) {
        if (labels_at(labels, set, i).key == key)
            return labels_at(labels, set, i).value;
    }
    return EMPTY_STRING;
}

#endif
