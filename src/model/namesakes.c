#include "model/namesakes.h"

/* Ids stand in for the texts, since only neighbourhood matters. */
static int compare_places(const void *left, const void *right, void *functions)
{
    const Function *a = (const Function *)functions + *(const FunctionId *)left;
    const Function *b = (const Function *)functions + *(const FunctionId *)right;
    if (a->name != b->name)
        return ORDER(a->name, b->name);
    return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->line, b->line);
}

static Distinction distinction_between(const Function *a, const Function *b)
{
    if (a->name != b->name)
        return DISTINCT_BY_NAME;
    if (a->file != b->file)
        return DISTINCT_BY_FILE;
    return a->line != b->line ? DISTINCT_BY_LINE : DISTINCT_BY_COLUMN;
}

Distinction *namesakes_find(const Symbols *symbols)
{
    Function *functions = symbols->functions.at;
    Distinction *distinctions = NEW(Distinction, symbols_count(symbols));
    IdArray placed = {0};
    for (FunctionId id = 0; id < symbols_count(symbols); id++) {
        if (functions[id].is_line)
            distinctions[id] = DISTINCT_BY_LINE;
        else if (functions[id].is_placed)
            ARRAY_PUSH(&placed, id);
    }
    ARRAY_SORT(&placed, compare_places, functions);
    for (size_t i = 1; i < placed.count; i++) {
        const FunctionId earlier = placed.at[i - 1];
        const FunctionId later = placed.at[i];
        distinctions[later] = distinction_between(&functions[earlier], &functions[later]);
        distinctions[earlier] = MAX(distinctions[earlier], distinctions[later]);
    }
    ARRAY_FREE(&placed);
    return distinctions;
}
