#include "model/combine/match_lines.h"

#include "base/intmap.h"

/* Functions that are already matched are landmarks, which show how far an edit has shifted the
 * lines. Below the last one nothing shows it, so a shift of this many lines is allowed there. */
enum { UNGUIDED_SHIFT = 10 };

/* The ways in which a function may have moved, surest first. Each pass takes what is left. */
typedef enum {
    ALONG_A_LINE_WITH_LANDMARKS,
    TO_ANOTHER_LINE,
    ALONG_A_LINE,
    TO_ANOTHER_LINE_AND_COLUMN,
    PASSES,
} Pass;

/* The properties that two functions must share to be paired in a pass. The others are 0. */
typedef struct {
    uint32_t file, line, column, module, name;
} Group;

/* A function at a line or column. Spots are sorted by group and then by position. */
typedef struct {
    Group group;
    int64_t position;
    FunctionId function;
    bool is_taken;
} Spot;

typedef ARRAY(Spot) Spots;

typedef struct {
    Spot *at;
    size_t count;
} Run;

typedef struct {
    const Descriptions *from, *into;
    FunctionId *counterparts;
    bool *is_taken;   /* By function of `into`. */
    bool has_modules; /* On both sides. Folded stacks have none. */
    Pass pass;
    Spots landmarks; /* Functions of `from`, grouped by file, and along a line by line too. */
} Alignment;

static bool is_along_a_line(Pass pass)
{
    return pass == ALONG_A_LINE_WITH_LANDMARKS || pass == ALONG_A_LINE;
}

static uint32_t position_of(const Description *function, Pass pass)
{
    return is_along_a_line(pass) ? function->column : function->line;
}

static Group landmark_group(const Description *function, Pass pass)
{
    return (Group){.file = function->paths[PATH_FILE],
                   .line = is_along_a_line(pass) ? function->line : 0};
}

static int compare_spots(const void *left, const void *right, void *context)
{
    (void)context;
    const Spot *a = left;
    const Spot *b = right;
    const int order = memcmp(&a->group, &b->group, sizeof a->group);
    return order ? order : ORDER(a->position, b->position);
}

/* The index of the first spot that is not before `key`. */
static size_t seek(Run run, const Spot *key)
{
    size_t low = 0;
    for (size_t high = run.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_spots(&run.at[middle], key, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The part of a run that is in the key's group and between two positions, inclusive. */
static Run between(Run run, Spot key, int64_t lowest, int64_t highest)
{
    if (!run.count)
        return run;
    key.position = lowest;
    const size_t first = seek(run, &key);
    key.position = highest + 1;
    return (Run){run.at + first, seek(run, &key) - first};
}

static Run group_of(const Spots *spots, Spot key)
{
    return between((Run){spots->at, spots->count}, key, 0, UINT32_MAX);
}

static Spots list_spots(const Alignment *alignment, const Descriptions *functions)
{
    const Pass pass = alignment->pass;
    Spots spots = {0};
    for (FunctionId id = 0; id < functions->count; id++) {
        const Description *function = &functions->at[id];
        if (!is_matched_by_line(function) || (is_along_a_line(pass) && !function->column))
            continue;
        Spot spot = {landmark_group(function, pass), position_of(function, pass), id,
                     functions == alignment->into ? alignment->is_taken[id]
                                                  : alignment->counterparts[id] != NONE};
        spot.group.column = pass == TO_ANOTHER_LINE ? function->column : 0;
        spot.group.module = alignment->has_modules ? function->paths[PATH_MODULE] : 0;
        spot.group.name = function->unnumbered ? function->unnumbered : function->name;
        ARRAY_PUSH(&spots, spot);
    }
    ARRAY_SORT(&spots, compare_spots, NULL);
    return spots;
}

static const Description *counterpart_of(const Alignment *alignment, const Spot *landmark)
{
    return &alignment->into->at[alignment->counterparts[landmark->function]];
}

static int64_t shift_of(const Alignment *alignment, const Spot *landmark)
{
    return position_of(counterpart_of(alignment, landmark), alignment->pass) - landmark->position;
}

static size_t count_lined_up(Run from, Run into, int64_t shift)
{
    size_t hits = 0;
    for (const Spot *spot = from.at; spot < from.at + from.count; spot++)
        hits += between(into, *into.at, spot->position + shift, spot->position + shift).count > 0;
    return hits;
}

/* Without landmarks: the shift that lines up the most functions, if any stands out. */
static int64_t common_shift(Run from, Run into)
{
    enum { TRIED = 4 };
    int64_t best = 0;
    size_t best_hits = count_lined_up(from, into, 0);
    best_hits = MAX(best_hits, (size_t)(from.count > 1 || into.count > 1));
    for (size_t a = 0; a < from.count && a < TRIED; a++) {
        for (size_t b = 0; b < into.count && b < TRIED; b++) {
            const int64_t shift = into.at[b].position - from.at[a].position;
            const size_t hits = count_lined_up(from, into, shift);
            if (hits > best_hits) {
                best = shift;
                best_hits = hits;
            }
        }
    }
    return best;
}

typedef enum { LIKELIER_LANDMARK, OTHER_LANDMARK, IN_BETWEEN, GUESSES } Guess;

typedef struct {
    int64_t least, most;
} Shifts;

/* The spots that lie between the same two landmarks as the given one, up to a number that keeps the
 * time linear. */
static Run neighbours(Run from, const Spot *spot, Run landmarks, size_t passed)
{
    enum { MOST_ON_EACH_SIDE = 8 };
    const Run gap = between(from, *spot, passed ? landmarks.at[passed - 1].position : 0,
                            passed < landmarks.count ? landmarks.at[passed].position : UINT32_MAX);
    const size_t index = (size_t)(spot - gap.at);
    const size_t first = index - MIN(index, (size_t)MOST_ON_EACH_SIDE);
    return (Run){gap.at + first, MIN(index + MOST_ON_EACH_SIDE + 1, gap.count) - first};
}

static Shifts guess_shifts(const Alignment *alignment, Run landmarks, Run from, const Spot *spot,
                           Run into, Guess guess)
{
    const size_t passed = between(landmarks, landmarks.at[0], 0, spot->position).count;
    const bool is_last = passed == landmarks.count;
    const int64_t above = passed ? shift_of(alignment, &landmarks.at[passed - 1]) : 0;
    const int64_t below = is_last ? above : shift_of(alignment, &landmarks.at[passed]);
    if (guess == IN_BETWEEN)
        return is_last ? (Shifts){above - UNGUIDED_SHIFT, above + UNGUIDED_SHIFT}
                       : (Shifts){MIN(above, below), MAX(above, below)};
    const Run near = neighbours(from, spot, landmarks, passed);
    const size_t like_above = count_lined_up(near, into, above);
    const size_t like_below = count_lined_up(near, into, below);
    /* Lines are added at the very top more often than between the first functions. */
    const bool prefers_above = like_above != like_below ? like_above > like_below : passed > 0;
    const int64_t shift = (guess == LIKELIER_LANDMARK) == prefers_above ? above : below;
    return (Shifts){shift, shift};
}

/* Pairs the spot with the only free one within reach, unless another could reach that too. */
static void pair_within(Alignment *alignment, Run from, Spot *spot, Run into, Shifts shifts)
{
    enum { MOST_WITHIN_REACH = 8 };
    const Run reach =
        between(into, *into.at, spot->position + shifts.least, spot->position + shifts.most);
    Spot *found = NULL;
    for (size_t i = 0; i < reach.count; i++) {
        if (i == MOST_WITHIN_REACH || (found && !reach.at[i].is_taken))
            return;
        if (!reach.at[i].is_taken)
            found = &reach.at[i];
    }
    if (!found)
        return;
    const Run rivals =
        between(from, *spot, found->position - shifts.most, found->position - shifts.least);
    for (size_t i = 0; i < rivals.count; i++) {
        if (i == MOST_WITHIN_REACH || (&rivals.at[i] != spot && !rivals.at[i].is_taken))
            return;
    }
    spot->is_taken = found->is_taken = alignment->is_taken[found->function] = true;
    alignment->counterparts[spot->function] = found->function;
}

static void align_group(Alignment *alignment, Run from, const Spots *all_into)
{
    const Pass pass = alignment->pass;
    Spot key = *from.at;
    const Run landmarks = group_of(
        &alignment->landmarks, (Spot){.group = {.file = key.group.file, .line = key.group.line}});
    if (landmarks.count && is_along_a_line(pass))
        key.group.line = counterpart_of(alignment, landmarks.at)->line;
    const Run into = group_of(all_into, key);
    if (!into.count || (pass == ALONG_A_LINE_WITH_LANDMARKS && !landmarks.count) ||
        (pass == ALONG_A_LINE && (landmarks.count || from.count == 1 || into.count == 1)))
        return;
    const int64_t shift = landmarks.count ? 0 : common_shift(from, into);
    for (Guess guess = 0; guess < (landmarks.count ? GUESSES : 1); guess++) {
        for (Spot *spot = from.at; spot < from.at + from.count; spot++) {
            /* Where a line holds several, its number says nothing of which is which. */
            const bool is_crowded = pass == TO_ANOTHER_LINE_AND_COLUMN &&
                                    between(from, *spot, spot->position, spot->position).count > 1;
            if (spot->is_taken || is_crowded)
                continue;
            pair_within(alignment, from, spot, into,
                        landmarks.count
                            ? guess_shifts(alignment, landmarks, from, spot, into, guess)
                            : (Shifts){shift, shift});
        }
    }
}

static void list_landmarks(Alignment *alignment)
{
    const Pass pass = alignment->pass;
    alignment->landmarks.count = 0;
    for (FunctionId id = 0; id < alignment->from->count; id++) {
        const Description *old = &alignment->from->at[id];
        if (alignment->counterparts[id] == NONE || is_matched_by_line(old))
            continue;
        const Description *new = &alignment->into->at[alignment->counterparts[id]];
        if (position_of(old, pass) && position_of(new, pass) &&
            old->paths[PATH_FILE] == new->paths[PATH_FILE])
            ARRAY_PUSH(&alignment->landmarks,
                       (Spot){landmark_group(old, pass), position_of(old, pass), id, false});
    }
    ARRAY_SORT(&alignment->landmarks, compare_spots, NULL);
}

/* V8 places a script's top level at its very start, where it stays whatever else moves. */
static bool is_top_level(const Description *function)
{
    return is_matched_by_line(function) && function->is_anonymous && function->line == 1 &&
           function->column == 1;
}

static void pair_top_levels(Alignment *alignment)
{
    IntMap by_file = {0};
    for (FunctionId id = 0; id < alignment->into->count; id++) {
        if (is_top_level(&alignment->into->at[id]))
            *intmap_slot(&by_file, alignment->into->at[id].paths[PATH_FILE]) = id;
    }
    for (FunctionId id = 0; id < alignment->from->count; id++) {
        const Description *old = &alignment->from->at[id];
        const FunctionId new =
            is_top_level(old) ? intmap_get(&by_file, old->paths[PATH_FILE]) : NONE;
        if (new != NONE && !alignment->is_taken[new]) {
            alignment->counterparts[id] = new;
            alignment->is_taken[new] = true;
        }
    }
    intmap_free(&by_file);
}

static void run_pass(Alignment *alignment)
{
    Spots old = list_spots(alignment, alignment->from);
    if (!old.count)
        return;
    list_landmarks(alignment);
    Spots new = list_spots(alignment, alignment->into);
    for (size_t first = 0; first < old.count;) {
        const Run group = group_of(&old, old.at[first]);
        align_group(alignment, group, &new);
        first += group.count;
    }
    ARRAY_FREE(&old);
    ARRAY_FREE(&new);
}

static bool has_unmatched(const Alignment *alignment)
{
    for (FunctionId id = 0; id < alignment->from->count; id++) {
        if (alignment->counterparts[id] == NONE && is_matched_by_line(&alignment->from->at[id]))
            return true;
    }
    return false;
}

static bool places_have_modules(const Descriptions *functions)
{
    ARRAY_EACH (function, functions) {
        if (is_matched_by_line(function) && function->paths[PATH_MODULE])
            return true;
    }
    return false;
}

void match_lines(const Descriptions *from, const Descriptions *into, FunctionId *counterparts)
{
    Alignment alignment = {.from = from, .into = into, .is_taken = NEW(bool, into->count)};
    alignment.counterparts = counterparts;
    alignment.has_modules = places_have_modules(from) && places_have_modules(into);
    pair_top_levels(&alignment);
    for (; alignment.pass < PASSES && has_unmatched(&alignment); alignment.pass++)
        run_pass(&alignment);
    ARRAY_FREE(&alignment.landmarks);
    free(alignment.is_taken);
}

void mark_namesakes(Descriptions *from, Descriptions *into)
{
    enum { IN_FROM = 1, IN_INTO = 2, REPEATED = 4 };
    Descriptions *const sides[] = {from, into};
    IntMap placed_names = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        ARRAY_EACH (function, sides[side]) {
            if (function->by_line)
                *intmap_slot(&placed_names, name_in_file(function)) = 0;
        }
    }
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        const uint32_t seen = sides[side] == from ? IN_FROM : IN_INTO;
        ARRAY_EACH (function, sides[side]) {
            IntMapEntry *name = intmap_find(&placed_names, name_in_file(function));
            if (name)
                name->value |= (name->value & seen) || function->is_anonymous ? REPEATED : seen;
        }
    }
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        ARRAY_EACH (function, sides[side]) {
            const IntMapEntry *name = intmap_find(&placed_names, name_in_file(function));
            function->by_line = function->unnumbered || (name && (name->value & REPEATED));
        }
    }
    intmap_free(&placed_names);
}
