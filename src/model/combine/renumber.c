#include "model/combine/renumber.h"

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

/* True when one stack has two callees that are now the same function. */
static bool repeats_stacks(const Stacks *stacks, IdSlice ids)
{
    uint32_t *sharers = NEW(uint32_t, ids.count);
    for (FunctionId function = 0; function < ids.count; function++)
        sharers[ids.at[function]]++;
    bool repeats = false;
    for (StackId stack = ROOT + 1; stack < stacks->all.count && !repeats; stack++) {
        const Stack call = stacks->all.at[stack];
        repeats =
            sharers[call.function] > 1 && stacks_find(stacks, call.parent, call.function) != stack;
    }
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

void profile_renumber(Profile *profile, IdSlice ids)
{
    Matrix old_totals = profile->graph.totals;
    renumber_all(profile, ids);
    matrix_free(&old_totals);
    stacks_reindex(&profile->stacks);
    hash_free(&profile->locations.index);
    /* Copying adds up whatever may now be repeated. */
    if (profile->lines.lines.count || profile->graph.edges.count ||
        repeats_stacks(&profile->stacks, ids))
        replace_with_copy(profile);
}

Profile *renumbered_view_new(const Profile *profile, Symbols *symbols, IdSlice ids)
{
    Profile *view = NEW_UNSET(Profile, 1);
    *view = *profile;
    view->symbols = symbols;
    ARRAY_DETACH(&view->stacks.all);
    ARRAY_DETACH(&view->locations.all);
    ARRAY_DETACH(&view->lines.lines);
    ARRAY_DETACH(&view->graph.edges);
    renumber_all(view, ids);
    return view;
}

void renumbered_view_free(Profile *view)
{
    ARRAY_FREE(&view->stacks.all);
    ARRAY_FREE(&view->locations.all);
    ARRAY_FREE(&view->lines.lines);
    ARRAY_FREE(&view->graph.edges);
    matrix_free(&view->graph.totals);
    free(view);
}
