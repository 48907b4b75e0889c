#include "model/combine/match.h"
#include "support/sketch.h"

/* Each side is a list of frames, and the result has for each of `from` its place in `into`. */
typedef struct {
    const char *from, *into, *expected;
} Case;

static void check_case(const Case *example, MatchMode mode)
{
    const Symbols *from = sketch("a", "time", example->from)->symbols;
    Matcher *matcher = matcher_new(sketch("b", "time", example->into)->symbols, mode);
    FunctionId *counterparts = keep(matcher_match(matcher, from), free);
    matcher_free(matcher);
    char *result = keep(NEW(char, symbols_count(from) + 1), free);
    for (FunctionId id = 0; id < symbols_count(from); id++)
        result[id] = (char)(counterparts[id] == NONE ? '-' : '0' + counterparts[id]);
    ck_assert_msg(strcmp(result, example->expected) == 0, "%s against %s gives %s", example->from,
                  example->into, result);
}

static const Case in_both_modes[] = {
    /* One tool knows more than the other. */
    {"ns::f|app", "ns::f(int) const|app|a.cc", "0"},
    {"v<int>::add<int>|app", "int& v<int>::add<int>(int&&)|app|v.h", "0"},
    {"operator new|app", "operator new(unsigned long)|app", "0"},
    {"puts|/usr/lib/libc.so.6", "puts|/lib/libc.so.6|ioputs.c", "0"},
    {"f|libstdc++.so.6;g|libc.so.6", "f|libstdc++.so.6.0.30;g|libc-2.31.so", "01"},
    {"main.work|server", "main.work|main|/src/main.go", "0"},
    {"run||file:///srv/app.js|3;||file:///srv/app.js|9", "||/srv/app.js|9;run||/srv/app.js|3",
     "10"},
    {"f||./src/a.c", "f||/home/p/src/a.c;f||/home/p/lib/a.c", "0"},
    {"merge (sort.py)", "merge||/srv/sort.py|12", "0"},
    {"f.isra.0;g(int) [clone .cold];h.part.0.llvm.77", "f.isra.1;g(int);h", "012"},
    {"f;f.part.0", "f.part.3;f", "10"},
    {"f||a.py|14", "f||a.py|10:0", "0"},
    {"f||a.js|10:4", "f||a.js", "0"},
    {"f;g", "g||a.js|1:1;f||a.js|1:90", "10"},
    {"<module>||a.py|31", "<module>||a.py|1:0", "0"},
    {"f||a.js|3:0;f||a.js|9:0", "f||a.js|9:5;f||a.js|3:5", "10"},
    /* Distinct functions. */
    {"run", "run||a.js|3:1;run||a.js|9:1;run||b.js|1:1", "-"},
    {"run||a.py|5", "run||a.py|3:0;run||a.py|9:0", "-"},
    {"f(char);f(int)", "f(int);f(double)", "-0"},
    {"f", "f(int);f(double)", "-"},
    {"f(int);f(double)", "f", "--"},
    {"f<int>", "f<char>", "-"},
    {"Socket.part", "Socket", "-"},
    {"helper|app|a.c", "helper|app|b.c", "-"},
    {"helper|app", "helper|app|a.c;helper|app|b.c", "-"},
    {"helper|liba.so", "helper|libb.so", "-"},
    {"helper||ba.c", "helper||a.c", "-"},
    {"<module>||a.py", "<module>||b.py", "-"},
    {"<module>", "<module>||a.py;<module>||b.py", "-"},
    {"<module>||/p/m.py;<module>||/p/a/__init__.py", "<module>||/p/m.py;<module>||/p/b/__init__.py",
     "0-"},
    {"parse;run||a.js", "parse||a.js;run||a.js", "-1"},
    {"||a.js|5", "||b.js|5", "-"},
};

TEST_EACH(tools_agree_and_namesakes_stay_apart, COUNT_OF(in_both_modes))
{
    check_case(&in_both_modes[_i], MATCH_PARTS);
    check_case(&in_both_modes[_i], MATCH_VERSIONS);
}

static const Case only_in_versions[] = {
    /* Another directory or name. */
    {"f||/v1/a/u.c;f||/v1/b/u.c;f||/v1/u.c", "f||/v2/u.c;f||/v2/b/u.c;f||/v2/a/u.c", "210"},
    {"main||/v1/m.c;f||/v1/a/u.c", "main||/v2/m.c;f||/v2/b/u.c", "0-"},
    {"main|app-1;work|app-1;[app-1]|app-1", "work|app-2;main|app-2;[app-2]|app-2", "102"},
    {"cmpbody|base.test|compare.s", "cmpbody|new.test|compare.s;aeshash|new.test|asm.s", "0"},
    {"<module>||old.py;work||old.py", "<module>||new.py;work||new.py", "01"},
    {"||old.js|1;work||old.js|3", "||new.js|1;work||new.js|3", "01"},
    {"Source /v1/src/a.h", "Source /v2/src/a.h", "0"},
    /* A base of folded stacks. */
    {"<module>;f", "<module>||b.py;f||b.py", "01"},
    {"||/v1/a.js|7:3;||/v1/a.js|9:3", "f|a|/v2/a.js|6:1;|a|/v2/a.js|8:3;|a|/v2/a.js|10:3", "12"},
    /* An edit. */
    {"f(int)", "f(int, bool)", "0"},
    {"ns::f||a.cc", "ns::f||b.cc", "0"},
    {"f||a.js|5;||a.js|10;||a.js|20", "f||a.js|15;||a.js|20;||a.js|30", "012"},
    {"f||a.js|5;||a.js|10;||a.js|20;g||a.js|25", "f||a.js|5;||a.js|10;||a.js|27;g||a.js|32",
     "0123"},
    {"f||a.js|5;||a.js|20;g||a.js|40", "f||a.js|5;||a.js|23;g||a.js|50", "012"},
    {"f||a.js|5;||a.js|10;g||a.js|40", "f||a.js|6;||a.js|30;g||a.js|41", "0-2"},
    {"||a.js|10;||a.js|20;||a.js|30", "||a.js|20;||a.js|30;||a.js|40", "012"},
    {"f||a.js|5:1;g||a.js|9:1", "g||a.js|2:3;f||a.js|700:9", "10"},
    {"f||a.js|1:1;run||a.js|5:3;run||a.js|9:3", "f||a.js|5:1;run||a.js|9:3;run||a.js|13:3", "012"},
    {"f||a.js|1:1;run||a.js|5:3;run||a.js|9:3", "f||a.js|2:1;run||a.js|10:3", "0-1"},
    {"f||a.js|1:1;||a.js|5:3", "f||a.js|2:1;||a.js|6:7", "01"},
    {"f||a.js|5;||a.js|7;||a.js|8;g||a.js|9", "f||a.js|5;||a.js|8;||a.js|9;g||a.js|10", "0123"},
    /* A script's top level stays, though the function on its line moves. */
    {"||a.js|1:1;f||a.js|1:11;||a.js|1:40", "||a.js|1:1;f||a.js|3:11;||a.js|3:40", "012"},
    /* Closures that were renumbered, one that moved far, and one whose place is unknown. */
    {"m.f||a.go|5:0;m.f.func1||a.go|7:0;m.f.func2||a.go|10:0;m.g||a.go|20:0",
     "m.f||a.go|5:0;m.f.func1||a.go|6:0;m.f.func2||a.go|11:0;m.f.func3||a.go|14:0;m.g||a.go|24:0",
     "0234"},
    {"f||a.cc|5;f()::$_0::operator()||a.cc|7:0;f()::$_1::operator()||a.cc|9:0",
     "f||a.cc|6;f()::$_1::operator()||a.cc|8:0;f()::$_2::operator()||a.cc|10:0", "012"},
    {"m.f||a.go|5:0;m.f.func1||a.go|7:0", "m.f||a.go|5:0;m.f.func1||a.go|90:0", "01"},
    {"m.f;m.f.func1;m.f.func2", "m.f||a.go|5:0;m.f.func2||a.go|9:0;m.f.func1||a.go|7:0", "021"},
    {"f||a.cc|5;run<f()::{lambda()#1}>||a.cc|7;run<f()::{lambda()#2}>||a.cc|9",
     "f||a.cc|6;run<f()::{lambda()#2}>||a.cc|8;run<f()::{lambda()#3}>||a.cc|10", "012"},
    {"run<f()::$_0>||a.h|7;run<f()::$_1>||a.h|7", "run<f()::$_1>||a.h|7;run<f()::$_0>||a.h|7",
     "10"},
    {"m.f||a.go|5;m.f.func1||a.go|7;m.f.func2||a.go|8",
     "m.f||a.go|6;m.f.func1||a.go|7;m.f.func2||a.go|8", "012"},
    /* Without lines, a renumbered closure is known by being the only one of its function. */
    {"A.lambda$get$0||A.java;A.lambda$put$1||A.java",
     "A.lambda$put$2||A.java;A.lambda$get$1||A.java", "10"},
    {"main::$_2::operator()", "main::$_3::operator()||a.cc|9:0", "0"},
    {"A.lambda$get$0;A.lambda$get$1", "A.lambda$get$1;A.lambda$get$2", "-0"},
    {"A.lambda$get$0", "A.lambda$get$1;A.lambda$get$2", "-"},
    {"m.f||a.go|5:0;m.f.func1||a.go|7:0", "m.f||a.go|5:0;m.f.func2||a.go|90:0", "0-"},
    /* Minified code. */
    {"f||a.js|1:10;||a.js|1:50;||a.js|1:90", "f||a.js|2:50;||a.js|2:90;||a.js|2:130", "012"},
    {"||a.js|3:10;||a.js|3:50;||a.js|3:75", "||a.js|3:17;||a.js|3:57;||a.js|3:82", "012"},
    {"||a.js|3:10;||a.js|3:50", "||a.js|3:10;||a.js|3:900", "0-"},
    {"run (a.py:3);run (a.py:7)", "run (a.py:5);run (a.py:9)", "01"},
};

TEST_EACH(versions_survive_moves_and_edits, COUNT_OF(only_in_versions))
{
    check_case(&only_in_versions[_i], MATCH_VERSIONS);
}

static const Case contradictions[] = {
    {"f(int)", "f(int, bool)", "-"},          {"f||/p/a/u.c", "f||/p/b/u.c", "-"},
    {"||a.js|10", "||a.js|11", "-"},          {"run (a.py:3)", "run (a.py:4)", "-"},
    {"run||a.js|1:5", "run||a.js|1:80", "-"}, {"<module>", "<module>||b.py", "-"},
};

TEST_EACH(parts_must_not_contradict_each_other, COUNT_OF(contradictions))
{
    check_case(&contradictions[_i], MATCH_PARTS);
}

TEST(hundreds_of_namesakes_are_followed_to_another_directory)
{
    enum { PACKAGES = 300 };
    Buffer lines[2] = {0};
    for (int i = 0; i < 2 * PACKAGES; i++)
        buffer_format(&lines[i % 2], "<module>||/v%d/p%d/__init__.py\n", i % 2, i / 2);
    const Symbols *from = sketch("a", "time", buffer_string(&lines[0]))->symbols;
    Matcher *matcher =
        matcher_new(sketch("a", "time", buffer_string(&lines[1]))->symbols, MATCH_VERSIONS);
    const FunctionId *counterparts = keep(matcher_match(matcher, from), free);
    for (FunctionId id = 0; id < PACKAGES; id++)
        ck_assert_uint_eq(counterparts[id], id);
    matcher_free(matcher);
    ARRAY_FREE(&lines[0]);
    ARRAY_FREE(&lines[1]);
}

TEST(methods_of_one_name_are_matched_by_line_whichever_came_first)
{
    Symbols *versions[2];
    for (uint32_t i = 0; i < 2; i++) {
        versions[i] = sketch("a", "time", i ? "init||a.py|50" : "init||a.py|10")->symbols;
        Function second = versions[i]->functions.at[0];
        second.is_placed = true;
        second.line = i ? 10 : 50;
        symbols_function(versions[i], second);
    }
    Matcher *matcher = matcher_new(versions[1], MATCH_VERSIONS);
    const FunctionId *counterparts = keep(matcher_match(matcher, versions[0]), free);
    ck_assert(counterparts[0] == 1 && counterparts[1] == 0);
    matcher_free(matcher);
}
