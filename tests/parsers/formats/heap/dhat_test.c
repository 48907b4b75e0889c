#include "support/fixture.h"

#define DHAT(mode, points, frames)                                       \
    "{\"dhatFileVersion\": 2, \"mode\": \"" mode "\", \"pps\": [" points \
    "], \"ftbl\": [\"[root]\", " frames "]}"

TEST(the_figures_are_those_of_the_program)
{
    const Profile *profile = load_file("data/dhat/gateway.dhat.json");
    ck_assert_str_eq(profile->format, "dhat");
    ck_assert_str_eq(warnings_of(profile), "");
    ck_assert_double_eq(self_of(profile, "open_session", "alloc"), 400 * 4104);
    ck_assert_double_eq(grand_total(profile, "allocations"), 1202);
    ck_assert_double_eq(self_of(profile, "load_config", "peak"), 3 << 20);
    ck_assert_double_eq(grand_total(profile, "peak_blocks"), 2);
    ck_assert_str_eq(stacks_of(profile, "leaked_blocks"), "main;cache_page 24\n");
}

TEST(a_frame_of_dhat_rs_has_a_column_or_no_place)
{
    const Profile *profile =
        load_text(DHAT("rust-heap", "{\"tb\": 96, \"tbk\": 2, \"fs\": [1, 2]}",
                       "\"0x1: kiln::fire (src/main.rs:12:9)\", \"0x2: _start (??\?:0:0)\""));
    ck_assert_str_eq(stacks_of(profile, "alloc"), "_start;kiln::fire 96\n");
    ck_assert_str_eq(lines_of(profile, "kiln::fire", "alloc"), "12 96 96\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "_start")).at, "");
}

TEST(copies_and_events_are_not_called_allocations)
{
    const Profile *copies =
        load_text(DHAT("copy", "{\"tb\": 9, \"tbk\": 1, \"fs\": [1]}", "\"f\""));
    ck_assert_uint_eq(copies->metric_count, 2);
    ck_assert_double_eq(grand_total(copies, "copied"), 9);
    const Profile *events =
        load_text(DHAT("rust-ad-hoc", "{\"tb\": 9, \"tbk\": 3, \"fs\": [1]}", "\"f\""));
    ck_assert_double_eq(grand_total(events, "events"), 3);
}

TEST(files_that_cannot_be_read_say_why)
{
    assert_contains(refusal_of(DHAT("heap", "{\"tb\": 1, \"fs\": [2]}", "\"f\"")), "the frame 2");
    assert_contains(refusal_of("{\"dhatFileVersion\": 3}"), "newer than version 2");
    assert_contains(refusal_of("{\"dhatFileVersion\": 2, \"pps\": [{\"tb\": 1}"), "incomplete");
}
