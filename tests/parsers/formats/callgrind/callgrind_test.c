#include "support/fixture.h"

TEST(self_costs_are_those_of_callgrind_annotate)
{
    const Profile *profile = load_file("data/callgrind/calc.callgrind");
    ck_assert_str_eq(profile->format, "callgrind");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "Ir"), 19353964);
    ck_assert_double_eq(self_of(profile, "multiply", "Ir"), 9896660);
    ck_assert_double_eq(self_of(profile, "parse_product'2", "Ir"), 540000);
    assert_contains(stacks_of(profile, "Ir"), ";main;checksum 3410640\n");
}

TEST(instructions_jumps_and_cache_events_are_read)
{
    const Profile *profile = load_file("data/callgrind/calc-detailed.callgrind.gz");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(grand_total(profile, "DLmw"), 674);
    ck_assert_double_eq(self_of(profile, "multiply", "Dw"), 1312540);
}

TEST(cachegrind_has_no_calls_and_so_no_estimate)
{
    const Profile *profile = load_file("data/callgrind/calc.cachegrind.gz");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert(!profile->estimated_tree);
    ck_assert_uint_eq(profile->metric_count, 9);
    ck_assert_double_eq(self_of(profile, "parse_product", "Dr"), 340200);
}

TEST(lines_may_be_relative_and_in_an_inlined_file)
{
    const Profile *profile = load_text("positions: instr line\nevents: A B\n"
                                       "fl=(1) a.c\nfn=(1) main\n0x10 10 1\n+4 +2 2 0x10\n"
                                       "fi=(2) b.h\n* -5 4\ncfn=(2) f\ncalls=3 0x90 20\n* * 8\n"
                                       "fe=(1)\njump=1 +9 +9\n+1 12\n* * 16\n"
                                       "fl=(2)\nfn=(2)\n0x90 20 8\n");
    ck_assert_str_eq(stacks_of(profile, "A"), "main 23\nmain;f 8\n");
    ck_assert_double_eq(self_of(profile, "main", "B"), 16);
    ck_assert_double_eq(self_of(profile, "f", "calls"), 3);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "main")), 10);
    ck_assert_str_eq(lines_of(profile, "main", "A"), "10 1 1\n12 18 26\nb.h:7 4 4\n");
}

TEST(parts_add_up_and_may_differ_in_their_events)
{
    const Profile *profile = load_text("part: 1\nevents: A B\nfn=(1) f\n1 1 2\ntotals: 1 2\n"
                                       "part: 2\nevents: B\nfn=(1)\n1 4\ntotals: 4\n5 6\n");
    ck_assert_str_eq(stacks_of(profile, "A"), "f 1\n");
    ck_assert_str_eq(stacks_of(profile, "B"), "f 6\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(xdebug_repeats_functions_and_may_free_memory)
{
    const Profile *profile =
        load_text("creator: xdebug 2.9.8\nevents: Time Memory\n\nfl=(1) php:internal\n"
                  "fn=(1) php::sort\n3 5 64\n\nfl=(1)\nfn=(1)\n4 7 -32\n\nfl=(2) a.php\n"
                  "fn=(2) {main}\n\nsummary: 99 4096\n\n1 1 0\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n"
                  "3 5 64\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n4 7 -32\n");
    ck_assert_str_eq(stacks_of(profile, "Time"), "{main} 1\n{main};php::sort 12\n");
    ck_assert_double_eq(grand_total(profile, "Memory"), 64);
    ck_assert_str_eq(warnings_of(profile),
                     "test: negative costs, such as freed memory, were taken as 0\n");
}

TEST(a_name_may_start_with_a_parenthesis_or_stay_undefined)
{
    ck_assert_str_eq(stacks_of(load_text("events: A\nfn=(below main)\n1 1\nfn=(7)\n1 2\n"), "A"),
                     "(7) 2\n(below main) 1\n");
}

TEST(losses_are_reported)
{
    ck_assert(load_text("creator: callgrind-3.19.0\nevents: A\nfn=f\n1 1\n")->incomplete);
    ck_assert(load_text("events: A\nfn=f\n1 1\ncfn=g\ncalls=1 1\n")->incomplete);
    assert_contains(warnings_of(load_text("events: A\nfn=f\n1 1\ntotals: 2\n")), "own total is 2");
    assert_contains(warnings_of(load_text("events: A\nfn=f\n1 1\n1 2x\n")), "skipped line 4");
}

TEST(ids_may_be_huge_and_blanks_may_vary)
{
    const Profile *profile =
        load_text("events: A B\nfn=(99999999999) f\n1\t1  2\nfn=(99999999999)\n*  . 4\n");
    ck_assert_str_eq(stacks_of(profile, "A"), "f 1\n");
    ck_assert_str_eq(stacks_of(profile, "B"), "f 6\n");
}

TEST(a_damaged_cost_line_adds_nothing_wherever_it_stands)
{
    const char text[] = "events: A B\nfn=f\n1 1\n2 8 x\n3 8 8 8\n4 8\0\n+1 2 \r\n6 8 1y\n7 4";
    const Profile *profile = load_bytes((Text){text, sizeof text - 1});
    ck_assert_str_eq(stacks_of(profile, "A"), "f 7\n");
    assert_contains(warnings_of(profile), "skipped 4 lines that are not callgrind, first line 4");
}

TEST(a_recursive_call_costs_no_more_than_its_function)
{
    const Profile *profile =
        load_text("events: A\nfl=a.c\nfn=main\n10 100\ncfn=f\ncalls=1 20\n11 30\n"
                  "fn=f\n20 30\ncfn=f\ncalls=9 20\n21 135\n");
    ck_assert_str_eq(lines_of(profile, "main", "A"), "10 100 100\n11 0 30\n");
    ck_assert_str_eq(lines_of(profile, "f", "A"), "20 30 30\n21 0 30\n");
}

#define CACHEGRIND_COSTS "cmd: ./kiln 3\nevents: Ir\nfl=a.c\nfn=f\n10 5\n20 7\n"

TEST(a_cachegrind_file_cut_anywhere_is_incomplete)
{
    const Text whole = text_of(CACHEGRIND_COSTS "summary: 12");
    for (size_t length = (size_t)(text_find(whole, "\n20") - whole.at); length < whole.length;
         length++)
        ck_assert(load_bytes(text_first(whole, length))->incomplete);
    ck_assert_str_eq(warnings_of(load_bytes(whole)), "");
}

TEST(other_producers_end_in_their_own_ways)
{
    ck_assert(load_text("creator: xdebug 3.3.1\n" CACHEGRIND_COSTS)->incomplete);
    ck_assert_str_eq(warnings_of(load_text("version: 1\n" CACHEGRIND_COSTS)), "");
    ck_assert_str_eq(warnings_of(load_text("cmd: x\nevents: A\nsummary: 9\nfn=f\n10 1\n")), "");
}

TEST(cachegrind_keeps_inlined_code_with_its_function)
{
    const Profile *profile = load_text("cmd: x\nevents: Ir\nfl=/inc/vector\nfn=f\n50 1\n"
                                       "fl=a.c\nfn=f\n10 2\nfn=step\n20 8\nfl=a.h\nfn=f\n30 4\n"
                                       "fl=b.c\nfn=step\n20 16\nsummary: 31\n");
    ck_assert_str_eq(stacks_of(profile, "Ir"), "f 7\nstep (a.c:20) 8\nstep (b.c:20) 16\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "f")).at, "a.c");
}

TEST(a_call_from_inlined_code_stays_there_if_its_function_does_not_go_on)
{
    const Profile *profile = load_text("events: A\nfl=a.c\nfn=main\n10 1\nfi=b.h\ncfi=a.c\ncfn=f\n"
                                       "calls=1 20\n70 5\nfl=a.c\nfn=f\n20 5\n");
    ck_assert_str_eq(lines_of(profile, "main", "A"), "10 1 1\nb.h:70 0 5\n");
}
