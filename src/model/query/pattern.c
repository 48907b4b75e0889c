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
    STRINGS_PER_CLOCK_READING = 16,
    JIT_STACK_START = 32 << 10,
    JIT_STACK_LIMIT = 16 << 20,
};

struct Pattern {
    char *source;
    PatternMode mode;
    pcre2_code *expression; /* NULL when the source is plain text, or no valid expression. */
    pcre2_code *literal;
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
    if (strpbrk(source, "\\^$.|?*+()[]{}"))
        pattern->expression = compile(source, options, &syntax);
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

bool pattern_matches(Pattern *pattern, Text text)
{
    return (!pattern->gave_up && run(pattern, pattern->expression, text)) ||
           run(pattern, pattern->literal, text);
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
    for (uint32_t id = 0; id < dict_count(strings) && !pattern->gave_up; id++) {
        matched[id] = matched[id] || run(pattern, pattern->expression, dict_text(strings, id));
        if (id % STRINGS_PER_CLOCK_READING == 0)
            pattern->gave_up |= clock_milliseconds() > deadline;
    }
}

bool *pattern_match_functions(Pattern *pattern, const Symbols *symbols, Error *error)
{
    bool *strings = NEW(bool, dict_count(&symbols->strings));
    pattern->gave_up = false;
    find_literal(pattern, &symbols->strings, strings);
    if (pattern->expression)
        find_expression(pattern, &symbols->strings, strings);
    strings[EMPTY_STRING] = false;
    bool *matched = pattern->gave_up ? NULL : NEW_UNSET(bool, symbols_count(symbols));
    for (size_t id = 0; matched && id < symbols_count(symbols); id++) {
        const Function *function = &symbols->functions.at[id];
        matched[id] =
            strings[function->name] || strings[function->module] || strings[function->file];
    }
    free(strings);
    if (!matched)
        error_set(error, "pattern '%s' takes too long to match", pattern->source);
    return matched;
}
