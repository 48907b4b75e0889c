#include "parsers/symbols/demangle_ml.h"

#include "base/number.h"
#include "base/unicode.h"

#include <ctype.h>

static bool starts_upper(Text text)
{
    return text.length && isupper((unsigned char)*text.at);
}

static bool is_made_of(Text text, const char *others)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!isalnum((unsigned char)text.at[i]) && !text_find_char(text_of(others), text.at[i]))
            return false;
    }
    return true;
}

/* Takes the `$3e` that stands for `>`. */
static bool take_ocaml_escape(Text *rest, char *character)
{
    Text digits = text_first(text_after(*rest, 1), 2);
    uint64_t code;
    if (!text_starts(*rest, "$") || digits.length != 2 || !number_take_hex(&digits, &code) ||
        digits.length || !ispunct((int)code))
        return false;
    *character = (char)code;
    *rest = text_after(*rest, strlen("$3e"));
    return true;
}

/* A module ends in `__` up to OCaml 5.0, and later in `.` or, on some systems, `$`. */
bool demangle_ocaml(Buffer *into, Text symbol)
{
    if (!text_skip(&symbol, "caml") || !starts_upper(symbol) || !is_made_of(symbol, "_.$"))
        return false;
    Text rest = symbol;
    uint32_t number;
    if (!number_take_last(&rest, '_', &number) && !text_ends(rest, "entry"))
        return false;
    const Text digits = text_between(text_end(rest), text_end(symbol));
    into->count = 0;
    Text last = rest;
    for (char character; rest.length; ARRAY_PUSH(into, character)) {
        if (take_ocaml_escape(&rest, &character))
            continue;
        if (starts_upper(last) &&
            (text_skip(&rest, "__") || text_skip(&rest, ".") || text_skip(&rest, "$"))) {
            character = '.';
            last = rest;
        } else {
            character = *rest.at;
            rest = text_after(rest, 1);
        }
    }
    if (last.at == symbol.at || !last.length)
        return false;
    /* An anonymous function has nothing but its stamp to be known by. */
    if (text_is(last, "fun") || text_is(last, "anon_fn"))
        buffer_append(into, digits);
    return true;
}

static bool decode_letter(Buffer *into, char letter, const char *letters, const char *meanings)
{
    const char *found = text_find_char(text_of(letters), letter);
    if (found)
        ARRAY_PUSH(into, meanings[found - letters]);
    return found != NULL;
}

/* What follows `z` is a letter for a sign, or a code point, as in `z3bbU`. */
static bool decode_lower_z(Buffer *into, Text *rest)
{
    const char letter = *rest->at;
    uint64_t code;
    if (is_digit(letter) && number_take_hex(rest, &code) && text_skip(rest, "U")) {
        unicode_append(into, (uint32_t)MIN(code, UINT32_MAX));
        return true;
    }
    *rest = text_after(*rest, 1);
    return decode_letter(into, letter, "abcdeghilmnpqrstuvz", "&|^$=>#.<-!+'\\/*_%z");
}

/* What follows `Z` is a letter for a sign, or the size of a tuple: `Z3T` is `(,,)`, and `Z2H` is
 * `(#,#)`. */
static bool decode_upper_z(Buffer *into, Text *rest)
{
    enum { LARGEST_TUPLE = 64 };
    const char letter = *rest->at;
    uint64_t size;
    if (!number_take_unsigned(rest, &size)) {
        *rest = text_after(*rest, 1);
        return decode_letter(into, letter, "LRMNCZ", "()[]:Z");
    }
    const bool is_unboxed = text_skip(rest, "H");
    if (size > LARGEST_TUPLE || (!is_unboxed && !text_skip(rest, "T")))
        return false;
    buffer_append(into, text_of(is_unboxed ? "(#" : "("));
    for (uint64_t i = 1; i < size; i++)
        ARRAY_PUSH(into, ',');
    buffer_append(into, text_of(is_unboxed ? "#)" : ")"));
    return true;
}

/* False when the text is not in GHC's z-encoding. */
static bool z_decode(Buffer *into, Text rest)
{
    while (rest.length) {
        const char letter = *rest.at;
        rest = text_after(rest, 1);
        if (letter != 'z' && letter != 'Z')
            ARRAY_PUSH(into, letter);
        else if (!rest.length || !(letter == 'z' ? decode_lower_z : decode_upper_z)(into, &rest))
            return false;
    }
    return true;
}

/* True when a dot parts the name of a module, as in `DataziMap`. */
static bool is_nested_module(Text module)
{
    const char *dot = text_find(module, "zi");
    return dot && starts_upper(text_between(dot + strlen("zi"), text_end(module)));
}

/* What tells local functions apart: a letter, and a number in base 62. */
static bool is_unique(Text word)
{
    bool has_digit_or_capital = false;
    for (size_t i = 0; i < word.length; i++)
        has_digit_or_capital |= !islower((unsigned char)word.at[i]);
    return has_digit_or_capital && text_find_char(text_of("crs"), *word.at);
}

/* PACKAGE_MODULE_NAME_info, where the program's own modules have no package. The encoding leaves
 * no underscore within a part. */
bool demangle_ghc(Buffer *into, Text symbol)
{
    text_skip_suffix(&symbol, "$def"); /* From the LLVM back end. */
    const bool is_info = text_skip_suffix(&symbol, "_info");
    if ((!is_info && !text_skip_suffix(&symbol, "_entry") && !text_skip_suffix(&symbol, "_slow")) ||
        !is_made_of(symbol, "_"))
        return false;
    text_skip_suffix(&symbol, "_con");
    Text package = {0};
    Text module = text_take_until(&symbol, '_');
    if (!starts_upper(module) || text_find(module, "zm")) {
        package = module;
        module = text_take_until(&symbol, '_');
    }
    const Text name = text_take_until(&symbol, '_');
    const Text unique = symbol;
    const bool is_main = text_is(module, "Main") || text_is(module, "ZCMain");
    const bool is_evident = is_nested_module(module) || (is_main && is_info) ||
                            text_starts(name, "zd") ||
                            (text_find(package, "zm") && text_find(package, "zi"));
    if (!is_evident || !starts_upper(module) || !name.length ||
        (unique.length && !is_unique(unique)))
        return false;
    into->count = 0;
    if (!z_decode(into, module))
        return false;
    ARRAY_PUSH(into, '.');
    if (!z_decode(into, name))
        return false;
    if (unique.length)
        buffer_format(into, "_%.*s", TEXT_ARGS(unique));
    return true;
}
