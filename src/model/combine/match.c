#include "model/combine/match.h"

#include "base/intmap.h"
#include "model/closure.h"
#include "model/combine/match_closures.h"
#include "model/combine/match_lines.h"
#include "model/combine/match_paths.h"

/* More namesakes than this are not compared one by one, which keeps the time linear. */
enum { MOST_CANDIDATES = 32 };

/* How much two names must share. Each round takes what the one before it left. */
typedef enum { SAME_NAME, SAME_SIGNATURE, SAME_BARE_NAME, ROUNDS } Round;

/* Namesakes are listed in ever narrower scopes, and the first list that is short enough is used. */
typedef enum { ANYWHERE, BY_FILE_NAME, BY_LINE, BY_PATH, SCOPES } Scope;

typedef struct {
    FunctionId function;
    uint32_t next, length;
} Link;

/* Each field holds the number of the call or round in which it last applied. Flags would have to
 * be cleared for each of thousands of files. */
typedef struct {
    uint32_t taken_in_call, wanted_in_round, disputed_in_round;
} Claim;

struct Matcher {
    const Symbols *into;
    MatchMode mode;
    Dict texts;
    Descriptions known;
    ARRAY(Claim) claims;
    IntMap lists;
    ARRAY(Link) links;
    uint32_t call, round;
    bool is_other_tool;

    /* What the last call leaves for the next. */
    IdArray loosely_matched;
    bool newcomers_lack_files;
};

Matcher *matcher_new(const Symbols *into, MatchMode mode)
{
    Matcher *matcher = NEW(Matcher, 1);
    *matcher =
        (Matcher){.into = into, .mode = mode, .newcomers_lack_files = !symbols_have_files(into)};
    /* Most texts are whole names and paths, which then need no copy. */
    matcher->texts = dict_branch(&into->strings);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    dict_free(&matcher->texts);
    ARRAY_FREE(&matcher->known);
    ARRAY_FREE(&matcher->claims);
    intmap_free(&matcher->lists);
    ARRAY_FREE(&matcher->links);
    ARRAY_FREE(&matcher->loosely_matched);
    free(matcher);
}

void matcher_set_other_tool(Matcher *matcher, bool is_other_tool)
{
    matcher->is_other_tool = is_other_tool;
}

static bool is_in_scope(const Description *function, Scope scope)
{
    return scope == ANYWHERE || (scope == BY_LINE ? function->by_line : function->paths[PATH_FILE]);
}

static uint64_t list_key(Matcher *matcher, const Description *function, uint32_t name, Scope scope)
{
    uint32_t place = scope == ANYWHERE ? 0 : function->paths[PATH_FILE];
    if (scope == BY_FILE_NAME || scope == BY_LINE)
        place = dict_intern(&matcher->texts, text_base_name(dict_text(&matcher->texts, place)));
    if (scope == BY_LINE)
        place ^= hash_integer(pair_key(function->line, function->column));
    return pair_key(name, hash_integer(pair_key(place, scope)));
}

/* Returns the list's first link. */
static uint32_t add_link(Matcher *matcher, FunctionId id, uint32_t name, Scope scope)
{
    uint32_t *first =
        intmap_slot(&matcher->lists, list_key(matcher, &matcher->known.at[id], name, scope));
    const uint32_t length = *first == NONE ? 1 : matcher->links.at[*first].length + 1;
    ARRAY_PUSH(&matcher->links, (Link){id, *first, length});
    return *first = (uint32_t)matcher->links.count - 1;
}

static void enlist_narrowly(Matcher *matcher, FunctionId id, uint32_t name)
{
    for (Scope scope = ANYWHERE + 1; scope < SCOPES; scope++) {
        if (is_in_scope(&matcher->known.at[id], scope))
            add_link(matcher, id, name, scope);
    }
}

/* Few names need the narrower scopes, so those are filled only once the widest list is too long. */
static void enlist(Matcher *matcher, FunctionId id, uint32_t name)
{
    uint32_t link = add_link(matcher, id, name, ANYWHERE);
    const uint32_t length = matcher->links.at[link].length;
    if (length > MOST_CANDIDATES + 1) {
        enlist_narrowly(matcher, id, name);
    } else if (length > MOST_CANDIDATES) {
        for (; link != NONE; link = matcher->links.at[link].next)
            enlist_narrowly(matcher, matcher->links.at[link].function, name);
    }
}

static Description describe_newcomer(Matcher *matcher, const Symbols *symbols, FunctionId id)
{
    Description function = describe(&matcher->texts, symbols, id);
    function.file_unknown = matcher->newcomers_lack_files;
    return function;
}

static void catch_up(Matcher *matcher)
{
    ARRAY_EACH (id, &matcher->loosely_matched) {
        const bool file_unknown = matcher->known.at[*id].file_unknown;
        matcher->known.at[*id] = describe(&matcher->texts, matcher->into, *id);
        matcher->known.at[*id].file_unknown = file_unknown;
    }
    matcher->loosely_matched.count = 0;
    for (FunctionId id = (FunctionId)matcher->known.count; id < symbols_count(matcher->into);
         id++) {
        const Description function = describe_newcomer(matcher, matcher->into, id);
        ARRAY_PUSH(&matcher->known, function);
        enlist(matcher, id, function.bare);
        if (function.signature != function.bare)
            enlist(matcher, id, function.signature);
    }
    ARRAY_EXTEND(&matcher->claims, matcher->known.count, 0);
}

static bool modules_agree(const Matcher *matcher, uint32_t a, uint32_t b)
{
    return a == b || !a || !b ||
           (matcher->mode == MATCH_PARTS &&
            text_equals(text_base_name(dict_text(&matcher->texts, a)),
                        text_base_name(dict_text(&matcher->texts, b))));
}

/* A missing file agrees with any if the tools differ, its profile has none, or a module vouches for
 * it. Else it marks another function, such as a built-in. In a comparison, an ambiguous function
 * has only one namesake left on the other side. */
static bool files_agree(const Matcher *matcher, const Description *a, const Description *b)
{
    const uint32_t file = a->paths[PATH_FILE];
    const uint32_t other = b->paths[PATH_FILE];
    if (file == other || (matcher->mode == MATCH_VERSIONS && (a->is_ambiguous || b->is_ambiguous)))
        return true;
    if (file && other)
        return matcher->mode == MATCH_PARTS &&
               path_extends(dict_text(&matcher->texts, file), dict_text(&matcher->texts, other));
    /* Two versions of one program have the same `<module>`, if each has only one. */
    if (a->is_generic && matcher->mode != MATCH_VERSIONS)
        return false;
    return matcher->is_other_tool || (file ? b : a)->file_unknown ||
           (a->paths[PATH_MODULE] && b->paths[PATH_MODULE]);
}

/* A tool that gives no place, or no column, contradicts none. */
static bool places_agree(const Description *a, const Description *b)
{
    if (!a->by_line || !b->by_line)
        return a->by_line == b->by_line || !a->is_anonymous;
    return a->line == b->line && (a->column == b->column || !a->column || !b->column);
}

static bool could_be(const Matcher *matcher, const Description *a, const Description *b,
                     Round round)
{
    const bool same_name = round == SAME_NAME        ? a->name == b->name
                           : round == SAME_SIGNATURE ? a->signature == b->signature
                                                     : a->bare == b->bare;
    /* Each build deals out minified names anew. */
    const bool by_minified_name = round == SAME_BARE_NAME && (a->is_mapped || b->is_mapped);
    if (!same_name || !places_agree(a, b) || (by_minified_name && matcher->mode != MATCH_PARTS))
        return false;
    const bool may_have_moved =
        matcher->mode == MATCH_VERSIONS && round == SAME_BARE_NAME && a->is_global;
    return modules_agree(matcher, a->paths[PATH_MODULE], b->paths[PATH_MODULE]) &&
           (may_have_moved || files_agree(matcher, a, b));
}

/* Two parameter lists are two overloads, unless one took the other's place in a new version. */
static bool parameters_agree(const Matcher *matcher, const Description *a, const Description *b)
{
    return a->signature == b->signature || !has_parameters(a) || !has_parameters(b) ||
           (matcher->mode == MATCH_VERSIONS && a->head == b->head);
}

static uint32_t first_candidate(Matcher *matcher, const Description *function, Round round)
{
    const uint32_t name = round == SAME_BARE_NAME ? function->bare : function->signature;
    for (Scope scope = 0; scope < SCOPES; scope++) {
        if (!is_in_scope(function, scope))
            continue;
        const uint32_t first =
            intmap_get(&matcher->lists, list_key(matcher, function, name, scope));
        if (first == NONE ? scope != BY_LINE : matcher->links.at[first].length <= MOST_CANDIDATES)
            return first;
    }
    return NONE;
}

/* Claims each function that this one could be, and returns it if there is only one. A bare name
 * stands for all its overloads, so there even those that are taken make it ambiguous. */
static FunctionId claim(Matcher *matcher, const Description *function, Round round)
{
    FunctionId found = NONE;
    size_t count = 0;
    for (uint32_t link = first_candidate(matcher, function, round); link != NONE;
         link = matcher->links.at[link].next) {
        const FunctionId id = matcher->links.at[link].function;
        Claim *claim = &matcher->claims.at[id];
        const bool is_taken = claim->taken_in_call == matcher->call;
        if ((is_taken && round != SAME_BARE_NAME) ||
            !could_be(matcher, function, &matcher->known.at[id], round))
            continue;
        if (claim->wanted_in_round == matcher->round)
            claim->disputed_in_round = matcher->round;
        claim->wanted_in_round = matcher->round;
        count++;
        const Description *known = &matcher->known.at[id];
        const bool is_left_to_lines = matcher->mode == MATCH_VERSIONS && is_matched_by_line(known);
        if (!is_taken && !is_left_to_lines && parameters_agree(matcher, function, known))
            found = id;
    }
    return count == 1 ? found : NONE;
}

/* Settles those of the `open` functions that it can, and leaves the others in it. */
static void run_round(Matcher *matcher, Round round, const Descriptions *from, IdArray *open,
                      FunctionId *counterparts)
{
    matcher->round++;
    ARRAY_EACH (id, open)
        counterparts[*id] = claim(matcher, &from->at[*id], round);
    size_t left = 0;
    ARRAY_EACH (id, open) {
        FunctionId *counterpart = &counterparts[*id];
        if (*counterpart == NONE ||
            matcher->claims.at[*counterpart].disputed_in_round == matcher->round) {
            *counterpart = NONE;
            open->at[left++] = *id;
        } else {
            matcher->claims.at[*counterpart].taken_in_call = matcher->call;
            ARRAY_PUSH(&matcher->loosely_matched, *counterpart);
        }
    }
    open->count = left;
}

static void describe_closures(Matcher *matcher, Descriptions *functions)
{
    ARRAY_EACH (function, functions)
        describe_closure(&matcher->texts, function);
}

/* Describes another version's functions as if they were where this version has its own. `same` has
 * the function of `into` that each is exactly like, or NONE. */
static void relocate(Matcher *matcher, const Symbols *from, const FunctionId *same,
                     Descriptions *functions)
{
    for (FunctionId id = 0; id < functions->count; id++) {
        const bool is_described =
            same[id] != NONE &&
            are_described_alike(&from->functions.at[id], &matcher->into->functions.at[same[id]]);
        functions->at[id] =
            is_described ? matcher->known.at[same[id]] : describe(&matcher->texts, from, id);
        functions->at[id].file_unknown = matcher->newcomers_lack_files;
    }
    match_paths(&matcher->texts, functions, &matcher->known, PATH_FILE);
    match_paths(&matcher->texts, functions, &matcher->known, PATH_MODULE);
    describe_closures(matcher, functions);
    describe_closures(matcher, &matcher->known);
    mark_namesakes(functions, &matcher->known);
}

/* Closures that their lines did not pair are paired by name after all, if that is unambiguous. */
static void match_closures_by_name(Matcher *matcher, Descriptions *from, FunctionId *counterparts)
{
    ARRAY_EACH (function, &matcher->known)
        function->by_line &= !function->unnumbered;
    IdArray open = {0};
    for (FunctionId id = 0; id < from->count; id++) {
        Description *function = &from->at[id];
        function->by_line &= !function->unnumbered;
        const Text name = dict_text(&matcher->texts, function->head);
        if (counterparts[id] != NONE)
            matcher->claims.at[counterparts[id]].taken_in_call = matcher->call;
        else if (closure_is_in_name(name))
            ARRAY_PUSH(&open, id);
    }
    for (Round round = 0; round < ROUNDS; round++)
        run_round(matcher, round, from, &open, counterparts);
    ARRAY_FREE(&open);
}

FunctionId *matcher_match(Matcher *matcher, const Symbols *from)
{
    const bool is_version = matcher->mode == MATCH_VERSIONS;
    catch_up(matcher);
    matcher->call++;
    matcher->newcomers_lack_files = !symbols_have_files(from);
    const size_t count = symbols_count(from);
    Descriptions functions = {NEW(Description, count), count, count};
    FunctionId *counterparts = NEW_UNSET(FunctionId, count);
    for (FunctionId id = 0; id < count; id++)
        counterparts[id] = symbols_find_same(matcher->into, from, id);
    if (is_version)
        relocate(matcher, from, counterparts, &functions);

    IdArray open = {0};
    for (FunctionId id = 0; id < functions.count; id++) {
        if (is_version && is_matched_by_line(&functions.at[id])) {
            counterparts[id] = NONE;
            continue;
        }
        if (counterparts[id] != NONE) {
            matcher->claims.at[counterparts[id]].taken_in_call = matcher->call;
            continue;
        }
        if (!is_version)
            functions.at[id] = describe_newcomer(matcher, from, id);
        ARRAY_PUSH(&open, id);
    }
    for (Round round = 0; round < ROUNDS; round++)
        run_round(matcher, round, &functions, &open, counterparts);
    if (is_version) {
        match_lines(&functions, &matcher->known, counterparts);
        match_closures_by_name(matcher, &functions, counterparts);
        match_leftover_closures(&matcher->texts, &functions, &matcher->known, counterparts);
    }
    ARRAY_FREE(&functions);
    ARRAY_FREE(&open);
    return counterparts;
}
