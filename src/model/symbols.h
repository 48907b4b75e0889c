/* The strings and functions of a profile, each stored once. Ids are stable, and texts stay valid
 * and NUL-terminated until symbols_free(). They are the file's bytes: whoever writes them out
 * makes them safe (base/unicode.h). */
#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "base/dict.h"

typedef uint32_t StringId;
typedef uint32_t FunctionId;

/* Every profile starts with these strings. The keys are those of labels (model/labels.h). */
enum { EMPTY_STRING, KEY_THREAD, KEY_FILE };

/* Name, module and file tell functions apart, and so does the place of definition where it is
 * known. */
typedef struct {
    StringId name, module, file;
    uint32_t line, column; /* From 1; 0 when unknown. */
    /* The line and column are where it is defined. Otherwise they are only somewhere within it. */
    bool is_placed;
    bool anonymous; /* It has no name of its own, so it is shown by its place. */
    bool is_idle;   /* What a profiler charges while the thread has nothing to do. */
    /* It may stand for several functions of its name (model/combine/ambiguous.h). */
    bool is_ambiguous;

    /* Rows that a query adds. */
    bool is_line;  /* One line of `origin`, or with line 0 whatever of it has no known line. */
    bool is_label; /* A value of the label whose key is the module, in brackets. */
    FunctionId origin;

    /* What the running code called it, where a source map gave `name`. A profile that has no places
     * cannot be mapped, and knows it only by this. */
    StringId minified_name;
} Function;

typedef struct {
    Dict strings;
    ARRAY(Function) functions;
    /* Most names belong to one function, which is then found without hashing. */
    IdArray first_of_name;
    HashIndex others;
} Symbols;

Symbols *symbols_new(void);
/* A copy that can grow apart, with the same ids. The original must outlive it. */
Symbols *symbols_branch(const Symbols *symbols);
void symbols_free(Symbols *symbols);

StringId symbols_string(Symbols *symbols, Text text);
/* Finds or adds the function. A known function keeps the first line it was given. */
FunctionId symbols_function(Symbols *symbols, Function function);
/* Gives a function a fuller description, unless another function has that one. */
void symbols_refine(Symbols *symbols, FunctionId id, Function function);
/* Call it after changing functions in place. It makes one of those that are now described alike,
 * and returns the new id of each function, for the caller to free. */
FunctionId *symbols_reindex(Symbols *symbols);
/* NONE when there is no such function. */
FunctionId symbols_find(const Symbols *symbols, Function function);
/* The function that is described exactly like one of other symbols, or NONE. */
FunctionId symbols_find_same(const Symbols *symbols, const Symbols *others, FunctionId other);
/* A function that has only a name. */
FunctionId symbols_named(Symbols *symbols, Text name);

bool symbols_have_files(const Symbols *symbols);
/* By string, how many functions have it as their name. The caller frees them. */
uint32_t *symbols_count_names(const Symbols *symbols);
/* For an input that can leave out the files of functions: marks as ambiguous each function that has
 * none, unless the input tells it from a namesake. */
void symbols_mark_ambiguous(Symbols *symbols);

static inline size_t symbols_count(const Symbols *symbols)
{
    return symbols->functions.count;
}

static inline Text symbols_text(const Symbols *symbols, StringId string)
{
    return dict_text(&symbols->strings, string);
}

static inline Text function_name(const Symbols *symbols, FunctionId function)
{
    return symbols_text(symbols, symbols->functions.at[function].name);
}

static inline Text function_module(const Symbols *symbols, FunctionId function)
{
    return symbols_text(symbols, symbols->functions.at[function].module);
}

static inline Text function_file(const Symbols *symbols, FunctionId function)
{
    return symbols_text(symbols, symbols->functions.at[function].file);
}

static inline uint32_t function_line(const Symbols *symbols, FunctionId function)
{
    return symbols->functions.at[function].line;
}

/* A total order: by name, then module, file and line. It breaks every tie in every list. */
int function_compare(const Symbols *symbols, FunctionId a, FunctionId b);

#endif
