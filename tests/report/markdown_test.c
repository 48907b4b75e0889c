#include "model/combine/compare.h"
#include "support/shell.h"
#include "support/sketch.h"

static const char *markdown_of(const char *metrics, const char *before, const char *after)
{
    Profile *profile = sketch("x", metrics, after);
    ck_assert(!before || profile_compare(profile, sketch("x", metrics, before), NULL));
    return written(write_markdown, tree_of(profile, NULL), 0).at;
}

TEST(a_comparison_has_totals_and_causes_for_time_and_allocation)
{
    const char *report = markdown_of("time alloc", "main;a||a.c#7;b||a.c#2=10 0\nmain;c=90 100",
                                     "main;a||a.c#7;b||a.c#2=30 0\nmain;c=90 400");
    assert_contains(report, "### `time` +20.0%\n");
    assert_contains(report, "| `time` | 100 ns | 120 ns | +20.0% |\n"
                            "| `alloc` | 100 B | 400 B | x4.0 |\n");
    assert_contains(report, "1. `b` **+20 ns** (10 ns to 30 ns) at `a.c:2`\n"
                            "   - Called from `main > a`\n");
    assert_contains(report, "`alloc`**\n\n1. `c` **+300 B**");
}

TEST(noise_is_not_reported_as_a_cause)
{
    const char *report = markdown_of("time samples", "a=100 10", "a=120 12");
    assert_contains(report, "+20.0% (within noise)");
    assert_contains(report, "No function grew beyond noise in `time`.");
}

TEST(one_profile_gets_a_summary)
{
    const char *report =
        markdown_of("time", NULL, "f||f.c|3;read|/usr/lib/libc.so.6=3\nf||f.c|3=1");
    assert_contains(report, "| 3 ns | 75.0% | 75.0% | `read` | `libc.so.6` |\n");
    assert_contains(strstr(report, "Own code"), "| 4 ns | 100% | 100% | `f` | `f.c:3` |\n");
}

TEST(names_stay_text)
{
    scratch_file("old", "x 1\n");
    scratch_file("@all `x`", "a|b\\|c 500\n`[x](y)``<img>\x1b 400\n");
    const char *summary = output_of("cd $T; flametop @* --export markdown");
    assert_contains(summary, "### Profile of `` @all `x` ``\n");
    assert_contains(summary, "| `a\\|b\\ \\|c` |");
    assert_contains(summary, "| ``` `[x](y)``<img>\ufffd ``` |");
    assert_contains(output_of("cd $T; flametop @* --base old --export markdown"), "1. `a|b\\|c` ");
}

TEST(the_verdict_comes_first)
{
    scratch_file("old", "a 1000\n");
    scratch_file("new", "a 2000\n");
    const Outcome outcome = shell("cd $T; flametop --base old new --fail-above 5 -o report.md");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(output_of("head -1 $T/report.md"),
                    "### Failed: `samples` x2.0 in `new`, with a limit of +5%\n");
    assert_contains(output_of("cd $T; flametop --base new old --fail-above 5 --export markdown"),
                    "### Passed: ");
}
