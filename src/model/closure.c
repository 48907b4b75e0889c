#include "model/closure.h"

#include "base/scan.h"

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

/* Names can run to kilobytes and mostly have no such mark, which is much quicker to see than where
 * their brackets close. Colons are common, so a mark that starts with two is found by what follows.
 */
static bool may_have_closure(Text name)
{
    for (size_t start = 0; start < name.length; start += SCAN_WIDTH) {
        const ScanBytes block = scan_load_part(name.at + start, name.length - start);
        uint32_t hits =
            scan_hits((block == '{') | (block == '$') | (block == '.') | (block == '-'));
        for (; hits; hits &= hits - 1) {
            const size_t at = start + scan_first(hits);
            if (starts_closure(text_after(name, at)) ||
                (at >= 2 && starts_closure(text_after(name, at - 2))))
                return true;
        }
    }
    return false;
}

/* A closure in brackets is only an argument of the function. */
Text closure_suffix(Text name)
{
    if (!may_have_closure(name))
        return (Text){0};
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
    return may_have_closure(name) && (text_find(name, "::{lambda") || text_find(name, "::$_"));
}

bool closure_is_in_name(Text name)
{
    return may_have_closure(name) &&
           (closure_suffix(name).length || closure_is_in_cplusplus_name(name));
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
