#include "model/query/group.h"

/* Copies stacks beneath a root, renaming their frames. */
typedef struct {
    const Stack *from;
    Stacks into;
    FunctionId *group_of; /* NULL to keep the functions. */
    bool keeps_repeats;   /* A group that calls itself stays two frames. */
    /* What each stack became, valid for the root that it was last copied beneath. */
    struct Copy {
        StackId stack, root_plus_one;
    } * copies;
    IdArray pending;
} Copier;

static StackId copy_stack(Copier *copier, StackId stack, StackId root)
{
    for (; stack != ROOT && copier->copies[stack].root_plus_one != root + 1;
         stack = copier->from[stack].parent)
        ARRAY_PUSH(&copier->pending, stack);
    StackId copy = stack == ROOT ? root : copier->copies[stack].stack;
    while (copier->pending.count) {
        stack = ARRAY_POP(&copier->pending);
        const FunctionId function = copier->from[stack].function;
        if (!copier->group_of)
            copy = stacks_call(&copier->into, copy, function);
        else if (copier->keeps_repeats ||
                 copier->group_of[function] != stack_function(&copier->into, copy))
            copy = stacks_call(&copier->into, copy, copier->group_of[function]);
        copier->copies[stack] = (struct Copy){copy, root + 1};
    }
    return copy;
}

static const char hidden_name[] = "[hidden]";

FunctionId group_of_hidden(Symbols *symbols)
{
    return symbols_named(symbols, text_of(hidden_name));
}

bool is_group_of_hidden(const Symbols *symbols, FunctionId function)
{
    return text_is(function_name(symbols, function), hidden_name);
}

/* A template's row lies where its first instance does, so that it has a colour and a source. */
static FunctionId template_row(Symbols *symbols, IdArray *row_of_name, Text name,
                               FunctionId instance)
{
    Function row = symbols->functions.at[instance];
    /* Some events of a trace are their own module, which would name the one instance. */
    row.module = row.module == row.name ? EMPTY_STRING : row.module;
    row.name = symbols_string(symbols, name);
    ARRAY_EXTEND(row_of_name, (size_t)row.name + 1, ARRAY_FILL_NONE);
    if (row_of_name->at[row.name] == NONE)
        row_of_name->at[row.name] = symbols_function(symbols, row);
    return row_of_name->at[row.name];
}

static FunctionId *find_groups(Symbols *symbols, Grouping grouping)
{
    const FunctionId hidden = group_of_hidden(symbols);
    const size_t count = symbols_count(symbols);
    FunctionId *group_of = NEW_UNSET(FunctionId, count);
    Buffer scratch = {0};
    IdArray row_of_name = {0};
    for (FunctionId function = 0; function < count; function++) {
        const Text name = group_name(&scratch, symbols, function, grouping);
        if (!name.length || function == hidden)
            group_of[function] = function;
        else if (grouping == GROUP_BY_TEMPLATE)
            group_of[function] = template_row(symbols, &row_of_name, name, function);
        else
            group_of[function] = symbols_named(symbols, name);
    }
    ARRAY_FREE(&scratch);
    ARRAY_FREE(&row_of_name);
    return group_of;
}

bool group_has_templates(const Symbols *symbols)
{
    Buffer scratch = {0};
    for (FunctionId function = 0; !scratch.count && function < symbols_count(symbols); function++)
        group_name(&scratch, symbols, function, GROUP_BY_TEMPLATE);
    const bool is_found = scratch.count > 0;
    ARRAY_FREE(&scratch);
    return is_found;
}

/* For each set of labels, the function that stands for its value of the key. */
static FunctionId *find_label_rows(Symbols *symbols, const Profile *profile, const char *key)
{
    char *module = string_format("[%s]", key);
    Function row = {.module = symbols_string(symbols, text_of(module)), .is_label = true};
    free(module);
    const StringId key_id = dict_find(&profile->symbols->strings, text_of(key));
    const StringId no_value = symbols_string(symbols, text_of(NO_LABEL_VALUE));
    FunctionId *rows = NEW(FunctionId, labels_set_count(&profile->labels));
    for (LabelSetId set = 0; set < labels_set_count(&profile->labels); set++) {
        const StringId value = labels_value(&profile->labels, set, key_id);
        row.name = value != EMPTY_STRING ? value : no_value;
        rows[set] = symbols_function(symbols, row);
    }
    return rows;
}

Stacks group_stacks(const StackArray *stacks, const Profile *profile, const Query *query,
                    Symbols *symbols, Slots *slots)
{
    Copier copier = {
        .from = stacks->at,
        .group_of = query_merges_functions(query) ? find_groups(symbols, query->grouping) : NULL,
        .keeps_repeats = query->grouping == GROUP_BY_TEMPLATE,
        .copies = NEW(struct Copy, stacks->count),
    };
    stacks_init(&copier.into);
    const char *key = query_top_label(query);
    FunctionId *row_of_set = key ? find_label_rows(symbols, profile, key) : NULL;
    for (size_t slot = 0; slot < slots->places.count; slot++) {
        if (slots->places.at[slot] == NONE)
            continue;
        const LabelSetId set = profile->records.at[slot_record(slots, slot)].labels;
        const StackId root = key ? stacks_call(&copier.into, ROOT, row_of_set[set]) : ROOT;
        slots->places.at[slot] = copy_stack(&copier, slots->places.at[slot], root);
    }
    free(row_of_set);
    free(copier.group_of);
    free(copier.copies);
    ARRAY_FREE(&copier.pending);
    return copier.into;
}
