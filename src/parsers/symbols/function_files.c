#include "parsers/symbols/function_files.h"

/* In rising order of how likely a function is to be defined in a file that it was seen in. */
typedef enum { NO_FILE, HEADER, OTHER_FILE, C_SOURCE } FileKind;

static bool is_among(Text word, const char *words)
{
    for (Text rest = text_of(words); rest.length;) {
        if (text_equals(word, text_take_word(&rest)))
            return true;
    }
    return false;
}

static FileKind kind_of(Text path)
{
    if (!path.length)
        return NO_FILE;
    const Text name = text_base_name(path);
    const char *dot = text_find_last_char(name, '.');
    const Text extension = dot ? text_between(dot + 1, text_end(name)) : (Text){0};
    /* The standard headers of C++ have no extension, and Rust's library is built in /rustc. */
    if (!dot || is_among(extension, "h hh hpp hxx tcc inc inl ipp") || text_starts(path, "/rustc/"))
        return HEADER;
    return is_among(extension, "c cc cpp cxx") ? C_SOURCE : OTHER_FILE;
}

FunctionId function_files_find(FunctionFiles *files, Import *import, Function seen)
{
    if (seen.is_placed || seen.name == EMPTY_STRING)
        return import_function(import, seen);
    FunctionId *first = intmap_slot(&files->by_name_and_module, pair_key(seen.name, seen.module));
    if (*first == NONE)
        return *first = import_function(import, seen);
    Function known = import_known_function(import, *first);
    if (seen.file == known.file)
        return *first;
    const FileKind kind = kind_of(import_text(import, seen.file));
    const FileKind known_kind = kind_of(import_text(import, known.file));
    if (kind > known_kind) {
        known.file = seen.file;
        known.line = seen.line;
        import_refine_function(import, *first, known);
    } else if (kind == C_SOURCE && files->lists_inlined_calls) {
        return import_function(import, seen);
    }
    return *first;
}

void function_files_free(FunctionFiles *files)
{
    intmap_free(&files->by_name_and_module);
}
