#include "model/closure.h"

static bool starts_closure(Text text)
{
    /* gcc, clang, and Rust's two manglings. */
    if (text_skip(&text, "::"))
        return text_starts(text, "{lambda") || text_starts(text, "$_") ||
               text_starts(text, "{{closure}}") || text_starts(text, "{closure#");
    /* Java and Scala. */
    if (text_starts(text, ".lambda$") || text_starts(text, ".$anonfun$"))
        return true;
    /* Go. */
    return (text_skip(&text, ".func") || text_skip(&text, ".gowrap") ||
            text_skip(&text, ".deferwrap") || text_skip(&text, "-range")) &&
           text.length && is_digit(*text.at);
}

/* A closure in brackets is only an argument of the function. */
Text closure_suffix(Text name)
{
    size_t depth = 0;
    for (Text rest = name; rest.length; rest = text_after(rest, 1)) {
        const char c = *rest.at;
        depth += c == '<' || c == '(' || c == '[';
        depth -= depth && (c == '>' || c == ')' || c == ']');
        if (!depth && (c == ':' || c == '.' || c == '-') && starts_closure(rest))
            return rest;
    }
    return (Text){0};
}

bool closure_is_in_cplusplus_name(Text name)
{
    return text_find(name, "::{lambda") || text_find(name, "::$_");
}

Text closure_without_numbers(Buffer *into, Text name)
{
    const Text suffix = closure_suffix(name);
    into->count = 0;
    if (!suffix.length && !closure_is_in_cplusplus_name(name))
        return (Text){0};
    for (size_t i = 0; i < name.length; i++) {
        const Text kept = buffer_text(into);
        const bool may_be_numbered =
            i >= name.length - suffix.length || text_ends(kept, "#") || text_ends(kept, "$_");
        if (!may_be_numbered || !is_digit(name.at[i]))
            ARRAY_PUSH(into, name.at[i]);
    }
    return buffer_text(into);
}
