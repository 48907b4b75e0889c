#include "support/fixture.h"

TEST(listed_names_and_repeated_widths_are_expanded)
{
    const Profile *profile = load_file("data/written/flame-html/ledger.html");
    ck_assert_str_eq(stacks_of(profile, "bytes"),
                     "bank/Ledger.main 500\nbank/Ledger.main;bank/Ledger.audit 2000\n"
                     "bank/Ledger.main;bank/Ledger.audit;byte[] 4000\n"
                     "bank/Ledger.main;bank/Ledger.post 2000\n"
                     "bank/Ledger.main;bank/Ledger.post;clear_page 500\n");
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "clear_page")).at,
                     "[kernel.kallsyms]");
}

#define VERSION_2 "<canvas id='c'>\nfunction f(level, left, width, type, title) {\n"

TEST(version_2_has_its_names_in_the_calls)
{
    const Profile *profile = load_text(
        VERSION_2 "f(0,0,5,3,'all')\nf(1,0,5,0,'a')\nf(2,1,3,1,'it\\'s',1,0,0)\n</script>\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "a 2\na;it's 3\n");
}

TEST(a_reversed_graph_is_turned_round_beneath_its_threads)
{
    const Profile *profile =
        load_text(VERSION_2 "let reverse = true;\nf(0,0,5,3,'all')\nf(1,0,5,3,'[main tid=7]')\n"
                            "f(2,0,5,0,'leaf')\nf(3,0,5,0,'caller')\n</script>\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "[main tid=7];caller;leaf 5\n");
}

TEST(a_box_that_skips_a_level_is_refused)
{
    assert_contains(refusal_of(VERSION_2 "f(0,0,5,3,'all')\nf(2,0,5,0,'a')\n</script>\n"),
                    "no box to stand on");
}
