#include "model/query/reshape.h"

#include "model/query/splice.h"

static void select_labels(IdArray *places, const Profile *profile, const Filter *filter)
{
    bool *matched = filter_match_labels(filter, profile);
    const bool keep = filter->kind != FILTER_DROP;
    for (size_t record = 0; record < places->count; record++) {
        if (matched[profile->records.at[record].labels] != keep)
            places->at[record] = NONE;
    }
    free(matched);
}

static void select_stacks(IdArray *places, const Stacks *stacks, const bool *matched, bool keep)
{
    bool *passes = NEW(bool, stacks->all.count);
    for (StackId stack = 1; stack < stacks->all.count; stack++)
        passes[stack] =
            passes[stack_parent(stacks, stack)] || matched[stack_function(stacks, stack)];
    for (size_t record = 0; record < places->count; record++) {
        StackId *stack = &places->at[record];
        if (*stack != NONE && passes[*stack] != keep)
            *stack = NONE;
    }
    free(passes);
}

/* Selects records, and gathers in `hidden` the functions to hide. */
static bool apply_filter(IdArray *places, const Profile *profile, const Filter *filter,
                         bool *hidden, Error *error)
{
    if (filter->kind == FILTER_RANGE)
        return true;
    if (filter->key) {
        if (filter->kind != FILTER_HIDE)
            select_labels(places, profile, filter);
        return true;
    }
    bool *matched = filter_match_functions(filter, profile->symbols, error);
    if (!matched)
        return false;
    if (filter->kind == FILTER_HIDE) {
        for (size_t function = 0; function < symbols_count(profile->symbols); function++)
            hidden[function] |= matched[function];
    } else {
        select_stacks(places, &profile->stacks, matched, filter->kind == FILTER_FOCUS);
    }
    free(matched);
    return true;
}

void trace_visible_frames(const Locations *locations, TraceId trace, const FrameFilter *filter,
                          IdArray *frames)
{
    trace_expand(locations, trace, frames);
    size_t count = 0;
    ARRAY_EACH (id, frames) {
        const Location *location = &locations->all.at[*id];
        if (!(filter->hidden && filter->hidden[location->function]) &&
            !(filter->merges_inlined && location->inlined_into != NO_LOCATION))
            frames->at[count++] = *id;
    }
    frames->count = count;
}

static FunctionId all_hidden(Symbols *symbols)
{
    return symbols_named(symbols, text_of("[hidden]"));
}

/* The outermost frame of a function, which the profile may have already. */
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

/* The records whose own frame is hidden, while a caller is left to take their costs. */
static IdArray list_orphans(const Slots *slots, const Stacks *stacks, const Spliced *spliced,
                            const bool *hidden)
{
    IdArray orphans = {0};
    ARRAY_RESERVE(&orphans, slots->record_count + 1);
    for (RecordId record = 0; record < slots->record_count; record++) {
        const StackId stack = slots->places.at[record];
        orphans.at[orphans.count] = record;
        if (stack != NONE)
            orphans.count +=
                hidden[stack_function(stacks, stack)] & (spliced->image[stack] != ROOT);
    }
    return orphans;
}

/* Gives the records that have own counts a further slot for them. */
static void split_records(Slots *slots, const Profile *profile, const IdArray *records,
                          StackId place)
{
    slots->is_split = NEW(bool, slots->record_count);
    for (MetricId column = 0; column < profile_column_count(profile); column++) {
        if (!is_own_count(column_metric(profile, column)))
            continue;
        ARRAY_EACH (record, records)
            slots->is_split[*record] |= matrix_get(&profile->weights, *record, column) > 0;
    }
    ARRAY_EACH (record, records) {
        if (slots->is_split[*record]) {
            ARRAY_PUSH(&slots->split_records, *record);
            ARRAY_PUSH(&slots->places, place);
        }
    }
}

/* `hidden` may be NULL. If not, the stacks are the profile's. */
static void remove_frames(Reshaped *reshaped, const Profile *profile, const Stacks *stacks,
                          const bool *hidden, bool flattens)
{
    Spliced spliced =
        splice_frames(stacks, hidden, flattens,
                      symbols_count(reshaped->symbols ? reshaped->symbols : profile->symbols));
    const StackId nowhere =
        hidden ? top_level_stack(stacks, &spliced, all_hidden(reshaped->symbols)) : NONE;
    Slots *slots = &reshaped->slots;
    IdArray orphans = hidden ? list_orphans(slots, stacks, &spliced, hidden) : (IdArray){0};
    ARRAY_EACH (place, &slots->places) {
        if (*place != NONE)
            *place = spliced.image[*place] != ROOT ? spliced.image[*place] : nowhere;
    }
    if (orphans.count)
        split_records(slots, profile, &orphans, nowhere);
    ARRAY_FREE(&orphans);
    free(spliced.image);
    ARRAY_FREE(&reshaped->spliced);
    reshaped->spliced = spliced.stacks;
    reshaped->stacks = &reshaped->spliced;
}

/* Copies stacks beneath a root, renaming their frames. */
typedef struct {
    const Stack *from;
    Stacks *into;
    FunctionId *group_of; /* NULL to keep the functions. */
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
            copy = stacks_call(copier->into, copy, function);
        else if (copier->group_of[function] != stack_function(copier->into, copy))
            copy = stacks_call(copier->into, copy, copier->group_of[function]);
        copier->copies[stack] = (struct Copy){copy, root + 1};
    }
    return copy;
}

static FunctionId *find_groups(Symbols *symbols, Grouping grouping)
{
    const FunctionId hidden = all_hidden(symbols);
    const size_t count = symbols_count(symbols);
    FunctionId *group_of = NEW_UNSET(FunctionId, count);
    for (FunctionId function = 0; function < count; function++)
        group_of[function] = symbols_named(symbols, group_name(symbols, function, grouping));
    group_of[hidden] = hidden;
    return group_of;
}

/* For each set of labels, the function that stands for its value of the key. */
static FunctionId *find_label_rows(Symbols *symbols, const Profile *profile, StringId key)
{
    FunctionId *rows = NEW(FunctionId, labels_set_count(&profile->labels));
    Function row = {.module = symbols_string(symbols, text_of(THREAD_MODULE))};
    for (LabelSetId set = 0; set < labels_set_count(&profile->labels); set++) {
        row.name = labels_value(&profile->labels, set, key);
        rows[set] = symbols_function(symbols, row);
    }
    return rows;
}

static void group_frames(Reshaped *reshaped, const Profile *profile, Grouping grouping)
{
    stacks_init(&reshaped->grouped);
    Copier copier = {
        .from = reshaped->stacks->at,
        .into = &reshaped->grouped,
        .group_of = grouping == GROUP_BY_THREAD ? NULL : find_groups(reshaped->symbols, grouping),
        .copies = NEW(struct Copy, reshaped->stacks->count),
    };
    FunctionId *row_of_set = grouping == GROUP_BY_THREAD
                                 ? find_label_rows(reshaped->symbols, profile, KEY_THREAD)
                                 : NULL;
    const Slots *slots = &reshaped->slots;
    for (size_t slot = 0; slot < slots->places.count; slot++) {
        if (slots->places.at[slot] == NONE)
            continue;
        const LabelSetId set = profile->records.at[slot_record(slots, slot)].labels;
        const StackId root = row_of_set ? stacks_call(copier.into, ROOT, row_of_set[set]) : ROOT;
        slots->places.at[slot] = copy_stack(&copier, slots->places.at[slot], root);
    }
    reshaped->stacks = &reshaped->grouped.all;
    free(row_of_set);
    free(copier.group_of);
    free(copier.copies);
    ARRAY_FREE(&copier.pending);
}

/* Recursion is that of the groups, so with groups it is flattened last. */
void reshape_stacks(Reshaped *reshaped, const Profile *profile, const Query *query)
{
    const bool *hidden = reshaped->frames.hidden;
    const bool groups = query->grouping != GROUP_BY_FUNCTION;
    const bool flattens_first = query->flatten_recursion && !groups;
    if (hidden || groups) {
        reshaped->symbols = symbols_branch(profile->symbols);
        all_hidden(reshaped->symbols);
    }
    if (hidden || flattens_first)
        remove_frames(reshaped, profile, &profile->stacks, hidden, flattens_first);
    if (groups)
        group_frames(reshaped, profile, query->grouping);
    if (groups && query->flatten_recursion)
        remove_frames(reshaped, profile, &reshaped->grouped, NULL, true);
}

bool reshape_select(Reshaped *reshaped, const Profile *profile, const Query *query, Error *error)
{
    const size_t count = profile->records.count;
    *reshaped = (Reshaped){.slots.record_count = count, .stacks = &profile->stacks.all};
    IdArray *places = &reshaped->slots.places;
    ARRAY_RESERVE(places, count);
    places->count = count;
    for (size_t record = 0; record < count; record++)
        places->at[record] = profile->records.at[record].stack;

    const size_t function_count = symbols_count(profile->symbols);
    bool *hidden = NEW(bool, function_count);
    bool is_sound = true;
    ARRAY_EACH (filter, &query->filters) {
        if (is_sound && query_applies(query, filter))
            is_sound = apply_filter(places, profile, filter, hidden, error);
    }
    if (is_sound && memchr(hidden, true, function_count))
        reshaped->frames.hidden = hidden;
    else
        free(hidden);
    if (!is_sound)
        ARRAY_FREE(places);
    return is_sound;
}

void reshaped_free_stacks(Reshaped *reshaped)
{
    ARRAY_FREE(&reshaped->spliced);
    stacks_free(&reshaped->grouped);
}

void slots_free(Slots *slots)
{
    ARRAY_FREE(&slots->places);
    ARRAY_FREE(&slots->split_records);
    free(slots->is_split);
}
