#include "model/combine/line_shift.h"

#include "base/intmap.h"

/* An edit is looked for within this many lines either way. */
enum { REACH = 40 };

/* A function of the base, with the lines of its own file that ran. */
typedef struct {
    FunctionId id;
    StringId file;
    IdArray lines; /* Ascending. */
} Ran;

typedef struct {
    const Symbols *old, *new;
    const FunctionId *counterparts;
    IntMap new_lines; /* By function and line. */
    LineShift *shifts;
} Aligner;

/* Function and line, as pair_key() joins them. */
typedef ARRAY(uint64_t) Keys;

static void add_own_line(Keys *keys, const Symbols *symbols, Place place)
{
    if (place.line && place.file == symbols->functions.at[place.function].file)
        ARRAY_PUSH(keys, pair_key(place.function, place.line));
}

static int compare_keys(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static Keys list_own_lines(const Profile *profile)
{
    Keys keys = {0};
    ARRAY_EACH (location, &profile->locations.all)
        add_own_line(&keys, profile->symbols, location_place(location));
    ARRAY_EACH (stated, &profile->lines.lines)
        add_own_line(&keys, profile->symbols, stated->place);
    return keys;
}

static bool lands(const Aligner *aligner, const Ran *ran, size_t index, int64_t shift)
{
    const uint32_t line = (uint32_t)(ran->lines.at[index] + shift);
    return intmap_get(&aligner->new_lines, pair_key(aligner->counterparts[ran->id], line)) != NONE;
}

/* How far the function's own line moved, which may be any line within it. 0 if it has none. */
static int32_t apparent_shift(const Aligner *aligner, const Ran *ran)
{
    const uint32_t old = function_line(aligner->old, ran->id);
    const uint32_t new = function_line(aligner->new, aligner->counterparts[ran->id]);
    return old && new ? (int32_t)(new - old) : 0;
}

static bool is_placed(const Aligner *aligner, const Ran *ran)
{
    const Function *old = &aligner->old->functions.at[ran->id];
    const Function *new = &aligner->new->functions.at[aligner->counterparts[ran->id]];
    return old->is_placed && new->is_placed && old->line &&new->line;
}

static size_t count_landings(const Aligner *aligner, const Ran *first, const Ran *end,
                             int32_t shift)
{
    size_t count = 0;
    for (const Ran *ran = first; ran < end; ran++) {
        for (size_t i = 0; i < ran->lines.count; i++)
            count += lands(aligner, ran, i, shift);
    }
    return count;
}

/* The shift under which most of a file's lines meet one of the newer side. Lines that ran only by
 * chance can meet under any shift, so another than 0 must be clearly better. */
static int32_t shift_of_file(const Aligner *aligner, const Ran *first, const Ran *end)
{
    size_t lines = 0;
    for (const Ran *ran = first; ran < end; ran++)
        lines += ran->lines.count;
    const size_t unmoved = count_landings(aligner, first, end, 0);
    size_t most = unmoved + MAX((lines - unmoved) / 2, 1U);
    int32_t best = 0;
    for (int32_t turn = 2; most < lines && turn <= 2 * REACH + 1; turn++) {
        const int32_t shift = turn % 2 ? -(turn / 2) : turn / 2;
        const size_t count = count_landings(aligner, first, end, shift);
        best = count > most ? shift : best;
        most = MAX(most, count);
    }
    return best;
}

/* Moves the function's last lines by `later`, if more than `gain` of them then meet a line and
 * did not before. A mere guess must make every line that it moves meet one. Returns the new gain.
 */
static int try_split(const Aligner *aligner, const Ran *ran, int32_t later, bool is_guess, int gain)
{
    LineShift *shift = &aligner->shifts[ran->id];
    int balance = 0;
    for (size_t i = ran->lines.count; i--;) {
        const bool meets = lands(aligner, ran, i, later);
        if (is_guess && !meets)
            break;
        balance += meets - lands(aligner, ran, i, shift->earlier);
        if (balance > gain) {
            gain = balance;
            *shift = (LineShift){shift->earlier, later, ran->lines.at[i]};
        }
    }
    return gain;
}

/* An edit in the middle of a file moves only the functions after it. Chance moves a sampled line
 * too, so a function leaves the file's `usual` shift only with a further sign of an edit: the file
 * has moved, a neighbour moved as far, or several lines all meet. */
static int32_t shift_of_function(const Aligner *aligner, const Ran *first, const Ran *end,
                                 const Ran *ran, int32_t usual)
{
    enum { SEVERAL = 3 };
    const int32_t own = apparent_shift(aligner, ran);
    if (own == usual || is_placed(aligner, ran))
        return own;
    const size_t landings = count_landings(aligner, ran, ran + 1, own);
    const bool is_confirmed = usual != 0 ||
                              (ran > first && apparent_shift(aligner, ran - 1) == own) ||
                              (ran + 1 < end && apparent_shift(aligner, ran + 1) == own) ||
                              (landings >= SEVERAL && landings == ran->lines.count);
    return is_confirmed && landings > count_landings(aligner, ran, ran + 1, usual) ? own : usual;
}

/* Where the next function is defined tells how much this one grew. */
static void align_file(const Aligner *aligner, const Ran *first, const Ran *end)
{
    bool are_all_placed = true;
    for (const Ran *ran = first; ran < end; ran++)
        are_all_placed &= is_placed(aligner, ran);
    const int32_t usual = are_all_placed ? 0 : shift_of_file(aligner, first, end);
    for (const Ran *ran = first; ran < end; ran++) {
        const int32_t own = shift_of_function(aligner, first, end, ran, usual);
        aligner->shifts[ran->id] = (LineShift){own, own, 0};
        if (ran + 1 < end && is_placed(aligner, ran + 1)) {
            try_split(aligner, ran, apparent_shift(aligner, ran + 1), false, 0);
        } else if (count_landings(aligner, ran, ran + 1, own) + 1 < ran->lines.count) {
            int gain = 1;
            for (int32_t later = -REACH; later <= REACH; later++)
                gain = try_split(aligner, ran, own + later, true, gain);
        }
    }
}

static int compare_ran(const void *left, const void *right, void *context)
{
    (void)context;
    const Ran *a = left;
    const Ran *b = right;
    return ORDER(pair_key(a->file, a->lines.at[0]), pair_key(b->file, b->lines.at[0]));
}

LineShift *line_shifts_find(const Profile *profile, const Profile *base,
                            const FunctionId *counterparts)
{
    Aligner aligner = {.old = base->symbols, .new = profile->symbols, .counterparts = counterparts};
    aligner.shifts = NEW(LineShift, symbols_count(base->symbols));
    Keys keys = list_own_lines(profile);
    ARRAY_EACH (key, &keys)
        *intmap_slot(&aligner.new_lines, *key) = 0;
    ARRAY_FREE(&keys);

    keys = list_own_lines(base);
    ARRAY_SORT(&keys, compare_keys, NULL);
    ARRAY(Ran) functions = {0};
    ARRAY_EACH (key, &keys) {
        const FunctionId id = (FunctionId)(*key >> 32);
        if (counterparts[id] == NONE || (key > keys.at && key[-1] == *key))
            continue;
        if (!functions.count || ARRAY_LAST(&functions).id != id)
            ARRAY_PUSH(&functions, (Ran){.id = id, .file = base->symbols->functions.at[id].file});
        ARRAY_PUSH(&ARRAY_LAST(&functions).lines, (uint32_t)*key);
    }
    ARRAY_SORT(&functions, compare_ran, NULL);
    for (size_t first = 0, end = 1; end <= functions.count; end++) {
        if (end == functions.count || functions.at[end].file != functions.at[first].file) {
            align_file(&aligner, functions.at + first, functions.at + end);
            first = end;
        }
    }
    ARRAY_EACH (ran, &functions)
        ARRAY_FREE(&ran->lines);
    ARRAY_FREE(&functions);
    ARRAY_FREE(&keys);
    intmap_free(&aligner.new_lines);
    return aligner.shifts;
}
