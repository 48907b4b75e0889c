#include "base/unicode.h"
#include "model/name.h"
#include "support/fixture.h"

static const char *shortened(const char *name, size_t width)
{
    Buffer scratch = {0};
    char *copy = text_copy(name_shorten(&scratch, text_of(name), width));
    ARRAY_FREE(&scratch);
    return keep_string(copy);
}

static const struct {
    const char *name;
    size_t width;
    const char *expected;
} shortenings[] = {
    {"ns::Map<int, V<T>>::find(int) const", 35, "ns::Map<int, V<T>>::find(int) const"},
    {"ns::Map<int, V<T>>::find(int) const", 30, "ns::Map<int, V<T>>::find"},
    {"ns::Map<int, V<T>>::find(int) const", 20, "ns::Map::find"},
    {"ns::Map<int, V<T>>::find(int) const", 10, "Map::find"},
    {"ns::Map<int, V<T>>::find(int) const", 2, "find"},
    {"void ns::run<int>(int)", 8, "ns::run"},
    {"std::ostream::operator<<(int)", 10, "operator<<"},
    {"ns::Less::operator()(int, int)", 10, "operator()"},
    {"(anonymous namespace)::helper(int)", 10, "helper"},
    {"<alloc::Vec<T> as core::Drop>::drop", 10, "drop"},
    {"net/http.(*conn).serve", 14, "(*conn).serve"},
    {"GHC.Base.>>=", 4, ">>="},
    {"Control.Lens..~", 3, ".~"},
    {"libc.so.6`write", 6, "write"},
    {"Source /usr/include/c++/map.h", 12, "Source map.h"},
    {"Source /usr/include/c++/map.h", 4, "map.h"},
    {"InlinerPass linalg.cpp", 12, "InlinerPass linalg.cpp"},
    {"0x000000000001ab70", 10, "0x1ab70"},
    {"cmd/gc.compile.func3.1", 8, "compile.func3.1"},
    {"cmd/gc.compile.function", 8, "function"},
    {"java.util.Matcher.<init>", 8, "Matcher.<init>"},
    {"app::run::{{closure}}", 8, "run::{{closure}}"},
    {"libstdc++.so.6.0.30", 9, "libstdc++.so.6.0.30"},
    {"unlink_chunk.constprop.0", 12, "unlink_chunk.constprop.0"},
    {"app.part.Wheel.turn", 10, "Wheel.turn"},
    {"src/m1/lexer.cpp.o", 6, "lexer.cpp.o"},
    {"merge (anagrams.py:23)", 8, "merge (anagrams.py:23)"},
    {"日本語::関数", 12, "日本語::関数"},
};

TEST_EACH(a_name_gives_up_what_says_least_first, COUNT_OF(shortenings))
{
    ck_assert_str_eq(shortened(shortenings[_i].name, shortenings[_i].width),
                     shortenings[_i].expected);
}

TEST(only_a_parameter_list_is_taken_for_one)
{
    static const char *const kept[] = {"(program)", "f (app.py:3)", "T::operator()", "a)"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        ck_assert(text_is(name_without_parameters(text_of(kept[i])), kept[i]));
    ck_assert(text_is(name_without_parameters(text_of("f(void (*)(int)) const &")), "f"));
}

TEST(a_namespace_is_at_most_two_levels_or_a_path)
{
    ck_assert(text_is(name_namespace(text_of("v8::internal::Heap::Collect")), "v8::internal"));
    ck_assert(text_is(name_namespace(text_of("net/http.(*conn).serve")), "net/http"));
    ck_assert(text_is(name_namespace(text_of("libc.so`write")), "libc.so"));
    ck_assert(text_is(name_namespace(text_of("main")), ""));
}

TEST_EACH(any_name_keeps_something_and_never_grows, 20)
{
    static const char *const parts[] = {"a", "::", ".", "/", "<", ">", "(", ")", " ", "`", "語"};
    Random random = random_seeded(_i);
    Buffer name = {0};
    for (int length = 0; length < 30; length++) {
        buffer_append(&name, text_of(parts[random_below(&random, COUNT_OF(parts))]));
        const size_t kept = strlen(shortened(buffer_string(&name), random_below(&random, 12)));
        ck_assert_msg(kept > 0 && kept <= name.count, "\"%s\" keeps %zu", name.at, kept);
    }
    ARRAY_FREE(&name);
}

TEST(a_return_type_goes_before_any_qualifier)
{
    Buffer scratch = {0};
    ck_assert(
        text_is(name_shorten(&scratch,
                             text_of("shop::Order& std::vector<shop::Order>::back<int>(int)"), 20),
                "std::vector::back"));
    ARRAY_FREE(&scratch);
}

TEST(a_name_with_a_great_many_qualifiers_loses_them_all)
{
    enum { QUALIFIERS = 200000 };
    Buffer name = {0};
    Buffer scratch = {0};
    for (int i = 0; i < QUALIFIERS; i++)
        buffer_append(&name, text_of("x.y/"));
    buffer_append(&name, text_of("map.h"));
    ck_assert(text_is(name_shorten(&scratch, buffer_text(&name), 5), "map.h"));
    ARRAY_FREE(&name);
    ARRAY_FREE(&scratch);
}

TEST_EACH(a_list_of_arguments_ends_at_its_own_bracket_however_long_it_is, 40)
{
    const char *arguments = keep_string(string_format("<a<%*s>, p->q<r>>", _i, "b"));
    Text name = text_of(keep_string(string_format("f%s::g<int>", arguments)));
    Text list;
    ck_assert(text_is(name_take_to_arguments(&name, &list), "f"));
    ck_assert(text_is(list, arguments));
    ck_assert(text_is(name, "::g<int>"));
}
