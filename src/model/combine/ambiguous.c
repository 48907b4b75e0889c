#include "model/combine/ambiguous.h"

#include "model/closure.h"
#include "model/combine/description.h"

#include <assert.h>

typedef struct {
    FunctionId function;
    uint32_t family;
} Member;

typedef ARRAY(Member) Members;

/* Functions that may be mistaken for each other. */
typedef struct {
    Text name; /* Of the function that they become. */
    uint32_t count[SIDE_COUNT];
    bool has_lines[SIDE_COUNT]; /* Of closures: the side can match them by line. */
    bool has_unpaired;          /* Of closures: only one side has one of the numbers. */
    bool is_joined;
} Family;

typedef struct {
    const Symbols *symbols[SIDE_COUNT];
    /* Symbols in which the functions to be joined are described alike; NULL until there are any.
     * They are the newer side's own, and a branch of the base's, which must not change. */
    Symbols *renamed[SIDE_COUNT];
    Profile *newer;
    Dict keys; /* Of the families. */
    ARRAY(Family) families;
    Members members[SIDE_COUNT];
    Buffer scratch;
} Sides;

static Family *add_member(Sides *sides, Side side, FunctionId function, uint32_t family)
{
    ARRAY_EXTEND(&sides->families, (size_t)family + 1, 0);
    ARRAY_PUSH(&sides->members[side], (Member){function, family});
    sides->families.at[family].name = text_of(dict_text(&sides->keys, family).at);
    sides->families.at[family].count[side]++;
    return &sides->families.at[family];
}

static bool has_several(const Family *family)
{
    return family->count[SIDE_NEWER] > 1 || family->count[SIDE_BASE] > 1;
}

/* A family's key starts with the name that it gets when it is joined, and a NUL ends that. */
static Text namesake_key(Sides *sides, Text name, Text module)
{
    buffer_set(&sides->scratch, name);
    ARRAY_PUSH(&sides->scratch, '\0');
    buffer_append(&sides->scratch, text_base_name(module));
    return buffer_text(&sides->scratch);
}

/* Nearly all names are unique, and this spares looking at them again. */
static Dict repeated_names(const Sides *sides)
{
    Dict names = {0};
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++) {
        const Symbols *symbols = sides->symbols[side];
        uint32_t *uses = symbols_count_names(symbols);
        for (StringId name = 0; name < dict_count(&symbols->strings); name++) {
            if (uses[name] > 1)
                dict_intern(&names, symbols_text(symbols, name));
        }
        free(uses);
    }
    return names;
}

/* An ambiguous function founds a family of its namesakes: those of its module, if it has one. */
static void found_namesake_families(Sides *sides)
{
    Dict repeated = repeated_names(sides);
    for (Side side = SIDE_NEWER; side < SIDE_COUNT && dict_count(&repeated); side++) {
        const Symbols *symbols = sides->symbols[side];
        for (FunctionId id = 0; id < symbols_count(symbols); id++) {
            const Text name = function_name(symbols, id);
            if (symbols->functions.at[id].is_ambiguous && dict_find(&repeated, name) != NONE)
                dict_intern(&sides->keys, namesake_key(sides, name, function_module(symbols, id)));
        }
    }
    dict_free(&repeated);
}

static void find_namesakes(Sides *sides)
{
    found_namesake_families(sides);
    for (Side side = SIDE_NEWER; side < SIDE_COUNT && dict_count(&sides->keys); side++) {
        const Symbols *symbols = sides->symbols[side];
        for (FunctionId id = 0; id < symbols_count(symbols); id++) {
            const Text name = function_name(symbols, id);
            uint32_t family = dict_find(&sides->keys, namesake_key(sides, name, text_of("")));
            if (family == NONE)
                family = dict_find(&sides->keys,
                                   namesake_key(sides, name, function_module(symbols, id)));
            if (family != NONE)
                add_member(sides, side, id, family);
        }
    }
    ARRAY_EACH (family, &sides->families)
        family->is_joined = has_several(family);
}

/* A closure's name, with its numbers, in one family. */
typedef struct {
    uint32_t family;
    bool is_on[SIDE_COUNT];
} Numbered;

static void find_closures(Sides *sides)
{
    Dict texts = {0};
    dict_intern(&texts, text_of(""));
    ARRAY(Numbered) names = {0}; /* By text. */
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++) {
        const Symbols *symbols = sides->symbols[side];
        for (FunctionId id = 0; id < symbols_count(symbols); id++) {
            if (!closure_is_in_name(function_name(symbols, id)))
                continue;
            Description closure = describe(&texts, symbols, id);
            describe_closure(&texts, &closure);
            const Text key =
                closure_without_numbers(&sides->scratch, dict_text(&texts, closure.head));
            if (!key.length)
                continue;
            const uint32_t family = dict_intern(&sides->keys, key);
            add_member(sides, side, id, family)->has_lines[side] |= closure.unnumbered != 0;
            ARRAY_EXTEND(&names, (size_t)closure.head + 1, 0);
            names.at[closure.head].family = family;
            names.at[closure.head].is_on[side] = true;
        }
    }
    ARRAY_EACH (name, &names) {
        if (name->is_on[SIDE_NEWER] != name->is_on[SIDE_BASE])
            sides->families.at[name->family].has_unpaired = true;
    }
    ARRAY_EACH (family, &sides->families)
        family->is_joined = family->has_unpaired && has_several(family) &&
                            family->count[SIDE_NEWER] && family->count[SIDE_BASE] &&
                            !(family->has_lines[SIDE_NEWER] && family->has_lines[SIDE_BASE]);
    ARRAY_FREE(&names);
    dict_free(&texts);
}

/* The directory and the extension that two files share, with a star between them. That still tells
 * whose code it is. */
static StringId common_file(Symbols *symbols, StringId first, StringId second)
{
    if (first == second || !first || !second)
        return first ? first : second;
    const Text a = symbols_text(symbols, first);
    const Text b = symbols_text(symbols, second);
    const char *slash = text_find_last_char(text_first(a, text_common_prefix(a, b)), '/');
    const char *dot = text_find_last_char(text_base_name(a), '.');
    char *pattern = string_format("%.*s*%s", slash ? (int)(slash + 1 - a.at) : 0, a.at,
                                  dot && text_ends(b, dot) ? dot : "");
    const StringId file = symbols_string(symbols, text_of(pattern));
    free(pattern);
    return file;
}

/* Describes each member of a joined family by what the side's members have in common. */
static void rename_members(Sides *sides, Side side)
{
    Function *joined = NEW(Function, sides->families.count);
    ARRAY_EACH (member, &sides->members[side]) {
        assert(sides->families.at && member->family < sides->families.count);
        const Family *family = &sides->families.at[member->family];
        const Function old = sides->symbols[side]->functions.at[member->function];
        const bool is_one_already =
            family->count[side] == 1 &&
            text_equals(family->name, symbols_text(sides->symbols[side], old.name));
        if (!family->is_joined || is_one_already)
            continue;
        if (!sides->renamed[side])
            sides->symbols[side] = sides->renamed[side] =
                side == SIDE_NEWER ? sides->newer->symbols : symbols_branch(sides->symbols[side]);
        Function *common = &joined[member->family];
        if (!common->is_ambiguous)
            *common = (Function){.name = symbols_string(sides->renamed[side], family->name),
                                 .module = old.module,
                                 .is_idle = true,
                                 .is_ambiguous = true};
        common->module = common->module == old.module ? old.module : EMPTY_STRING;
        common->file = common_file(sides->renamed[side], common->file, old.file);
        common->is_idle &= old.is_idle;
    }
    ARRAY_EACH (member, &sides->members[side]) {
        if (sides->renamed[side] && joined[member->family].is_ambiguous)
            sides->renamed[side]->functions.at[member->function] = joined[member->family];
    }
    free(joined);
}

static void rename_families(Sides *sides, void (*find_families)(Sides *))
{
    find_families(sides);
    for (Side side = SIDE_NEWER; side < SIDE_COUNT; side++) {
        rename_members(sides, side);
        ARRAY_FREE(&sides->members[side]);
    }
    ARRAY_FREE(&sides->families);
    ARRAY_FREE(&sides->scratch);
    dict_free(&sides->keys);
}

static void join_newer(const Sides *sides)
{
    if (!sides->renamed[SIDE_NEWER])
        return;
    const size_t count = symbols_count(sides->renamed[SIDE_NEWER]);
    FunctionId *ids = symbols_reindex(sides->renamed[SIDE_NEWER]);
    if (symbols_count(sides->renamed[SIDE_NEWER]) < count)
        profile_renumber(sides->newer, (IdSlice){ids, count});
    free(ids);
}

void ambiguous_join(Profile *profile)
{
    static const Symbols no_base;
    Sides sides = {.symbols = {profile->symbols, &no_base}, .newer = profile};
    rename_families(&sides, find_namesakes);
    join_newer(&sides);
}

RenumberedView *ambiguous_join_sides(Profile *profile, const Profile *base)
{
    Sides sides = {.symbols = {profile->symbols, base->symbols}, .newer = profile};
    rename_families(&sides, find_namesakes);
    rename_families(&sides, find_closures);
    join_newer(&sides);
    if (!sides.renamed[SIDE_BASE])
        return NULL;
    FunctionId *ids = symbols_reindex(sides.renamed[SIDE_BASE]);
    RenumberedView *view = renumbered_view_new(base, sides.renamed[SIDE_BASE],
                                               (IdSlice){ids, symbols_count(base->symbols)});
    free(ids);
    return view;
}

void ambiguous_free_base(RenumberedView *joined)
{
    if (!joined)
        return;
    symbols_free(joined->profile.symbols);
    renumbered_view_free(joined);
}
