#include "model/query/pattern.h"

#include "base/clock.h"

#include <ctype.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    STEPS_PER_MATCH = 2000000,
    /* A keystroke may not freeze the screen; a command line can afford to wait. */
    FORGIVING_MILLISECONDS = 400,
    STRICT_MILLISECONDS = 10000,
    BYTES_PER_CLOCK_READING = 1024,
    JIT_STACK_START = 32 << 10,
    JIT_STACK_LIMIT = 16 << 20,
};

struct Pattern {
    char *source;
    PatternMode mode;
    /* A pattern can be read in two ways. It is read as an expression unless this is NULL. */
    pcre2_code *expression;
    pcre2_code *literal; /* NULL when the source can only be meant as an expression. */
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *jit_stack;
    bool gave_up;
};

static bool has_capital(const char *source)
{
    for (const char *at = source; *at; at++) {
        if (*at == '\\' && at[1])
            at++; /* \S and \W are classes, not letters. */
        else if (isupper((unsigned char)*at))
            return true;
    }
    return false;
}

/* UTF mode slows every search, and an ASCII pattern rarely needs it. */
static uint32_t text_options(const char *source, PatternMode mode)
{
    uint32_t options = mode == PATTERN_FORGIVING && !has_capital(source) ? PCRE2_CASELESS : 0;
    for (const char *at = source; *at; at++) {
        if ((unsigned char)*at > 0x7f)
            options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    }
    return options;
}

static pcre2_code *compile(const char *source, uint32_t options, Error *error)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (!compiled && code == PCRE2_ERROR_HEAP_FAILED)
        fatal("out of memory");
    if (compiled) {
        pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    } else {
        PCRE2_UCHAR cause[128];
        pcre2_get_error_message(code, cause, sizeof cause);
        error_set(error, "bad pattern '%s': %s", source, (const char *)cause);
    }
    return compiled;
}

/* Such as `[unknown]`, which as a class of characters would match nearly every name. */
static bool is_bracketed_word(const char *source)
{
    enum { SHORTEST_WORD = 3 };
    Text word = text_of(source);
    return text_skip(&word, "[") && text_skip_suffix(&word, "]") && word.length >= SHORTEST_WORD &&
           strcspn(word.at, "\\^-[]") == word.length;
}

/* Such as `operator+=` or `Grid::operator[](int)`, but not `operator|malloc`. */
static bool is_operator(const char *source)
{
    const char *word = strstr(source, "operator");
    if (!word || strcspn(source, "\\^|?*+[") < (size_t)(word - source))
        return false;
    const char *symbol = word + strlen("operator");
    const char *after = symbol + strspn(symbol, "+*|^[]=");
    return after > symbol && (!*after || *after == '(');
}

/* True for a pattern that is plain text even if no name holds it. Read as an expression, it could
 * match other names, and `--drop` would then drop those. */
static bool is_surely_text(const char *source)
{
    return !strpbrk(source, "\\^$.|?*+()[]{}") || is_bracketed_word(source) || is_operator(source);
}

/* These stay expressions even if some name holds them, as `Outer$Inner` holds `Outer$`. */
static bool is_surely_expression(const char *source)
{
    const bool has_only_dots = !strpbrk(source, "\\^$|?*+()[]{}");
    return has_only_dots || *source == '^' || text_ends(text_of(source), "$") ||
           strstr(source, ".*");
}

/* An empty group is of no use in an expression, so `()` stands for itself: `operator()|malloc`. */
static pcre2_code *compile_expression(const char *source, uint32_t options, Error *error)
{
    pcre2_code *as_typed = compile(source, options, error);
    if (!as_typed || !strstr(source, "()") || strstr(source, "\\Q"))
        return as_typed;
    pcre2_code_free(as_typed);
    Buffer escaped = {0};
    for (Text rest = text_of(source); rest.length;) {
        if (text_skip(&rest, "()")) {
            buffer_append(&escaped, text_of("\\(\\)"));
            continue;
        }
        const size_t length = *rest.at == '\\' ? MIN(rest.length, 2U) : 1;
        buffer_append(&escaped, text_first(rest, length));
        rest = text_after(rest, length);
    }
    pcre2_code *compiled = compile(buffer_string(&escaped), options, error);
    ARRAY_FREE(&escaped);
    return compiled;
}

Pattern *pattern_new(const char *source, PatternMode mode, Error *error)
{
    Pattern *pattern = NEW(Pattern, 1);
    pattern->source = string_copy(source);
    pattern->mode = mode;
    pattern->match = memory_checked(pcre2_match_data_create(1, NULL));
    pattern->limits = memory_checked(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(pattern->limits, STEPS_PER_MATCH);
    pattern->jit_stack = pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_LIMIT, NULL);
    pcre2_jit_stack_assign(pattern->limits, NULL, pattern->jit_stack);

    Error syntax = {0};
    const uint32_t options = text_options(source, mode);
    if (!is_surely_text(source))
        pattern->expression = compile_expression(source, options, &syntax);
    if (!pattern->expression || !is_surely_expression(source))
        pattern->literal = compile(source, options | PCRE2_LITERAL, &syntax);
    if (syntax.message && mode == PATTERN_STRICT) {
        error_set(error, "%s", syntax.message);
        pattern_free(pattern);
        pattern = NULL;
    }
    error_clear(&syntax);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->expression);
    pcre2_code_free(pattern->literal);
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->limits);
    pcre2_jit_stack_free(pattern->jit_stack);
    free(pattern->source);
    free(pattern);
}

static bool run(Pattern *pattern, const pcre2_code *code, Text text)
{
    if (!code)
        return false;
    const int result = pcre2_match(code, (PCRE2_SPTR)(text.length ? text.at : ""), text.length, 0,
                                   0, pattern->match, pattern->limits);
    pattern->gave_up |= result < PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

static void make_plain(Pattern *pattern)
{
    pcre2_code_free(pattern->expression);
    pattern->expression = NULL;
}

void pattern_consider(Pattern *pattern, Text name)
{
    if (pattern->expression && run(pattern, pattern->literal, name))
        make_plain(pattern);
}

bool pattern_matches(Pattern *pattern, Text text)
{
    if (!pattern->expression)
        return run(pattern, pattern->literal, text);
    return !pattern->gave_up && run(pattern, pattern->expression, text);
}

/* A dictionary's strings lie end to end, a NUL between them, so plain text is sought in a whole
 * run of them at once: starting a match costs more than passing over a name. */
static void find_literal(Pattern *pattern, const Dict *strings, bool *matched)
{
    const Text *texts = strings->texts.at;
    for (uint32_t id = 0, end = 0; id < dict_count(strings); id++) {
        for (end = MAX(end, id + 1);
             end < dict_count(strings) && texts[end].at == text_end(texts[end - 1]) + 1;)
            end++;
        const char *start = texts[id].at;
        if (!run(pattern, pattern->literal, text_between(start, text_end(texts[end - 1])))) {
            id = end - 1;
            continue;
        }
        const char *found = start + pcre2_get_ovector_pointer(pattern->match)[0];
        while (found > text_end(texts[id]))
            id++;
        matched[id] = true;
    }
}

static void find_expression(Pattern *pattern, const Dict *strings, bool *matched)
{
    const int64_t deadline =
        clock_milliseconds() +
        (pattern->mode == PATTERN_STRICT ? STRICT_MILLISECONDS : FORGIVING_MILLISECONDS);
    size_t unclocked_bytes = 0;
    for (uint32_t id = 0; id < dict_count(strings) && !pattern->gave_up; id++) {
        matched[id] = run(pattern, pattern->expression, dict_text(strings, id));
        unclocked_bytes += dict_text(strings, id).length;
        if (unclocked_bytes >= BYTES_PER_CLOCK_READING) {
            pattern->gave_up |= clock_milliseconds() > deadline;
            unclocked_bytes = 0;
        }
    }
}

/* Flags each function whose name, module or file is flagged. True if there is any. */
static bool flag_functions(const Symbols *symbols, bool *strings, bool *matched)
{
    bool has_any = false;
    strings[EMPTY_STRING] = false;
    for (size_t id = 0; id < symbols_count(symbols); id++) {
        const Function *function = &symbols->functions.at[id];
        matched[id] =
            strings[function->name] || strings[function->module] || strings[function->file];
        has_any |= matched[id];
    }
    return has_any;
}

bool *pattern_match_functions(Pattern *pattern, const Symbols *symbols, Error *error)
{
    bool *strings = NEW(bool, dict_count(&symbols->strings));
    bool *matched = NEW(bool, symbols_count(symbols));
    pattern->gave_up = false;
    if (pattern->literal) {
        find_literal(pattern, &symbols->strings, strings);
        if (flag_functions(symbols, strings, matched))
            make_plain(pattern);
    }
    if (pattern->expression) {
        find_expression(pattern, &symbols->strings, strings);
        flag_functions(symbols, strings, matched);
    }
    free(strings);
    if (!pattern->gave_up)
        return matched;
    free(matched);
    error_set(error, "pattern '%s' takes too long to match", pattern->source);
    return NULL;
}
