#include "parsers/symbols/demangle.h"

#include "base/number.h"
#include "base/unicode.h"
#include "parsers/input/bounds.h"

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

static bool demangle_with_library(Buffer *into, const char *symbol, int options)
{
    Sink sink = {.name = into};
    if (setjmp(sink.too_long))
        return false;
    /* Rust first: its older symbols are valid C++ ones too. */
    into->count = 0;
    if (rust_demangle_callback(symbol, DMGL_PARAMS, collect, &sink))
        return true;
    into->count = 0;
    return cplus_demangle_v3_callback(symbol, options, collect, &sink);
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

static bool demangle_as(Buffer *into, Text symbol, int options)
{
    /* Mach-O puts one more underscore before every symbol. */
    Text bare = text_after(symbol, text_starts(symbol, "__"));
    if (text_starts(bare, "_Z") || text_starts(bare, "_R")) {
        char *terminated = text_copy(bare);
        const bool is_demangled = demangle_with_library(into, terminated, options);
        free(terminated);
        if (is_demangled)
            return true;
    }

    bare = symbol;
    const bool had_hash = skip_rust_hash(&bare);
    if (text_find_char(bare, '$') &&
        (had_hash || text_find(bare, "$LT$") || text_find(bare, "$u7b$")))
        unescape_rust(into, bare);
    else if (had_hash)
        buffer_set(into, bare);
    else
        return false;
    return true;
}

bool demangle(Buffer *into, Text symbol)
{
    return demangle_as(into, symbol, DMGL_PARAMS | DMGL_ANSI);
}

bool demangle_without_parameters(Buffer *into, Text symbol)
{
    return demangle_as(into, symbol, DMGL_NO_OPTS);
}
