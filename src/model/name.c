#include "model/name.h"

#include "base/scan.h"
#include "base/unicode.h"

#include <ctype.h>

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > 0x7f;
}

Text name_without_parameters(Text name)
{
    Text rest = name;
    while (text_skip_suffix(&rest, " const") || text_skip_suffix(&rest, " &&") ||
           text_skip_suffix(&rest, " &") || text_skip_suffix(&rest, " volatile"))
        continue;
    if (!text_ends(rest, ")"))
        return name;
    size_t depth = 0;
    do {
        const char c = rest.at[--rest.length];
        depth += c == ')';
        depth -= c == '(';
    } while (depth && rest.length);
    /* "(program)", "f (app.py:3)" and "operator()" end in no parameter list. */
    if (!rest.length || text_ends(rest, " ") || text_ends(rest, ".") || text_ends(rest, "operator"))
        return name;
    return rest;
}

Text name_without_return_type(Text name)
{
    const Text head = name_without_parameters(name);
    if (!text_ends(head, ">"))
        return name;
    const char *operator_name = text_find(head, "operator");
    const size_t end = operator_name ? (size_t)(operator_name - head.at) : head.length;
    size_t start = 0;
    size_t depth = 0;
    for (size_t i = 0; i < end; i++) {
        const char c = head.at[i];
        depth += c == '<' || c == '(' || c == '{';
        depth -= depth && (c == '>' || c == ')' || c == '}');
        if (c == ' ' && !depth)
            start = i + 1;
    }
    return text_after(name, start);
}

bool name_is_bookkeeping(Text name)
{
    return (text_starts(name, "[") && text_ends(name, "]")) ||
           (text_starts(name, "(") && text_ends(name, ")") && !text_is(name, "(anonymous)"));
}

/* The length of the first qualifier with its separator, or 0. Qualifiers are words, so the dots
 * of an operator such as `Main..>` and of anything in brackets separate nothing. */
static size_t qualifier_length(Text name)
{
    size_t depth = 0;
    for (size_t i = 0; i + 1 < name.length; i++) {
        const char c = name.at[i];
        if (c == '(' || c == '<' || c == '[' || c == '{')
            depth++;
        else if (c == ')' || c == '>' || c == ']' || c == '}')
            depth -= depth > 0;
        else if (depth)
            continue;
        else if (c == ':' && name.at[i + 1] == ':' && i + 2 < name.length)
            return i + 2;
        else if (c == '/' || c == '`' || (c == '.' && i && !is_digit(name.at[i + 1])))
            return i + 1;
        else if (c == ' ')
            break;
    }
    return 0;
}

Text name_namespace(Text name)
{
    Text rest = name;
    const Text library = text_take_until(&rest, '`');
    if (rest.length)
        return library;

    /* A path runs to the first dot after it. Otherwise two levels tell libraries apart without
     * making a module of every class. */
    size_t end = 0;
    size_t levels = 0;
    for (size_t length; levels < 2 && (length = qualifier_length(text_after(name, end))) != 0;) {
        if (!is_word_char(name.at[end]))
            break;
        end += length;
        if (name.at[end - 1] == '/')
            levels = 1;
        else
            levels++;
    }
    Text space = text_first(name, end);
    while (space.length && strchr(":./", space.at[space.length - 1]))
        space.length--;
    return text_take_until(&space, '<');
}

bool name_has_brackets(Text name)
{
    return text_find_char(name, '<') || name_without_parameters(name).length < name.length;
}

/* Only a `<` that follows a word opens a list: Rust's `<T as U>::f` and operators open none. */
static const char *find_arguments(Text name)
{
    for (Text rest = text_after(name, 1); (rest.at = text_find_char(rest, '<')) != NULL;
         rest = text_between(rest.at + 1, text_end(name))) {
        const Text before = text_between(name.at, rest.at);
        if ((is_word_char(rest.at[-1]) && !text_ends(before, "operator")) ||
            text_ends(before, "operator()") || text_ends(before, "operator[]") ||
            text_ends(before, "operator="))
            return rest.at;
    }
    return NULL;
}

/* The length of the list of arguments that the text starts with. A list can run to kilobytes, so
 * only its brackets are looked at. */
static size_t list_length(Text text)
{
    size_t depth = 0;
    for (size_t start = 0; start < text.length; start += SCAN_WIDTH) {
        const ScanBytes block = scan_load_part(text.at + start, text.length - start);
        for (uint32_t hits = scan_hits((block == '<') | (block == '>')); hits; hits &= hits - 1) {
            const char *bracket = text.at + start + scan_first(hits);
            depth += *bracket == '<';
            depth -= *bracket == '>' && bracket[-1] != '-';
            if (!depth)
                return (size_t)(bracket + 1 - text.at);
        }
    }
    return text.length;
}

Text name_take_to_arguments(Text *name, Text *list)
{
    const char *open = find_arguments(*name);
    const Text before = open ? text_between(name->at, open) : *name;
    const Text rest = text_after(*name, before.length);
    *list = text_first(rest, list_length(rest));
    *name = text_after(rest, list->length);
    return before;
}

/* Puts `instead` for each list of template arguments, and returns whether there was one. */
static bool append_without_arguments(Buffer *into, Text name, const char *instead)
{
    bool has_arguments = false;
    for (Text list; name.length; has_arguments |= list.length > 0) {
        buffer_append(into, name_take_to_arguments(&name, &list));
        buffer_append(into, text_of(list.length ? instead : ""));
    }
    return has_arguments;
}

Text name_skeleton(Buffer *into, Text name)
{
    buffer_set(into, text_of(""));
    append_without_arguments(into, name_without_parameters(name), "");
    return buffer_text(into);
}

/* A kind is words that start with a capital, as few return types do. */
Text name_take_kind(Text *name)
{
    size_t end = 0;
    for (size_t i = 0; i + 1 < name->length && isupper((unsigned char)name->at[i]); end = ++i) {
        while (i + 1 < name->length && isalpha((unsigned char)name->at[i]))
            i++;
        if (name->at[i] != ' ' || i + 1 == name->length)
            break;
    }
    const Text kind = text_trim_end(text_first(*name, end));
    *name = text_after(*name, end);
    return kind;
}

Text name_template(Buffer *into, Text name)
{
    into->count = 0;
    if (!text_find_char(name, '<'))
        return buffer_text(into);
    const Text kind = name_take_kind(&name);
    const bool has_parameters = name_without_parameters(name).length < name.length;
    if (kind.length && !has_parameters)
        buffer_format(into, "%.*s ", TEXT_ARGS(kind));
    name = name_without_parameters(name_without_return_type(name));
    if (!append_without_arguments(into, name, "<>"))
        into->count = 0;
    return buffer_text(into);
}

bool name_fits(Text name, size_t width)
{
    enum { MOST_BYTES_PER_COLUMN = 4 };
    return name.length <= width ||
           (name.length <= width * MOST_BYTES_PER_COLUMN && unicode_text_width(name) <= width);
}

/* `map.h` is a file, not `h` in a namespace. */
static bool is_extension(Text last)
{
    static const char *const extensions[] = {"h",   "hh",  "hpp", "hxx", "c",   "cc",  "cpp",
                                             "cxx", "o",   "a",   "so",  "tcc", "js",  "py",
                                             "rb",  "inc", "hs",  "rs",  "go",  "txt", "json"};
    /* This is asked at every dot of a name, so it must not read on to the name's end. */
    enum { LONGER_THAN_ANY = 8 };
    last = text_first(last, MIN(last.length, (size_t)LONGER_THAN_ANY));
    Text word = text_take_word(&last);
    text_skip_suffix(&word, ".o"); /* CMake names an object `map.cpp.o`. */
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (text_is(word, extensions[i]))
            return true;
    }
    return false;
}

/* The end of `libc.so.6`. */
static bool is_library_version(Text last)
{
    if (!text_skip(&last, "so."))
        return false;
    while (last.length && (is_digit(*last.at) || *last.at == '.'))
        last = text_after(last, 1);
    return !last.length;
}

/* Turns `Source /usr/include/map` into `Source map` if that fits, or else into `map`; and
 * `void ns::f` into `ns::f`. After a leading word, what tells such frames apart comes last. */
static Text without_leading_word(Buffer *name, size_t width)
{
    Text rest = buffer_text(name);
    const Text word = text_take_word(&rest);
    rest = text_trim_start(rest);
    if (!rest.length || !is_word_char(*word.at) || qualifier_length(word) ||
        strchr("([{", rest.at[0]))
        return buffer_text(name);
    const Text file = text_base_name(rest);
    if (file.length == rest.length || !file.length || text_find_char(rest, ' '))
        return qualifier_length(rest) && !is_extension(text_after(rest, qualifier_length(rest)))
                   ? rest
                   : buffer_text(name);
    if (word.length + 1 + file.length > width)
        return file;
    const size_t kept = (size_t)(rest.at - name->at);
    memmove(name->at + kept, file.at, file.length);
    name->count = kept + file.length;
    return buffer_text(name);
}

/* Of a C++ function that has lost its parameters and template arguments. */
static void drop_return_type(Buffer *name)
{
    Text before = buffer_text(name);
    const Text last = text_take_last_word(&before);
    if (text_find(last, "::") && !text_find(before, "operator") && !text_find_char(before, '(') &&
        !text_find_char(before, '<')) {
        memmove(name->at, last.at, last.length);
        name->count = last.length;
    }
}

/* Closures, constructors and a compiler's clones say nothing without the name before them. */
static bool is_nameless(Text last)
{
    static const char *const starts[] = {"<init>",   "<clinit>", "{{closure",
                                         "{closure", "{lambda",  "\\"};
    static const char *const numbered[] = {"func",  "gowrap",    "constprop.", "isra.",
                                           "part.", "lto_priv.", "llvm."};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts(last, starts[i]))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(numbered); i++) {
        if (text_skip(&last, numbered[i]))
            return last.length && is_digit(*last.at);
    }
    return text_is(last, "cold");
}

Text name_drop_qualifiers(Text name, size_t width)
{
    for (size_t length; !name_fits(name, width) && (length = qualifier_length(name)) != 0;) {
        const bool has_arguments = *name.at != '<' && find_arguments(text_first(name, length));
        const Text rest = text_after(name, length);
        if (has_arguments || is_nameless(rest) ||
            (name.at[length - 1] == '.' && (is_extension(rest) || is_library_version(rest))))
            break;
        name = rest;
    }
    return name;
}

Text name_hint_qualifier(Buffer *name, Text end, size_t width)
{
    enum { LONGEST_COMMON_NAME = 6, SHORTEST_HINT = 4, FEWEST_LEFT_OUT = 5 };
    if (end.at == name->at || end.length > LONGEST_COMMON_NAME || qualifier_length(end) ||
        width < SHORTEST_HINT + 1 + end.length)
        return end;
    Text rest = buffer_text(name);
    size_t length = qualifier_length(rest);
    for (; length && rest.at + length < end.at; length = qualifier_length(rest))
        rest = text_after(rest, length);
    size_t kept = 0;
    while (kept + 1 + end.length < width && rest.at + kept < end.at &&
           (isalnum((unsigned char)rest.at[kept]) || rest.at[kept] == '_'))
        kept++;
    const bool is_class = isupper((unsigned char)*rest.at);
    if (!is_class || kept < SHORTEST_HINT || kept + FEWEST_LEFT_OUT > length ||
        rest.at + length != end.at)
        return end;
    Buffer hinted = {0};
    buffer_format(&hinted, "%.*s" NAME_ELLIPSIS "%.*s", (int)kept, rest.at, TEXT_ARGS(end));
    ARRAY_FREE(name);
    *name = hinted;
    return buffer_text(name);
}

Text name_shorten(Buffer *into, Text name, size_t width)
{
    if (name_fits(name, width))
        return buffer_set(into, name);
    if (text_skip(&name, "0x0")) { /* An address that is padded with zeros. */
        while (name.length > 1 && *name.at == '0')
            name = text_after(name, 1);
        buffer_set(into, text_of("0x"));
        buffer_append(into, name);
        return buffer_text(into);
    }
    Text shorter = name_without_parameters(name);
    if (name_fits(shorter, width))
        return buffer_set(into, shorter);

    into->count = 0;
    append_without_arguments(into, shorter, "");
    if (shorter.length < name.length)
        drop_return_type(into);
    shorter = buffer_text(into);
    if (!name_fits(shorter, width))
        shorter = without_leading_word(into, width);
    return name_drop_qualifiers(shorter, width);
}

bool module_is_kernel(Text module)
{
    return text_starts(module, "[kernel");
}
