#include "model/closure.h"

#define ANY_NUMBER '*'

static bool starts_closure(Text text)
{
    /* gcc, clang, and Rust's two manglings. */
    if (text_skip(&text, "::"))
        return text_starts(text, "{lambda") || text_starts(text, "$_") ||
               text_starts(text, "{{closure}}") || text_starts(text, "{closure#");
    /* Java and Scala, and the class that the JVM makes to call a lambda. */
    if (text_starts(text, ".lambda$") || text_starts(text, ".$anonfun$") ||
        text_starts(text, "$$Lambda$"))
        return true;
    /* Go. */
    return (text_skip(&text, ".func") || text_skip(&text, ".gowrap") ||
            text_skip(&text, ".deferwrap") || text_skip(&text, "-range")) &&
           text.length && (is_digit(*text.at) || *text.at == ANY_NUMBER);
}

/* A closure in brackets is only an argument of the function. */
Text closure_suffix(Text name)
{
    size_t depth = 0;
    for (Text rest = name; rest.length; rest = text_after(rest, 1)) {
        const char c = *rest.at;
        depth += c == '<' || c == '(' || c == '[';
        depth -= depth && (c == '>' || c == ')' || c == ']');
        if (!depth && (c == ':' || c == '.' || c == '-' || c == '$') && starts_closure(rest))
            return rest;
    }
    return (Text){0};
}

bool closure_is_in_cplusplus_name(Text name)
{
    return text_find(name, "::{lambda") || text_find(name, "::$_");
}

bool closure_is_in_name(Text name)
{
    return closure_suffix(name).length || closure_is_in_cplusplus_name(name);
}

/* Other digits belong to a name, as in `lambda$sha256$0`. */
static bool ends_before_number(Text head, bool is_in_suffix)
{
    static const char *const in_suffix[] = {"$", ".", "func", "wrap", "range"};
    for (size_t i = 0; is_in_suffix && i < COUNT_OF(in_suffix); i++) {
        if (text_ends(head, in_suffix[i]))
            return true;
    }
    return text_ends(head, "#") || text_ends(head, "$_");
}

Text closure_without_numbers(Buffer *into, Text name)
{
    const Text suffix = closure_suffix(name);
    into->count = 0;
    if (!suffix.length && !closure_is_in_cplusplus_name(name))
        return (Text){0};
    for (size_t i = 0; i < name.length; i++) {
        const bool is_number =
            is_digit(name.at[i]) &&
            ends_before_number(text_first(name, i), i >= name.length - suffix.length);
        while (is_number && i + 1 < name.length && is_digit(name.at[i + 1]))
            i++;
        ARRAY_PUSH(into, is_number ? ANY_NUMBER : name.at[i]);
    }
    return buffer_text(into);
}
