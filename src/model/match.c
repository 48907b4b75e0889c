#include "model/match.h"

struct Matcher {
    const Symbols *into;
    MatchMode mode;
};

Matcher *matcher_new(const Symbols *into, MatchMode mode)
{
    Matcher *matcher = NEW(Matcher, 1);
    *matcher = (Matcher){into, mode};
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    free(matcher);
}

static FunctionId find_exactly(const Symbols *into, const Symbols *from, FunctionId id)
{
    Function function = from->functions.at[id];
    function.name = dict_find(&into->strings, function_name(from, id));
    function.module = dict_find(&into->strings, function_module(from, id));
    function.file = dict_find(&into->strings, function_file(from, id));
    return symbols_find(into, function);
}

FunctionId *matcher_match(Matcher *matcher, const Symbols *from)
{
    FunctionId *counterparts = ids_new(symbols_count(from));
    for (FunctionId id = 0; id < symbols_count(from); id++)
        counterparts[id] = find_exactly(matcher->into, from, id);
    return counterparts;
}
