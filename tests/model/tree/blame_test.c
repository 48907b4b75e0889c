#include "model/combine/compare.h"
#include "model/tree/blame.h"
#include "report/findings.h"
#include "support/sketch.h"

#define LIBC "|/usr/lib/libc.so.6"

static const struct {
    const char *before, *after, *causes;
} cases[] = {
    /* The deepest own function, and not the library's leaf. */
    {"main;a;b;malloc" LIBC "=10\nmain;c=90", "main;a;b;malloc" LIBC "=50\nmain;c=90",
     "b +40 via main > a in malloc +40 ns\n"},
    /* Callees that all grew alike were only called more. */
    {"main;a;x=10\nmain;a;y=10\nmain;a;z=10\nmain;c=90",
     "main;a;x=20\nmain;a;y=20\nmain;a;z=20\nmain;c=90",
     "a +30 via main in x +10 ns, y +10 ns, z +10 ns\n"},
    /* So did those of new code. */
    {"main;c=90", "main;a;x=40\nmain;a;y=30\nmain;a;z=20\nmain;c=90",
     "a +90 via main in x +40 ns, y +30 ns, z +20 ns\n"},
    /* Steps that each keep a fair part do not add up to a cause that explains next to nothing. */
    {"main;a=1000\nmain;a;b=100\nmain;a;b;c=10\nmain;a;b;c;d=1",
     "main;a=1650\nmain;a;b=328\nmain;a;b;c=89\nmain;a;b;c;d=44",
     "a +650 via main in \nb +228 via main > a in \nc +122 via main > a > b in itself +79 ns, d "
     "+43 ns\n"},
    {"main=100000\nmain;b=10000\nmain;b;c=100\nmain;z;c=1000",
     "main=107150\nmain;b=11900\nmain;b;c=1200\nmain;z;c=850",
     "main +7000 via  in \nb +3000 via main in itself +1.90 us, c +1.10 us\n"},
    {"main;a=10\nmain;b=10\nmain;c=90", "main;a=40\nmain;b=45\nmain;c=90",
     "b +35 via main in \na +30 via main in \n"},
    /* A helper that is slower for each of its callers. */
    {"main;a;h=10\nmain;b;h=10\nmain;c;h=11\nmain;a=50",
     "main;a;h=20\nmain;b;h=20\nmain;c;h=22\nmain;a=50", "h +31 via main > c in \n"},
    /* What shrank hides nothing. */
    {"main;a=10\nmain;b=90", "main;a=50\nmain;b=20", "a +40 via main in \n"},
    {"main;a;b;a;b=10\nmain;c=90", "main;a;b;a;b=30\nmain;c=90", "b +20 via main > a in \n"},
    /* A recursion's inner call of its caller is no step down. */
    {"main;a;b;a;x=10\nmain;a;b;a;y=10\nmain;a;b=100\nmain;a=400\nmain;b=30",
     "main;a;b;a;x=20\nmain;a;b;a;y=20\nmain;a;b=140\nmain;a=400\nmain;b=30",
     "b +60 via main > a in itself +40 ns, a +20 ns\n"},
    /* A helper that only moved from one caller to another is not to blame. */
    {"main;a=10\nmain;c;h=50", "main;a=10\nmain;a;h=40\nmain;c;h=11",
     "a +40 via main in h +40 ns\n"},
    /* Stacks without own code follow, even when they grew more. */
    {"main;a=10\nsweep" LIBC ";lock" LIBC "=10", "main;a=20\nsweep" LIBC ";lock" LIBC "=40",
     "a +10 via main in \nsweep +30 via  in lock +30 ns\n"},
    {"main;a=1000\nmain;b=10", "main;a=2000\nmain;b=11", "a +1000 via main in \n"},
    {"main;a=10", "main;a=9", ""},
};

TEST_EACH(the_cause_is_the_deepest_own_function_that_explains_the_growth, COUNT_OF(cases))
{
    Profile *profile = sketch("x", "time", cases[_i].after);
    ck_assert(profile_compare(profile, sketch("x", "time", cases[_i].before), NULL));
    const CallTree *tree = tree_of(profile, NULL);
    const Causes causes = *blame_causes(blame_of(tree), 0, false);
    Buffer text = {0};
    for (const Cause *cause = causes.at; cause < causes.at + causes.count; cause++) {
        buffer_format(&text, "%s %+g via ", function_name(tree->symbols, cause->function).at,
                      cause_growth(cause));
        findings_path(&text, tree, cause->node);
        buffer_format(&text, " in ");
        findings_parts(&text, tree, cause, 0);
        buffer_format(&text, "\n");
    }
    ck_assert_str_eq(buffer_string(&text), cases[_i].causes);
    ARRAY_FREE(&text);
}

TEST_EACH(causes_grew_and_never_share_a_cost, 50)
{
    Random random = random_seeded(_i);
    Profile *profile = random_sketch(&random);
    ck_assert(profile_compare(profile, random_sketch(&random), NULL));
    const Causes causes = *blame_causes(blame_of(tree_of(profile, NULL)), 0, false);
    double sum = 0;
    for (size_t i = 0; i < causes.count; i++) {
        ck_assert_double_gt(cause_growth(&causes.at[i]), 0);
        sum += causes.at[i].values.after;
    }
    ck_assert_double_le(sum, profile_total(profile, 0));
    ck_assert(causes.count ||
              profile_total(profile, 0) <= profile_total(profile, profile_base_column(profile, 0)));
}
