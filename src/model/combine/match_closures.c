#include "model/combine/match_closures.h"

#include "model/closure.h"

enum { FROM, INTO, SIDES };

/* Closures whose names differ only in their numbers. Of `from`, only those left over count. */
typedef struct {
    uint32_t count[SIDES];
    FunctionId last[SIDES];
} Family;

typedef struct {
    const Dict *texts;
    Dict names;
    ARRAY(Family) all; /* By name. */
    Buffer scratch;
} Families;

static void add_member(Families *families, int side, const Descriptions *functions, FunctionId id)
{
    const Text name = closure_without_numbers(&families->scratch,
                                              dict_text(families->texts, functions->at[id].head));
    if (!name.length)
        return;
    const uint32_t index = dict_intern(&families->names, name);
    ARRAY_EXTEND(&families->all, (size_t)index + 1, 0);
    families->all.at[index].count[side]++;
    families->all.at[index].last[side] = id;
}

/* Two whose lines are known were left over because those show them to be different. */
static bool may_be_same(const Description *old, const Description *new)
{
    const uint32_t file = old->paths[PATH_FILE];
    const uint32_t other = new->paths[PATH_FILE];
    return !(old->unnumbered && new->unnumbered) && (file == other || !file || !other);
}

void match_leftover_closures(const Dict *texts, const Descriptions *from, const Descriptions *into,
                             FunctionId *counterparts)
{
    Families families = {.texts = texts};
    bool *is_taken = NEW(bool, into->count);
    for (FunctionId id = 0; id < from->count; id++) {
        if (counterparts[id] == NONE)
            add_member(&families, FROM, from, id);
        else
            is_taken[counterparts[id]] = true;
    }
    for (FunctionId id = 0; id < into->count && families.all.count; id++)
        add_member(&families, INTO, into, id);
    ARRAY_EACH (family, &families.all) {
        if (family->count[FROM] == 1 && family->count[INTO] == 1 && !is_taken[family->last[INTO]] &&
            may_be_same(&from->at[family->last[FROM]], &into->at[family->last[INTO]]))
            counterparts[family->last[FROM]] = family->last[INTO];
    }
    free(is_taken);
    dict_free(&families.names);
    ARRAY_FREE(&families.all);
    ARRAY_FREE(&families.scratch);
}
