#include "parsers/symbols/demangle.h"

#include "base/number.h"
#include "base/unicode.h"
#include "parsers/input/bounds.h"
#include "parsers/symbols/demangle_ml.h"

#include <ctype.h>
#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

typedef struct {
    Buffer *name;
    jmp_buf too_long;
} Sink;

/* Back-references let a short symbol expand exponentially. The callback demanglers allocate
 * nothing, so jumping out of them leaks nothing. */
static void collect(const char *part, size_t length, void *context)
{
    Sink *sink = context;
    if (sink->name->count + length > NAME_LIMIT)
        longjmp(sink->too_long, 1);
    buffer_append(sink->name, (Text){part, length});
}

/* libiberty refuses a C++ symbol of over 1,024 bytes, since its work takes room on the stack: some
 * for each byte, and some for each pair of a template (I) and a reference to a parameter (RT, or
 * the like). Real templates pass that length, so it is lifted while both stay near 2 MiB. */
static bool fits_on_stack(Text symbol)
{
    enum { LONGEST = 1 << 13, MOST_PAIRS = 1 << 15 };
    size_t references = 0;
    for (size_t i = 1; i < symbol.length; i++)
        references += (symbol.at[i - 1] == 'R' || symbol.at[i - 1] == 'O') &&
                      (symbol.at[i] == 'T' || symbol.at[i] == 'S');
    return symbol.length <= LONGEST && text_count_char(symbol, 'I') * references <= MOST_PAIRS;
}

static bool demangle_cpp_or_rust(Buffer *into, const char *symbol, int options)
{
    Sink sink = {.name = into};
    if (setjmp(sink.too_long))
        return false;
    /* Rust first: its older symbols are valid C++ ones too. */
    into->count = 0;
    if (rust_demangle_callback(symbol, DMGL_PARAMS, collect, &sink))
        return true;
    into->count = 0;
    const int limit = fits_on_stack(text_of(symbol)) ? DMGL_NO_RECURSE_LIMIT : 0;
    return cplus_demangle_v3_callback(symbol, options | limit, collect, &sink);
}

/* D refers back with `Q` and a distance in base 26, whose last digit is a small letter. A reference
 * to a name finds its length, and any other one is to a type. */
static size_t count_d_type_references(Text symbol)
{
    enum { BASE = 26 };
    size_t count = 0;
    for (size_t i = 0; i < symbol.length; i++) {
        if (symbol.at[i] != 'Q')
            continue;
        size_t distance = 0;
        const char *digit = symbol.at + i + 1;
        for (; isupper((unsigned char)*digit) && distance <= i; digit++)
            distance = distance * BASE + (size_t)(*digit - 'A');
        if (islower((unsigned char)*digit)) {
            distance = distance * BASE + (size_t)(*digit - 'a');
            count += distance <= i && !is_digit(symbol.at[i - distance]);
        }
    }
    return count;
}

/* This demangler cannot be stopped, and each reference to a type may double its output. */
static bool demangle_d(Buffer *into, const char *symbol)
{
    enum { LONGEST = 1 << 12 };
    const Text text = text_of(symbol);
    if (text.length > LONGEST ||
        ldexp((double)text.length, (int)count_d_type_references(text)) > (double)NAME_LIMIT)
        return false;
    char *name = dlang_demangle(symbol, DMGL_PARAMS);
    if (!name)
        return false;
    buffer_set(into, text_of(name));
    free(name);
    return true;
}

static bool demangle_with_library(Buffer *into, Text symbol, int options)
{
    const bool is_d = text_starts(symbol, "_D");
    if (!is_d && !text_starts(symbol, "_Z") && !text_starts(symbol, "_R"))
        return false;
    char *terminated = text_copy(symbol);
    const bool is_demangled =
        is_d ? demangle_d(into, terminated) : demangle_cpp_or_rust(into, terminated, options);
    free(terminated);
    return is_demangled;
}

static bool skip_rust_hash(Text *name)
{
    enum { HASH_LENGTH = sizeof "::h0123456789abcdef" - 1 };
    if (name->length <= HASH_LENGTH)
        return false;
    Text hash = text_after(*name, name->length - HASH_LENGTH);
    uint64_t ignored;
    if (!text_skip(&hash, "::h") || !number_take_hex(&hash, &ignored) || hash.length)
        return false;
    name->length -= HASH_LENGTH;
    return true;
}

/* Takes an escape such as `$LT$` or `$u20$`. */
static bool take_rust_escape(Text *rest, uint32_t *character)
{
    static const char *const escapes[] = {"$SP$", "$BP$", "$RF$", "$LT$",
                                          "$GT$", "$LP$", "$RP$", "$C$"};
    static const char meanings[] = "@*&<>(),";
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (text_skip(rest, escapes[i])) {
            *character = (unsigned char)meanings[i];
            return true;
        }
    }
    Text after = *rest;
    uint64_t code;
    if (!text_skip(&after, "$u") || !number_take_hex(&after, &code) || !text_skip(&after, "$"))
        return false;
    *character = (uint32_t)MIN(code, UINT32_MAX);
    *rest = after;
    return true;
}

/* A C++ demangler leaves these escapes in a Rust name, and libiberty takes only whole symbols. */
static void unescape_rust(Buffer *into, Text rest)
{
    into->count = 0;
    while (rest.length) {
        uint32_t character;
        if (text_starts(rest, "_$") && (!into->count || ARRAY_LAST(into) == ':'))
            text_skip(&rest, "_");
        if (text_skip(&rest, "..")) {
            buffer_append(into, text_of("::"));
        } else if (take_rust_escape(&rest, &character)) {
            unicode_append(into, character);
        } else {
            ARRAY_PUSH(into, *rest.at);
            rest = text_after(rest, 1);
        }
    }
}

/* For a name that a profiler has demangled as C++. */
static bool tidy_rust(Buffer *into, Text name)
{
    const bool had_hash = skip_rust_hash(&name);
    if (text_find_char(name, '$') &&
        (had_hash || text_find(name, "$LT$") || text_find(name, "$u7b$")))
        unescape_rust(into, name);
    else if (had_hash)
        buffer_set(into, name);
    else
        return false;
    return true;
}

/* Mach-O puts one more underscore before every symbol. */
static bool demangle_bare(Buffer *into, Text symbol, int options)
{
    return demangle_with_library(into, text_after(symbol, text_starts(symbol, "__")), options) ||
           demangle_ocaml(into, text_after(symbol, text_starts(symbol, "_"))) ||
           demangle_ghc(into, symbol) || tidy_rust(into, symbol);
}

/* DTrace puts module` before a symbol, and ELF puts @plt or a version such as @@GLIBCXX_3.4 after
 * it. Both stay. */
static bool demangle_as(Buffer *into, Text symbol, int options)
{
    const char *quote = text_find_char(symbol, '`');
    const Text module = text_between(symbol.at, quote ? quote + 1 : symbol.at);
    Text rest = text_after(symbol, module.length);
    const Text bare = text_take_until(&rest, '@');
    if (!demangle_bare(into, bare, options))
        return false;
    buffer_append(into, text_between(text_end(bare), text_end(symbol)));
    if (module.length) {
        Buffer name = *into;
        *into = (Buffer){0};
        buffer_append(into, module);
        buffer_append(into, buffer_text(&name));
        ARRAY_FREE(&name);
    }
    return true;
}

bool demangle(Buffer *into, Text symbol)
{
    return demangle_as(into, symbol, DMGL_PARAMS | DMGL_ANSI);
}

/* A symbol with a stamp is left for import_function(), which knows when the stamp must stay. */
bool demangle_without_parameters(Buffer *into, Text symbol)
{
    return !demangle_stamp(symbol).length && demangle_as(into, symbol, DMGL_NO_OPTS);
}

Text demangle_stamp(Text symbol)
{
    text_skip(&symbol, "_");
    Text name = symbol;
    uint32_t number;
    return text_starts(symbol, "caml") && number_take_last(&name, '_', &number)
               ? text_after(symbol, name.length)
               : (Text){0};
}
