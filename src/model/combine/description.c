#include "model/combine/description.h"

#include "base/number.h"
#include "model/closure.h"
#include "model/name.h"

static uint32_t intern(Dict *texts, Text text)
{
    return text.length ? dict_intern(texts, text) : 0;
}

/* Takes the place from `run (app.py:3)` or `run /srv/app.js:3:14`. */
static Text take_place(Text *name, Description *description)
{
    Text rest = *name;
    Text place = text_take_last_word(&rest);
    const bool is_bracketed = text_skip(&place, "(") && text_skip_suffix(&place, ")");
    const bool is_absolute = text_starts(place, "/") || text_starts(place, "file://");
    if (!rest.length || !(is_absolute || (is_bracketed && text_find_char(place, '.'))))
        return (Text){0};
    for (uint32_t number, count = 0; count < 2 && number_take_last(&place, ':', &number); count++) {
        description->column = count ? description->line : 0;
        description->line = number;
        description->by_line = true;
    }
    *name = text_trim_end(rest);
    return place;
}

static bool skip_clone_suffix(Text *name)
{
    static const char *const suffixes[] = {".cold",      ".isra",     ".part",
                                           ".constprop", ".lto_priv", ".localalias",
                                           ".__uniq",    ".llvm",     ".specialized"};
    Text rest = *name;
    if (text_skip_suffix(&rest, "]")) {
        text_take_last_word(&rest);
        if (!text_skip_suffix(&rest, " [clone "))
            return false;
        *name = rest;
        return true;
    }
    uint32_t ignored;
    /* Only `.cold` comes without a number; `Socket.part` is a method. */
    if (!number_take_last(&rest, '.', &ignored) && !text_ends(rest, ".cold"))
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (text_skip_suffix(&rest, suffixes[i])) {
            *name = rest;
            return true;
        }
    }
    return false;
}

static Text plain_path(Text path)
{
    text_skip(&path, "file://");
    while (text_skip(&path, "./") || text_skip(&path, "../"))
        continue;
    return path;
}

Text without_library_version(Text path)
{
    Text rest = path;
    uint32_t ignored;
    while (number_take_last(&rest, '.', &ignored))
        continue;
    if (!text_skip_suffix(&rest, ".so"))
        return path;
    const Text library = rest;
    while (number_take_last(&rest, '.', &ignored))
        continue;
    return rest.length < library.length && number_take_last(&rest, '-', &ignored) ? rest : library;
}

/* True when the name starts with its module, as in Go and Haskell. Another tool may then give
 * the binary as the module, and both are right. */
static bool names_its_module(Text name, Text module)
{
    return module.length && text_common_prefix(name, module) == module.length &&
           text_starts(text_after(name, module.length), ".");
}

/* `[server]` stands for the unnamed addresses of a binary, whatever that is called next time. */
static bool is_named_after(Text name, Text module)
{
    return module.length && text_skip(&name, "[") && text_skip_suffix(&name, "]") &&
           text_equals(name, text_base_name(module));
}

Description describe(Dict *texts, const Symbols *symbols, FunctionId id)
{
    const Function *function = &symbols->functions.at[id];
    Description description = {.line = function->line,
                               .column = function->column,
                               .by_line = function->is_placed,
                               .is_ambiguous = function->is_ambiguous};
    const Text module = function_module(symbols, id);
    Text name = function_name(symbols, id);
    const Text file = function->file ? function_file(symbols, id) : take_place(&name, &description);
    /* As clang's `Source /src/x.h` does. Its directories are then left to the paths. */
    const bool names_its_file = function->file && text_ends(name, file.at);
    if (names_its_file)
        name = text_base_name(file);
    if (is_named_after(name, module))
        name = text_of("[unknown]");
    Text signature = name;
    while (skip_clone_suffix(&signature))
        continue;
    const Text head = name_without_parameters(signature);
    const Text bare = head.length < signature.length ? name_without_return_type(head) : head;

    description.name = intern(texts, name);
    description.signature =
        signature.length == name.length ? description.name : intern(texts, signature);
    description.head =
        head.length == signature.length ? description.signature : intern(texts, head);
    description.bare = bare.length == head.length ? description.head : intern(texts, bare);
    description.is_mapped = function->minified_name != EMPTY_STRING;
    if (description.is_mapped)
        description.bare = intern(texts, symbols_text(symbols, function->minified_name));
    description.paths[PATH_FILE] = intern(texts, plain_path(file));
    if (!names_its_module(name, module))
        description.paths[PATH_MODULE] = intern(texts, without_library_version(plain_path(module)));
    description.is_anonymous = function->anonymous || text_is(name, "(anonymous)");
    description.is_generic =
        names_its_file ||
        (text_starts(name, "<") && text_ends(name, ">") && !text_find(name, "::")) ||
        (text_starts(name, "(") && text_ends(bare, ")")) || text_starts(name, "[");
    description.is_global = (names_its_module(name, module) || text_find(bare, "::")) &&
                            !text_find(bare, "(anonymous namespace)");
    return description;
}

bool are_described_alike(const Function *a, const Function *b)
{
    return a->line == b->line && a->column == b->column && a->is_placed == b->is_placed &&
           a->anonymous == b->anonymous && a->is_ambiguous == b->is_ambiguous &&
           !a->minified_name && !b->minified_name;
}

/* A line that merely ran is no guide in a sampled profile. For C++ the tools that give such lines
 * count exactly, as valgrind and heaptrack do. */
void describe_closure(Dict *texts, Description *description)
{
    const Text name = dict_text(texts, description->head);
    if (!description->line || !description->paths[PATH_FILE] ||
        !(description->by_line || closure_is_in_cplusplus_name(name)))
        return;
    Buffer unnumbered = {0};
    description->unnumbered = intern(texts, closure_without_numbers(&unnumbered, name));
    ARRAY_FREE(&unnumbered);
}
