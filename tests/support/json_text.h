/* JSON in tests is written with single quotes, which need no backslashes. */
#ifndef TESTS_SUPPORT_JSON_TEXT_H
#define TESTS_SUPPORT_JSON_TEXT_H

#include "support/fixture.h"

static inline const char *requoted(const char *text)
{
    char *copy = keep(string_copy(text), free);
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return copy;
}

static inline Profile *load_json(const char *text)
{
    return load_text(requoted(text));
}

static inline const char *refusal_of_json(const char *text)
{
    return refusal_of(requoted(text));
}

static inline void assert_place(const Profile *profile, const char *name, const char *module,
                                const char *file, uint32_t line)
{
    const FunctionId function = function_of(profile, name);
    ck_assert_str_eq(function_module(profile->symbols, function).at, module);
    ck_assert_str_eq(function_file(profile->symbols, function).at, file);
    ck_assert_uint_eq(function_line(profile->symbols, function), line);
}

#endif
