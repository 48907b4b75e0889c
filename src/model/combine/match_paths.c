#include "model/combine/match_paths.h"

#include "base/intmap.h"

enum { FROM, INTO, SIDES };
enum { MOST_COMPONENTS = 12 };

/* A path on one side: how many functions lie in it, and the path it is paired with. */
typedef struct {
    uint32_t functions, named_functions;
    uint32_t partner; /* 0 until it has one. */
} Path;

typedef struct {
    const Dict *texts;
    const Descriptions *functions[SIDES];
    PathKind kind;
    Path *paths[SIDES]; /* By text. */
    IdArray listed[SIDES];
} Pairing;

/* For one ending or function name: how many paths on each side have it, and one that does. */
typedef struct {
    uint32_t count[SIDES], holder[SIDES];
} Holders;

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

/* The length of the whole components that end both paths. */
static size_t shared_ending(Text a, Text b)
{
    size_t length = text_common_suffix(a, b);
    while (length && !((length == a.length || is_separator(a.at[a.length - length - 1])) &&
                       (length == b.length || is_separator(b.at[b.length - length - 1]))))
        length--;
    return length;
}

bool path_extends(Text a, Text b)
{
    return shared_ending(a, b) == MIN(a.length, b.length);
}

static Text last_components(Text path, size_t count)
{
    size_t start = path.length;
    while (start && !(is_separator(path.at[start - 1]) && !--count))
        start--;
    return text_after(path, start);
}

static void hold(Holders *holders, int side, uint32_t holder)
{
    holders->count[side]++;
    holders->holder[side] = holder;
}

static bool is_held_once(const Holders *holders)
{
    return holders->count[FROM] == 1 && holders->count[INTO] == 1;
}

static void pair(Pairing *pairing, uint32_t from, uint32_t into)
{
    pairing->paths[FROM][from].partner = into;
    pairing->paths[INTO][into].partner = from;
}

static void pair_by_ending(Pairing *pairing, size_t components)
{
    Dict endings = {0};
    ARRAY(Holders) holders = {0};
    for (int side = 0; side < SIDES; side++) {
        ARRAY_EACH (path, &pairing->listed[side]) {
            if (pairing->paths[side][*path].partner)
                continue;
            const uint32_t ending = dict_intern(
                &endings, last_components(dict_text(pairing->texts, *path), components));
            ARRAY_EXTEND(&holders, (size_t)ending + 1, 0);
            hold(&holders.at[ending], side, *path);
        }
    }
    ARRAY_EACH (ending, &holders) {
        if (is_held_once(ending))
            pair(pairing, ending->holder[FROM], ending->holder[INTO]);
    }
    ARRAY_FREE(&holders);
    dict_free(&endings);
}

/* The directories that pairs of paths show to have moved, or stayed. */
typedef struct {
    Dict directories;
    IdArray destination; /* By directory. */
    IntMap witnesses;    /* For each move, how many paths made it. */
} Moves;

/* Finds the two directories that differ, or for a path that stayed, its own. */
static uint64_t find_move(const Pairing *pairing, Moves *moves, uint32_t path)
{
    Text from = dict_text(pairing->texts, path);
    Text into = dict_text(pairing->texts, pairing->paths[FROM][path].partner);
    const size_t kept =
        text_equals(from, into) ? text_base_name(from).length : shared_ending(from, into);
    from.length -= kept;
    into.length -= kept;
    const uint32_t source = dict_intern(&moves->directories, from);
    const uint32_t destination = dict_intern(&moves->directories, into);
    ARRAY_EXTEND(&moves->destination, dict_count(&moves->directories), ARRAY_FILL_NONE);
    if (moves->destination.at[source] != source)
        moves->destination.at[source] = destination;
    return pair_key(source, destination);
}

/* `old/a/util.c` is not `new/b/util.c` once other files show that `old` became `new`, nor when `a`
 * or `b` is in both versions. */
static bool is_contradicted(const Moves *moves, uint32_t source, uint32_t destination)
{
    const Text from = dict_text(&moves->directories, source);
    const Text into = dict_text(&moves->directories, destination);
    if (source == destination || !from.length || !into.length)
        return false;
    if (moves->destination.at[source] == source ||
        moves->destination.at[destination] == destination)
        return true;
    for (size_t length = 0, tried = 0; length < from.length && tried < MOST_COMPONENTS; length++) {
        if (length ? !is_separator(from.at[length - 1]) : is_separator(*from.at))
            continue;
        tried++;
        const uint32_t outer = dict_find(&moves->directories, text_first(from, length));
        if (outer == NONE || moves->destination.at[outer] == NONE)
            continue;
        const Text moved = dict_text(&moves->directories, moves->destination.at[outer]);
        if (text_common_prefix(moved, into) == moved.length)
            return true;
    }
    return false;
}

static void unpair_strays(Pairing *pairing)
{
    Moves moves = {0};
    const IdArray *listed = &pairing->listed[FROM];
    uint64_t *move_of = NEW(uint64_t, listed->count);
    for (size_t i = 0; i < listed->count; i++) {
        if (pairing->paths[FROM][listed->at[i]].partner) {
            move_of[i] = find_move(pairing, &moves, listed->at[i]);
            uint32_t *witnesses = intmap_slot(&moves.witnesses, move_of[i]);
            *witnesses = *witnesses == NONE ? 1 : *witnesses + 1;
        }
    }
    for (size_t i = 0; i < listed->count; i++) {
        Path *path = &pairing->paths[FROM][listed->at[i]];
        if (path->partner && intmap_get(&moves.witnesses, move_of[i]) == 1 &&
            is_contradicted(&moves, (uint32_t)(move_of[i] >> 32), (uint32_t)move_of[i])) {
            pairing->paths[INTO][path->partner].partner = 0;
            path->partner = 0;
        }
    }
    free(move_of);
    dict_free(&moves.directories);
    ARRAY_FREE(&moves.destination);
    intmap_free(&moves.witnesses);
}

/* One shared name proves nothing, since two files may each have a `helper`. */
static bool is_convincing(const Path *from, const Path *into, uint32_t votes)
{
    if (from->partner || into->partner)
        return false;
    if (votes > 1)
        return votes * 2 > MIN(from->named_functions, into->named_functions);
    return from->named_functions == 1 && into->named_functions == 1 && from->functions > 1 &&
           into->functions > 1;
}

/* Each name that only one vanished path and one new path have is a vote for pairing them. */
static void pair_by_functions(Pairing *pairing)
{
    Holders *names = NEW(Holders, dict_count(pairing->texts));
    for (int side = 0; side < SIDES; side++) {
        ARRAY_EACH (function, pairing->functions[side]) {
            const uint32_t path = function->paths[pairing->kind];
            Holders *name = &names[function->bare];
            if (path && !pairing->paths[side][path].partner && name->holder[side] != path &&
                !function->is_anonymous)
                hold(name, side, path);
        }
    }
    IntMap votes = {0};
    const uint32_t main_name = dict_find(pairing->texts, text_of("main"));
    for (uint32_t name = 0; name < dict_count(pairing->texts); name++) {
        if (!is_held_once(&names[name]))
            continue;
        uint32_t *count =
            intmap_slot(&votes, pair_key(names[name].holder[FROM], names[name].holder[INTO]));
        *count = (*count == NONE ? 0 : *count) + (name == main_name ? 2 : 1);
    }
    ARRAY_EACH (vote, &votes.entries) {
        const uint32_t from = (uint32_t)(vote->key >> 32);
        const uint32_t into = (uint32_t)vote->key;
        if (is_convincing(&pairing->paths[FROM][from], &pairing->paths[INTO][into], vote->value))
            pair(pairing, from, into);
    }
    intmap_free(&votes);
    free(names);
}

static bool is_in_unpaired_module(const Pairing *pairing, int side, const Description *function)
{
    const uint32_t module = function->paths[PATH_MODULE];
    return module && function->paths[PATH_FILE] && !pairing->paths[side][module].partner;
}

/* Unlike a name alone, a name in one source file does show that a binary was renamed. It may be all
 * there is to go by: of Go's functions, only a few in assembly have the binary as their module. */
static void pair_modules_by_source(Pairing *pairing)
{
    IntMap modules = {0};
    ARRAY_EACH (function, pairing->functions[FROM]) {
        if (is_in_unpaired_module(pairing, FROM, function))
            *intmap_slot(&modules, name_in_file(function)) = function->paths[PATH_MODULE];
    }
    ARRAY_EACH (function, pairing->functions[INTO]) {
        const uint32_t old = intmap_get(&modules, name_in_file(function));
        if (old != NONE && !pairing->paths[FROM][old].partner &&
            is_in_unpaired_module(pairing, INTO, function))
            pair(pairing, old, function->paths[PATH_MODULE]);
    }
    intmap_free(&modules);
}

static void list_paths(Pairing *pairing, int side)
{
    pairing->paths[side] = NEW(Path, dict_count(pairing->texts));
    /* Overloads, clones and the lines of one function share a name, and so a vote. */
    uint32_t *latest_path = NEW(uint32_t, dict_count(pairing->texts));
    ARRAY_EACH (function, pairing->functions[side]) {
        const uint32_t id = function->paths[pairing->kind];
        Path *path = &pairing->paths[side][id];
        if (id && !path->functions++)
            ARRAY_PUSH(&pairing->listed[side], id);
        path->named_functions += latest_path[function->bare] != id && !function->is_anonymous;
        latest_path[function->bare] = id;
    }
    free(latest_path);
}

void match_paths(const Dict *texts, Descriptions *from, const Descriptions *into, PathKind kind)
{
    Pairing pairing = {.texts = texts, .functions = {from, into}, .kind = kind};
    for (int side = 0; side < SIDES; side++)
        list_paths(&pairing, side);
    ARRAY_EACH (path, &pairing.listed[FROM]) {
        if (pairing.paths[INTO][*path].functions)
            pair(&pairing, *path, *path);
    }
    for (size_t components = MOST_COMPONENTS; components; components--)
        pair_by_ending(&pairing, components);
    unpair_strays(&pairing);
    pair_by_functions(&pairing);
    if (kind == PATH_MODULE)
        pair_modules_by_source(&pairing);

    ARRAY_EACH (function, from) {
        const uint32_t partner = pairing.paths[FROM][function->paths[kind]].partner;
        if (partner)
            function->paths[kind] = partner;
    }
    for (int side = 0; side < SIDES; side++) {
        free(pairing.paths[side]);
        ARRAY_FREE(&pairing.listed[side]);
    }
}
