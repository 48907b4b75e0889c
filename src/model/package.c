#include "model/package.h"

static bool is_python(Text path)
{
    return text_ends(path, ".py") || text_ends(path, ".pyx") || text_starts(path, "<frozen ");
}

bool path_is_javascript(Text path)
{
    static const char *const endings[] = {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (text_ends(path, endings[i]))
            return true;
    }
    return text_starts(path, "node:");
}

bool path_is_script(Text path)
{
    return is_python(path) || path_is_javascript(path) || text_ends(path, ".rb");
}

/* Removes everything up to and including the last `marker`, if there is one. */
static bool skip_past_last(Text *path, const char *marker)
{
    const size_t length = path->length;
    for (const char *found; (found = text_find(*path, marker)) != NULL;)
        *path = text_between(found + strlen(marker), text_end(*path));
    return path->length < length;
}

/* The first directory of a path, or the stem of its file if it has none. */
static Text first_part(Text path)
{
    size_t length = 0;
    while (length < path.length && !text_find_char(text_of("/\\.>"), path.at[length]))
        length++;
    return text_first(path, length);
}

Text javascript_package(Text path)
{
    if (text_starts(path, "node:"))
        return text_of("node");
    if (!skip_past_last(&path, "node_modules/"))
        return text_base_name(text_take_until(&path, '?'));
    const char *start = path.at;
    if (text_starts(path, "@") && text_find_char(path, '/'))
        text_take_until(&path, '/');
    return text_between(start, text_end(text_take_until(&path, '/')));
}

static Text python_package(Text path)
{
    if (skip_past_last(&path, "-packages/") || skip_past_last(&path, "-packages\\") ||
        skip_past_last(&path, "\\Lib\\") || text_skip(&path, "<frozen "))
        return first_part(path);
    if (skip_past_last(&path, "/lib/python") || skip_past_last(&path, "/lib64/python")) {
        text_take_until(&path, '/');
        return first_part(path);
    }
    /* py-spy cuts a path down to its outermost package. */
    const Text file = text_base_name(path);
    const Text outermost = first_part(path);
    if (outermost.length && text_starts(text_after(path, outermost.length), "/"))
        return outermost;
    const bool is_packages_own = text_skip_suffix(&path, "/__init__.py");
    return is_packages_own ? text_base_name(path) : file;
}

/* A gem's directory is its name and its version: `rack-3.0.8`. */
static Text ruby_package(Text path)
{
    if (!skip_past_last(&path, "/gems/"))
        return text_find(path, "/lib/ruby/") ? text_of("ruby") : text_base_name(path);
    const Text gem = text_take_until(&path, '/');
    size_t length = 0;
    while (length + 1 < gem.length && !(gem.at[length] == '-' && is_digit(gem.at[length + 1])))
        length++;
    return length + 1 < gem.length ? text_first(gem, length) : gem;
}

Text path_package(Text path)
{
    if (is_python(path))
        return python_package(path);
    if (path_is_javascript(path))
        return javascript_package(path);
    return text_ends(path, ".rb") ? ruby_package(path) : (Text){0};
}

Text function_package(const Symbols *symbols, FunctionId function)
{
    const Text module = function_module(symbols, function);
    if (module.length && !text_is(module, "[jit]"))
        return module;
    const Text package = path_package(function_file(symbols, function));
    return package.length ? package : module;
}
