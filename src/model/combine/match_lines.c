#include "model/combine/match_lines.h"

#include "base/intmap.h"

/* An edit below a file's last named function shows in no shift, so this much is allowed there. */
enum { UNGUIDED_LINES = 10 };

/* A function at a line. Spots are sorted by group and then by line. */
typedef struct {
    uint32_t group[4];
    int64_t line;
    FunctionId function;
    bool is_taken;
} Spot;

typedef ARRAY(Spot) Spots;

typedef struct {
    Spot *at;
    size_t count;
} Run;

typedef struct {
    const Descriptions *into;
    FunctionId *counterparts;
    Spots landmarks; /* Named functions that were matched, grouped by file. */
} Alignment;

static int compare_groups(const Spot *a, const Spot *b)
{
    return memcmp(a->group, b->group, sizeof a->group);
}

static int compare_spots(const void *left, const void *right, void *context)
{
    (void)context;
    const Spot *a = left;
    const Spot *b = right;
    const int order = compare_groups(a, b);
    return order ? order : ORDER(a->line, b->line);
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

/* The part of a run that is in the key's group and between two lines, inclusive. */
static Run between(Run run, Spot key, int64_t first_line, int64_t last_line)
{
    if (!run.count)
        return run;
    key.line = first_line;
    const size_t first = seek(run, &key);
    key.line = last_line + 1;
    return (Run){run.at + first, seek(run, &key) - first};
}

static Run group_of(const Spots *spots, Spot key)
{
    return between((Run){spots->at, spots->count}, key, 0, UINT32_MAX);
}

static Spots list_spots(const Descriptions *functions)
{
    Spots spots = {0};
    for (FunctionId id = 0; id < functions->count; id++) {
        const Description *function = &functions->at[id];
        if (is_matched_by_line(function))
            ARRAY_PUSH(&spots, (Spot){{function->paths[PATH_FILE], function->paths[PATH_MODULE],
                                       function->name, function->column},
                                      function->line,
                                      id,
                                      false});
    }
    ARRAY_SORT(&spots, compare_spots, NULL);
    return spots;
}

static int64_t shift_of(const Alignment *alignment, const Spot *landmark)
{
    return alignment->into->at[alignment->counterparts[landmark->function]].line - landmark->line;
}

static size_t count_lined_up(Run from, Run into, int64_t shift)
{
    size_t hits = 0;
    for (const Spot *spot = from.at; spot < from.at + from.count; spot++)
        hits += between(into, *spot, spot->line + shift, spot->line + shift).count > 0;
    return hits;
}

/* For a file without landmarks: the shift that lines up the most functions, if any stands out. */
static int64_t common_shift(Run from, Run into)
{
    enum { TRIED = 4 };
    int64_t best = 0;
    size_t best_hits = count_lined_up(from, into, 0);
    best_hits = MAX(best_hits, (size_t)(from.count > 1 || into.count > 1));
    for (size_t a = 0; a < from.count && a < TRIED; a++) {
        for (size_t b = 0; b < into.count && b < TRIED; b++) {
            const int64_t shift = into.at[b].line - from.at[a].line;
            const size_t hits = count_lined_up(from, into, shift);
            if (hits > best_hits) {
                best = shift;
                best_hits = hits;
            }
        }
    }
    return best;
}

typedef enum { LIKE_ABOVE, LIKE_BELOW, IN_BETWEEN, GUESSES } Guess;

typedef struct {
    int64_t least, most;
} Shifts;

static Shifts guess_shifts(const Alignment *alignment, Run landmarks, int64_t line, Guess guess)
{
    const size_t passed = between(landmarks, landmarks.at[0], 0, line).count;
    const bool is_last = passed == landmarks.count;
    const int64_t above = passed ? shift_of(alignment, &landmarks.at[passed - 1]) : 0;
    const int64_t below = is_last ? above : shift_of(alignment, &landmarks.at[passed]);
    if (guess == IN_BETWEEN)
        return is_last ? (Shifts){above - UNGUIDED_LINES, above + UNGUIDED_LINES}
                       : (Shifts){MIN(above, below), MAX(above, below)};
    /* Lines are added at the very top more often than between the first functions. */
    const int64_t shift = (guess == LIKE_ABOVE) == (passed > 0) ? above : below;
    return (Shifts){shift, shift};
}

/* Pairs the spot with the only free one within reach, unless another could reach that too. */
static void pair_within(Alignment *alignment, Run from, Spot *spot, Run into, Shifts shifts)
{
    enum { MOST_WITHIN_REACH = 8 };
    const Run reach = between(into, *spot, spot->line + shifts.least, spot->line + shifts.most);
    Spot *found = NULL;
    for (size_t i = 0; i < reach.count; i++) {
        if (i == MOST_WITHIN_REACH || (found && !reach.at[i].is_taken))
            return;
        if (!reach.at[i].is_taken)
            found = &reach.at[i];
    }
    if (!found)
        return;
    const Run rivals = between(from, *spot, found->line - shifts.most, found->line - shifts.least);
    for (size_t i = 0; i < rivals.count; i++) {
        if (i == MOST_WITHIN_REACH || (&rivals.at[i] != spot && !rivals.at[i].is_taken))
            return;
    }
    spot->is_taken = found->is_taken = true;
    alignment->counterparts[spot->function] = found->function;
}

static void align_group(Alignment *alignment, Run from, Run into)
{
    const Run landmarks = group_of(&alignment->landmarks, (Spot){.group = {from.at->group[0]}});
    const int64_t shift = landmarks.count ? 0 : common_shift(from, into);
    for (Guess guess = 0; guess < (landmarks.count ? GUESSES : 1); guess++) {
        for (Spot *spot = from.at; spot < from.at + from.count; spot++) {
            if (!spot->is_taken)
                pair_within(alignment, from, spot, into,
                            landmarks.count ? guess_shifts(alignment, landmarks, spot->line, guess)
                                            : (Shifts){shift, shift});
        }
    }
}

void mark_namesakes(Descriptions *from, Descriptions *into)
{
    Descriptions *const sides[] = {from, into};
    IntMap known_by_line = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        ARRAY_EACH (function, sides[side]) {
            if (is_matched_by_line(function))
                *intmap_slot(&known_by_line, pair_key(function->name, function->paths[PATH_FILE])) =
                    true;
        }
    }
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        ARRAY_EACH (function, sides[side])
            function->by_line |=
                intmap_get(&known_by_line, pair_key(function->name, function->paths[PATH_FILE])) !=
                NONE;
    }
    intmap_free(&known_by_line);
}

void match_lines(const Descriptions *from, const Descriptions *into, FunctionId *counterparts)
{
    Alignment alignment = {.into = into};
    alignment.counterparts = counterparts;
    for (FunctionId id = 0; id < from->count; id++) {
        if (counterparts[id] == NONE)
            continue;
        const Description *old = &from->at[id];
        const Description *new = &into->at[counterparts[id]];
        if (old->line && new->line && old->paths[PATH_FILE] == new->paths[PATH_FILE])
            ARRAY_PUSH(&alignment.landmarks, (Spot){{old->paths[PATH_FILE]}, old->line, id, false});
    }
    ARRAY_SORT(&alignment.landmarks, compare_spots, NULL);
    Spots old_spots = list_spots(from);
    Spots new_spots = list_spots(into);
    for (size_t first = 0; first < old_spots.count;) {
        const Run group = group_of(&old_spots, old_spots.at[first]);
        align_group(&alignment, group, group_of(&new_spots, old_spots.at[first]));
        first += group.count;
    }
    ARRAY_FREE(&alignment.landmarks);
    ARRAY_FREE(&old_spots);
    ARRAY_FREE(&new_spots);
}
