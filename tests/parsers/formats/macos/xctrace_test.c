#include "support/fixture.h"

#define SAMPLE "data/written/xctrace/time-profile.xml"
#define START "<trace-query-result><node>\n"
#define END "</node></trace-query-result>\n"

TEST(references_stand_for_earlier_elements)
{
    const Profile *profile = load_file(SAMPLE);
    ck_assert_str_eq(stacks_of(profile, "time"), "[no stack] 1000000\n"
                                                 "main;blend<float>(Layer const&) 2000000\n"
                                                 "main;d\303\251code 500000\n");
    const FunctionId blend = function_of(profile, "blend<float>(Layer const&)");
    ck_assert_str_eq(function_module(profile->symbols, blend).at, "paint");
    ck_assert_str_eq(function_file(profile->symbols, blend).at, "/src/paint.cpp");
    ck_assert_uint_eq(function_line(profile->symbols, blend), 42);
    ck_assert_uint_eq(thread_count(profile), 2);
    ck_assert_double_eq(sample_at(profile, 3).start, 13e6);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(cycles_tagged_backtraces_and_text_around_the_document)
{
    const Profile *profile = load_text(
        "Export:\n" START "<row><cycle-weight>7</cycle-weight><tagged-backtrace id='1'><backtrace>"
        "<frame name='f'/></backtrace></tagged-backtrace></row>\n"
        "<row><cycle-weight>2</cycle-weight><tagged-backtrace ref='1'/></row>" END "Done.\n");
    ck_assert_str_eq(stacks_of(profile, "cycles"), "f 9\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_cut_file_keeps_its_whole_rows)
{
    const Text whole = file_bytes(SAMPLE);
    const Profile *profile = load_bytes(text_between(whole.at, text_find(whole, "<sentinel")));
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 3);
}

TEST(damage_is_refused_with_its_line)
{
    ck_assert_str_eq(refusal_of(START "<row><weight ref='3'/></row>" END),
                     "test:2: a <weight> refers to no earlier one");
    ck_assert_str_eq(refusal_of(START "\n<row></frame>" END),
                     "test:3: damaged XML: mismatched tag");
    assert_contains(refusal_of(START "<row/>" END), "time-profile or cpu-profile");
}
