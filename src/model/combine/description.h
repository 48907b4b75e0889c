/* A function taken apart for matching. Its texts are ids in a dictionary that both profiles
 * share, in which 0 is the empty text. */
#ifndef MODEL_COMBINE_DESCRIPTION_H
#define MODEL_COMBINE_DESCRIPTION_H

#include "model/symbols.h"

typedef enum { PATH_MODULE, PATH_FILE, PATH_KINDS } PathKind;

typedef struct {
    /* The name, ever plainer: `void f<int>(int) [clone .cold]`, then without the clone's suffix,
     * without parameters, and without the return type. */
    uint32_t name, signature, head, bare;
    /* For a closure that goes by its place, its name without the number that the compiler dealt
     * out, since adding one closure renumbers the others. Otherwise 0. */
    uint32_t unnumbered;
    uint32_t paths[PATH_KINDS];
    uint32_t line, column;
    bool by_line;      /* Its line and column are part of its identity. */
    bool is_anonymous; /* Only its place tells what it is, even when it has no namesake. */
    bool is_generic;   /* Such as `<module>`, which says nothing without its file. */
    bool is_global;    /* Its name is qualified, so no other file defines the same. */
    bool is_mapped;    /* A source map renamed it, and `bare` is its minified name. */
    bool is_ambiguous; /* As in its Function. */
    bool file_unknown; /* Its profile has no files at all. */
} Description;

typedef ARRAY(Description) Descriptions;

/* Where a name includes its place, as in `run (app.py:3)`, that becomes the file and line. */
Description describe(Dict *texts, const Symbols *symbols, FunctionId id);

/* For two functions that symbols_find_same() pairs: true when describe() makes the same of both.
 * It must compare every further field that describe() reads. */
bool are_described_alike(const Function *a, const Function *b);

/* Sets `unnumbered` if the function is a closure whose line can be trusted. */
void describe_closure(Dict *texts, Description *description);

/* One library goes by `libc.so.6` and `libc-2.31.so`, or by `libz.so.1` and `libz.so.1.2.13`. */
Text without_library_version(Text path);

static inline uint64_t name_in_file(const Description *function)
{
    return pair_key(function->name, function->paths[PATH_FILE]);
}

static inline bool has_parameters(const Description *description)
{
    return description->signature != description->head;
}

#endif
