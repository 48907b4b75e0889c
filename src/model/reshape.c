#include "model/reshape.h"

#include "model/preorder.h"

static void select_threads(Reshaped *reshaped, const Profile *profile, const Filter *filter)
{
    bool *matched = filter_match_threads(filter, profile);
    const bool keep = filter->kind != FILTER_DROP;
    for (size_t record = 0; record < reshaped->record_count; record++) {
        if (matched[profile->records.at[record].thread] != keep)
            reshaped->stack_of_record[record] = NONE;
    }
    free(matched);
}

static void select_stacks(Reshaped *reshaped, const bool *matched, bool keep)
{
    const Stacks *stacks = reshaped->stacks;
    bool *passes = NEW(bool, stacks->all.count);
    for (StackId stack = 1; stack < stacks->all.count; stack++)
        passes[stack] =
            passes[stack_parent(stacks, stack)] || matched[stack_function(stacks, stack)];
    for (size_t record = 0; record < reshaped->record_count; record++) {
        StackId *stack = &reshaped->stack_of_record[record];
        if (*stack != NONE && passes[*stack] != keep)
            *stack = NONE;
    }
    free(passes);
}

/* Selects records, and gathers in `hidden` the functions to hide. */
static bool apply_filter(Reshaped *reshaped, const Profile *profile, const Filter *filter,
                         bool *hidden, Error *error)
{
    if (filter->kind == FILTER_RANGE)
        return true;
    if (filter->kind == FILTER_THREADS || filter->names_are == GROUP_BY_THREAD) {
        if (filter->kind != FILTER_HIDE)
            select_threads(reshaped, profile, filter);
        return true;
    }
    bool *matched = filter_match_functions(filter, profile->symbols, error);
    if (!matched)
        return false;
    if (filter->kind == FILTER_HIDE) {
        for (size_t function = 0; function < symbols_count(profile->symbols); function++)
            hidden[function] |= matched[function];
    } else {
        select_stacks(reshaped, matched, filter->kind == FILTER_FOCUS);
    }
    free(matched);
    return true;
}

static Stacks *new_stacks(void)
{
    Stacks *stacks = NEW(Stacks, 1);
    stacks_init(stacks);
    return stacks;
}

static void replace_stacks(Reshaped *reshaped, Stacks *rebuilt)
{
    if (reshaped->rebuilt)
        stacks_free(reshaped->rebuilt);
    free(reshaped->rebuilt);
    reshaped->stacks = reshaped->rebuilt = rebuilt;
}

/* Copies stacks while renaming or leaving out their frames. */
typedef struct {
    const Stacks *from;
    Stacks *into;
    FunctionId *renamed; /* NONE for a hidden function. */
    bool merges_repeats;
    /* What each stack became, valid for the root that it was last copied beneath. */
    struct Copy {
        StackId stack, root_plus_one;
    } * copies;
    IdArray pending;
} Copier;

static StackId copy_stack(Copier *copier, StackId stack, StackId root)
{
    for (; stack != ROOT && copier->copies[stack].root_plus_one != root + 1;
         stack = stack_parent(copier->from, stack))
        ARRAY_PUSH(&copier->pending, stack);
    StackId copy = stack == ROOT ? root : copier->copies[stack].stack;
    while (copier->pending.count) {
        stack = ARRAY_POP(&copier->pending);
        const FunctionId function = copier->renamed[stack_function(copier->from, stack)];
        if (function != NONE &&
            !(copier->merges_repeats && function == stack_function(copier->into, copy)))
            copy = stacks_call(copier->into, copy, function);
        copier->copies[stack] = (struct Copy){copy, root + 1};
    }
    return copy;
}

/* Most hiding touches few stacks. Then the others keep their ids in a copy of them all, which is
 * much quicker to make than finding each a place. */
static void keep_untouched(Copier *copier)
{
    const Stacks *from = copier->from;
    struct Copy *copies = copier->copies;
    size_t untouched = 0;
    for (StackId stack = 1; stack < from->all.count; stack++) {
        const StackId parent = stack_parent(from, stack);
        const bool is_kept = (parent == ROOT || copies[parent].root_plus_one) &&
                             copier->renamed[stack_function(from, stack)] != NONE;
        copies[stack] = (struct Copy){stack, is_kept};
        untouched += is_kept;
    }
    if (untouched > from->all.count / 2) {
        stacks_free(copier->into);
        stacks_init_copy(copier->into, from);
    } else {
        memset(copies, 0, from->all.count * sizeof *copies);
    }
}

static bool has_own_count(const Profile *profile, size_t record)
{
    for (MetricId column = 0; column < profile_column_count(profile); column++) {
        if (profile->metrics[column % profile->metric_count].own_count &&
            ledger_get(&profile->weights, record, column) > 0)
            return true;
    }
    return false;
}

static void hide_and_group(Reshaped *reshaped, const Profile *profile, Grouping grouping,
                           const bool *hidden)
{
    Symbols *symbols = profile->symbols;
    const size_t function_count = symbols_count(symbols);
    Copier copier = {
        .from = reshaped->stacks,
        .into = new_stacks(),
        .renamed = ids_new(function_count),
        .merges_repeats = grouping == GROUP_BY_MODULE || grouping == GROUP_BY_FILE,
        .copies = NEW(struct Copy, reshaped->stacks->all.count),
    };
    for (FunctionId function = 0; function < function_count; function++) {
        if (!hidden[function])
            copier.renamed[function] =
                copier.merges_repeats
                    ? symbols_named(symbols, group_name(symbols, function, grouping))
                    : function;
    }

    if (grouping == GROUP_BY_FUNCTION)
        keep_untouched(&copier);

    reshaped->slot_count = 2 * reshaped->record_count;
    IdArray slots = {reshaped->stack_of_record, reshaped->record_count, reshaped->record_count};
    ARRAY_EXTEND(&slots, reshaped->slot_count, ARRAY_FILL_NONE);
    reshaped->stack_of_record = slots.at;

    const StringId thread_module = symbols_string(symbols, text_of(THREAD_MODULE));
    const FunctionId all_hidden = symbols_named(symbols, text_of("[hidden]"));
    for (size_t record = 0; record < reshaped->record_count; record++) {
        StackId *stack = &reshaped->stack_of_record[record];
        if (*stack == NONE)
            continue;
        StackId root = ROOT;
        if (grouping == GROUP_BY_THREAD) {
            const Function row = {.name =
                                      profile->threads.at[profile->records.at[record].thread].name,
                                  .module = thread_module};
            root = stacks_call(copier.into, ROOT, symbols_function(symbols, row));
        }
        const bool is_hidden = hidden[stack_function(copier.from, *stack)];
        *stack = copy_stack(&copier, *stack, root);
        if (*stack == root)
            *stack = stacks_call(copier.into, root, all_hidden);
        else if (is_hidden && has_own_count(profile, record))
            stack[reshaped->record_count] = stacks_call(copier.into, root, all_hidden);
    }
    replace_stacks(reshaped, copier.into);
    free(copier.renamed);
    free(copier.copies);
    ARRAY_FREE(&copier.pending);
}

/* What entering a node overwrote, to be put back on leaving it. */
typedef struct {
    NodeId node;
    uint32_t depth;
    StackId old_stack;
    uint32_t old_depth;
} Visit;

/* A call back into a function that is on the stack returns to that frame: a;b;a;c becomes a;c.
 * Self values stay, and no call appears that was never made. */
static void flatten_recursion(Reshaped *reshaped, size_t function_count)
{
    Preorder nodes =
        preorder_build(reshaped->stacks, reshaped->stack_of_record, reshaped->slot_count);
    Stacks *flat = new_stacks();
    StackId *flat_of_node = NEW(StackId, nodes.count);
    /* The flattened stack by depth, and each function's depth in it; stale entries may remain. */
    StackId *path = NEW(StackId, function_count + 1);
    uint32_t *depth_of = NEW(uint32_t, function_count);
    ARRAY(Visit) visits = {0};

    for (NodeId node = 1; node < nodes.count; node++) {
        while (visits.count && nodes.end[ARRAY_LAST(&visits).node] <= node) {
            const Visit left = ARRAY_POP(&visits);
            path[left.depth] = left.old_stack;
            depth_of[nodes.function[left.node]] = left.old_depth;
        }
        const FunctionId function = nodes.function[node];
        const StackId caller = flat_of_node[nodes.parent[node]];
        const uint32_t depth = stack_depth(flat, caller) + 1;
        const uint32_t earlier = depth_of[function];
        if (earlier < depth && stack_function(flat, path[earlier]) == function) {
            flat_of_node[node] = path[earlier];
            continue;
        }
        ARRAY_PUSH(&visits, (Visit){node, depth, path[depth], earlier});
        flat_of_node[node] = path[depth] = stacks_call(flat, caller, function);
        depth_of[function] = depth;
    }

    for (size_t slot = 0; slot < reshaped->slot_count; slot++) {
        uint32_t *stack = &reshaped->stack_of_record[slot];
        if (*stack != NONE)
            *stack = flat_of_node[*stack];
    }
    replace_stacks(reshaped, flat);
    preorder_free(&nodes);
    free(flat_of_node);
    free(path);
    free(depth_of);
    ARRAY_FREE(&visits);
}

bool reshape(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error)
{
    *reshaped = (Reshaped){
        .stacks = &profile->stacks,
        .stack_of_record = NEW_UNSET(StackId, profile->records.count),
        .record_count = profile->records.count,
        .slot_count = profile->records.count,
    };
    for (size_t record = 0; record < profile->records.count; record++)
        reshaped->stack_of_record[record] = profile->records.at[record].stack;

    bool *hidden = NEW(bool, symbols_count(profile->symbols));
    ARRAY_EACH (filter, &query->filters) {
        if (query_applies(query, filter) &&
            !apply_filter(reshaped, profile, filter, hidden, error)) {
            free(hidden);
            reshaped_free(reshaped);
            return false;
        }
    }
    if (query->grouping != GROUP_BY_FUNCTION ||
        memchr(hidden, true, symbols_count(profile->symbols)))
        hide_and_group(reshaped, profile, query->grouping, hidden);
    free(hidden);
    if (query->flatten_recursion)
        flatten_recursion(reshaped, symbols_count(profile->symbols));
    return true;
}

void reshaped_free(Reshaped *reshaped)
{
    replace_stacks(reshaped, NULL);
    free(reshaped->stack_of_record);
    *reshaped = (Reshaped){0};
}
