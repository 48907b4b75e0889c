#include "support/fixture.h"

TEST(a_tree_has_inclusive_times_and_self_is_no_function)
{
    const Profile *profile = load_text(
        "{\"program\": \"app.py 1\", \"root_frame\": {\"children\": ["
        "{\"function\": \"[self]\", \"time\": 0.25, \"children\": []},"
        "{\"function\": \"[await]\", \"time\": 0.5, \"children\": []}],"
        "\"function\": \"main\", \"file_path\": \"app.py\", \"line_no\": 3, \"time\": 1}}");
    ck_assert_str_eq(stacks_of(profile, "time"), "main 500000000\nmain;[await] 500000000\n");
    ck_assert(profile->symbols->functions.at[function_of(profile, "[await]")].is_idle);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "main")), 3);
}

TEST(a_session_has_threads_lines_and_times)
{
    const Profile *profile = load_text(
        "{\"frame_records\": [[[\"Main\\u0000<thread>\\u00001\", "
        "\"f\\u0000a.py\\u00003\\u0001cT\\u0001l5\", \"len\\u0000<built-in>\\u00000\"], 0.002],"
        "[[\"Main\\u0000<thread>\\u00001\", \"f\\u0000a.py\\u00003\\u0001l6\"], 0.001]]}");
    ck_assert_str_eq(stacks_of(profile, "samples"), "f 1\nf;len 1\n");
    ck_assert_str_eq(lines_of(profile, "f", "time"), "5 0 2000000\n6 1000000 1000000\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "Main");
    ck_assert_double_eq(sample_at(profile, 1).start, 2e6);
}
