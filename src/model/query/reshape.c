#include "model/query/reshape.h"

#include "model/query/by_line.h"
#include "model/query/group.h"
#include "model/query/own_code.h"
#include "model/query/select.h"
#include "model/query/splice.h"

static void hide_others_code(Reshaped *reshaped, const Profile *profile)
{
    enum { MOST_NAMED = 3 };
    bool *is_own = own_code_find(profile);
    Buffer description = {0};
    own_code_describe(&description, profile->symbols, is_own, MOST_NAMED);
    reshaped->own_code = text_copy(buffer_text(&description));
    ARRAY_FREE(&description);
    for (size_t function = 0; function < symbols_count(profile->symbols); function++)
        reshaped->frames.hidden[function] |= !is_own[function];
    free(is_own);
}

/* Leaves the flags NULL when the query hides nothing. */
static bool find_hidden(Reshaped *reshaped, const Profile *profile, const Query *query,
                        Error *error)
{
    const Symbols *symbols = profile->symbols;
    const size_t count = symbols_count(symbols);
    bool *hidden = reshaped->frames.hidden = NEW(bool, count);
    if (query->own_code)
        hide_others_code(reshaped, profile);
    bool is_sound = true;
    ARRAY_EACH (filter, &query->filters) {
        if (!is_sound || filter->key ||
            (filter->kind != FILTER_HIDE && filter->kind != FILTER_ONLY))
            continue;
        bool *matched = filter_match_functions(filter, symbols, error);
        is_sound = matched != NULL;
        for (size_t function = 0; matched && function < count; function++)
            hidden[function] |= matched[function] == (filter->kind == FILTER_HIDE);
        free(matched);
    }
    if (!is_sound || !memchr(hidden, true, count)) {
        free(hidden);
        reshaped->frames.hidden = NULL;
    }
    return is_sound;
}

bool reshape_select(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error)
{
    *reshaped = (Reshaped){
        .slots = slots_new(profile),
        .frames.merges_inlined =
            query->merges_inlined && locations_have_inlining(&profile->locations),
        .weights = &profile->weights,
        .stacks = &profile->stacks.all,
    };
    if (!select_stacks(&reshaped->slots.places, profile, query, error) ||
        !find_hidden(reshaped, profile, query, error)) {
        reshaped_free(reshaped);
        return false;
    }
    select_labels(&reshaped->slots.places, profile, query);
    return true;
}

void reshape_range(Reshaped *reshaped, const Profile *profile, const Query *query)
{
    if (select_range(&reshaped->slots.places, profile, query, &reshaped->ranged)) {
        reshaped->weights = &reshaped->ranged;
        reshaped->start = profile_start(profile);
        reshaped->untimed = select_untimed_metrics(profile);
    }
}

/* The outermost frame of a function, which the stacks may have already. */
static StackId top_level_stack(const Stacks *original, Spliced *spliced, FunctionId function)
{
    for (StackId stack = 1; stack < original->all.count; stack++) {
        const Stack frame = spliced->stacks.at[stack];
        if (frame.function == function && frame.parent == ROOT && spliced->image[stack] == stack)
            return stack;
    }
    ARRAY_PUSH(&spliced->stacks, (Stack){ROOT, function});
    return (StackId)original->all.count;
}

/* The slots whose own frame is hidden, while a caller is left to take their costs. */
static IdArray list_orphans(const Slots *slots, const Stacks *stacks, const Spliced *spliced,
                            const bool *hidden)
{
    IdArray orphans = {0};
    ARRAY_RESERVE(&orphans, slots->places.count + 1);
    for (uint32_t slot = 0; slot < slots->places.count; slot++) {
        const StackId stack = slots->places.at[slot];
        orphans.at[orphans.count] = slot;
        if (stack != NONE)
            orphans.count +=
                hidden[stack_function(stacks, stack)] & (spliced->image[stack] != ROOT);
    }
    return orphans;
}

/* Adds two parts that together are `part`: its costs, and after that its own counts. */
static PartId divide_part(Slots *slots, const Profile *profile, PartId part)
{
    const PartId costs = slots_add_part(slots);
    const PartId counts = slots_add_part(slots);
    for (MetricId column = 0; column < profile_column_count(profile); column++)
        matrix_add(&slots->factors, is_own_count(column_metric(profile, column)) ? counts : costs,
                   column, matrix_get(&slots->factors, part, column));
    return costs;
}

/* A hidden function's calls are not its caller's, so they go to `place` instead. */
static void divert_own_counts(Reshaped *reshaped, const Profile *profile, const IdArray *orphans,
                              StackId place)
{
    Slots *slots = &reshaped->slots;
    MetricId columns[COLUMN_LIMIT];
    size_t column_count = 0;
    for (MetricId column = 0; column < profile_column_count(profile); column++) {
        if (is_own_count(column_metric(profile, column)))
            columns[column_count++] = column;
    }
    IdArray divided = {0};
    ARRAY_EXTEND(&divided, slots->part_count, ARRAY_FILL_NONE);
    ARRAY_EACH (slot, orphans) {
        const RecordId record = slot_record(slots, *slot);
        bool has_counts = false;
        for (size_t i = 0; i < column_count; i++)
            has_counts |= weights_get(reshaped->weights, record, columns[i]) > 0;
        if (!has_counts)
            continue;
        PartId *costs = &divided.at[slot_part(slots, *slot)];
        if (*costs == NONE)
            *costs = divide_part(slots, profile, slot_part(slots, *slot));
        slots_set_part(slots, *slot, *costs);
        slots_add(slots, record, *costs + 1, place);
    }
    ARRAY_FREE(&divided);
}

/* `hidden` may be NULL. */
static void remove_frames(Reshaped *reshaped, const Profile *profile, const Stacks *stacks,
                          const bool *hidden, bool flattens)
{
    const Symbols *symbols = reshaped->symbols ? reshaped->symbols : profile->symbols;
    Spliced spliced = splice_frames(stacks, hidden, flattens, symbols_count(symbols));
    const StackId nowhere =
        hidden ? top_level_stack(stacks, &spliced, group_of_hidden(reshaped->symbols)) : NONE;
    Slots *slots = &reshaped->slots;
    IdArray orphans = hidden ? list_orphans(slots, stacks, &spliced, hidden) : (IdArray){0};
    ARRAY_EACH (place, &slots->places) {
        if (*place != NONE)
            *place = spliced.image[*place] != ROOT ? spliced.image[*place] : nowhere;
    }
    divert_own_counts(reshaped, profile, &orphans, nowhere);
    ARRAY_FREE(&orphans);
    free(spliced.image);
    ARRAY_FREE(&reshaped->spliced);
    reshaped->spliced = spliced.stacks;
    reshaped->stacks = &reshaped->spliced;
}

static void replace_stacks(Reshaped *reshaped, Stacks stacks)
{
    stacks_free(&reshaped->rebuilt);
    reshaped->rebuilt = stacks;
    reshaped->stacks = &reshaped->rebuilt.all;
}

/* A line is hidden with its function. */
static void hide_lines(Reshaped *reshaped, size_t function_count)
{
    const Symbols *symbols = reshaped->symbols;
    bool *hidden = reshaped->frames.hidden =
        memory_resize(reshaped->frames.hidden, symbols_count(symbols), sizeof(bool));
    for (size_t id = function_count; id < symbols_count(symbols); id++)
        hidden[id] = symbols->functions.at[id].is_line && hidden[symbols->functions.at[id].origin];
}

/* With groups, a recursion is a group that calls itself, so it is flattened after grouping. */
void reshape_stacks(Reshaped *reshaped, const Profile *profile, const Query *query)
{
    const bool by_line = query->grouping == GROUP_BY_LINE;
    const bool groups = query_merges_functions(query) || query_top_label(query);
    const bool flattens_first = query->flatten_recursion && !groups;
    if (reshaped->frames.hidden || groups || by_line) {
        reshaped->symbols = symbols_branch(profile->symbols);
        group_of_hidden(reshaped->symbols);
    }
    const Stacks *stacks = &profile->stacks;
    if (by_line || reshaped->frames.merges_inlined) {
        replace_stacks(reshaped, restack_by_location(profile, &reshaped->slots,
                                                     by_line ? reshaped->symbols : NULL,
                                                     reshaped->frames.merges_inlined));
        stacks = &reshaped->rebuilt;
    }
    if (by_line && reshaped->frames.hidden)
        hide_lines(reshaped, symbols_count(profile->symbols));
    if (reshaped->frames.hidden || flattens_first)
        remove_frames(reshaped, profile, stacks, reshaped->frames.hidden, flattens_first);
    if (groups)
        replace_stacks(reshaped, group_stacks(reshaped->stacks, profile, query, reshaped->symbols,
                                              &reshaped->slots));
    if (groups && query->flatten_recursion)
        remove_frames(reshaped, profile, &reshaped->rebuilt, NULL, true);
}

void reshaped_free_stacks(Reshaped *reshaped)
{
    ARRAY_FREE(&reshaped->spliced);
    stacks_free(&reshaped->rebuilt);
    reshaped->stacks = NULL;
}

void reshaped_free(Reshaped *reshaped)
{
    reshaped_free_stacks(reshaped);
    slots_free(&reshaped->slots);
    free(reshaped->frames.hidden);
    free(reshaped->own_code);
    weights_free(&reshaped->ranged);
    symbols_free(reshaped->symbols);
}
