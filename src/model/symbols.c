#include "model/symbols.h"

Symbols *symbols_new(void)
{
    Symbols *symbols = NEW(Symbols, 1);
    static const char *const first_strings[] = {
        [EMPTY_STRING] = "", [KEY_THREAD] = "thread", [KEY_FILE] = "file"};
    for (size_t i = 0; i < COUNT_OF(first_strings); i++)
        dict_intern(&symbols->strings, text_of(first_strings[i]));
    return symbols;
}

Symbols *symbols_branch(const Symbols *symbols)
{
    Symbols *branch = NEW(Symbols, 1);
    branch->strings = dict_branch(&symbols->strings);
    ARRAY_COPY(&branch->functions, &symbols->functions);
    ARRAY_COPY(&branch->first_of_name, &symbols->first_of_name);
    branch->others = hash_copy(&symbols->others);
    return branch;
}

void symbols_free(Symbols *symbols)
{
    if (!symbols)
        return;
    dict_free(&symbols->strings);
    ARRAY_FREE(&symbols->functions);
    ARRAY_FREE(&symbols->first_of_name);
    hash_free(&symbols->others);
    free(symbols);
}

StringId symbols_string(Symbols *symbols, Text text)
{
    return text.length ? dict_intern(&symbols->strings, text) : EMPTY_STRING;
}

static uint64_t identifying_place(const Function *function)
{
    return function->is_placed ? pair_key(function->column, function->line) : 0;
}

static uint32_t hash_function(const Function *function)
{
    const uint32_t place = hash_integer(identifying_place(function) + hash_integer(function->file));
    return hash_integer(pair_key(function->name, function->module ^ place));
}

static bool is_same(const Function *a, const Function *b)
{
    return a->name == b->name && a->module == b->module && a->file == b->file &&
           identifying_place(a) == identifying_place(b) && a->is_line == b->is_line &&
           a->is_label == b->is_label && a->origin == b->origin;
}

FunctionId symbols_find(const Symbols *symbols, Function function)
{
    const IdArray *firsts = &symbols->first_of_name;
    FunctionId id = function.name < firsts->count ? firsts->at[function.name] : NONE;
    if (id == NONE || is_same(&symbols->functions.at[id], &function))
        return id;
    HashProbe probe = hash_probe(&symbols->others, hash_function(&function));
    do
        id = hash_next(&probe);
    while (id != NONE && !is_same(&symbols->functions.at[id], &function));
    return id;
}

FunctionId symbols_find_same(const Symbols *symbols, const Symbols *others, FunctionId other)
{
    Function function = others->functions.at[other];
    function.name = dict_find(&symbols->strings, function_name(others, other));
    function.module = dict_find(&symbols->strings, function_module(others, other));
    function.file = dict_find(&symbols->strings, function_file(others, other));
    return symbols_find(symbols, function);
}

static void add_to_index(Symbols *symbols, const Function *function, FunctionId id)
{
    ARRAY_EXTEND(&symbols->first_of_name, (size_t)function->name + 1, ARRAY_FILL_NONE);
    FunctionId *first = &symbols->first_of_name.at[function->name];
    if (*first == NONE)
        *first = id;
    else
        hash_insert(&symbols->others, hash_function(function), id);
}

FunctionId symbols_function(Symbols *symbols, Function function)
{
    FunctionId id = symbols_find(symbols, function);
    if (id == NONE) {
        id = (FunctionId)symbols_count(symbols);
        ARRAY_PUSH(&symbols->functions, function);
        add_to_index(symbols, &function, id);
    } else if (!function_line(symbols, id) && !function.is_placed &&
               !symbols->functions.at[id].is_placed) {
        symbols->functions.at[id].line = function.line;
    }
    return id;
}

/* The old entry stays in the index, where it no longer compares equal to anything. */
void symbols_refine(Symbols *symbols, FunctionId id, Function function)
{
    const FunctionId known = symbols_find(symbols, function);
    if (known == NONE)
        add_to_index(symbols, &function, id);
    if (known == NONE || known == id)
        symbols->functions.at[id] = function;
}

FunctionId *symbols_reindex(Symbols *symbols)
{
    const size_t count = symbols_count(symbols);
    symbols->functions.count = symbols->first_of_name.count = 0;
    hash_free(&symbols->others);
    FunctionId *ids = NEW_UNSET(FunctionId, count);
    for (FunctionId id = 0; id < count; id++)
        ids[id] = symbols_function(symbols, symbols->functions.at[id]);
    return ids;
}

FunctionId symbols_named(Symbols *symbols, Text name)
{
    return symbols_function(symbols, (Function){.name = symbols_string(symbols, name)});
}

bool symbols_have_files(const Symbols *symbols)
{
    ARRAY_EACH (function, &symbols->functions) {
        if (function->file)
            return true;
    }
    return false;
}

uint32_t *symbols_count_names(const Symbols *symbols)
{
    uint32_t *uses = NEW(uint32_t, dict_count(&symbols->strings));
    ARRAY_EACH (function, &symbols->functions)
        uses[function->name]++;
    return uses;
}

void symbols_mark_ambiguous(Symbols *symbols)
{
    uint32_t *uses = symbols_count_names(symbols);
    ARRAY_EACH (function, &symbols->functions)
        function->is_ambiguous = !function->file && uses[function->name] == 1;
    free(uses);
}

int function_compare(const Symbols *symbols, FunctionId a, FunctionId b)
{
    int order = text_compare(function_name(symbols, a), function_name(symbols, b));
    if (!order)
        order = text_compare(function_module(symbols, a), function_module(symbols, b));
    if (!order)
        order = text_compare(function_file(symbols, a), function_file(symbols, b));
    if (!order)
        order = ORDER(function_line(symbols, a), function_line(symbols, b));
    return order ? order : ORDER(symbols->functions.at[a].column, symbols->functions.at[b].column);
}
