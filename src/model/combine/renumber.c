#include "model/combine/renumber.h"

#include "base/intmap.h"
#include "model/combine/merge.h"

static void renumber(FunctionId *function, IdSlice ids)
{
    if (*function != NONE)
        *function = ids.at[*function];
}

/* The graph gets new totals, and its old ones are left to the caller. */
static void renumber_all(Profile *profile, IdSlice ids)
{
    ARRAY_EACH (stack, &profile->stacks.all)
        renumber(&stack->function, ids);
    ARRAY_EACH (location, &profile->locations.all)
        renumber(&location->function, ids);
    ARRAY_EACH (line, &profile->lines.lines) {
        renumber(&line->place.function, ids);
        renumber(&line->callee, ids);
    }
    ARRAY_EACH (edge, &profile->graph.edges) {
        renumber(&edge->caller, ids);
        renumber(&edge->callee, ids);
    }
    Matrix totals = {0};
    for (FunctionId function = 0; function < ids.count; function++)
        matrix_add_row(&totals, ids.at[function], &profile->graph.totals, function);
    profile->graph.totals = totals;
}

/* Flags the callees of one stack that are now the same function, and all beneath them. The caller
 * frees the flags; NULL when there are none. */
static bool *find_repeats(const StackArray *stacks, IdSlice ids)
{
    uint32_t *sharers = NEW(uint32_t, ids.count);
    for (FunctionId function = 0; function < ids.count; function++)
        sharers[ids.at[function]]++;
    IntMap calls = {0};
    bool *repeats = NULL;
    for (StackId stack = ROOT + 1; stack < stacks->count; stack++) {
        const Stack call = stacks->at[stack];
        if (sharers[call.function] == 1)
            continue;
        StackId *earlier = intmap_slot(&calls, pair_key(call.parent, call.function));
        if (*earlier != NONE) {
            repeats = repeats ? repeats : NEW(bool, stacks->count);
            repeats[*earlier] = repeats[stack] = true;
        }
        *earlier = stack;
    }
    for (StackId stack = ROOT + 1; repeats && stack < stacks->count; stack++) {
        if (repeats[stacks->at[stack].parent])
            repeats[stack] = true;
    }
    intmap_free(&calls);
    free(sharers);
    return repeats;
}

static void replace_with_copy(Profile *profile)
{
    Profile *copy = profile_copy(profile);
    const Profile original = *profile;
    *profile = *copy;
    *copy = original;
    profile_free(copy);
}

/* Records that now have one stack stay apart, so that they still show the size of one sample.
 * They can no longer be found by their stack, so any cost that is added gets a new record. */
static void merge_stacks(Profile *profile, const bool *may_repeat)
{
    StackId *ids = stacks_merge(&profile->stacks, may_repeat);
    ARRAY_EACH (record, &profile->records)
        record->stack = ids[record->stack];
    ARRAY_EACH (stack, &profile->locations.stack_of_trace)
        *stack = ids[*stack];
    hash_free(&profile->record_index);
    free(ids);
}

void profile_renumber(Profile *profile, IdSlice ids)
{
    Matrix old_totals = profile->graph.totals;
    renumber_all(profile, ids);
    matrix_free(&old_totals);
    /* Copying adds up the lines and edges that may now be repeated. */
    if (profile->lines.lines.count || profile->graph.edges.count) {
        replace_with_copy(profile);
        return;
    }
    hash_free(&profile->locations.index);
    bool *repeats = find_repeats(&profile->stacks.all, ids);
    if (repeats)
        merge_stacks(profile, repeats);
    else
        stacks_reindex(&profile->stacks);
    free(repeats);
}

RenumberedView *renumbered_view_new(const Profile *profile, Symbols *symbols, IdSlice ids)
{
    RenumberedView *view = NEW_UNSET(RenumberedView, 1);
    Profile *copy = &view->profile;
    *copy = *profile;
    copy->symbols = symbols;
    ARRAY_DETACH(&copy->stacks.all);
    ARRAY_DETACH(&copy->locations.all);
    ARRAY_DETACH(&copy->lines.lines);
    ARRAY_DETACH(&copy->graph.edges);
    renumber_all(copy, ids);
    view->may_repeat = find_repeats(&copy->stacks.all, ids);
    return view;
}

void renumbered_view_free(RenumberedView *view)
{
    Profile *copy = &view->profile;
    ARRAY_FREE(&copy->stacks.all);
    ARRAY_FREE(&copy->locations.all);
    ARRAY_FREE(&copy->lines.lines);
    ARRAY_FREE(&copy->graph.edges);
    matrix_free(&copy->graph.totals);
    free(view->may_repeat);
    free(view);
}
